package facetest

import (
	"math"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A Spot is the middle of a cell in a canvas, with the cell's size and paint.
type Spot struct {
	sketch.Canvas
	X, Y, Pitch float64
	Ground      sketch.Paint
}

// ink returns a paint that shows on the cell: often a pure hue, or black.
func (s Spot) ink(d sketch.Dice) sketch.Paint {
	for {
		p := lettering.Paint(d)
		if d.Chance(0.4) {
			p = sketch.HSV(60*float64(d.IntN(6)), float64(min(d.IntN(5), 1)), d.Between(0.4, 1))
		}
		if light := math.Abs(0.3*(p[0]-s.Ground[0]) + 0.55*(p[1]-s.Ground[1]) + 0.15*(p[2]-s.Ground[2])); light > 45 || p.Gap(s.Ground) > 220 {
			return p
		}
	}
}

// Height returns a height for digits in the cell.
func (s Spot) Height(d sketch.Dice) float64 {
	return max(s.Pitch*(0.24+0.56*d.Float64()*d.Between(0.4, 1)), 5.5)
}

// Write draws a text in the middle.
func (s Spot) Write(d sketch.Dice, face *lettering.Face, text string, height float64) {
	style := lettering.NewStyle(d, face, s.Ground)
	if d.Chance(0.7) || height < 10 {
		ink := s.ink(d)
		style = lettering.Style{Face: face, Stretch: d.Between(0.85, 1.3), Weight: d.Between(0, 0.07) * d.Float64(), Top: ink, Bottom: ink, Sharpness: style.Sharpness}
	}
	if d.Chance(0.25) { // as a picture that was scaled
		style.Sharpness = d.Between(0.6, 0.9)
	}
	_, width := style.Set(text, 0, height)
	chars, _ := style.Set(text, s.X-width/2, height)
	style.Write(d, s.Canvas, chars, s.Y, height)
}

// blocks are digits of five by seven pixels, in one or more forms.
var blocks = [10]string{
	".###. #...# #...# #...# #...# #...# .###.,##### #...# #...# #...# #...# #...# #####",
	"..#.. .##.. #.#.. ..#.. ..#.. ..#.. #####,..#.. .##.. ..#.. ..#.. ..#.. ..#.. .###.,..#.. .##.. ###.. ..#.. ..#.. ..#.. #####",
	".###. #...# ....# ...#. ..#.. .#... #####,##### ....# ....# ##### #.... #.... #####,####. #...# ....# ..##. ##... #.... #####",
	"####. ....# ....# .###. ....# ....# ####.,##### ....# ....# .#### ....# ....# #####,.###. #...# ....# ..##. ....# #...# .###.",
	"...#. ..##. .#.#. #..#. ##### ...#. ...#.,#...# #...# #...# ##### ....# ....# ....#,.#.#. .#.#. #..#. ##### ...#. ...#. ...#.",
	"##### #.... ####. ....# ....# #...# .###.,##### #.... #.... ####. ....# ....# ####.,##### #.... #.... ##### ....# ....# #####",
	".###. #.... #.... ####. #...# #...# .###.,##### #.... #.... ##### #...# #...# #####,..##. .#... #.... ####. #...# #...# .###.",
	"##### ....# ...#. ..#.. .#... .#... .#...,##### ....# ....# ...#. ...#. ..#.. ..#..",
	".###. #...# #...# .###. #...# #...# .###.,##### #...# #...# ##### #...# #...# #####",
	".###. #...# #...# .#### ....# ....# .###.,##### #...# #...# ##### ....# ....# #####",
}

// Blocks draws a digit of square pixels, as old games do, often wide and heavy.
func (s Spot) Blocks(d sketch.Dice, digit int, height float64) {
	forms := strings.Split(blocks[digit], ",")
	rows, ink := strings.Fields(forms[d.IntN(len(forms))]), s.ink(d)
	thickX, thickY := d.Between(0.5, 0.95), d.Between(0.5, 0.8)
	unitY := height / (6 + 2*thickY)
	unitX := height * d.Between(0.65, 1.05) / (4 + 2*thickX)
	s.Stamp(s.X, s.Y, 1, height, func(x, y float64) (sketch.Paint, float64) {
		cover := 0.0
		for row := max(int(y/unitY+2), 0); row < min(int(y/unitY+5), len(rows)); row++ {
			for col, c := range rows[row] {
				if c == '#' {
					cover = max(cover, sketch.Inside(math.Abs(x-float64(col-2)*unitX)-thickX*unitX, 1)*sketch.Inside(math.Abs(y-float64(row-3)*unitY)-thickY*unitY, 1))
				}
			}
		}
		return ink, cover
	})
}

// shape fills an outline, given by its signed distance in units of size.
func (s Spot) shape(size float64, p sketch.Paint, distance func(x, y float64) float64) {
	s.Stamp(s.X, s.Y, size, 1.2, func(x, y float64) (sketch.Paint, float64) { return p, sketch.Inside(distance(x, y), size) })
}

// pennant draws a cloth on a pole, which much resembles a 1 or a 4.
func (s Spot) pennant(d sketch.Dice) {
	size, side, lean := max(s.Pitch*d.Between(0.14, 0.42), 3.2), math.Copysign(1, d.Between(-1, 1)), 0.0
	cloth, pole := s.ink(d), s.ink(d)
	at, length, drop, taper := d.Between(-0.6, 0), d.Between(0.75, 1.3), d.Between(0.38, 0.6), min(d.Between(-0.5, 3), 1)
	thick, foot, rise := d.Between(0.04, 0.13), d.Between(0.3, 0.8), d.Between(0.12, 0.45)
	switch {
	case d.Chance(0.3):
		pole, length, foot = cloth, d.Between(1.1, 1.4), 0
	case cloth.Gap(pole) < 120 || d.Chance(0.3):
		foot = 0
	}
	if d.Chance(0.2) {
		lean = d.Between(-0.3, 0.3)
	}
	s.shape(size, pole, func(x, y float64) float64 {
		x = side*x + lean*y - at
		stand := max(math.Abs(x-0.1)-foot*(1-(1-y)/rise*0.6), math.Abs(y-1+rise/2)-rise/2)
		if foot == 0 {
			stand = 1
		}
		return min(max(math.Abs(x)-thick, math.Abs(y)-1), stand)
	})
	s.shape(size, cloth, func(x, y float64) float64 {
		x = side*x + lean*y - at
		return max(-x-thick, x-length, math.Abs(y+1-drop)-drop*(1-max(taper, 0)*x/length))
	})
}

// burr draws a ball, often with spikes and a highlight.
func (s Spot) burr(d sketch.Dice) {
	size, ink := max(s.Pitch*d.Between(0.14, 0.47), 3.2), s.ink(d)
	ball, spikes, thick := d.Between(0.55, 0.9), float64(d.From(2, 6)), d.Between(-0.05, 0.16)
	s.shape(size, ink, func(x, y float64) float64 {
		radius := math.Hypot(x, y)
		return min(radius-ball, max(radius*math.Abs(math.Sin(spikes*math.Atan2(y, x)))/spikes-thick, radius-1))
	})
	if x0, glint := d.Between(-0.3, 0.3), d.Between(-0.1, 0.25); glint > 0 {
		s.shape(size, sketch.White.Towards(ink, d.Between(0, 0.5)), func(x, y float64) float64 { return math.Hypot(x-x0, y+0.25) - glint })
	}
}

// cross strikes the cell out.
func (s Spot) cross(d sketch.Dice) {
	thick := d.Between(0.08, 0.25)
	s.shape(s.Pitch*d.Between(0.25, 0.45), s.ink(d), func(x, y float64) float64 {
		return max(math.Abs(math.Abs(x)-math.Abs(y))*0.7-thick, math.Abs(x)-1, math.Abs(y)-1)
	})
}

// Picture draws anything that is no digit.
func (s Spot) Picture(d sketch.Dice, face *lettering.Face) {
	const ring = 4 // of sketch.Shapes: it would be a 0
	switch n := d.IntN(20); {
	case n < 8:
		s.pennant(d)
	case n < 13:
		s.burr(d)
	case n < 15 && !face.DigitsOnly:
		const signs = "???!*XFMP@#"
		s.Write(d, face, string(signs[d.IntN(len(signs))]), s.Height(d))
	case n < 16:
		s.cross(d)
	default:
		radius, scatter := d.Between(0.2, 0.48), 0.0
		for range d.From(1, 5) {
			icon := sketch.Icon{Shape: (ring + d.From(1, len(sketch.Shapes)-1)) % len(sketch.Shapes), Finish: d.IntN(sketch.Finishes), Paint: s.ink(d), Radius: radius}
			icon.Draw(s.Canvas, s.X+d.Between(-scatter, scatter), s.Y+d.Between(-scatter, scatter), s.Pitch)
			radius, scatter = d.Between(0.05, 0.22), 0.25*s.Pitch
		}
	}
	if d.Chance(0.06) {
		s.cross(d)
	}
}
