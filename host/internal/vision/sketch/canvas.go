// Package sketch draws at random: paints, shapes, windows and wallpaper, and what the way to a
// screen does to a picture. The generators of test and training screens build on it.
package sketch

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// A Shader gives the paint at a point, and how opaque it is.
type Shader func(x, y float64) (Paint, float64)

// Flat returns a shader that is the same everywhere.
func Flat(p Paint, opacity float64) Shader {
	return func(_, _ float64) (Paint, float64) { return p, opacity }
}

// A Canvas is a picture to draw on.
type Canvas struct{ *image.RGBA }

// Clone returns a copy with pixels of its own.
func (c Canvas) Clone() Canvas {
	return Canvas{&image.RGBA{Pix: bytes.Clone(c.Pix), Stride: c.Stride, Rect: c.Rect}}
}

// Shade lays a shader over an area.
func (c Canvas) Shade(area image.Rectangle, s Shader) {
	area = area.Intersect(c.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if p, opacity := s(float64(x)+0.5, float64(y)+0.5); opacity > 0 {
				pixel := c.Pix[c.PixOffset(x, y):][:4]
				for i, v := range p {
					pixel[i] = uint8(min(max(float64(pixel[i])*(1-opacity)+v*opacity+0.5, 0), 255))
				}
				pixel[3] = 255
			}
		}
	}
}

// Fill paints an area over.
func (c Canvas) Fill(area image.Rectangle, p Paint) {
	draw.Draw(c.RGBA, area, image.NewUniform(color.RGBA{uint8(p[0]), uint8(p[1]), uint8(p[2]), 255}), image.Point{}, draw.Src)
}

// Stamp shades around a point, in units of size.
func (c Canvas) Stamp(x, y, size, reach float64, s Shader) {
	r := size*reach + 2
	c.Shade(image.Rect(int(x-r), int(y-r), int(x+r), int(y+r)), func(px, py float64) (Paint, float64) {
		return s((px-x)/size, (py-y)/size)
	})
}

// Inside is the coverage of a pixel at a signed distance from an outline, in units of size.
func Inside(distance, size float64) float64 { return min(max(0.5-distance*size, 0), 1) }

// Text writes in a small font, from a point of the baseline.
func (c Canvas) Text(x, y int, text string, p Paint) {
	ink := image.NewUniform(color.RGBA{uint8(p[0]), uint8(p[1]), uint8(p[2]), 255})
	(&font.Drawer{Dst: c.RGBA, Src: ink, Face: basicfont.Face7x13, Dot: fixed.P(x, y)}).DrawString(text)
}
