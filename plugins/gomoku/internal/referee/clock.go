package referee

import (
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// checkpoint is how often a running clock is saved, and so the most that a crash can give back.
const checkpoint = time.Second

// StartClock lets the clocks of a resumed match run, as both seats are there again.
func (r *Referee) StartClock() {
	r.held = false
	r.runClock(&r.match)
}

// runClock starts the clock of the role to act. A game's first step is not timed.
func (r *Referee) runClock(m *match.Match) {
	if m.Spec.Clock.Timed() && m.Len() > 0 && !m.Over() && !m.Clock.Running() && !r.held {
		m.Clock.Since = time.Now()
	}
}

// keepsTime reports whether a clock runs here that decides. A client's is only shown.
func keepsTime(m match.Match) bool { return m.Clock.Running() && m.Spec.Mode != match.Client }

// NextTick returns when [Referee.Tick] is due, and false if it is not needed.
func NextTick(m match.Match) (time.Time, bool) {
	return m.Clock.Since.Add(min(checkpoint, m.Clock.Left[m.Turn().Role])), keepsTime(m)
}

// Tick ends a game whose time has run out, or saves a running clock.
func (r *Referee) Tick() {
	r.checkFlag()
	if keepsTime(r.match) {
		r.Amend(func(*match.Match) {})
	}
}

func (r *Referee) checkFlag() {
	if role := r.match.Turn().Role; keepsTime(r.match) && r.match.Left(role, time.Now()) == 0 {
		r.Amend(func(m *match.Match) { m.End(m.Loss(role, rules.Time)) })
	}
}
