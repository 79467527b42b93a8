// Package rules holds what a minesweeper solver needs: the pieces of a position, and a [Game] to
// try moves on.
//
// A position has the option "mines", the number of mines on the whole field, flagged ones included.
// Its rows are of [Closed], [Flagged] and the digits 0 to 8. A move is one closed cell to open.
package rules

import (
	"errors"
	"fmt"
	"iter"
	"strconv"

	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// Closed is a cell that has not been opened.
	Closed sdk.Piece = '#'
	// Flagged is a closed cell that is taken to hold a mine.
	Flagged sdk.Piece = 'F'

	// MaxSide is the most rows, and the most columns, of a field on a screen or in the arena.
	MaxSide = 100

	// MinesKey is the option that holds the number of mines.
	MinesKey = "mines"
	// OpeningKey is the option that is "true" if the first click always opens an area.
	OpeningKey = "opening"
	// RiskTerm is the term of a move that holds its chance of a mine.
	RiskTerm = "risk"
)

// ErrImpossible is the error for a position that no layout of mines could give.
var ErrImpossible = errors.New("no layout of mines fits the numbers")

// Number returns the piece of an opened cell with n mines around it.
func Number(n int) sdk.Piece { return sdk.Piece('0' + n) }

// IsNumber reports whether a piece is an opened cell.
func IsNumber(p sdk.Piece) bool { return p >= '0' && p <= '8' }

// A Field is a position, parsed.
type Field struct {
	sdk.Grid
	// Mines counts all mines, flagged or not.
	Mines int
	// Opening says that the first click always opens an area.
	Opening bool
}

// UsualMines returns the number of mines of the classic level of that size, or zero if there is none.
func UsualMines(cols, rows int) int {
	return map[[2]int]int{{8, 8}: 10, {9, 9}: 10, {16, 16}: 40, {30, 16}: 99, {16, 30}: 99}[[2]int{cols, rows}]
}

// FieldOf parses a position. One of a usual size may leave out its mines.
func FieldOf(pos sdk.Position) (f Field, err error) {
	f = Field{Grid: pos.Grid, Mines: UsualMines(pos.Grid.Cols, pos.Grid.Rows)}
	for i, p := range f.Pieces {
		if p != Closed && p != Flagged && !IsNumber(p) {
			return f, fmt.Errorf("the cell %v is %q, but must be %c, %c or 0 to 8", f.Cell(i), p, Closed, Flagged)
		}
	}
	if text, given := pos.Options[MinesKey]; given {
		if f.Mines, err = strconv.Atoi(text); err != nil || f.Mines < 0 || f.Mines > len(f.Pieces) {
			return f, fmt.Errorf("%s is %.20q, but must be a number from 0 to %d", MinesKey, text, len(f.Pieces))
		}
	} else if f.Mines == 0 {
		return f, fmt.Errorf(`a field of %d×%d needs a line such as "%s: 10" before its rows`, f.Cols, f.Rows, MinesKey)
	}
	if text, given := pos.Options[OpeningKey]; given {
		if f.Opening, err = strconv.ParseBool(text); err != nil {
			return f, fmt.Errorf("%s is %.20q, but must be true or false", OpeningKey, text)
		}
	}
	return f, nil
}

// Position returns the field as a solver is given it.
func (f Field) Position() sdk.Position {
	pos := sdk.Position{Grid: f.Grid, Options: map[string]string{MinesKey: strconv.Itoa(f.Mines)}}
	if f.Opening {
		pos.Options[OpeningKey] = "true"
	}
	return pos
}

// Cell returns the cell whose piece has that index.
func (f Field) Cell(i int) sdk.Cell { return sdk.Cell{X: i % f.Cols, Y: i / f.Cols} }

// Unopened counts the closed and the flagged cells.
func (f Field) Unopened() int { return f.Count(Closed) + f.Count(Flagged) }

// Untouched reports whether no cell has been opened.
func (f Field) Untouched() bool { return f.Unopened() == len(f.Pieces) }

// Cleared reports whether only the mines are left, which wins the game.
func (f Field) Cleared() bool { return f.Unopened() == f.Mines }

// Around yields the neighbours of a cell.
func (f Field) Around(c sdk.Cell) iter.Seq[sdk.Cell] {
	return func(yield func(sdk.Cell) bool) {
		for y := max(c.Y-1, 0); y <= min(c.Y+1, f.Rows-1); y++ {
			for x := max(c.X-1, 0); x <= min(c.X+1, f.Cols-1); x++ {
				if (x != c.X || y != c.Y) && !yield(sdk.Cell{X: x, Y: y}) {
					return
				}
			}
		}
	}
}

// Move returns the move that opens a cell, with its chance of a mine.
func Move(c sdk.Cell, risk float64) sdk.Move {
	return sdk.Move{Cells: []sdk.Cell{c}, Score: 1 - risk, Terms: map[string]float64{RiskTerm: risk}}
}

// Turn returns the cells of an answer that are opened before the solver is asked again: all that
// it calls safe, or else its first.
func Turn(moves []sdk.Move) (cells []sdk.Cell, safe bool) {
	for _, m := range moves {
		if risk, given := m.Terms[RiskTerm]; given && risk == 0 {
			cells = append(cells, m.Cells[0])
		}
	}
	if len(cells) > 0 || len(moves) == 0 {
		return cells, true
	}
	return moves[0].Cells, false
}
