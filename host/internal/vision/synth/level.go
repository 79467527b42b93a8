package synth

import (
	"bytes"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Cell is what one place of a level shows. Marks are [sdk.Empty] for none.
type Cell struct {
	Piece, Special, Cover, Under sdk.Piece
	// DX and DY move the piece, in cells, and Swell enlarges it by a share of its size.
	DX, DY, Swell float64
	Effect        Effect
}

// A Level is a board. Its outer rows and columns each have something other than walls.
type Level struct {
	Cols, Rows int
	Cells      []Cell
}

// Plain returns a rectangle of empty cells.
func Plain(cols, rows int) Level {
	return Level{cols, rows, slices.Repeat([]Cell{{Piece: sdk.Empty, Special: sdk.Empty, Cover: sdk.Empty, Under: sdk.Empty}}, cols*rows)}
}

// Clone returns a copy that shares nothing with l.
func (l Level) Clone() Level { return Level{l.Cols, l.Rows, slices.Clone(l.Cells)} }

func (l Level) piece(x, y int) sdk.Piece {
	if x < 0 || y < 0 || x >= l.Cols || y >= l.Rows {
		return sdk.Wall
	}
	return l.Cells[y*l.Cols+x].Piece
}

func isCell(p sdk.Piece) bool { return p != sdk.Wall }

// Count returns the number of cells whose piece passes a test.
func (l Level) Count(test func(sdk.Piece) bool) (n int) {
	for _, c := range l.Cells {
		if test(c.Piece) {
			n++
		}
	}
	return n
}

// Position returns the level as a solver would be told it.
func (l Level) Position() sdk.Position {
	plane := func(of func(Cell) sdk.Piece) sdk.Grid {
		g := sdk.NewGrid(l.Cols, l.Rows)
		for i, c := range l.Cells {
			g.Pieces[i] = of(c)
		}
		return g
	}
	p := sdk.Position{Grid: plane(func(c Cell) sdk.Piece { return c.Piece })}
	p.SetLayer(sdk.Special, plane(func(c Cell) sdk.Piece { return c.Special }))
	p.SetLayer(sdk.Cover, plane(func(c Cell) sdk.Piece { return c.Cover }))
	p.SetLayer(sdk.Under, plane(func(c Cell) sdk.Piece { return c.Under }))
	return p
}

// A zone is a set of cells, such as a designer of levels would fill with one thing.
type zone func(x, y int) bool

func (l Level) newZone(d sketch.Dice) zone {
	cols, rows := l.Cols, l.Rows
	x0, y0, w, h := d.IntN(cols), d.IntN(rows), d.From(1, 1+cols/2), d.From(1, 1+rows/2)
	reach, share, noise := d.From(1, 1+min(cols, rows)/2), d.Between(0.05, 0.35), d.Perm(cols*rows)
	z := pick[zone](d,
		func(x, y int) bool { return x >= x0 && x < x0+w && y >= y0 && y < y0+h },
		func(x, y int) bool { return x >= x0 && x < x0+w && y >= y0 && y < y0+h },
		func(x, y int) bool { return x+y < reach },
		func(x, y int) bool { return x+rows-1-y < reach },
		func(x, y int) bool { return x < min(w, 3) && y < h },
		func(_, y int) bool { return y == y0 },
		func(x, y int) bool { return x == x0 && y <= 2*h },
		func(_, y int) bool { return y >= rows-h },
		func(x, y int) bool { return x == 0 && y%2 == h%2 },
		func(x, y int) bool { return y == 0 && x%2 == w%2 },
		func(x, y int) bool { return math.Abs(float64(x+y-x0-y0)) < float64(reach)/2 },
		func(x, y int) bool { return float64(noise[y*cols+x]) < share*float64(len(noise)) },
	)
	across, down := d.Chance(0.75), d.Chance(0.3)
	return func(x, y int) bool {
		return z(x, y) || across && z(cols-1-x, y) || down && (z(x, rows-1-y) || across && z(cols-1-x, rows-1-y))
	}
}

// fill changes the cells of a new zone that are no walls.
func (l Level) fill(d sketch.Dice, change func(*Cell)) {
	z := l.newZone(d)
	for i := range l.Cells {
		if l.Cells[i].Piece != sdk.Wall && z(i%l.Cols, i/l.Cols) {
			change(&l.Cells[i])
		}
	}
}

// whole reports whether the level reaches all four sides, has a fair number of cells, and has no
// gap of more than two rows or columns.
func (l Level) whole() bool {
	cols, rows := slices.Repeat([]byte{' '}, l.Cols), slices.Repeat([]byte{' '}, l.Rows)
	for i, c := range l.Cells {
		if c.Piece != sdk.Wall {
			cols[i%l.Cols], rows[i/l.Cols] = 'x', 'x'
		}
	}
	joined := func(line []byte) bool {
		return line[0] == 'x' && line[len(line)-1] == 'x' && !bytes.Contains(line, []byte("   "))
	}
	return joined(cols) && joined(rows) && 5*l.Count(isCell) >= 2*len(l.Cells)
}

// A Plan says how many zones of each sort a level has.
type Plan struct{ Walls, Blockers, Gaps, Covers, Unders int }

// NewLevel returns a level with no ordinary piece yet. Its gaps, which stay empty, are [sdk.Unknown].
func NewLevel(d sketch.Dice, cols, rows int, plan Plan) Level {
	l := Plain(cols, rows)
	for range plan.Walls {
		carved := l.Clone()
		carved.fill(d, func(c *Cell) { c.Piece = sdk.Wall })
		if carved.whole() {
			l = carved
		}
	}
	for range plan.Blockers {
		piece := pick(d, []sdk.Piece(Blockers+Blockers+Oddities[:1])...)
		l.fill(d, func(c *Cell) { c.Piece = piece })
	}
	for range plan.Gaps {
		l.fill(d, func(c *Cell) { c.Piece = sdk.Unknown })
	}
	for range plan.Covers {
		mark := pick(d, []sdk.Piece(Covers)...)
		l.fill(d, func(c *Cell) {
			if c.Piece != sdk.Unknown {
				c.Cover = mark
			}
		})
	}
	for range plan.Unders {
		mark := pick(d, []sdk.Piece(Unders)...)
		l.fill(d, func(c *Cell) { c.Under = mark })
	}
	return l
}

// fillEdges takes the gaps out of the outer rows and columns.
func (l Level) fillEdges() {
	for i := range l.Cells {
		x, y := i%l.Cols, i/l.Cols
		if l.Cells[i].Piece == sdk.Unknown && min(x, y, l.Cols-1-x, l.Rows-1-y) == 0 {
			l.Cells[i].Piece = sdk.Empty
		}
	}
}

// Deal returns the level with one of so many kinds in each empty cell, never three in a line,
// and with its gaps empty.
func (l Level) Deal(d sketch.Dice, kinds int) Level {
	l = l.Clone()
	for i := range l.Cells {
		x, y, c := i%l.Cols, i/l.Cols, &l.Cells[i]
		if c.Piece == sdk.Unknown {
			c.Piece = sdk.Empty
			continue
		}
		for c.Piece == sdk.Empty {
			p := sdk.Piece('A' + d.IntN(kinds))
			if (l.piece(x-1, y) != p || l.piece(x-2, y) != p) && (l.piece(x, y-1) != p || l.piece(x, y-2) != p) {
				c.Piece = p
			}
		}
	}
	return l
}

// Sprinkle changes so many cells that hold an ordinary piece with nothing on it, or all there are.
func (l Level) Sprinkle(d sketch.Dice, count int, change func(*Cell)) {
	for _, i := range d.Perm(len(l.Cells)) {
		if c := &l.Cells[i]; count > 0 && IsKind(c.Piece) && c.Special == sdk.Empty && c.Cover == sdk.Empty && c.Effect == None {
			change(c)
			count--
		}
	}
}
