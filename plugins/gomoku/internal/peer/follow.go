package peer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// This file is how a client brings its record in line with what the server states.

func (m *Match) receiveAsClient(msg message) error {
	switch msg.verb {
	case "GAME":
		m.receiveGame(msg, m.spec().Terms)
	case "END":
		m.receiveEnd(msg)
	case "STATUS":
		m.referee.Amend(msg.applyStatus)
		m.referee.StartClock()
	default:
		return refuse(codeSyntax, "%.20q is not MOVE, CHOOSE, STATUS, END, AGAIN, GAME, BYE or PONG", msg.verb)
	}
	return nil
}

// dispute ends a match whose two ends hold different games.
func (m *Match) dispute(format string, args ...any) {
	r := refuse(codeDisagree, format, args...)
	m.send("%s", r.line())
	m.end(Abandoned, "the server's game is not ours: %v", r)
}

// game reads a GAME line, as a client's record.
func (m message) game(terms match.Terms) (match.Match, error) {
	spec := match.Spec{Terms: terms}
	_ = spec.Side.UnmarshalText([]byte(m.word(1))) // a failure leaves None, which is nobody's side
	stated, err := match.New(spec)
	stated.Number, _ = strconv.Atoi(m.word(0))
	stated.Takebacks, _ = strconv.Atoi(m.option("takebacks"))
	words := m.plainWords()
	for i := 2; i < len(words) && err == nil; i++ {
		var step match.Step
		if step, err = match.ParseStep(words[i], terms.Size); err == nil {
			err = stated.Apply(step)
		}
	}
	return stated, err
}

// receiveGame begins the game of a GAME line if it is the next, and reconciles it with ours.
func (m *Match) receiveGame(msg message, terms match.Terms) {
	stated, err := msg.game(terms)
	if err != nil {
		m.dispute("%v", err)
		return
	}
	if rec := m.referee.Match(); stated.Number == rec.Number+1 && (rec.Number == 0 || rec.Settled()) {
		m.theyAgain = false
		m.referee.Amend(func(rec *match.Match) {
			rec.Spec.Terms = terms
			*rec = rec.Next()
		})
	}
	switch rec := m.referee.Match(); {
	case stated.Number != rec.Number || rec.Number == 0 || stated.Spec.Side != rec.Spec.Side:
		m.dispute("we are not %.10q in game %.10q", msg.word(1), msg.word(0))
	case terms != rec.Spec.Terms:
		m.dispute("we play %v, not %v", rec.Spec.Terms, terms)
	case stated.Takebacks > rec.Takebacks && !rec.Agreed:
		m.takeBack(stated)
	default:
		m.reconcile(stated)
	}
	if rec := m.referee.Match(); m.ending == nil && !rec.Agreed {
		if rec.Resigning {
			m.send("RESIGN")
		}
		m.resendRequests()
	}
}

// takeBack goes back to the game that the server states after a take-back. Only the server can have
// moved since.
func (m *Match) takeBack(stated match.Match) {
	ours, _ := m.referee.Match().History()
	theirs, turns := stated.History()
	shared := 0
	for shared < min(len(ours), len(theirs)) && ours[shared] == theirs[shared] {
		shared++
	}
	if slices.ContainsFunc(turns[shared:], func(t match.Turn) bool { return t.Role == match.Player }) {
		m.dispute("the boards differ")
		return
	}
	m.referee.Amend(func(rec *match.Match) {
		rec.Truncate(0)
		rec.Game, rec.Choices, rec.Takebacks = stated.Game, stated.Choices, stated.Takebacks
		rec.Clock = match.Clock{Left: rec.Clock.Left} // until the STATUS that follows
	})
}

// reconcile takes the server's steps that we lack, or sends ours that it lacks. It disputes any
// other difference.
func (m *Match) reconcile(stated match.Match) {
	rec := m.referee.Match()
	ours, _ := rec.History()
	theirs, _ := stated.History()
	switch shared := min(len(ours), len(theirs)); {
	case stated.Takebacks != rec.Takebacks || !slices.Equal(ours[:shared], theirs[:shared]):
		m.dispute("the boards differ")
	case len(ours) == len(theirs):
	case len(ours) > shared && unconfirmed(rec, shared):
		m.sendSteps(stated, ours[shared:])
	case len(ours) > shared || m.referee.Do(match.Opponent, referee.Action{Verb: referee.Play, Steps: theirs[shared:]}) != nil:
		m.dispute("we have %d moves, not %d", len(ours), len(theirs))
	}
}

// unconfirmed reports whether the steps after the first n are all the client's own, and so may not
// have reached the server.
func unconfirmed(rec match.Match, n int) bool {
	_, turns := rec.History()
	return !rec.Agreed && !slices.ContainsFunc(turns[n:], func(t match.Turn) bool { return t.Role != match.Player })
}

// receiveEnd checks the server's result against our own record, and agrees to it.
func (m *Match) receiveEnd(msg message) {
	rec := m.referee.Match()
	stated := rules.Result{By: rules.Ending(strings.ToLower(msg.word(1)))}
	_ = stated.Winner.UnmarshalText([]byte(msg.word(0))) // "draw" leaves None
	n, err := strconv.Atoi(msg.word(2))
	ended := rec
	if !stated.OnBoard() && err == nil && n >= 0 && n <= rec.Len() && unconfirmed(rec, n) {
		ended.Truncate(n) // our last steps may have crossed the END on the way
		if m.plausible(ended, stated) {
			ended.End(stated)
		}
	}
	if !ended.Over() || ended.Game.Result() != stated || ended.Len() != n {
		m.dispute("our board does not show the result %.40q", strings.Join(msg.words, " "))
		return
	}
	if !rec.Agreed {
		m.referee.Amend(func(rec *match.Match) {
			*rec = ended
			rec.Resigning, rec.Agreed = false, true
		})
	}
	m.send("AGREE")
	m.resendRequests()
}

// plausible reports whether a result that the board does not show can have come about.
func (m *Match) plausible(rec match.Match, result rules.Result) bool {
	switch result {
	case rec.Loss(match.Opponent, rules.Resignation):
		return true
	case rec.Loss(match.Player, rules.Resignation):
		return rec.Resigning
	case rec.Loss(rec.Turn().Role, rules.Time):
		return rec.Spec.Clock.Timed()
	case rules.Result{By: rules.Decision}:
		return m.can.has(canOffers)
	}
	return false
}
