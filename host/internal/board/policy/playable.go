package policy

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// A piece that begins to burst can still be named, but with less than shakyConfidence.
const shakyConfidence = 0.65

// fewCells is the most that a label or a pointer may hide for good, and the rest still be played.
const fewCells = 3

// judge returns why the last frame cannot be played on, or "", and whether the board is hidden.
func (r *Reader) judge() (refusal string, hidden bool) {
	var count [vision.Obscured + 1]int
	grid, named := r.last.Grid, 0
	for i, piece := range grid.Pieces {
		if piece == sdk.Unknown {
			count[r.last.Doubts[i]]++
		} else if r.isKind(piece) || piece != sdk.Wall && piece != sdk.Empty {
			named++
		}
	}
	cells := len(grid.Pieces) - grid.Count(sdk.Wall)
	odd := count[vision.Strange] + count[vision.Blank] + count[vision.Displaced] + count[vision.Obscured]
	allowed := float64(r.rules.UnknownCells) + r.rules.UnknownShare*float64(cells)
	switch {
	case count[vision.Obscured] > fewCells && 4*odd <= 3*cells:
		return "the board is cut off by a cover", true
	case count[vision.Displaced] > 1 && 5*count[vision.Displaced] > odd:
		return "pieces are on the move", false
	case 4*odd > 3*cells || named == 0:
		return "no pieces are in sight", true
	case 3*odd > cells:
		return "much of the board is covered", true
	case allowed > 0 && float64(odd) > allowed && r.Learnt() >= r.looks.MinKinds, r.covered():
		return "part of the board is covered", true
	case count[vision.Obscured] > 1:
		return "part of the board is covered", false
	case r.rules.Full && count[vision.Blank] > 0:
		return "the board has holes", false
	}
	return r.judgeLines(), false
}

// isKind reports whether a piece is one of the palette's, the bare board included.
func (r *Reader) isKind(piece sdk.Piece) bool {
	return piece >= 'A' && piece <= 'Z' || piece == sdk.Empty && !r.rules.Full
}

// settleGaps makes [sdk.Empty] of the blank cells into which nothing can fall, since a wall, a
// blocker or another such gap is above them.
func (r *Reader) settleGaps() {
	grid := r.last.Grid
	for i := grid.Cols; i < len(grid.Pieces) && r.rules.Full; i++ {
		above := i - grid.Cols
		blocked := grid.Pieces[above] != sdk.Unknown && !r.isKind(grid.Pieces[above]) || grid.Pieces[above] == sdk.Unknown && !r.odd(above) ||
			r.last.Layers.At(sdk.Cover, sdk.Cell{X: i % grid.Cols, Y: above / grid.Cols}) != sdk.Empty
		if blocked && grid.Pieces[i] == sdk.Unknown && r.last.Doubts[i] == vision.Blank {
			grid.Pieces[i], r.last.Doubts[i], r.last.Confidence[i] = sdk.Empty, vision.Familiar, 1
		}
	}
}

// covered reports whether a block of one of the policy's sizes has no bare cell and at most one kind.
func (r *Reader) covered() bool {
	if len(r.rules.Covers) == 0 {
		return false
	}
	grid, bare := r.last.Grid, r.PlainlyBare()
	for first := range grid.Pieces {
		if !bare[first] && slices.ContainsFunc(r.rules.Covers, func(size image.Point) bool {
			kind := sdk.Unknown
			return r.all(first, size, func(i int) bool {
				piece := grid.Pieces[i]
				if kind == sdk.Unknown && piece != sdk.Empty {
					kind = piece
				}
				return !bare[i] && (piece == kind || piece == sdk.Unknown || piece == sdk.Empty)
			})
		}) {
			return true
		}
	}
	return false
}

// all reports whether a block lies on the board, from the cell first, and each of its cells passes a test.
func (r *Reader) all(first int, size image.Point, test func(cell int) bool) bool {
	cols := r.last.Grid.Cols
	if first%cols+size.X > cols || first/cols+size.Y > r.last.Grid.Rows {
		return false
	}
	for n := range size.X * size.Y {
		if !test(first + n/size.X*cols + n%size.X) {
			return false
		}
	}
	return true
}

// judgeLines looks for pieces that burst or change places.
func (r *Reader) judgeLines() (refusal string) {
	if r.rules.Run == 0 && !r.rules.Swaps {
		return ""
	}
	cols, run, shakyCells := r.last.Grid.Cols, r.rules.Run, 0
	for i := range r.last.Confidence {
		if r.shaky(i) {
			shakyCells++
		}
	}
	fewShaky := 5*shakyCells < len(r.last.Confidence)
	for i := range r.last.Confidence {
		if !r.unsettled(i) {
			continue
		}
		if run > 0 && r.all(i, image.Pt(2, 2), r.odd) {
			return "a block of pieces is marked or covered"
		}
		for _, way := range []image.Point{{X: 1}, {Y: 1}} {
			line := func(length int) image.Point { return way.Mul(length - 1).Add(image.Pt(1, 1)) }
			switch {
			case run > 0 && (r.all(i, line(run), r.odd) || fewShaky && r.bursts(i, line(run))):
				// Special pieces seldom stand so; pieces that burst and cells under a banner do.
				return "a line of pieces is marked or covered"
			case r.rules.Swaps && r.all(i, line(2), r.unsettled) && (r.displaced(i) || r.displaced(i+way.X+way.Y*cols)):
				return "two pieces are changing places"
			}
		}
	}
	return ""
}

// bursts reports whether a line holds shaky pieces of one kind, but for one that is past naming.
func (r *Reader) bursts(first int, line image.Point) bool {
	kind, unknown := sdk.Unknown, 0
	return r.all(first, line, func(i int) bool {
		piece := r.last.Grid.Pieces[i]
		if piece == sdk.Unknown {
			unknown++
			return unknown == 1 && (r.odd(i) || r.last.Doubts[i] == vision.Fixed)
		}
		if kind == sdk.Unknown {
			kind = piece
		}
		return piece == kind && r.shaky(i)
	})
}

func (r *Reader) odd(i int) bool { return r.last.odd(i) }

func (r *Reader) shaky(i int) bool { return r.odd(i) || !r.flicker.excused[i] && r.weak(i) }

// weak reports whether a cell is odd, or holds an uncovered piece that is hardly like its kind.
func (r *Reader) weak(i int) bool {
	piece, cell := r.last.Grid.Pieces[i], sdk.Cell{X: i % r.last.Grid.Cols, Y: i / r.last.Grid.Cols}
	return r.odd(i) || piece != sdk.Empty && r.isKind(piece) && r.last.Confidence[i] < shakyConfidence && r.last.Layers.At(sdk.Cover, cell) == sdk.Empty
}

// unsettled reports whether a cell shows neither a sure piece nor anything that is known to stay.
func (r *Reader) unsettled(i int) bool { return r.shaky(i) || r.last.Grid.Pieces[i] == sdk.Empty }

func (r *Reader) displaced(i int) bool { return r.odd(i) && r.last.Doubts[i] == vision.Displaced }
