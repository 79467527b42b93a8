package rules

import (
	"fmt"
	"iter"
	"slices"

	"github.com/gridpilot/gridpilot/sdk"
)

// A Position is a board with the side to move.
type Position struct {
	Board Board
	Side  Stone
	// History lists stones of the board in the order of play, as far as that is known.
	History []sdk.Cell
}

// FromSDK reads a position as solvers receive it: 'X' for black and 'O' for white in either
// case, and the option "rule", which is freestyle by default. If no side is given, the one
// with fewer stones moves, and black if they have as many.
func FromSDK(pos sdk.Position) (Position, error) {
	var rule Rule
	if name, ok := pos.Options["rule"]; ok {
		if err := rule.UnmarshalText([]byte(name)); err != nil {
			return Position{}, err
		}
	}
	board, err := NewBoard(rule, pos.Grid.Cols, pos.Grid.Rows)
	if err != nil {
		return Position{}, err
	}
	for c := range board.All() {
		switch piece := pos.Grid.At(c); piece {
		case sdk.Empty:
		case 'X', 'x':
			board.Set(c, Black)
		case 'O', 'o':
			board.Set(c, White)
		default:
			return Position{}, fmt.Errorf("row %d, column %d: %q is not X (black), O (white) or . (empty)", c.Y+1, c.X+1, piece)
		}
	}
	p := Position{Board: board, History: slices.Clone(pos.History)}
	if err := p.Side.UnmarshalText([]byte(pos.Side)); err != nil {
		return Position{}, err
	}
	if p.Side == None {
		p.Side = Black
		if board.Count(White) < board.Count(Black) {
			p.Side = White
		}
	}
	for i, c := range p.History {
		if !board.Contains(c) || board.At(c) == None || slices.Contains(p.History[:i], c) {
			return Position{}, fmt.Errorf("move %d of the history, %v, is not a further stone of the board", i+1, c)
		}
	}
	return p, nil
}

// SDK returns the position as solvers receive it.
func (p *Position) SDK() sdk.Position {
	return sdk.Position{
		Grid:    p.Board.Grid(),
		Side:    p.Side.String(),
		History: slices.Clone(p.History),
		Options: map[string]string{"rule": p.Board.rule.String()},
	}
}

// Legal yields the points where the side to move may play, in reading order. It does not ask
// whether the game is won already: [Position.Over] does.
func (p *Position) Legal() iter.Seq[sdk.Cell] {
	return func(yield func(sdk.Cell) bool) {
		for c, s := range p.Board.All() {
			if s == None && (p.Side != Black || p.Board.Foul(c) == NoFoul) && !yield(c) {
				return
			}
		}
	}
}

// Over reports whether a side has won, or the side to move has no point left.
func (p *Position) Over() bool { return p.Board.Winner() != None || p.stuck() }

func (p *Position) stuck() bool {
	for range p.Legal() {
		return false
	}
	return true
}
