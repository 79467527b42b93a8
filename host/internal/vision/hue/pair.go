package hue

import (
	"image/color"
	"math"
)

// Gap is how unlike two colours are to someone who types "#f00" for any red: hue counts most,
// then whether there is any colour at all, then lightness. Up to [Rough], they may be the same.
func Gap(a, b color.RGBA) float64 {
	ha, sa, va := hsv(a)
	hb, sb, vb := hsv(b)
	vivid := func(s, v float64) float64 { return min(s/0.4, s*v/0.25, 1) }
	ca, cb := vivid(sa, va), vivid(sb, vb)
	turn := math.Abs(ha - hb)
	turn = min(turn, 360-turn) / 48 * min(ca, cb)
	shade := (va - vb) * (1.7 - 1.1*min(ca, cb))
	return math.Sqrt(turn*turn + 1.2*(ca-cb)*(ca-cb) + shade*shade + 0.3*(sa*ca-sb*cb)*(sa*ca-sb*cb))
}

// The gaps up to which a typed colour is taken for a seen one.
const (
	Rough = 1.0
	Close = 0.35
)

// Pair returns for each typed colour the index of its seen colour, or -1. No seen colour is used
// twice, or beyond its own reach, and the pairs together are as close as exchanges can make them.
func Pair(typed, seen []color.RGBA, reach func(seen int) float64) []int {
	// Padding to a square lets a colour of either side go without a partner, at a price.
	n := len(typed) + len(seen)
	cost := func(t, s int) float64 {
		if t >= len(typed) || s >= len(seen) {
			return 0
		}
		gap := Gap(typed[t], seen[s])
		return min(gap*gap-reach(s)*reach(s), 0)
	}
	partner := make([]int, n)
	for i := range partner {
		partner[i] = i
	}
	for improved := true; improved; {
		improved = false
		for a := range typed {
			for b := range n {
				for c := range n {
					improved = rotate(partner, a, b, c, cost) || improved
				}
			}
		}
	}
	for t := range typed {
		if cost(t, partner[t]) == 0 {
			partner[t] = -1
		}
	}
	return partner[:len(typed)]
}

// rotate passes the partners of a, b and c round, if that costs less. With b equal to c it is a swap.
func rotate(partner []int, a, b, c int, cost func(t, s int) float64) bool {
	if a == b || a == c {
		return false
	}
	pa, pb, pc := partner[a], partner[b], partner[c]
	before, after := cost(a, pa)+cost(b, pb), cost(a, pb)+cost(c, pa)
	if b != c {
		before, after = before+cost(c, pc), after+cost(b, pc)
	}
	if after > before-1e-9 {
		return false
	}
	partner[b] = pc
	partner[a], partner[c] = pb, pa
	return true
}
