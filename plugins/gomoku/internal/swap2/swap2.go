// Package swap2 is how a solver is asked for its turn in a Swap2 opening, and how it answers.
//
// The position has the option "opening: swap2", and 0, 3 or 5 stones. An answer is the stones to add,
// as with Gomocup's SWAP2BOARD: three on the empty board; otherwise none to take black, one to take
// white and play it, or, after three, two to leave the choice to the other side. So a solver that
// knows nothing of this, and gives an ordinary move, takes white.
package swap2

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Option is the position's key, and Name is its value. Name is also the term that counts the stones
// of an answer, which stand in its line.
const (
	Option = "opening"
	Name   = "swap2"
)

// The opener places First stones, and the other side may add to them up to Second.
const (
	First  = 3
	Second = 5
)

// Due reports whether a turn of the opening can begin with so many stones on the board.
func Due(stones int) bool { return stones == 0 || stones == First || stones == Second }

// Placed returns the number of stones on the board.
func Placed(pos *rules.Position) int {
	return pos.Board.Count(rules.Black) + pos.Board.Count(rules.White)
}

// Asked reports whether a solver is asked for a turn of the opening.
func Asked(pos sdk.Position, parsed *rules.Position) bool {
	return strings.EqualFold(pos.Options[Option], Name) && Due(Placed(parsed))
}

// Check returns an error unless the stones are an answer to the position.
func Check(pos *rules.Position, stones []sdk.Cell) error {
	allowed := map[int][]int{0: {First}, First: {0, 1, 2}, Second: {0, 1}}[Placed(pos)]
	if !slices.Contains(allowed, len(stones)) {
		return fmt.Errorf("in Swap2, %d stones cannot follow %d", len(stones), Placed(pos))
	}
	board, side := pos.Board, pos.Side
	for _, c := range stones {
		if err := board.Check(c, side); err != nil {
			return fmt.Errorf("%v: %w", c, err)
		}
		board.Set(c, side)
		side = side.Other()
	}
	return nil
}

// Answer returns the move that adds these stones. Its cell is a legal point, as every move's must be.
func Answer(pos *rules.Position, stones []sdk.Cell) sdk.Move {
	cells := stones
	if len(cells) == 0 {
		cells = slices.Collect(pos.Legal())
	}
	return sdk.Move{Cells: cells[:1], Line: stones, Terms: map[string]float64{Name: float64(len(stones))}}
}

// Stones returns the stones that a solver's answer adds.
func Stones(answer sdk.Move) []sdk.Cell {
	if _, ok := answer.Terms[Name]; ok {
		return answer.Line
	}
	return answer.Cells
}
