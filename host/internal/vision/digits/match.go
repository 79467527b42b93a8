package digits

import (
	"cmp"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

// phases is how many places within a pixel a glyph is tried at.
const phases = 3

// greyColumns returns a view of a line in grey, column by column, glyphHeight pixels high.
func greyColumns(picture *image.RGBA, view spot.View, width int) []float32 {
	input := nn.Tensor{Batch: 1, Width: width, Height: glyphHeight, Channels: spot.Channels, Data: make([]float32, width*glyphHeight*spot.Channels)}
	view.Fill(&input, 0, picture)
	grey := make([]float32, width*glyphHeight)
	for i := range grey {
		pixel := input.At(0, i/glyphHeight, i%glyphHeight)
		grey[i] = 0.3*pixel[0] + 0.55*pixel[1] + 0.15*pixel[2]
	}
	return grey
}

// cutGlyph returns the picture of a character on a line, less the sides that a neighbour may reach into.
func cutGlyph(picture *image.RGBA, l line, char spot.Spot, symbol byte) glyph {
	view, _ := l.view(picture, glyphHeight)
	width := min(max(int(glyphShare*char.Width/view.Step+2), minGlyphWidth), maxGlyphWidth)
	view.X = char.X - float64(width)/2*view.Step
	g := glyph{Char: string(symbol)}
	for _, level := range greyColumns(picture, view, width) {
		g.Pixels = append(g.Pixels, byte(128+42*level))
	}
	return g
}

// pattern returns the glyph's pixels with a mean of zero and a length of one.
func (g glyph) pattern() []float32 {
	var sum, squares float64
	for _, level := range g.Pixels {
		sum, squares = sum+float64(level), squares+float64(level)*float64(level)
	}
	mean := sum / float64(len(g.Pixels))
	pattern, length := make([]float32, len(g.Pixels)), math.Sqrt(squares-sum*mean+1)
	for i, level := range g.Pixels {
		pattern[i] = float32((float64(level) - mean) / length)
	}
	return pattern
}

// correlation compares a pattern with the start of some columns. Light on dark equals dark on light.
func correlation(pattern, columns []float32) float64 {
	const flat = 0.5 // keeps faint noise from matching
	var sum, squares, product float32
	for i, level := range columns[:len(pattern)] {
		sum, squares, product = sum+level, squares+level*level, product+level*pattern[i]
	}
	return math.Abs(float64(product)) / math.Sqrt(float64(squares-sum*sum/float32(len(pattern)))+flat*flat)
}

// A match is a place on a line that looks like a glyph, in pixels of the picture.
type match struct {
	glyph           int
	x, width, score float64
}

// matches returns all places that are alike to a glyph, the best first.
func (f *Font) matches(picture *image.RGBA, l line) (all []match) {
	view, width := l.view(picture, glyphHeight)
	for range phases {
		columns := greyColumns(picture, view, width)
		for i, g := range f.Glyphs {
			pattern, cols := g.pattern(), len(g.Pixels)/glyphHeight
			for x := range width - cols {
				if score := correlation(pattern, columns[x*glyphHeight:]); score >= alike {
					all = append(all, match{i, view.X + (float64(x)+float64(cols)/2)*view.Step, float64(cols) * view.Step, score})
				}
			}
		}
		view.X += view.Step / phases
	}
	slices.SortStableFunc(all, func(a, b match) int { return cmp.Compare(b.score, a.score) })
	return all
}

// correct returns a line's characters as the taught glyphs would have them.
func (f *Font) correct(chars []spot.Spot, picture *image.RGBA, l line) []spot.Spot {
	if f == nil {
		return chars
	}
	var used []match
	for _, m := range f.matches(picture, l) {
		if !slices.ContainsFunc(used, func(u match) bool { return math.Abs(u.x-m.x) < overlapShare*(u.width+m.width) }) {
			used, chars = append(used, m), m.apply(chars, f.Glyphs[m.glyph].Char, l)
		}
	}
	slices.SortFunc(chars, func(a, b spot.Spot) int { return cmp.Compare(a.X, b.X) })
	// On a taught line, a stray beside the number was taught too. Any other may be an odd digit.
	if slices.ContainsFunc(f.linesFor(picture.Rect.Size()), l.near) {
		for i, c := range chars {
			if isDigit(symbol(c)) && slices.ContainsFunc(chars, func(s spot.Spot) bool { return stray(s) && gap(c, s) < strayGap*l.Height }) {
				doubt(&chars[i])
			}
		}
	}
	return chars
}

// stray reports whether a character is seen, if only faintly, and is no digit or separator. One that
// is already in doubt is none, so that doubt does not spread.
func stray(char spot.Spot) bool {
	return char.Presence >= possible && (char.Likeliest() == spot.Letter || char.Likeliest() == spot.Factor)
}

// apply weighs a match of a taught character against what the net sees in its place.
func (m match) apply(chars []spot.Spot, char string, l line) []spot.Spot {
	class := spot.Class(strings.Index(taught, char)) // a space comes where a letter does
	under := func(c spot.Spot) bool { return math.Abs(c.X-m.x) < matchReach*m.width }
	var seen spot.Spot
	for _, c := range chars {
		if under(c) && c.Presence > seen.Presence {
			seen = c
		}
	}
	named := spot.Spot{X: m.x, Y: l.Y, Width: m.width, Height: l.Height, Presence: 1}
	switch {
	case m.score >= same, seen.Presence >= possible && seen.Likeliest() == class, m.score >= near && seen.Chances[class] >= 1-certain:
		named.Chances[class] = 1
	case m.score >= near && isDigit(symbol(seen)):
		doubt(&named)
	default:
		return chars
	}
	if seen.Presence >= present {
		named.Y, named.Height = seen.Y, seen.Height
	}
	chars = slices.DeleteFunc(chars, under)
	if named.Likeliest() == spot.Letter {
		return chars
	}
	return append(chars, named)
}
