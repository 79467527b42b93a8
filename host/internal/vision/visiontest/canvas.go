package visiontest

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"math"
	"math/rand/v2"

	"github.com/lucasb-eyer/go-colorful"
	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"
)

// A paint is red, green and blue, from 0 to 255.
type paint [3]float64

var white, black = paint{255, 255, 255}, paint{}

func hsv(h, s, v float64) paint {
	c := colorful.Hsv(math.Mod(h+360, 360), s, v)
	return paint{255 * c.R, 255 * c.G, 255 * c.B}
}

func (p paint) towards(q paint, share float64) paint {
	return paint{p[0] + (q[0]-p[0])*share, p[1] + (q[1]-p[1])*share, p[2] + (q[2]-p[2])*share}
}

// lit is lighter for a positive amount and darker for a negative one.
func (p paint) lit(amount float64) paint {
	if amount < 0 {
		return p.towards(black, -amount)
	}
	return p.towards(white, amount)
}

func (p paint) gap(q paint) float64 {
	return math.Abs(p[0]-q[0]) + math.Abs(p[1]-q[1]) + math.Abs(p[2]-q[2])
}

// dice make the choices of a generated screen.
type dice struct{ *rand.Rand }

func (d dice) between(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }
func (d dice) from(lo, hi int) int            { return lo + d.IntN(hi-lo+1) }
func (d dice) chance(p float64) bool          { return d.Float64() < p }
func (d dice) paint() paint                   { return hsv(d.between(0, 360), d.between(0, 0.8), d.between(0.1, 1)) }

// A shader gives the paint at a point, and how opaque it is.
type shader func(x, y float64) (paint, float64)

func flat(p paint, opacity float64) shader {
	return func(_, _ float64) (paint, float64) { return p, opacity }
}

type canvas struct{ *image.RGBA }

func (c canvas) clone() canvas {
	return canvas{&image.RGBA{Pix: bytes.Clone(c.Pix), Stride: c.Stride, Rect: c.Rect}}
}

func (c canvas) shade(area image.Rectangle, s shader) {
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

func (c canvas) fill(area image.Rectangle, p paint) {
	draw.Draw(c.RGBA, area, image.NewUniform(color.RGBA{uint8(p[0]), uint8(p[1]), uint8(p[2]), 255}), image.Point{}, draw.Src)
}

// stamp shades around a point, in units of size.
func (c canvas) stamp(x, y, size, reach float64, s shader) {
	r := size*reach + 2
	c.shade(image.Rect(int(x-r), int(y-r), int(x+r), int(y+r)), func(px, py float64) (paint, float64) {
		return s((px-x)/size, (py-y)/size)
	})
}

// inside is the coverage of a pixel at a signed distance from an outline, in units of size.
func inside(distance, size float64) float64 { return min(max(0.5-distance*size, 0), 1) }

func (c canvas) text(x, y int, text string, p paint) {
	ink := image.NewUniform(color.RGBA{uint8(p[0]), uint8(p[1]), uint8(p[2]), 255})
	(&font.Drawer{Dst: c.RGBA, Src: ink, Face: basicfont.Face7x13, Dot: fixed.P(x, y)}).DrawString(text)
}

// texture returns smooth noise from -1 to 1, with features of about that width and height.
func (d dice) texture(width, height float64) func(x, y float64) float64 {
	const side = 101
	var knots [side * side]float64
	for i := range knots {
		knots[i] = d.between(-1, 1)
	}
	return func(x, y float64) float64 {
		x, y = math.Abs(x)/width, math.Abs(y)/height
		at := func(dx, dy int) float64 { return knots[(int(y)+dy)%side*side+(int(x)+dx)%side] }
		fx, fy := x-math.Floor(x), y-math.Floor(y)
		return (at(0, 0)*(1-fx)+at(1, 0)*fx)*(1-fy) + (at(0, 1)*(1-fx)+at(1, 1)*fx)*fy
	}
}

// Noisy returns the picture with each channel of each pixel off by up to amount.
func Noisy(picture *image.RGBA, amount int, seed uint64) *image.RGBA {
	out, source := canvas{picture}.clone(), rand.NewPCG(seed, 1)
	for i := 0; i < len(out.Pix); i += 4 {
		bits := source.Uint64()
		for c := range 3 {
			out.Pix[i+c] = uint8(min(max(int(out.Pix[i+c])+int(bits>>(16*c)&0xffff)*(2*amount+1)>>16-amount, 0), 255))
		}
	}
	return out.RGBA
}

// Lit returns the picture with red, green and blue multiplied.
func Lit(picture *image.RGBA, r, g, b float64) *image.RGBA {
	out := canvas{picture}.clone()
	for c, gain := range []float64{r, g, b} {
		for i := c; i < len(out.Pix); i += 4 {
			out.Pix[i] = uint8(min(float64(out.Pix[i])*gain+0.5, 255))
		}
	}
	return out.RGBA
}

// Compressed returns the picture as it comes out of a JPEG file.
func Compressed(picture *image.RGBA, quality int) *image.RGBA {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality}); err != nil {
		panic(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		panic(err)
	}
	out := image.NewRGBA(picture.Rect)
	draw.Draw(out, out.Rect, decoded, image.Point{}, draw.Src)
	return out
}
