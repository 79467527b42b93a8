package vision

import (
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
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
