package synth

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// spriteReach is how far a sprite goes from its middle, in cells.
const spriteReach = 0.68

// A sprite is a square picture that is partly clear. Its shaders count in cells from its middle.
type sprite struct {
	// size is the pixels to a cell, and side those to the whole sprite.
	size float64
	side int
	// pixels hold red, green and blue multiplied by opacity, and opacity from 0 to 1.
	pixels [][4]float32
	// drawn bounds what is not clear.
	drawn image.Rectangle
}

func newSprite(size float64) *sprite {
	side := int(2*spriteReach*size) + 4
	return &sprite{size: size, side: side, pixels: make([][4]float32, side*side)}
}

// inside is the coverage of a pixel at a signed distance from an outline.
func (s *sprite) inside(distance float64) float64 { return sketch.Inside(distance, s.size) }

func (s *sprite) square(reach float64) image.Rectangle {
	from := max(int(float64(s.side)/2-reach*s.size-1), 1)
	return image.Rect(from, from, s.side-from, s.side-from)
}

func (s *sprite) each(area image.Rectangle, visit func(pixel *[4]float32, x, y float64)) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			visit(&s.pixels[y*s.side+x], (float64(x)+0.5-float64(s.side)/2)/s.size, (float64(y)+0.5-float64(s.side)/2)/s.size)
		}
	}
}

// lay draws over the sprite, up to reach from its middle.
func (s *sprite) lay(reach float64, shader sketch.Shader) *sprite {
	s.drawn = s.drawn.Union(s.square(reach))
	s.each(s.square(reach), func(pixel *[4]float32, x, y float64) {
		if p, opacity := shader(x, y); opacity > 0 {
			a := float32(min(opacity, 1))
			for c, v := range [4]float32{float32(p[0]), float32(p[1]), float32(p[2]), 1} {
				pixel[c] += a * (v - pixel[c])
			}
		}
	})
	return s
}

// stain draws only on what is there already.
func (s *sprite) stain(shader sketch.Shader) *sprite {
	s.each(s.drawn, func(pixel *[4]float32, x, y float64) {
		if pixel[3] > 0 {
			p, opacity := shader(x, y)
			for c, v := range p {
				pixel[c] += float32(unit(opacity)) * (float32(v)*pixel[3] - pixel[c])
			}
		}
	})
	return s
}

// A place is where a cell is on a canvas: its middle and its size.
type place struct{ x, y, width, height float64 }

func (p place) moved(dx, dy float64) place {
	return place{p.x + dx*p.width, p.y + dy*p.height, p.width, p.height}
}

func (p place) scaled(by float64) place { return place{p.x, p.y, p.width * by, p.height * by} }

// draw stretches the sprite so that its cell lies at a place.
func (s *sprite) draw(c sketch.Canvas, at place) {
	stepX, stepY, half := s.size/at.width, s.size/at.height, float64(s.side)/2
	area := image.Rect(
		int(at.x+(float64(s.drawn.Min.X)-half)/stepX), int(at.y+(float64(s.drawn.Min.Y)-half)/stepY),
		int(at.x+(float64(s.drawn.Max.X)-half)/stepX)+1, int(at.y+(float64(s.drawn.Max.Y)-half)/stepY)+1,
	).Intersect(c.Rect)
	last := float32(s.side) - 1.001
	for y := area.Min.Y; y < area.Max.Y; y++ {
		v := float32((float64(y)+0.5-at.y)*stepY + half - 0.5)
		if v < 0 || v > last {
			continue
		}
		rows, fy, line := s.pixels[int(v)*s.side:], v-float32(int(v)), c.Pix[c.PixOffset(area.Min.X, y):]
		for x := range area.Dx() {
			u := float32((float64(area.Min.X+x)+0.5-at.x)*stepX + half - 0.5)
			if u < 0 || u > last {
				continue
			}
			i := int(u)
			p, q, r, t := &rows[i], &rows[i+1], &rows[i+s.side], &rows[i+s.side+1]
			fx := u - float32(i)
			wp, wq, wr, wt := (1-fx)*(1-fy), fx*(1-fy), (1-fx)*fy, fx*fy
			if through := 1 - (p[3]*wp + q[3]*wq + r[3]*wr + t[3]*wt); through < 1 {
				out := line[4*x : 4*x+3 : 4*x+3]
				for n := range 3 {
					out[n] = uint8(min(int32(p[n]*wp+q[n]*wq+r[n]*wr+t[n]*wt+through*float32(out[n])+0.5), 255))
				}
			}
		}
	}
}

func unit(v float64) float64 { return max(min(v, 1), 0) }

func length(x, y float64) float64 { return math.Sqrt(x*x + y*y) }

// pick returns one of the options.
func pick[T any](d sketch.Dice, options ...T) T { return options[d.IntN(len(options))] }

// perhaps returns, with probability p, a number from lo to hi, and else zero.
func perhaps(d sketch.Dice, p, lo, hi float64) float64 {
	if d.Chance(p) {
		return d.Between(lo, hi)
	}
	return 0
}
