// Package hue gives colours their plain English names, and pairs roughly typed colours with
// seen ones.
package hue

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"slices"

	"github.com/lucasb-eyer/go-colorful"
)

func hsv(c color.RGBA) (h, s, v float64) {
	return colorful.Color{R: float64(c.R) / 255, G: float64(c.G) / 255, B: float64(c.B) / 255}.Hsv()
}

// isGrey reports whether a saturation and a value leave too little colour to have a hue.
func isGrey(s, v float64) bool { return s < 0.2 || s*v < 0.09 }

// wheel names the hues, in degrees.
var wheel = []struct {
	upTo float64
	name string
}{{14, "red"}, {42, "orange"}, {70, "yellow"}, {160, "green"}, {195, "cyan"}, {255, "blue"}, {292, "purple"}, {338, "magenta"}, {361, "red"}}

// Name returns the everyday name of a colour.
func Name(c color.RGBA) string {
	h, s, v := hsv(c)
	switch grey := isGrey(s, v); {
	case v < 0.16, grey && v < 0.3:
		return "black"
	case grey && v > 0.62:
		return "white"
	case grey:
		return "grey"
	}
	name := wheel[0].name
	for _, arc := range wheel {
		name = arc.name
		if h < arc.upTo {
			break
		}
	}
	switch {
	case name == "orange" && (v < 0.55 || v < 0.7 && s < 0.62):
		return "brown"
	case name == "cyan" && v < 0.55:
		return "teal"
	case (name == "magenta" || name == "red") && s < 0.42 && v > 0.6:
		return "pink"
	}
	return name
}

// Names returns a different name for each colour, none of them in taken. Two of one name become
// its light and its dark form; beyond that they are numbered.
func Names(colors []color.RGBA, taken []string) []string {
	taken = slices.Clone(taken)
	lightness := func(c color.RGBA) int { return 3*int(c.R) + 6*int(c.G) + int(c.B) }
	names := make([]string, len(colors))
	for i, c := range colors {
		base := Name(c)
		namesakes := slices.DeleteFunc(slices.Clone(colors), func(other color.RGBA) bool { return Name(other) != base })
		if len(namesakes) == 2 && base != "white" && base != "black" {
			switch step := 2*lightness(c) - lightness(namesakes[0]) - lightness(namesakes[1]); {
			case step > 200:
				base = "light-" + base
			case step < -200:
				base = "dark-" + base
			}
		}
		names[i] = base
		for n := 2; slices.Contains(taken, names[i]); n++ {
			names[i] = fmt.Sprintf("%s-%d", base, n)
		}
		taken = append(taken, names[i])
	}
	return names
}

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

// Compare orders colours round the wheel from red, with the greys last, dark before light.
func Compare(a, b color.RGBA) int {
	key := func(c color.RGBA) float64 {
		h, s, v := hsv(c)
		if isGrey(s, v) {
			return 360 + v
		}
		return math.Mod(h+20, 360)
	}
	return cmp.Compare(key(a), key(b))
}
