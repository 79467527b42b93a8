//go:build tuner

package main

import (
	"image"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// The size of an example: three rows of answers.
const width, height = 140, spot.Window + 2*spot.Stride

// An example is the truth of one line of text, in pixels of the net's input.
type example struct {
	y, height float64
	chars     []char
}

type char struct {
	class    spot.Class
	x, width float64
	// vague is set for a digit so slightly cut, or so nearly gone, that no answer is wrong.
	vague bool
}

// drawExample fills the nth picture of the input. Most lines have the size and the place that the
// net answers for; the others teach it to keep quiet.
func drawExample(d sketch.Dice, face *lettering.Face, input *nn.Tensor, n int) example {
	e := example{y: height/2 + d.Between(-2, 2), height: spot.Height * math.Exp2(d.Between(-0.33, 0.33))}
	switch d.IntN(9) {
	case 0:
		e.y = height/2 + d.Between(-13, 13)
	case 1:
		e.y, e.height = height/2+d.Between(-8, 8), spot.Height*math.Exp2(d.Between(-1.3, 1.7))
	}
	step := max(d.Between(0.6, 1.4), min(8.5/e.height, 1.4))
	c := sketch.Canvas{RGBA: image.NewRGBA(image.Rect(0, 0, int(width*step)+1, int(height*step)+1))}
	ground, y, size := lettering.Paint(d), e.y*step, e.height*step
	lettering.Ground(d, c, ground, size)
	style := lettering.NewStyle(d, face, ground)
	chars, end := style.Set(text(d), step*d.Between(0, 24), size)
	if d.Chance(0.15) {
		lettering.Frame(d, c, image.Rect(int(chars[0].X-size*d.Between(0.9, 2)), int(y-size*d.Between(0.75, 1.1)), int(end+size), int(y+size*d.Between(0.75, 1.1))+1))
	}
	if d.Chance(0.12) {
		small := size * d.Between(0.5, 1)
		other, _ := style.Set(text(d), d.Between(0, 40), small)
		if at := y + math.Copysign(size/2+small*d.Between(0.8, 1.2), d.Between(-1, 1)); math.Abs(at/step-height/2) > 7 {
			style.Write(d, c, other, at, small)
		}
	}
	style.Write(d, c, chars, y, size)
	region := crop(d, c.Rect, y, size)
	picture, _ := lettering.Worn(d, c.RGBA).SubImage(region).(*image.RGBA)
	spot.View{Step: step}.Fill(input, n, picture)

	upright := shown(y, size, region.Min.Y, region.Max.Y)
	for _, written := range chars {
		across := shown(written.X, written.Width, region.Min.X, region.Max.X)
		if written.Rune == lettering.Icon || across == 0 {
			continue
		}
		ch, part := char{class: spot.ClassOf(written.Rune), x: written.X / step, width: written.Width / step}, min(across, upright)
		ch.vague = part < 0.3 || part < 0.95 && (part > 0.82 || !ch.class.Digit())
		if part < 0.95 {
			ch.class = spot.Cut
		}
		e.chars = append(e.chars, ch)
	}
	return e
}

// crop returns the part of the picture that a user's region leaves, which may cut the line.
func crop(d sketch.Dice, all image.Rectangle, y, size float64) image.Rectangle {
	r := all
	if d.Chance(0.4) {
		r.Min.X, r.Max.X = d.IntN(all.Dx()/5), all.Dx()-d.IntN(all.Dx()/5)
	}
	reach := func() float64 {
		if d.Chance(0.06) {
			return size * d.Between(0.1, 0.5)
		}
		return size * d.Between(0.55, 1.2)
	}
	if d.Chance(0.5) {
		r.Min.Y, r.Max.Y = int(y-reach()), int(y+reach())+1
	}
	r = r.Intersect(all)
	if r.Empty() {
		return all
	}
	return r
}

// shown returns the share of a length around a middle that lies from lo to hi.
func shown(middle, length float64, lo, hi int) float64 {
	return max(min(middle+length/2, float64(hi))-max(middle-length/2, float64(lo)), 0) / length
}

// text returns more than fills an example: numbers, and what may be taken for them.
func text(d sketch.Dice) string {
	const signs = "abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ+$#%()!?*=&"
	var b strings.Builder
	for utf8.RuneCountInString(b.String()) < 24 {
		number, _, _ := lettering.Number(d)
		switch d.IntN(17) {
		case 0:
			b.WriteString(lettering.Label(d))
		case 1:
			for range d.From(1, 4) {
				b.WriteByte(signs[d.IntN(len(signs))])
			}
		case 2:
			b.WriteString(number + []string{"K", "M", "k", "s", "m"}[d.IntN(5)])
		case 3:
			b.WriteString([]string{"-", "-", "x", "+", "$"}[d.IntN(5)] + number)
		case 4:
			b.WriteString(strings.Repeat(string(lettering.Icon), d.From(1, 2)))
		default:
			b.WriteString(lettering.Labelled(d, number))
		}
		b.WriteString(strings.Repeat(" ", d.From(1, 5)))
	}
	return b.String() + "0"
}
