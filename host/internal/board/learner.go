package board

import (
	"cmp"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// A knowledge says how well a learner knows the pieces.
type knowledge int

const (
	// ignorant is the first state if the config has no palette. A search that learns the pieces
	// leads to informed, or to provisional if some cells stayed unknown.
	ignorant knowledge = iota
	// provisional pieces may have been learnt in mid-fall, in a game that had stalled. The next
	// board that stands still leads to informed if it can be played, and else back to ignorant.
	provisional
	// informed is the last state. New kinds are still added to it.
	informed
)

// A learner owns the reader, and decides what becomes of kinds that first appear in play.
type learner struct {
	state  knowledge
	reader *policy.Reader // nil while it is ignorant
	looks  sdk.Looks
	// typed is the config's palette, if it has one.
	typed []vision.Swatch
	// The serials of the first still board that the reader saw, and of the last that was searched
	// for a new kind.
	first, checked int
}

func newLearner(known Calibration, looks sdk.Looks) (l learner, err error) {
	l = learner{looks: looks, typed: known.Palette}
	if len(known.Palette) > 0 || looks.Faces {
		l.state = informed
		l.reader, err = policy.NewReader(known.Palette, known.Model, looks)
	}
	return l, err
}

// model returns all that is known of the pieces, or nil.
func (l *learner) model() *vision.Model {
	if l.state == ignorant {
		return nil
	}
	return l.reader.Model()
}

// matcher returns a matcher that reads with what is known so far.
func (l *learner) matcher(typed vision.Layout) matcher {
	m := matcher{looks: l.looks, typed: typed, palette: l.typed, model: l.model(), learns: l.state == ignorant}
	if m.model != nil {
		m.palette = m.model.Palette()
	}
	return m
}

// use takes over the reader of a match.
func (l *learner) use(m Match) {
	l.reader = m.Reader
	if l.state == ignorant {
		l.state, l.first = informed, 0
		if m.Reading.Odd() > 0 {
			l.state = provisional
		}
	}
}

// A discovery is what a learner has made of a board.
type discovery int

const (
	nothingNew discovery = iota
	// adopted is for a new kind or look that the reader has taken on, and offered for a new kind
	// that it has taken on and that the config's palette lacks.
	adopted
	offered
	// forgot says that the learner is ignorant again.
	forgot
)

// study looks at the reader's last frame, which must have stood still. The serial changes
// whenever the board reads differently.
func (l *learner) study(frame Frame, serial int) (discovery, policy.Novelty) {
	l.first = cmp.Or(l.first, serial)
	if serial != l.checked && frame.Reading.Grid.Count(sdk.Unknown) > 0 {
		l.checked = serial
		if novelty, found := l.reader.Novel(); found {
			l.reader.Adopt(novelty)
			if len(l.typed) == 0 || novelty.Needed {
				return adopted, novelty
			}
			return offered, novelty
		}
	}
	if l.state != provisional || serial == l.first {
		return nothingNew, policy.Novelty{}
	}
	if frame.State != sdk.AtRest {
		*l = learner{looks: l.looks}
		return forgot, policy.Novelty{}
	}
	l.state = informed
	return nothingNew, policy.Novelty{}
}
