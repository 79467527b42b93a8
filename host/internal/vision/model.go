package vision

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// maxKinds is the most entries of a palette: one for each capital letter.
	maxKinds = 26
	// maxLearnt bounds the untaught looks of one kind, and those of no kind.
	maxLearnt = 24
	// maxLooks bounds all the looks of a model.
	maxLooks = 4000
	// maxName is the most characters in a kind's name.
	maxName = 64
)

// A Model is what has been learnt about a game's pieces. It never changes: its methods return
// new models. It does not depend on the board's place or scale.
type Model struct {
	kinds []kind
	// bare is the empty board of a game that has one.
	bare *patch.Board
	// others are looks of no kind that a board at rest may show, such as gaps and crates.
	others []patch.Look
	digits *digits.Font
}

// A kind has no looks if it is the bare board, is known only by a typed colour, or is unseen.
type kind struct {
	Swatch
	looks []patch.Look
	// unseen marks one that only keeps a letter free, since labels have named a later one.
	unseen bool
}

// Palette returns the name and colour of each kind.
func (m *Model) Palette() []Swatch {
	palette := make([]Swatch, len(m.kinds))
	for i, k := range m.kinds {
		palette[i] = k.Swatch
	}
	return palette
}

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

func (m *Model) countLooks() int {
	n := len(m.others)
	for _, k := range m.kinds {
		n += len(k.looks)
	}
	return n
}

func (m *Model) index(name string) int { return slices.Index(m.names(), name) }

func (m *Model) clone() *Model {
	out := *m
	out.kinds = slices.Clone(m.kinds)
	return &out
}

// withLooks returns looks and more in new memory. Past the limit, old ones that nobody taught go,
// but not the first.
func withLooks(looks []patch.Look, more ...patch.Look) []patch.Look {
	all := slices.Concat(looks, more)
	learnt := 0
	for i := len(all) - 1; i > 0; i-- {
		if all[i].Taught() {
			continue
		}
		learnt++
		if learnt >= maxLearnt {
			all = slices.Delete(all, i, i+1)
		}
	}
	return all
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

// Adopt adds a cluster, as a new kind or as more looks of the kind of that name.
func (m *Model) Adopt(n Cluster) (*Model, error) {
	out := m.clone()
	if err := out.keep(n.Swatch, patch.Looks(0, n.looks...)...); err != nil {
		return nil, err
	}
	return out, nil
}

var errPaletteFull = &sdk.Error{Message: fmt.Sprintf("a palette has at most %d kinds", maxKinds), Hint: "merge kinds that are the same piece"}

// keep adds looks to the kind that has the swatch's name, or to a new one. It changes the model.
func (m *Model) keep(swatch Swatch, looks ...patch.Look) error {
	if i, err := m.piece(swatch.Name); err == nil {
		m.kinds[i].looks, m.kinds[i].unseen = withLooks(m.kinds[i].looks, looks...), false
		return nil
	}
	if err := m.checkFree(swatch.Name); err != nil {
		return err
	}
	if len(m.kinds) == maxKinds {
		return errPaletteFull
	}
	swatch.Color = m.freeColor(swatch.Color)
	m.kinds = append(m.kinds, kind{Swatch: swatch, looks: withLooks(looks)})
	return nil
}
