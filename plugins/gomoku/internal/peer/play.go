package peer

import (
	"errors"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// goodbyeTime is how long a BYE between games waits for its answer, across reconnections. No later
// message could make up for the loss of that answer.
const goodbyeTime = 10 * time.Second

// Do carries out an action of the player, the only role that this end can speak for. If the link is
// down, the peer gets a move, a resignation or a rematch when it is back, even after a restart.
func (m *Match) Do(_ match.Role, a referee.Action) error {
	return m.update(func() error {
		rec := m.referee.Match()
		switch {
		case rec.Number == 0:
			return referee.ErrNoGame
		case rec.Resigning:
			return rules.ErrOver
		}
		switch a.Verb {
		case referee.Play:
			return m.play(a)
		case referee.Resign:
			return m.resign()
		case referee.Rematch:
			return m.askAgain()
		case referee.Offer, referee.Accept, referee.Decline:
			return m.negotiate(a)
		}
		return errors.New("over the network a move is taken back only by an offer")
	})
}

func (m *Match) play(a referee.Action) error {
	before := m.referee.Match()
	err := m.referee.Do(match.Player, a)
	if err == nil && !m.serving() {
		m.sendSteps(before, a.Steps)
	}
	return err
}

// sendSteps sends a client's steps, which follow on from a record.
func (m *Match) sendSteps(from match.Match, steps []match.Step) {
	for _, step := range steps {
		m.sendAt(from, stepLine(step, from.Spec.Size))
		_ = from.Apply(step) // it has been made once
	}
}

// sendAt sends a client's line that holds only for the game as it is in rec.
func (m *Match) sendAt(rec match.Match, line string) {
	if m.can.has(canOffers) {
		line += option("at", moment(rec))
	}
	m.send("%s", line)
}

func (m *Match) resign() error {
	switch {
	case m.serving():
		return m.referee.Do(match.Player, referee.Action{Verb: referee.Resign})
	case m.referee.Match().Over():
		return rules.ErrOver
	}
	// A move may be on its way, so the server says where the game ended.
	m.referee.Amend(func(rec *match.Match) { rec.Resigning = true })
	m.send("RESIGN")
	return nil
}

func (m *Match) askAgain() error {
	switch rec := m.referee.Match(); {
	case !rec.Settled():
		return referee.ErrNotOver
	case !rec.Again:
		m.referee.Amend(func(rec *match.Match) { rec.Again = true })
		m.send("AGAIN")
		m.nextGameIfAgreed()
	}
	return nil
}

// negotiate makes or answers an offer. A client only asks for that: it counts once the server states it.
func (m *Match) negotiate(a referee.Action) error {
	rec := m.referee.Match()
	err := referee.CheckAnswer(rec, match.Player)
	if a.Verb == referee.Offer {
		err = referee.CheckOffer(rec, match.Player, a.Offer)
	}
	switch {
	case m.conn == nil:
		return errors.New("the link is down")
	case !m.can.has(canOffers):
		return errors.New("the other player's program cannot take offers")
	case err != nil:
		return err
	case m.serving():
		return m.referee.Do(match.Player, a)
	}
	m.sendAt(rec, strings.TrimSpace(strings.ToUpper(string(a.Verb))+" "+string(a.Offer)))
	return nil
}

// Tick ends a game whose time has run out, or saves a running clock.
func (m *Match) Tick() {
	_ = m.update(func() error { // a match that has ended has no clock
		m.referee.Tick()
		return nil
	})
}

// Amend changes and saves what the peer need not know, such as a review. It works after the match has
// ended too.
func (m *Match) Amend(edit func(*match.Match)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.referee.Amend(edit)
}

// Leave says goodbye. The match ends once that is answered, or a short time has passed.
func (m *Match) Leave() {
	_ = m.update(func() error { // a match that has ended needs no goodbye
		if m.leaving {
			return nil
		}
		wait := flushTime
		if m.referee.Match().Settled() {
			wait = min(goodbyeTime, m.opts.Grace)
		}
		m.leaving = true
		m.send("BYE")
		m.setDeadline(wait, m.leaveUnanswered)
		return nil
	})
}

// leaveUnanswered ends a match whose goodbye has got no answer. It stays open if the peer has yet to
// hear of a result. So does a client's in mid-game: the server may still hold the seat, and would
// refuse a new one.
func (m *Match) leaveUnanswered() {
	switch rec := m.referee.Match(); {
	case rec.Resigning || rec.Over() && !rec.Agreed:
		m.end(Lost, "the other end has yet to hear of the result")
	case !m.serving() && rec.Number > 0 && !rec.Over():
		m.end(Suspended, "the server did not answer the goodbye")
	default:
		m.end(Parted, "said goodbye")
	}
}

// resendRequests repeats a goodbye or a rematch offer that the last connection may have lost.
func (m *Match) resendRequests() {
	switch {
	case m.leaving:
		m.send("BYE")
	case m.referee.Match().Again:
		m.send("AGAIN")
	}
}
