// Package lettering draws numbers at random, as games show them, for training and testing package
// digits. No released program imports it.
package lettering

import (
	"errors"
	"image"
	"image/draw"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

const (
	// grain is the height of digits at which shapes are kept, and border the room around each.
	grain, border = 40, 11
	// fineness is how many levels a pixel of distance has in a shape.
	fineness = 8
)

// A Face is a font. It is for one goroutine.
type Face struct {
	// DigitsOnly leaves out its letters, as suits a display of segments, whose S is its 5.
	DigitsOnly bool

	face   font.Face
	shapes map[rune]*shape
}

// A shape is the signed distance from a character's outline. Its other measures are in heights of
// a digit, from the pen's place at half that height.
type shape struct {
	left, right, advance float64
	bounds               image.Rectangle
	distances            []int8
}

// ParseFace reads a TrueType or OpenType file.
func ParseFace(data []byte) (*Face, error) {
	parsed, err := opentype.Parse(data)
	if err != nil {
		return nil, err
	}
	const trial = 100
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: trial, DPI: 72})
	if err != nil {
		return nil, err
	}
	eight, _, ok := face.GlyphBounds('8')
	if !ok || eight.Min.Y >= 0 {
		return nil, errors.New("the font has no digits")
	}
	face, err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: trial * grain * 64 / float64(-eight.Min.Y), DPI: 72})
	return &Face{face: face, shapes: map[rune]*shape{}}, err
}

// shape returns nil for a character that the face lacks.
func (f *Face) shape(char rune) *shape {
	if s, ok := f.shapes[char]; ok {
		return s
	}
	ink, mask, from, advance, ok := f.face.Glyph(fixed.P(0, grain/2), char)
	if !ok || ink.Empty() {
		f.shapes[char] = nil
		return nil
	}
	cover := image.NewAlpha(ink.Inset(-border))
	draw.Draw(cover, ink, mask, from, draw.Src)
	s := &shape{left: float64(ink.Min.X) / grain, right: float64(ink.Max.X) / grain, advance: float64(advance) / 64 / grain, bounds: cover.Rect}
	outside, inside := distances(cover, 0), distances(cover, 255)
	for i := range outside {
		s.distances = append(s.distances, int8(min(max(fineness*(outside[i]-inside[i]), -127), 127)))
	}
	f.shapes[char] = s
	return s
}

// distances returns how far each pixel of the given level is from the outline, by a chamfer.
func distances(cover *image.Alpha, level uint8) []float32 {
	const far = 99
	width, all := cover.Stride, make([]float32, len(cover.Pix))
	for i, c := range cover.Pix {
		all[i] = far
		if c != level {
			all[i] = 0.5 - float32(c^level)/255
		}
	}
	relax := func(i, by int) {
		all[i] = min(all[i], all[i-by]+1, all[i-by*width]+1, all[i-by*width-1]+math.Sqrt2, all[i-by*width+1]+math.Sqrt2)
	}
	for i := width + 1; i < len(all); i++ {
		relax(i, 1)
	}
	for i := len(all) - width - 2; i >= 0; i-- {
		relax(i, -1)
	}
	for i := range all {
		all[i] = max(all[i], 0)
	}
	return all
}

// distance is 1 beyond the shape's border.
func (s *shape) distance(x, y float64) float64 {
	x, y = x*grain-0.5-float64(s.bounds.Min.X), y*grain-0.5-float64(s.bounds.Min.Y)
	width := s.bounds.Dx()
	if x < 1 || y < 1 || x >= float64(width-2) || y >= float64(s.bounds.Dy()-2) {
		return 1
	}
	near, fx, fy := s.distances[int(y)*width+int(x):], x-float64(int(x)), y-float64(int(y))
	return ((float64(near[0])*(1-fx)+float64(near[1])*fx)*(1-fy) + (float64(near[width])*(1-fx)+float64(near[width+1])*fx)*fy) / (fineness * grain)
}
