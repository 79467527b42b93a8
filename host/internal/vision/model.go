package vision

import (
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/stones"
	"github.com/gridpilot/gridpilot/host/internal/vision/tiles"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// MaxKinds is the most entries of a palette: one for each capital letter.
	MaxKinds = 26
	// maxLooks bounds the looks of one kind, and those known to be of no kind.
	maxLooks = 24
	// maxName is the most characters in a kind's name.
	maxName = 64
	// usualPitch is the cell size at which looks are compared with each other.
	usualPitch = 48
)

// A Model is what has been learnt about a game's pieces. It never changes: its methods return
// new models. It does not depend on the board's place or scale.
type Model struct {
	kinds []kind
	// bare is the empty board of a game that has one. Without it, the rest applies.
	bare  *patch.Board
	scene tiles.Scene
	// others are looks of no kind that a board at rest may show, such as gaps and walls.
	others []patch.Pixels
	digits *digits.Font
}

// A kind has no looks if it is the bare board, or is known only by a typed colour.
type kind struct {
	Swatch
	looks []patch.Pixels
}

// A classifier is one of the two ways of looking at a board: packages tiles and stones.
type classifier interface {
	Name(board *patch.Board, cell int) patch.Verdict
	Discover(board *patch.Board, cells []int) []patch.Group
	Kinds(groups []patch.Group) []patch.Group
	Margin(a, b *patch.Pixels) float64
}

func (m *Model) classifier(cols, rows int, pitch float64) classifier {
	looks := make([][]patch.Pixels, len(m.kinds))
	for i, k := range m.kinds {
		looks[i] = k.looks
	}
	if m.bare == nil {
		return tiles.New(m.scene, looks, m.others, pitch)
	}
	return stones.New(m.bareOfSize(cols, rows), looks, pitch)
}

func (m *Model) bareOfSize(cols, rows int) *patch.Board {
	if m.bare.Cols == cols && m.bare.Rows == rows {
		return m.bare
	}
	return stones.Stretch(m.bare, cols, rows)
}

// Palette returns the name and colour of each kind.
func (m *Model) Palette() []Swatch {
	palette := make([]Swatch, len(m.kinds))
	for i, k := range m.kinds {
		palette[i] = k.Swatch
	}
	return palette
}

// Filled reports whether the pieces leave no backdrop between them.
func (m *Model) Filled() bool { return m.bare == nil && m.scene.Backdrop == tiles.Hidden }

// Digits returns what has been taught about the game's numbers. It is nil if nothing has, or if m is nil.
func (m *Model) Digits() *digits.Font {
	if m == nil {
		return nil
	}
	return m.digits
}

// WithDigits returns the model with that font in place of its own.
func (m *Model) WithDigits(font *digits.Font) *Model {
	out := m.clone()
	out.digits = font
	return out
}

func (m *Model) names() []string {
	names := make([]string, len(m.kinds))
	for i, k := range m.kinds {
		names[i] = k.Name
	}
	return names
}

func (m *Model) index(name string) int { return slices.Index(m.names(), name) }

func (m *Model) clone() *Model {
	out := *m
	out.kinds = slices.Clone(m.kinds)
	return &out
}

// withLooks returns looks and more in new memory. Past the limit, old ones go, but not the first.
func withLooks(looks []patch.Pixels, more ...patch.Pixels) []patch.Pixels {
	all := slices.Concat(looks, more)
	return slices.Delete(all, min(1, len(all)), max(len(all)-maxLooks+1, min(1, len(all))))
}

// A Separation says how well the kinds can be told apart.
type Separation struct {
	// A and B name the two kinds that are most alike. They are empty if fewer than two are learnt.
	A, B string
	// Margin is the difference between them, as a multiple of what one kind may vary by.
	Margin float64
	// Grade is "good", "fair" or "poor".
	Grade string
}

// Separation finds the two kinds that are most alike.
func (m *Model) Separation() Separation {
	s := Separation{Grade: "good"}
	e := m.classifier(3, 3, usualPitch)
	for i, a := range m.kinds {
		for _, b := range m.kinds[:i] {
			for n := range len(a.looks) * len(b.looks) {
				margin := math.Round(10*e.Margin(&a.looks[n/len(b.looks)], &b.looks[n%len(b.looks)])) / 10
				if s.A == "" || margin < s.Margin {
					s.A, s.B, s.Margin = b.Name, a.Name, margin
				}
			}
		}
	}
	switch {
	case s.A != "" && s.Margin < 1:
		s.Grade = "poor"
	case s.A != "" && s.Margin < 2:
		s.Grade = "fair"
	}
	return s
}

func checkName(name string) error {
	if strings.TrimSpace(name) == "" || !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return &sdk.Error{Message: fmt.Sprintf("%.70q cannot name a kind", name), Hint: fmt.Sprintf("use 1 to %d printable characters", maxName)}
	}
	return nil
}

// piece returns the index of a kind other than the bare board.
func (m *Model) piece(name string) (int, error) {
	i := m.index(name)
	switch {
	case i < 0:
		return 0, &sdk.Error{Message: fmt.Sprintf("there is no kind %.70q", name), Hint: "the kinds are " + strings.Join(m.names(), ", ")}
	case name == EmptyName && m.bare != nil:
		return 0, &sdk.Error{Message: fmt.Sprintf("%q is the bare board, and keeps that name", name)}
	}
	return i, nil
}

// checkFree refuses a name that a further kind cannot have.
func (m *Model) checkFree(name string) error {
	switch {
	case m.index(name) >= 0:
		return &sdk.Error{Message: fmt.Sprintf("there is already a kind %q", name), Hint: "choose another name, or merge the two"}
	case name == EmptyName:
		return &sdk.Error{Message: fmt.Sprintf("the name %q is kept for the bare board", name)}
	}
	return checkName(name)
}

