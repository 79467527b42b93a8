// Package sketch draws at random: paints, shapes, windows and wallpaper, and what the way to a
// screen does to a picture. The generators of test and training screens build on it.
package sketch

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

// A Paint is red, green and blue, from 0 to 255.
type Paint [3]float64

// The ends of the range of paints.
var (
	White = Paint{255, 255, 255}
	Black = Paint{}
)

// HSV takes a hue in degrees, and a saturation and a value from 0 to 1.
func HSV(h, s, v float64) Paint {
	c := colorful.Hsv(math.Mod(h+360, 360), s, v)
	return Paint{255 * c.R, 255 * c.G, 255 * c.B}
}

// Towards mixes a share of q into p.
func (p Paint) Towards(q Paint, share float64) Paint {
	return Paint{p[0] + (q[0]-p[0])*share, p[1] + (q[1]-p[1])*share, p[2] + (q[2]-p[2])*share}
}

// Lit is lighter for a positive amount and darker for a negative one.
func (p Paint) Lit(amount float64) Paint {
	if amount < 0 {
		return p.Towards(Black, -amount)
	}
	return p.Towards(White, amount)
}

// Gap sums the differences of the channels.
func (p Paint) Gap(q Paint) float64 {
	return math.Abs(p[0]-q[0]) + math.Abs(p[1]-q[1]) + math.Abs(p[2]-q[2])
}

// Dice make the choices of a generated screen.
type Dice struct{ *rand.Rand }

// NewDice returns dice that depend only on the seed.
func NewDice(seed uint64) Dice { return Dice{rand.New(rand.NewPCG(seed, 0))} }

// Between returns a number from lo up to hi.
func (d Dice) Between(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }

// From returns a whole number from lo to hi, both included.
func (d Dice) From(lo, hi int) int { return lo + d.IntN(hi-lo+1) }

// Chance is true with probability p.
func (d Dice) Chance(p float64) bool { return d.Float64() < p }

// Colour returns any paint but the most vivid.
func (d Dice) Colour() Paint { return HSV(d.Between(0, 360), d.Between(0, 0.8), d.Between(0.1, 1)) }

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

// Texture returns smooth noise from -1 to 1, with features of about that width and height.
func (d Dice) Texture(width, height float64) func(x, y float64) float64 {
	const side = 101
	var knots [side * side]float64
	for i := range knots {
		knots[i] = d.Between(-1, 1)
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
	out, source := Canvas{picture}.Clone(), rand.NewPCG(seed, 1)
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
	out := Canvas{picture}.Clone()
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
