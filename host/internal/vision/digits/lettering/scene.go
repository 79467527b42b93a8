package lettering

import (
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

var labels = strings.Fields(`score moves level time goal points best lives left target gold bonus turns total high
	coins stars combo mines round stage lv pts sec min puntos nivel zeit niveau top`)

// Label returns a word that games put beside a number.
func Label(d sketch.Dice) string {
	word := labels[d.IntN(len(labels))]
	switch d.IntN(5) {
	case 0:
		return word
	case 1, 2:
		return strings.ToUpper(word)
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// Number returns a counter, a score, a goal's count or a clock, as it is written and as its value
// and its total.
func Number(d sketch.Dice) (text string, value, total int) {
	upTo := func(digits int) int { return d.IntN(int(math.Pow10(d.From(1, digits)))) }
	switch d.IntN(6) {
	case 0:
		value, total = upTo(2), 1+upTo(3)
		return fmt.Sprintf([]string{"%d/%d", "%d / %d"}[d.IntN(2)], value, total), value, total
	case 1:
		value = d.IntN(3600)
		return fmt.Sprintf([]string{"%d:%02d", "%02d:%02d"}[d.IntN(2)], value/60, value%60), value, 0
	case 2:
		value = 1000 + upTo(7)
		text, separator := strconv.Itoa(value), []string{",", ",", ".", " ", "'"}[d.IntN(5)]
		for i := len(text) - 3; i > 0; i -= 3 {
			text = text[:i] + separator + text[i:]
		}
		return text, value, 0
	}
	value = upTo(6)
	return strconv.Itoa(value), value, 0
}

// Labelled returns a number's text, often with a label, an icon or a unit.
func Labelled(d sketch.Dice, number string) string {
	switch d.IntN(10) {
	case 0:
		return Label(d) + ": " + number
	case 1:
		return Label(d) + " " + number
	case 2:
		return string(Icon) + number
	case 3:
		return number + []string{"s", "%", " " + Label(d), string(Icon)}[d.IntN(4)]
	}
	return number
}

// Ground paints a canvas with variations of a paint: a gradient, and at times panels and blots
// of about the size of text of that height.
func Ground(d sketch.Dice, c sketch.Canvas, p sketch.Paint, height float64) {
	c.Fill(c.Rect, p)
	if d.Chance(0.5) {
		other, across, down := p.Towards(Paint(d), d.Between(0, 0.3)), d.Between(-1, 1)/height, d.Between(-2, 2)/height
		c.Shade(c.Rect, func(x, y float64) (sketch.Paint, float64) {
			wave := (x*across + y*down) / 4
			return other, 2 * math.Abs(wave-math.Floor(wave)-0.5)
		})
	}
	if d.Chance(0.3) {
		for range d.From(1, 4) {
			blot := sketch.Icon{Shape: d.IntN(len(sketch.Shapes)), Paint: p.Towards(Paint(d), d.Between(0, 0.25)), Radius: d.Between(0.2, 1.5)}
			blot.Draw(c, float64(d.From(c.Rect.Min.X, c.Rect.Max.X)), float64(d.From(c.Rect.Min.Y, c.Rect.Max.Y)), height)
		}
	}
}

// Frame draws the rim of a rounded panel around an area, and another paint beyond it.
func Frame(d sketch.Dice, c sketch.Canvas, inside image.Rectangle) {
	rim, beyond, width := Paint(d), Paint(d), d.Between(0, 0.12)*float64(inside.Dy())
	radius, middle := d.Between(0, 0.5)*float64(inside.Dy()), inside.Min.Add(inside.Max)
	c.Shade(c.Rect, func(x, y float64) (sketch.Paint, float64) {
		x, y = math.Abs(x-float64(middle.X)/2)-float64(inside.Dx())/2+radius, math.Abs(y-float64(middle.Y)/2)-float64(inside.Dy())/2+radius
		distance := max(x, y) - radius
		if x > 0 && y > 0 {
			distance = math.Sqrt(x*x+y*y) - radius
		}
		if distance < -1 {
			return rim, 0
		}
		return beyond.Towards(rim, sketch.Inside(distance-width, 1)), sketch.Inside(-distance, 1)
	})
}

// Worn returns the picture, at times with noise or the marks of compression.
func Worn(d sketch.Dice, picture *image.RGBA) *image.RGBA {
	switch d.IntN(12) {
	case 0:
		return sketch.Noisy(picture, d.From(2, 10), d.Uint64())
	case 1:
		return sketch.Compressed(picture, d.From(50, 90))
	}
	return picture
}

// Readout draws a text as a region marked around it would show it.
func (s Style) Readout(d sketch.Dice, ground sketch.Paint, text string, height float64) *image.RGBA {
	margin := func() float64 { return height * d.Between(0.35, 1) }
	left, y := margin(), margin()+height/2
	chars, end := s.Set(text, left, height)
	c := sketch.Canvas{RGBA: image.NewRGBA(image.Rect(0, 0, int(end+margin()), int(y+height/2+margin())))}
	Ground(d, c, ground, height)
	if d.Chance(0.25) {
		Frame(d, c, image.Rect(int(left-0.6*height), int(y-0.9*height), int(end+0.6*height), int(y+0.9*height)+1))
	}
	s.Write(d, c, chars, y, height)
	return Worn(d, c.RGBA)
}
