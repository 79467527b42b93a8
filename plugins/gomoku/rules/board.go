package rules

import (
	"errors"
	"fmt"
	"iter"

	"github.com/gridpilot/gridpilot/sdk"
)

// A ring of walls around the points lets a walk along a line run without a test for the edge.
const (
	wall   Stone = 3
	stride       = MaxSize + 2
)

// steps are the four directions of a line, as differences of index.
var steps = [4]int{1, stride, stride + 1, stride - 1}

// The reasons why a stone cannot be played.
var (
	ErrOffBoard  = errors.New("the point is off the board")
	ErrOccupied  = errors.New("the point is taken")
	ErrForbidden = errors.New("the point is forbidden to black")
	ErrOver      = errors.New("the game is over")
)

// A Board is stones under a rule. It is a value: assign it to copy it, and compare it with ==.
type Board struct {
	rule       Rule
	cols, rows int
	points     [stride * stride]Stone
}

// NewBoard returns an empty board. It refuses a side below [MinSize] or above [MaxSize].
func NewBoard(rule Rule, cols, rows int) (Board, error) {
	if min(cols, rows) < MinSize || max(cols, rows) > MaxSize {
		return Board{}, fmt.Errorf("a gomoku board has %d to %d points a side, not %dx%d", MinSize, MaxSize, cols, rows)
	}
	b := Board{rule: rule, cols: cols, rows: rows}
	for i := range b.points {
		if !b.Contains(cellAt(i)) {
			b.points[i] = wall
		}
	}
	return b, nil
}

func index(c sdk.Cell) int  { return (c.Y+1)*stride + c.X + 1 }
func cellAt(i int) sdk.Cell { return sdk.Cell{X: i%stride - 1, Y: i/stride - 1} }

// Rule returns the rule of the board.
func (b *Board) Rule() Rule { return b.rule }

// Cols returns the number of columns.
func (b *Board) Cols() int { return b.cols }

// Rows returns the number of rows.
func (b *Board) Rows() int { return b.rows }

// Contains reports whether c is on the board.
func (b *Board) Contains(c sdk.Cell) bool {
	return c.X >= 0 && c.X < b.cols && c.Y >= 0 && c.Y < b.rows
}

// At returns the stone at c, which must be on the board.
func (b *Board) At(c sdk.Cell) Stone { return b.points[index(c)] }

// Set puts s at c, which must be on the board. It checks nothing.
func (b *Board) Set(c sdk.Cell, s Stone) { b.points[index(c)] = s }

// All yields every point with its stone, in reading order.
func (b *Board) All() iter.Seq2[sdk.Cell, Stone] {
	return func(yield func(sdk.Cell, Stone) bool) {
		for y := range b.rows {
			for x := range b.cols {
				if c := (sdk.Cell{X: x, Y: y}); !yield(c, b.At(c)) {
					return
				}
			}
		}
	}
}

// Count returns the number of points that hold s.
func (b *Board) Count(s Stone) int {
	n := 0
	for _, p := range b.points {
		if p == s {
			n++
		}
	}
	return n
}

// Check returns nil if side may play at c, and otherwise an error that is, or wraps,
// [ErrOffBoard], [ErrOccupied] or [ErrForbidden].
func (b *Board) Check(c sdk.Cell, side Stone) error {
	switch {
	case !b.Contains(c):
		return ErrOffBoard
	case b.At(c) != None:
		return ErrOccupied
	case side == Black:
		if foul := b.Foul(c); foul != NoFoul {
			return fmt.Errorf("%w: it makes %v", ErrForbidden, foul)
		}
	}
	return nil
}

// Wins reports whether a stone of that side at c, there already or not, is in a winning line.
func (b *Board) Wins(c sdk.Cell, side Stone) bool { return b.winningStep(index(c), side) != 0 }

// WinningLine returns the winning line through the stone at c, from end to end, or nil.
func (b *Board) WinningLine(c sdk.Cell) []sdk.Cell {
	i, side := index(c), b.At(c)
	if side == None {
		return nil
	}
	step := b.winningStep(i, side)
	if step == 0 {
		return nil
	}
	var line []sdk.Cell
	for j := b.end(i, -step, side) + step; b.points[j] == side; j += step {
		line = append(line, cellAt(j))
	}
	return line
}

// Winner returns a side that has a winning line, or None.
func (b *Board) Winner() Stone {
	for c, s := range b.All() {
		if s != None && b.Wins(c, s) {
			return s
		}
	}
	return None
}

// Grid returns the stones as 'X', 'O' and [sdk.Empty].
func (b *Board) Grid() sdk.Grid {
	g := sdk.NewGrid(b.cols, b.rows)
	for c, s := range b.All() {
		g.Set(c, s.Piece())
	}
	return g
}

func (b *Board) winningStep(i int, side Stone) int {
	for _, step := range steps {
		if n := b.run(i, step, side); n == 5 || n > 5 && !b.rule.Exact(side) {
			return step
		}
	}
	return 0
}

// end returns the first index past i, going by step, that does not hold side.
func (b *Board) end(i, step int, side Stone) int {
	for b.points[i+step] == side {
		i += step
	}
	return i + step
}

// run returns the length of the unbroken line that a stone of side at i would be in.
func (b *Board) run(i, step int, side Stone) int {
	return (b.end(i, step, side)-b.end(i, -step, side))/step - 1
}
