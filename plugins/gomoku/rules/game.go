package rules

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridpilot/gridpilot/sdk"
)

// An Ending is the way in which a game ended.
type Ending string

const (
	// Five is a winning line.
	Five Ending = "five"
	// Full is a draw: the side to move has no point left.
	Full Ending = "full"
	// Resignation is a loss that the loser conceded.
	Resignation Ending = "resignation"
	// Forfeit is a loss by a fault, such as an engine's crash.
	Forfeit Ending = "forfeit"
	// Time is a loss on the clock.
	Time Ending = "time"
	// Fouled is black's loss by a stone on a forbidden point, which only [Game.Replay] takes.
	Fouled Ending = "foul"
	// Decision is any other result that the board does not show, such as an agreed draw.
	Decision Ending = "decision"
)

// A Result says how a game ended. The zero value is a game that goes on.
type Result struct {
	// Winner is None in a draw.
	Winner Stone
	By     Ending
}

// Over reports whether the game has ended.
func (r Result) Over() bool { return r.By != "" }

// String returns "black", "white", "draw", or nothing for a game that goes on.
func (r Result) String() string {
	if r.Over() && r.Winner == None {
		return "draw"
	}
	return r.Winner.String()
}

// OnBoard reports whether the moves alone give the result.
func (r Result) OnBoard() bool { return r.By == Five || r.By == Full || r.By == Fouled }

// Pass stands among a game's moves for a turn without a stone. Only [Game.Replay] takes it.
var Pass = sdk.Cell{X: -1, Y: -1}

// A Game is legal moves on a square board, black first, and their result.
type Game struct {
	pos    Position
	moves  []sdk.Cell
	result Result
}

// NewGame returns a game after the given moves. Its error names the first that is illegal.
func NewGame(rule Rule, size int, moves ...sdk.Cell) (*Game, error) {
	board, err := NewBoard(rule, size, size)
	if err != nil {
		return nil, err
	}
	g := &Game{pos: Position{Board: board, Side: Black}}
	for _, c := range moves {
		if err := g.Play(c); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Rule returns the rule of the game.
func (g *Game) Rule() Rule { return g.pos.Board.rule }

// Size returns the number of points along a side.
func (g *Game) Size() int { return g.pos.Board.rows }

// Len returns the number of moves played.
func (g *Game) Len() int { return len(g.moves) }

// Moves returns a copy of the moves played. It is never nil.
func (g *Game) Moves() []sdk.Cell { return append([]sdk.Cell{}, g.moves...) }

// Side returns the side whose turn it is, or would be if the game went on.
func (g *Game) Side() Stone { return g.pos.Side }

// Result returns the result so far.
func (g *Game) Result() Result { return g.result }

// Position returns a copy of the position.
func (g *Game) Position() *Position {
	p := g.pos
	p.History = slices.Clone(p.History)
	return &p
}

// Play makes the next move. Its error names the move, and wraps [ErrOver] or what
// [Board.Check] returned.
func (g *Game) Play(c sdk.Cell) error {
	side := g.pos.Side
	err := ErrOver
	if !g.result.Over() {
		err = g.pos.Board.Check(c, side)
	}
	if err != nil {
		return fmt.Errorf("move %d (%s): %w", g.Len()+1, PointName(c, g.Size()), err)
	}
	g.advance(c)
	return nil
}

// Replay makes the next move of a record. Beside what [Game.Play] takes, that may be [Pass], or a
// stone on a forbidden point, which loses the game.
func (g *Game) Replay(c sdk.Cell) error {
	if c == Pass && !g.result.Over() {
		g.advance(c)
		return nil
	}
	err := g.Play(c)
	if errors.Is(err, ErrForbidden) {
		g.advance(c)
		g.result = Result{Winner: White, By: Fouled}
		return nil
	}
	return err
}

// advance makes a move that has been checked.
func (g *Game) advance(c sdk.Cell) {
	side := g.pos.Side
	g.pos.Side, g.moves = side.Other(), append(g.moves, c)
	if c != Pass {
		g.pos.Board.Set(c, side)
		g.pos.History = append(g.pos.History, c)
	}
	if c != Pass && g.pos.Board.Wins(c, side) {
		g.result = Result{Winner: side, By: Five}
	} else if g.pos.stuck() {
		g.result = Result{By: Full}
	}
}

// End gives the game a result that the board does not show. A result that it has already stands.
func (g *Game) End(result Result) {
	if !g.result.Over() {
		g.result = result
	}
}

// Clone returns a copy that shares nothing with g.
func (g *Game) Clone() *Game {
	return &Game{pos: *g.Position(), moves: slices.Clone(g.moves), result: g.result}
}

// After returns a copy of the game as it was after its first n moves.
// It has a result only if those moves decide it.
func (g *Game) After(n int) *Game {
	past, _ := NewGame(g.Rule(), g.Size()) // the size and the moves were checked once
	for _, c := range g.moves[:n] {
		_ = past.Replay(c)
	}
	return past
}
