package vision

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// under returns the model with the palette's kinds in the palette's order. An entry takes the
// looks of the kind that has its very colour, else its name, else a colour close to its own.
func (m *Model) under(palette []Swatch) *Model {
	out := m.clone()
	out.kinds = make([]kind, len(palette))
	left := slices.DeleteFunc(slices.Clone(m.kinds), func(k kind) bool { return len(k.looks) == 0 && !k.unseen })
	for _, same := range []func(a, b Swatch) bool{
		func(a, b Swatch) bool { return a == b },
		func(a, b Swatch) bool { return a.Color == b.Color },
		func(a, b Swatch) bool { return a.Name == b.Name },
	} {
		for i, swatch := range palette {
			out.kinds[i].Swatch = swatch
			if j := slices.IndexFunc(left, func(k kind) bool { return same(k.Swatch, swatch) }); j >= 0 && out.kinds[i].wanting() {
				out.kinds[i].looks, out.kinds[i].unseen = left[j].looks, left[j].unseen
				left = slices.Delete(left, j, j+1)
			}
		}
	}
	// What the user has taken out of the palette is known, and must not pass for a kind like it.
	left = slices.DeleteFunc(left, func(k kind) bool { return k.unseen })
	for _, i := range out.enrolKinds(left, func(int) float64 { return hue.Close }) {
		for _, look := range left[i].looks {
			look.Piece, look.Marks[patch.Special] = sdk.Unknown, cmp.Or(look.Marks[patch.Special], sdk.Empty) // so it counts as taught
			out.others = withLooks(out.others, look)
		}
	}
	return out
}

// wanting reports whether the kind is a piece known only by its colour.
func (k kind) wanting() bool { return len(k.looks) == 0 && k.Name != EmptyName && !k.unseen }

// enrol gives the kinds that have only a colour the looks of the groups that fit, and returns
// the other groups.
func (m *Model) enrol(groups []patch.Group, reach func(group int) float64) (rest []patch.Group) {
	kinds := make([]kind, len(groups))
	for i, g := range groups {
		kinds[i] = kind{Swatch: Swatch{Color: g.Color}, looks: patch.Looks(0, g.Looks...)}
	}
	for _, i := range m.enrolKinds(kinds, reach) {
		rest = append(rest, groups[i])
	}
	return rest
}

// enrolKinds is [Model.enrol] for the looks of other kinds. It returns the indices of the rest.
func (m *Model) enrolKinds(groups []kind, reach func(group int) float64) (rest []int) {
	var wanting []int
	var typed, seen []color.RGBA
	for i, k := range m.kinds {
		if k.wanting() {
			wanting, typed = append(wanting, i), append(typed, k.Color)
		}
	}
	for _, g := range groups {
		seen = append(seen, g.Color)
	}
	partners := hue.Pair(typed, seen, reach)
	for i, g := range groups {
		if t := slices.Index(partners, i); t >= 0 {
			m.kinds[wanting[t]].looks = withLooks(g.looks)
		} else {
			rest = append(rest, i)
		}
	}
	return rest
}

// freeColor returns a colour, or the nearest that no kind has: a palette tells its entries by theirs.
func (m *Model) freeColor(c color.RGBA) color.RGBA {
	step := 1 - 2*int(c.B/128)
	for slices.ContainsFunc(m.kinds, func(k kind) bool { return k.Color == c }) {
		c.B = uint8(int(c.B) + step)
	}
	return c
}
