package vision

import (
	"cmp"
	"fmt"
	"image/color"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// EmptyName is the name of the kind that stands for the bare board.
const EmptyName = "empty"

// A Swatch is one entry of a palette.
type Swatch struct {
	Name  string
	Color color.RGBA
}

func checkPalette(palette []Swatch) error {
	if len(palette) > maxKinds {
		return &sdk.Error{Key: "palette", Message: fmt.Sprintf("%d kinds are too many; the most is %d", len(palette), maxKinds)}
	}
	for i, swatch := range palette {
		if err := checkName(swatch.Name); err != nil {
			return err
		}
		if slices.ContainsFunc(palette[:i], func(other Swatch) bool { return other.Name == swatch.Name }) {
			return &sdk.Error{Key: "palette", Message: fmt.Sprintf("two kinds are named %q", swatch.Name)}
		}
	}
	return nil
}

func checkName(name string) error {
	if strings.TrimSpace(name) == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return &sdk.Error{Message: fmt.Sprintf("%.70q cannot name a kind", name), Hint: fmt.Sprintf("use 1 to %d printable characters", maxName)}
	}
	return nil
}

// withPalette returns the model with the palette's kinds in the palette's order. An entry takes the
// looks of the kind that has its very colour, else its name, else a colour close to its own.
func (m *Model) withPalette(palette []Swatch) *Model {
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
			if j := slices.IndexFunc(left, func(k kind) bool { return same(k.Swatch, swatch) }); j >= 0 && out.kinds[i].lacksLooks() {
				out.kinds[i].looks, out.kinds[i].unseen = left[j].looks, left[j].unseen
				left = slices.Delete(left, j, j+1)
			}
		}
	}
	// What the user has taken out of the palette is known, and must not pass for a kind like it.
	left = slices.DeleteFunc(left, func(k kind) bool { return k.unseen })
	for _, i := range out.assignLooks(left, func(int) float64 { return hue.Close }) {
		for _, look := range left[i].looks {
			look.Piece, look.Marks[patch.Special] = sdk.Unknown, cmp.Or(look.Marks[patch.Special], sdk.Empty) // so it counts as taught
			out.others = withLooks(out.others, look)
		}
	}
	return out
}

// lacksLooks reports whether the kind is a piece known only by its colour.
func (k kind) lacksLooks() bool { return len(k.looks) == 0 && k.Name != EmptyName && !k.unseen }

// assignGroups gives the kinds that have only a colour the looks of the groups that fit, and returns
// the other groups.
func (m *Model) assignGroups(groups []patch.Group, reach func(group int) float64) (rest []patch.Group) {
	kinds := make([]kind, len(groups))
	for i, g := range groups {
		kinds[i] = kind{Swatch: Swatch{Color: g.Color}, looks: patch.Looks(0, g.Looks...)}
	}
	for _, i := range m.assignLooks(kinds, reach) {
		rest = append(rest, groups[i])
	}
	return rest
}

// assignLooks is [Model.assignGroups] for the looks of other kinds. It returns the indices of the rest.
func (m *Model) assignLooks(groups []kind, reach func(group int) float64) (rest []int) {
	var lacking []int
	var typed, seen []color.RGBA
	for i, k := range m.kinds {
		if k.lacksLooks() {
			lacking, typed = append(lacking, i), append(typed, k.Color)
		}
	}
	for _, g := range groups {
		seen = append(seen, g.Color)
	}
	partners := hue.Pair(typed, seen, reach)
	for i, g := range groups {
		if t := slices.Index(partners, i); t >= 0 {
			m.kinds[lacking[t]].looks = withLooks(g.looks)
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
