package lettering

import (
	"image"
	"math"
	"unicode"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// Icon stands in a text for a small picture.
const Icon = '\uFFFC'

// A Style is a way of writing. Its lengths are in heights of a digit.
type Style struct {
	Face *Face
	// Stretch widens the characters, Slant leans them, Weight thickens them and Tracking parts them.
	Stretch, Slant, Weight, Tracking float64
	// Top and Bottom are the ends of the ink's gradient.
	Top, Bottom sketch.Paint
	// Outline is the width of a line of Edge around the ink. Soft fades it, as a glow does.
	Outline float64
	Soft    bool
	Edge    sketch.Paint
	// The shadow lies at ShadowX and ShadowY, if either is set.
	ShadowX, ShadowY float64
	Shadow           sketch.Paint
	// Sharpness is 1 for smooth edges, and far more for jagged ones.
	Sharpness float64
}

// A Char is a character as it was written: X is its middle, in pixels like its Width.
type Char struct {
	Rune     rune
	X, Width float64
}

// NewStyle returns a style that can be read on the ground.
func NewStyle(d sketch.Dice, face *Face, ground sketch.Paint) Style {
	s := Style{Face: face, Stretch: d.Between(0.8, 1.2), Tracking: d.Between(-0.04, 0.1), Sharpness: d.Between(0.8, 1.3)}
	if d.Chance(0.15) {
		s.Slant = d.Between(-0.08, 0.25)
	}
	if d.Chance(0.4) {
		s.Weight = d.Between(0, 0.04)
	}
	if d.Chance(0.06) {
		s.Sharpness = 4
	}
	s.Top = contrasting(d, ground)
	if d.Chance(0.35) {
		s.Outline, s.Soft = d.Between(0.04, 0.2), d.Chance(0.25)
		if !s.Soft && d.Chance(0.3) {
			s.Top = ground.Towards(Paint(d), d.Float64())
		}
		s.Edge = contrasting(d, s.Top)
	}
	s.Bottom = s.Top
	if d.Chance(0.3) {
		s.Bottom = s.Top.Towards(Paint(d), d.Between(0, 0.4))
	}
	if d.Chance(0.3) {
		s.ShadowX, s.ShadowY, s.Shadow = d.Between(-0.06, 0.12), d.Between(0.02, 0.14), contrasting(d, s.Top)
	}
	s.Tracking += 1.5*s.Weight + s.Outline*d.Between(0, 0.8)
	return s
}

// Paint returns any paint, and often one near black or white.
func Paint(d sketch.Dice) sketch.Paint {
	p := sketch.HSV(d.Between(0, 360), d.Float64(), d.Between(0.2, 1))
	if d.Chance(0.4) {
		return p.Lit(math.Copysign(d.Between(0.7, 1), d.Between(-1, 1)))
	}
	return p
}

func contrasting(d sketch.Dice, to sketch.Paint) sketch.Paint {
	for {
		p := Paint(d)
		if math.Abs(0.3*(p[0]-to[0])+0.55*(p[1]-to[1])+0.15*(p[2]-to[2])) > 55 {
			return p
		}
	}
}

// Set returns where the characters of a text go when it starts at x, and where it ends. Spaces,
// and what the face lacks, are left out.
func (s Style) Set(text string, x, height float64) (chars []Char, end float64) {
	unit := height * s.Stretch
	for _, char := range text {
		shape := s.Face.shape(char)
		switch {
		case char == Icon:
			chars = append(chars, Char{Icon, x + 0.85*height, 1.4 * height})
			x += 1.7 * height
		case shape == nil || s.Face.DigitsOnly && unicode.IsLetter(char):
			x += 0.38*unit + s.Tracking*height
		default:
			chars = append(chars, Char{char, x + unit*(shape.left+shape.right)/2, unit * (shape.right - shape.left)})
			x += unit*shape.advance + s.Tracking*height
		}
	}
	return chars, x
}

// Write draws characters on a line whose digits have that height and their middle at y.
func (s Style) Write(d sketch.Dice, c sketch.Canvas, chars []Char, y, height float64) {
	area := image.Rect(c.Rect.Min.X, int(y-1.1*height), c.Rect.Max.X, int(y+1.1*height)+1).Intersect(c.Rect)
	for _, char := range chars {
		if char.Rune == Icon {
			drawIcon(d, c, char.X, y, height)
		}
	}
	field := s.field(area, chars, 0, y, height)
	cover := func(field []float64, x, y, reach, sharpness float64) float64 {
		return sketch.Inside(field[(int(y)-area.Min.Y)*area.Dx()+int(x)-area.Min.X]-reach, height*sharpness)
	}
	edge := s.Sharpness
	if s.Soft {
		edge = min(0.6/(s.Outline*height), 1)
	}
	if s.ShadowX != 0 || s.ShadowY != 0 {
		shadow := s.field(area, chars, s.ShadowX*height, y+s.ShadowY*height, height)
		c.Shade(area, func(x, y float64) (sketch.Paint, float64) {
			return s.Shadow, 0.85 * cover(shadow, x, y, s.Outline, edge)
		})
	}
	if s.Outline > 0 {
		c.Shade(area, func(x, y float64) (sketch.Paint, float64) { return s.Edge, cover(field, x, y, s.Outline, edge) })
	}
	c.Shade(area, func(px, py float64) (sketch.Paint, float64) {
		if opacity := cover(field, px, py, 0, s.Sharpness); opacity > 0 {
			return s.Top.Towards(s.Bottom, min(max((py-y)/height+0.5, 0), 1)), opacity
		}
		return s.Top, 0
	})
}

// drawIcon draws a shape, and often smaller ones on it.
func drawIcon(d sketch.Dice, c sketch.Canvas, x, y, height float64) {
	radius, scatter := d.Between(0.45, 0.75), 0.1*height
	for range 1 + d.IntN(2)*d.From(1, 5) {
		icon := sketch.Icon{Shape: d.IntN(len(sketch.Shapes)), Finish: d.IntN(sketch.Finishes + 1), Paint: Paint(d), Radius: radius}
		icon.Draw(c, x+d.Between(-scatter, scatter), y+d.Between(-scatter, scatter), height)
		radius, scatter = d.Between(0.1, 0.35), 0.4*height
	}
}

// field returns each pixel's distance from the ink of the characters, moved right by shift.
func (s Style) field(area image.Rectangle, chars []Char, shift, y, height float64) []float64 {
	field := make([]float64, area.Dx()*area.Dy())
	for i := range field {
		field[i] = 1
	}
	for _, char := range chars {
		if char.Rune == Icon {
			continue
		}
		shape, middle, reach := s.Face.shape(char.Rune), char.X+shift, char.Width/2+0.45*height
		for py := area.Min.Y; py < area.Max.Y; py++ {
			v, row := (float64(py)+0.5-y)/height, field[(py-area.Min.Y)*area.Dx():]
			for px := max(int(middle-reach), area.Min.X); px < min(int(middle+reach)+1, area.Max.X); px++ {
				u := ((float64(px)+0.5-middle)/height+s.Slant*v)/s.Stretch + (shape.left+shape.right)/2
				if distance := shape.distance(u, v) - s.Weight; distance < row[px-area.Min.X] {
					row[px-area.Min.X] = distance
				}
			}
		}
	}
	return field
}
