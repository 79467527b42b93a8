package vision

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A Separation says how well the kinds can be told apart.
type Separation struct {
	// A and B name the two kinds that are most alike. They are empty if fewer than two are learnt.
	A, B string
	// Margin is the difference between them, as a multiple of what one kind may vary by.
	Margin float64
	// Grade is "good", "fair" or "poor".
	Grade string
}

// Separation finds the two kinds that are most alike. m may be nil.
func (m *Model) Separation() Separation {
	s := Separation{Grade: "good"}
	if m == nil {
		return s
	}
	c := m.classifier(3, 3, usualPitch)
	for i, a := range m.kinds {
		for _, b := range m.kinds[:i] {
			ours, theirs := a.plainLooks(), b.plainLooks()
			for n := range len(ours) * len(theirs) {
				margin := math.Round(10*c.Margin(&ours[n/len(theirs)], &theirs[n%len(theirs)])) / 10
				if s.A == "" || margin < s.Margin {
					s.A, s.B, s.Margin = b.Name, a.Name, margin
				}
			}
		}
	}
	switch {
	case s.A != "" && s.Margin < fairMargin:
		s.Grade = "poor"
	case s.A != "" && s.Margin < goodMargin:
		s.Grade = "fair"
	}
	return s
}

// plainLooks returns the first few looks that have nothing on or over the piece.
func (k kind) plainLooks() []patch.Pixels {
	plain := slices.DeleteFunc(slices.Clone(k.looks), func(l patch.Look) bool {
		return patch.IsMark(l.Marks[patch.Special]) || patch.IsMark(l.Marks[patch.Cover])
	})
	return pixelsOf(plain[:min(len(plain), maxLearnt/4)])
}
