package seamed

import (
	"image"
	"math"
	"math/cmplx"
)

const (
	// strip is the height, in pixels, of the bands that edges are summed over.
	strip = 16
	// Edges count up to fullEdge, summed over the channels, so that faint seams weigh as digits do.
	fullEdge = 48
)

// edges holds, for each of the two axes, the strength of the edges across it: for each strip,
// the sum at each pixel along the axis. An edge lies before its pixel.
type edges struct {
	bounds image.Rectangle
	sums   [2][][]uint16
}

func newEdges(picture *image.RGBA) *edges {
	e, size := &edges{bounds: picture.Rect}, picture.Rect.Size()
	for range (size.Y + strip - 1) / strip {
		e.sums[0] = append(e.sums[0], make([]uint16, size.X))
	}
	for range (size.X + strip - 1) / strip {
		e.sums[1] = append(e.sums[1], make([]uint16, size.Y))
	}
	for y := 1; y < size.Y; y++ {
		row, above, across := picture.Pix[y*picture.Stride:][:4*size.X], picture.Pix[(y-1)*picture.Stride:][:4*size.X], e.sums[0][y/strip]
		for x := 1; x < size.X; x++ {
			here := [3]uint8(row[4*x:])
			if left := [3]uint8(row[4*x-4:]); left != here {
				across[x] += contrast(left, here)
			}
			if up := [3]uint8(above[4*x:]); up != here {
				e.sums[1][x/strip][y] += contrast(up, here)
			}
		}
	}
	return e
}

func contrast(a, b [3]uint8) (sum uint16) {
	for c := range a {
		sum += uint16(max(a[c], b[c]) - min(a[c], b[c]))
	}
	return min(sum, fullEdge)
}

// A profile is the weight of the edges at each pixel along an axis, from start on.
type profile struct {
	start   int
	weights []float64
	total   float64
}

// profile sums the edges in an area. They are squared, so that long ones outweigh those of digits.
func (e *edges) profile(area image.Rectangle, dir int) profile {
	area = area.Intersect(e.bounds)
	in := area.Sub(e.bounds.Min)
	p := profile{start: area.Min.X}
	if dir == 1 {
		p.start, in = area.Min.Y, image.Rect(in.Min.Y, in.Min.X, in.Max.Y, in.Max.X)
	}
	p.weights = make([]float64, in.Dx())
	for _, sums := range e.sums[dir][in.Min.Y/strip : (in.Max.Y+strip-1)/strip] {
		for i, sum := range sums[in.Min.X:in.Max.X] {
			p.weights[i] += float64(sum)
		}
	}
	for i, w := range p.weights {
		p.weights[i] = w * w
		p.total += w * w
	}
	return p
}

// wave returns the axis of that pitch whose seams lie where the edges are, and the share of the
// edges that agree with it.
func (p profile) wave(pitch float64) (a axis, coherence float64) {
	var sum complex128
	turn, by := complex(1, 0), cmplx.Rect(1, 2*math.Pi/pitch)
	for _, w := range p.weights {
		sum, turn = sum+complex(w*real(turn), w*imag(turn)), turn*by
	}
	return axis{float64(p.start) + pitch*cmplx.Phase(sum)/(2*math.Pi), pitch}, cmplx.Abs(sum) / (p.total + 1)
}

// refine returns the axis that fits best with a pitch near the given one.
func (p profile) refine(pitch float64) (best axis) {
	const steps = 40
	reach, most := 0.5*pitch/float64(len(p.weights)), -1.0
	for i := -steps; i <= steps; i++ {
		if a, coherence := p.wave(pitch * (1 + reach*float64(i)/steps)); coherence > most {
			best, most = a, coherence
		}
	}
	return best
}