// Rename gives a kind another name.
func (m *Model) Rename(from, to string) (*Model, error) {
	i, err := m.piece(from)
	if err == nil && from != to {
		err = m.checkFree(to)
	}
	if err != nil {
		return nil, err
	}
	out := m.clone()
	out.kinds[i].Name = to
	return out, nil
}

// Merge makes the looks of one kind count as another, and drops the first.
func (m *Model) Merge(from, into string) (*Model, error) {
	i, err := m.piece(from)
	if err != nil {
		return nil, err
	}
	j, err := m.piece(into)
	if err != nil {
		return nil, err
	}
	if i == j {
		return nil, &sdk.Error{Message: fmt.Sprintf("%q cannot be merged into itself", from)}
	}
	out := m.clone()
	out.kinds[j].looks = withLooks(m.kinds[j].looks, m.kinds[i].looks...)
	out.kinds = slices.Delete(out.kinds, i, i+1)
	return out, nil
}

// Teach says that a cell of the picture shows the named kind, which may be a new one. A look of
// another kind that the cell is the image of goes over to this one.
func (m *Model) Teach(picture *image.RGBA, layout Layout, cell sdk.Cell, name string) (*Model, error) {
	if err := layout.check(picture); err != nil {
		return nil, err
	}
	if !(sdk.Grid{Cols: layout.Cols, Rows: layout.Rows}).Contains(cell) {
		return nil, &sdk.Error{Message: fmt.Sprintf("the cell %v is not on a board of %d columns and %d rows", cell, layout.Cols, layout.Rows)}
	}
	var board patch.Board
	board.Sample(picture, layout.Region, layout.Cols, layout.Rows)
	at := cell.Y*layout.Cols + cell.X
	out := m.clone()
	if name == EmptyName && m.bare != nil {
		out.bare = &patch.Board{Cols: layout.Cols, Rows: layout.Rows, Cells: slices.Clone(m.bareOfSize(layout.Cols, layout.Rows).Cells)}
		out.bare.Cells[at] = board.Cells[at]
		return out, nil
	}
	e := m.classifier(layout.Cols, layout.Rows, board.Pitch)
	groups := e.Discover(&board, []int{at})
	if len(groups) == 0 {
		return nil, &sdk.Error{Message: fmt.Sprintf("the cell %v shows no piece", cell), Hint: "check that the grid lies on the board"}
	}
	taught := groups[0]
	twin := func(look patch.Pixels) bool { return e.Margin(&look, &taught.Looks[0]) < 0.3 }
	for i, k := range out.kinds {
		out.kinds[i].looks = slices.DeleteFunc(slices.Clone(k.looks), twin)
	}
	out.others = slices.DeleteFunc(slices.Clone(m.others), twin)
	// A kind that has lost its only look was this one under a wrong name.
	out.kinds = slices.DeleteFunc(out.kinds, func(k kind) bool {
		return k.Name != name && len(k.looks) == 0 && len(m.kinds[m.index(k.Name)].looks) > 0
	})
	return out.Adopt(Cluster{Swatch: Swatch{name, taught.Color}, looks: taught.Looks})
}

// Adopt adds a cluster, as a new kind or as more looks of the kind of that name.
func (m *Model) Adopt(n Cluster) (*Model, error) {
	out := m.clone()
	if i, err := m.piece(n.Name); err == nil {
		out.kinds[i].looks = withLooks(m.kinds[i].looks, n.looks...)
		return out, nil
	}
	if err := m.checkFree(n.Name); err != nil {
		return nil, err
	}
	if len(m.kinds) == MaxKinds {
		return nil, &sdk.Error{Message: fmt.Sprintf("a palette has at most %d kinds", MaxKinds), Hint: "merge kinds that are the same piece"}
	}
	out.kinds = append(out.kinds, kind{n.Swatch, withLooks(n.looks)})
	return out, nil
}

// under returns the model with the palette's kinds in the palette's order. An entry takes the
// looks of the kind that has its very colour, else its name, else a colour close to its own.
func (m *Model) under(palette []Swatch) *Model {
	out := m.clone()
	out.kinds = make([]kind, len(palette))
	left := slices.DeleteFunc(slices.Clone(m.kinds), func(k kind) bool { return len(k.looks) == 0 })
	for _, same := range []func(a, b Swatch) bool{
		func(a, b Swatch) bool { return a == b },
		func(a, b Swatch) bool { return a.Color == b.Color },
		func(a, b Swatch) bool { return a.Name == b.Name },
	} {
		for i, swatch := range palette {
			out.kinds[i].Swatch = swatch
			if j := slices.IndexFunc(left, func(k kind) bool { return same(k.Swatch, swatch) }); j >= 0 && out.kinds[i].wanting() {
				out.kinds[i].looks = left[j].looks
				left = slices.Delete(left, j, j+1)
			}
		}
	}
	groups := make([]patch.Group, len(left))
	for i, k := range left {
		groups[i] = patch.Group{Looks: k.looks, Color: k.Color}
	}
	// What the user has taken out of the palette is known, and must not pass for a kind like it.
	for _, g := range out.enrol(groups, func(int) float64 { return hue.Close }) {
		out.others = withLooks(out.others, g.Looks...)
	}
	return out
}

// wanting reports whether the kind is a piece known only by its colour.
func (k kind) wanting() bool { return len(k.looks) == 0 && k.Name != EmptyName }

// enrol gives the kinds that have only a colour the looks of the groups that fit, and returns
// the other groups.
func (m *Model) enrol(groups []patch.Group, reach func(group int) float64) (rest []patch.Group) {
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
			m.kinds[wanting[t]].looks = withLooks(g.Looks)
		} else {
			rest = append(rest, g)
		}
	}
	return rest
}
