package patch

import (
	"cmp"
	"image/color"
	"math"
	"slices"
)

// A Tone is a colour as lightness, red against green, and yellow against blue. Lightness counts
// for less than it does in RGB, since shading changes it within a piece and hue tells pieces apart.
type Tone struct{ L, A, B int32 }

// ToneOf converts red, green and blue.
func ToneOf(rgb [3]uint8) Tone {
	r, g, b := int32(rgb[0]), int32(rgb[1]), int32(rgb[2])
	return Tone{(r + 2*g + b) >> 2, (r - g) * 3 >> 2, (r + g - 2*b) * 3 >> 3}
}

// RGBA converts back, to within rounding.
func (t Tone) RGBA() color.RGBA {
	redGreen, yellowBlue := (float64(t.A)+0.4)*4/3, (float64(t.B)+0.4)*8/3
	g := float64(t.L) + 0.4 - redGreen*3/8 + yellowBlue/8
	channel := func(v float64) uint8 { return uint8(min(max(math.Round(v), 0), 255)) }
	return color.RGBA{channel(g + redGreen), channel(g), channel(g + (redGreen-yellowBlue)/2), 255}
}

// Plus returns t+u.
func (t Tone) Plus(u Tone) Tone { return Tone{t.L + u.L, t.A + u.A, t.B + u.B} }

// Minus returns t-u.
func (t Tone) Minus(u Tone) Tone { return Tone{t.L - u.L, t.A - u.A, t.B - u.B} }

// Times returns t scaled by n/256.
func (t Tone) Times(n int32) Tone { return Tone{t.L * n >> 8, t.A * n >> 8, t.B * n >> 8} }

// Min returns the lesser of each part.
func (t Tone) Min(u Tone) Tone { return Tone{min(t.L, u.L), min(t.A, u.A), min(t.B, u.B)} }

// Max returns the greater of each part.
func (t Tone) Max(u Tone) Tone { return Tone{max(t.L, u.L), max(t.A, u.A), max(t.B, u.B)} }

// Size is the length of a difference of tones, as the sum of its parts.
func (t Tone) Size() int32 { return max(t.L, -t.L) + t.Chroma() }

// Chroma is how far the tone is from grey.
func (t Tone) Chroma() int32 { return max(t.A, -t.A) + max(t.B, -t.B) }

// Beyond returns how far t lies outside the range from lo to hi.
func (t Tone) Beyond(lo, hi Tone) Tone {
	return Tone{t.L - min(max(t.L, lo.L), hi.L), t.A - min(max(t.A, lo.A), hi.A), t.B - min(max(t.B, lo.B), hi.B)}
}

// MedianTone returns the median of each part of up to [Bins] tones.
func MedianTone(tones []Tone) Tone {
	var l, a, b [Bins]int32
	for i, t := range tones {
		l[i], a[i], b[i] = t.L, t.A, t.B
	}
	n := len(tones)
	return Tone{Quantile(l[:n], 0.5), Quantile(a[:n], 0.5), Quantile(b[:n], 0.5)}
}

// Quantile sorts the values and returns the one that a share q of them lie below, or zero.
func Quantile[T cmp.Ordered](values []T, q float64) (value T) {
	if len(values) == 0 {
		return value
	}
	slices.Sort(values)
	return values[min(int(q*float64(len(values))), len(values)-1)]
}

// Tones is a cell ready to be compared.
type Tones [Bins]Tone

// Set converts a cell.
func (t *Tones) Set(p *Pixels) {
	for i := range t {
		t[i] = ToneOf(p[i])
	}
}

// An Envelope holds a cell, and the range that each bin takes when the cell is slightly shifted.
type Envelope struct{ Mid, Lo, Hi Tones }

// Set makes the envelope of a cell, to be compared with cells that are pitch pixels wide.
// Games round a piece's place to whole pixels, which matters more in a small cell.
func (e *Envelope) Set(p *Pixels, pitch float64) {
	slack := int32(256 * min(0.32+9/pitch, 0.9))
	e.Mid.Set(p)
	var lo, hi Tones // over each bin and its neighbours in the row
	for i := range e.Mid {
		left, right := &e.Mid[i-min(i%Side, 1)], &e.Mid[i+min(Side-1-i%Side, 1)]
		lo[i], hi[i] = e.Mid[i].Min(*left).Min(*right), e.Mid[i].Max(*left).Max(*right)
	}
	for i, mid := range &e.Mid {
		above, below := i-min(i/Side, 1)*Side, i+min(Side-1-i/Side, 1)*Side
		e.Lo[i] = mid.Plus(lo[i].Min(lo[above]).Min(lo[below]).Minus(mid).Times(slack))
		e.Hi[i] = mid.Plus(hi[i].Max(hi[above]).Max(hi[below]).Minus(mid).Times(slack))
	}
}
