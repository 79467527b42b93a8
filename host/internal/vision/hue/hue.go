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
