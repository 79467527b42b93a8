package rules

import (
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
	// Forfeit is a loss on time or by a fault.
	Forfeit Ending = "forfeit"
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

// A Game is legal moves on a square board, black first, and their result.
type Game struct {
	pos    Position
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
func (g *Game) Len() int { return len(g.pos.History) }

// Moves returns a copy of the moves played. It is never nil.
func (g *Game) Moves() []sdk.Cell { return append([]sdk.Cell{}, g.pos.History...) }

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
	g.pos.Board.Set(c, side)
	g.pos.Side, g.pos.History = side.Other(), append(g.pos.History, c)
	if g.pos.Board.Wins(c, side) {
		g.result = Result{Winner: side, By: Five}
	} else if g.pos.stuck() {
		g.result = Result{By: Full}
	}
	return nil
}

// End gives the game a result that the board does not show. A result that it has already stands.
func (g *Game) End(result Result) {
	if !g.result.Over() {
		g.result = result
	}
}

// Clone returns a copy that shares nothing with g.
func (g *Game) Clone() *Game { return &Game{pos: *g.Position(), result: g.result} }

// After returns a copy of the game as it was after its first n moves.
// It has a result only if those moves decide it.
func (g *Game) After(n int) *Game {
	past, _ := NewGame(g.Rule(), g.Size(), g.pos.History[:n]...) // these moves were checked once
	return past
}
