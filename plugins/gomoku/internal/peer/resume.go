package peer

import (
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
)

// begin makes a new match the present one. It has no game until a peer joins.
func (m *Match) begin(spec match.Spec) error {
	spec.Opponent, spec.Side = match.Seat{}, match.NetworkSide(spec.Mode, 1)
	blank, err := match.New(spec)
	if err != nil {
		return err
	}
	blank.Number, m.save = 0, m.opts.Store.New(spec)
	m.referee = referee.New(blank, m.save)
	return nil
}

func (m *Match) recent(s *autosave.Save) bool { return time.Since(s.Touched) < m.opts.Grace }

// resumeLatest takes up the match that an earlier run with these settings left open, if there is one.
// A server keeps the seat only for a client that may still be trying.
func (m *Match) resumeLatest() {
	address := m.spec().Address
	m.resumeIf(func(s *autosave.Save) bool {
		return s.Info.Spec.Address == address && (m.recent(s) || !m.serving() && s.Match.Number > 0)
	})
}

// resumeIf takes up the latest open match of this mode that passes the test. It keeps the present
// player, address and secret.
func (m *Match) resumeIf(wanted func(*autosave.Save) bool) {
	if !m.opts.Resume {
		return
	}
	spec := m.spec()
	save := m.opts.Store.Claim(func(s *autosave.Save) bool {
		if m.serving() && (s.Match.Number == 0 || s.Match.Spec.Terms != spec.Terms) {
			return false // whoever changes the terms wants a new match; the old one stays on offer
		}
		return s.Info.Spec.Mode == spec.Mode && !s.Info.Closed && !s.Info.Shelved && wanted(s)
	})
	switch {
	case save == nil:
	case save.Match.Number == 0: // a client's seat, from a handshake that was cut
		m.save, m.referee = save, referee.New(m.referee.Match(), save)
	default:
		was := &save.Match.Spec
		was.Player, was.Address, was.Secret = spec.Player, spec.Address, spec.Secret
		m.takeUp(save)
	}
}

// takeUp makes a saved match the present one.
func (m *Match) takeUp(save *autosave.Save) {
	m.save, m.referee = save, referee.Resume(save)
	if m.recent(save) {
		m.startGrace()
	}
}

// joinAfresh puts aside a match of an earlier run that the server no longer has on.
func (m *Match) joinAfresh() {
	m.stopTimer()
	m.save.Info.Shelved = true
	m.save.WriteInfo()
	m.referee.Close()
	_ = m.begin(m.spec()) // the size has been checked
}
