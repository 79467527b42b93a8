// Package odds counts the layouts of mines that fit a position, and so gives each cell's exact
// chance of a mine.
//
// A [Board] holds what is known, and takes suppositions that can be undone. Closed cells beside a
// number are the frontier, and the rest the interior. Frontier cells that touch the same numbers
// form a box. [Board.Count] sweeps over the boxes, and merges the partial layouts that leave the
// same needs to the numbers under way, so its cost grows with the frontier's length and not with
// the number of layouts.
package odds

import (
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Cell is an index into a board that has a border of one cell.
type Cell int16

// A State is what is known of a cell.
type State uint8

// The states.
const (
	Outside State = iota
	Unknown
	Mine
	Safe // but not yet opened
	Open
)

// A clue says how many mines lie in some cells, which were unknown when it was made.
type clue struct {
	cells      [8]Cell
	size, need int8
}

// A Board is a position, and all that has been found out or supposed about it.
type Board struct {
	// Steps lead from a cell to its neighbours.
	Steps [8]Cell

	stride  int
	states  []State
	clues   []clue
	unknown int // cells
	mines   int // among those
	trail   []change

	sweep sweep
}

type change struct {
	cell Cell
	was  State
}

// New returns the board of a field, with the cells marked that single numbers decide.
func New(f rules.Field) *Board {
	b := &Board{}
	b.Load(f)
	return b
}

// Load is [New] in the board's own memory.
func (b *Board) Load(f rules.Field) {
	s := Cell(f.Cols + 2)
	b.Steps, b.stride = [8]Cell{-s - 1, -s, -s + 1, -1, 1, s - 1, s, s + 1}, int(s)
	b.states = append(b.states[:0], make([]State, b.stride*(f.Rows+2))...)
	b.clues, b.trail, b.unknown, b.mines = b.clues[:0], b.trail[:0], 0, f.Mines
	for y := range f.Rows {
		row := b.states[b.Cell(sdk.Cell{Y: y}):]
		for x, p := range f.Pieces[y*f.Cols:][:f.Cols] {
			switch p {
			case rules.Closed:
				row[x] = Unknown
				b.unknown++
			case rules.Flagged:
				row[x] = Mine
				b.mines--
			default:
				row[x] = Open
			}
		}
	}
	for y := range f.Rows {
		for x, p := range f.Pieces[y*f.Cols:][:f.Cols] {
			if rules.IsNumber(p) {
				c := b.Cell(sdk.Cell{X: x, Y: y})
				b.addClue(c, int(p-'0')-b.Around(c, Mine))
			}
		}
	}
	b.Simplify()
}

// Cell returns the index of a cell of the field.
func (b *Board) Cell(c sdk.Cell) Cell { return Cell((c.Y+1)*b.stride + c.X + 1) }

// Place is the inverse of [Board.Cell].
func (b *Board) Place(c Cell) sdk.Cell {
	return sdk.Cell{X: int(c)%b.stride - 1, Y: int(c)/b.stride - 1}
}

// Size bounds the indices of cells.
func (b *Board) Size() int { return len(b.states) }

// State returns what is known of a cell, which may lie on the border.
func (b *Board) State(c Cell) State { return b.states[c] }

// Left returns the number of unknown cells, and of mines among them.
func (b *Board) Left() (cells, mines int) { return b.unknown, b.mines }

// Cells lists the cells that are in a state.
func (b *Board) Cells(s State) (cells []Cell) {
	for c, state := range b.states {
		if state == s {
			cells = append(cells, Cell(c))
		}
	}
	return cells
}

// Around counts the neighbours of a cell that are in a state.
func (b *Board) Around(c Cell, s State) (n int) {
	for _, step := range &b.Steps {
		if b.states[c+step] == s {
			n++
		}
	}
	return n
}

// Set marks an unknown cell as a mine or as safe, or a safe one as open.
func (b *Board) Set(c Cell, s State) {
	b.trail = append(b.trail, change{c, b.states[c]})
	if b.states[c] == Unknown {
		b.unknown--
	}
	if s == Mine {
		b.mines--
	}
	b.states[c] = s
}

// Reveal opens a cell, and supposes so many mines among its unknown neighbours.
func (b *Board) Reveal(c Cell, mines int) {
	b.Set(c, Open)
	b.addClue(c, mines)
}

func (b *Board) addClue(c Cell, need int) {
	k := clue{need: int8(need)}
	for _, step := range &b.Steps {
		if b.states[c+step] == Unknown {
			k.cells[k.size] = c + step
			k.size++
		}
	}
	if k.size > 0 || need != 0 {
		b.clues = append(b.clues, k)
	}
}

// reduced returns a clue without the cells that are known by now.
func (b *Board) reduced(k *clue) clue {
	out := clue{need: k.need}
	for _, c := range k.cells[:k.size] {
		switch b.states[c] {
		case Unknown:
			out.cells[out.size] = c
			out.size++
		case Mine:
			out.need--
		}
	}
	return out
}

// Simplify marks the cells that single numbers decide, and drops the numbers that have no more
// to say. It cannot be undone, nor can anything before it.
func (b *Board) Simplify() {
	for before := -1; before != b.unknown; {
		before = b.unknown
		kept := b.clues[:0]
		for i := range b.clues {
			k, state := b.reduced(&b.clues[i]), Safe
			if k.need == k.size {
				state = Mine
			} else if k.need != 0 {
				kept = append(kept, k)
				continue
			}
			for _, c := range k.cells[:k.size] {
				b.Set(c, state)
			}
		}
		b.clues = kept
	}
	b.trail = b.trail[:0]
}

// Pairs lists the pairs of unknown cells of which a number says that exactly one is a mine.
func (b *Board) Pairs() (pairs [][2]Cell) {
	for i := range b.clues {
		if k := b.reduced(&b.clues[i]); k.size == 2 && k.need == 1 {
			pairs = append(pairs, [2]Cell(k.cells[:2]))
		}
	}
	return pairs
}

// A Mark is a moment that a board can go back to.
type Mark struct{ changes, clues, unknown, mines int }

// Mark returns the present moment.
func (b *Board) Mark() Mark { return Mark{len(b.trail), len(b.clues), b.unknown, b.mines} }

// Undo takes back all that was set or revealed since a mark.
func (b *Board) Undo(m Mark) {
	for i := len(b.trail) - 1; i >= m.changes; i-- {
		b.states[b.trail[i].cell] = b.trail[i].was
	}
	b.trail, b.clues, b.unknown, b.mines = b.trail[:m.changes], b.clues[:m.clues], m.unknown, m.mines
}
