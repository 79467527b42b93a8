package peer

import (
	"errors"
	"log/slog"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// receive handles a line of the seated peer. A refusal that it returns has changed nothing.
func (m *Match) receive(msg message) error {
	switch verb := msg.verb; {
	case msg.stale(m.referee.Match()):
	case verb == "PING":
		m.save.Touch()
		m.send("PONG")
		if rec := m.referee.Match(); m.serving() && rec.Clock.Running() { // the last STATUS may have been held up
			m.send("%s", statusLine(rec))
		}
	case verb == "PONG":
		m.save.Touch()
	case verb == "MOVE", verb == "CHOOSE":
		return m.receiveStep(msg)
	case verb == "AGAIN":
		return m.receiveAgain()
	case verb == "BYE":
		m.receiveBye()
	case verb == "ERROR":
		m.receiveRefusal(msg.refusal())
	case m.serving():
		return m.receiveAsServer(msg)
	default:
		return m.receiveAsClient(msg)
	}
	return nil
}

func (m *Match) receiveStep(msg message) error {
	step, err := match.ParseStep(msg.word(0), m.spec().Size)
	if err != nil || len(msg.plainWords()) != 1 || (step.Choice != "") != (msg.verb == "CHOOSE") {
		return refuse(codeSyntax, "a move is one point, as in MOVE h8, and a choice is black, white or two, as in CHOOSE two")
	}
	switch err := m.referee.Do(match.Opponent, referee.Action{Verb: referee.Play, Steps: []match.Step{step}}); {
	case errors.Is(err, rules.ErrOver):
		return refuse(codeNotNow, "the game is over")
	case errors.Is(err, referee.ErrOutOfTurn):
		return refuse(codeOutOfTurn, "%v", err)
	case err != nil:
		return refuse(codeIllegal, "%v", err)
	}
	return nil
}

// settle saves that both ends know the present game's result.
func (m *Match) settle() {
	if !m.referee.Match().Agreed {
		m.referee.Amend(func(rec *match.Match) { rec.Agreed = true })
	}
}

func (m *Match) receiveAgain() error {
	if !m.referee.Match().Final() {
		return refuse(codeNotNow, "the game is not over")
	}
	m.settle()
	m.theyAgain = true
	m.nextGameIfAgreed()
	return nil
}

func (m *Match) receiveBye() {
	if !m.leaving {
		m.send("BYE")
	}
	switch {
	case m.leaving:
		m.end(Parted, "both ends said goodbye")
	case m.referee.Match().Final():
		m.settle()
		m.end(Parted, "the other player said goodbye")
	default:
		m.end(Abandoned, "the other player left in the middle of the game")
	}
}

func (m *Match) receiveRefusal(r *refusal) {
	switch r.code {
	case codeIllegal, codeOutOfTurn, codeDisagree:
		m.end(Abandoned, "the other end disputes the game: %q", r)
	default:
		slog.Debug("the other end refused a line", "code", r.code, "text", r.text)
	}
}
