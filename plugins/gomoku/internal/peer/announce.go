package peer

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// announced is the match as far as the connected client knows it. The zero value is a new connection.
type announced struct {
	number, takebacks, steps int
	over                     bool
	offer                    match.Offer
}

// announce sends a client what it has not been told of the match. A server calls it after every
// change, so that no path can forget to, and a new connection needs nothing of its own.
func (m *Match) announce() {
	rec, was := m.referee.Match(), m.announced
	now := announced{rec.Number, rec.Takebacks, rec.Len(), rec.Over(), rec.Offer}
	if m.conn == nil || now == was {
		return
	}
	m.announced = now
	steps, turns := rec.History()
	if now.number != was.number || now.takebacks != was.takebacks {
		m.send("%s", gameLine(rec, steps))
		was = announced{steps: now.steps}
	}
	for i := was.steps; i < now.steps; i++ {
		if turns[i].Role == match.Player {
			m.send("%s", stepLine(steps[i], rec.Spec.Size))
		}
	}
	if result := rec.Game.Result(); now.over && !was.over {
		m.send("END %v %s %d", result, result.By, now.steps)
	}
	if m.can.has(canOffers) || rec.Spec.Clock.Timed() {
		m.send("%s", statusLine(rec))
	}
	if prompt := prompt(rec); m.interactive && prompt != "" {
		m.send("%s", drawBoard(rec.Game, prompt))
	}
}

// gameLine states the whole of the present game.
func gameLine(rec match.Match, steps []match.Step) string {
	words := []string{"GAME", strconv.Itoa(rec.Number), rec.Spec.Side.Other().String()}
	for _, step := range steps {
		words = append(words, step.Name(rec.Spec.Size))
	}
	if rec.Takebacks > 0 {
		words = append(words, fmt.Sprint("takebacks=", rec.Takebacks))
	}
	return strings.Join(words, " ")
}

func stepLine(step match.Step, size int) string {
	if step.Choice != "" {
		return "CHOOSE " + step.Name(size)
	}
	return "MOVE " + step.Name(size)
}

// prompt tells a person at the other end what to type, if anything.
func prompt(rec match.Match) string {
	switch turn, side := rec.Turn(), rec.Game.Side(); {
	case rec.Over():
		return "The game is over. Type AGAIN for another, or BYE."
	case rec.Offer.Stands() && rec.Offer.By == match.Player:
		return fmt.Sprintf("You are offered a %s. Type ACCEPT or DECLINE.", rec.Offer.Kind)
	case turn.Role == match.Player:
		return ""
	case turn.Choices != nil:
		return fmt.Sprintf("Your choice. Type CHOOSE and one of %v.", turn.Choices)
	case turn.Placing > 0:
		return fmt.Sprintf("Place a %v stone (%c) of the opening. Type a point, such as MOVE c3.", side, side.Piece())
	default:
		return fmt.Sprintf("Your move, as %v (%c). Type a point, such as MOVE c3.", side, side.Piece())
	}
}

// drawBoard draws a game as comment lines, for a person at a terminal.
func drawBoard(game *rules.Game, status string) string {
	var b strings.Builder
	b.WriteString("#   ")
	for x := range game.Size() {
		fmt.Fprintf(&b, " %c", 'a'+x)
	}
	for c, stone := range game.Position().Board.All() {
		if c.X == 0 {
			fmt.Fprintf(&b, "\n# %2d", game.Size()-c.Y)
		}
		fmt.Fprintf(&b, " %c", stone.Piece())
	}
	return b.String() + "\n# " + status
}
