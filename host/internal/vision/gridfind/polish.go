package gridfind

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// polish moves the lattice's ends so that pieces of one kind coincide. Edges alone leave the pitch
// a pixel or two out over the board, since pieces of different shapes have theirs in different
// places. Tiles that fill their cells also show where the cells begin: anywhere else, a cell takes
// in part of its neighbour.
func (f *field) polish(l lattice, reader *vision.Reader) lattice {
	grid := reader.Read(f.picture, l.layout()).Grid
	margin, moves := 2, [][2]float64{{-0.5, 0.5}}
	if reader.Model().Filled() {
		margin, moves = 0, [][2]float64{{1, 1}, {1, 0}, {0, 1}}
	}
	var board patch.Board
	disagreement := func(l lattice) int {
		board.Sample(f.picture, l.layout().Region, grid.Cols, grid.Rows)
		return discord(&board, grid, margin)
	}
	best := disagreement(l)
	for dir := range l {
		steps := []float64{1, -1}
		if stride := math.Round(l[dir].pitch / 20); stride > 1 {
			steps = []float64{stride, -stride, 1, -1}
		}
		for _, move := range moves {
			for _, step := range steps {
				for range 10 {
					trial := l
					trial[dir] = l[dir].stretched(step*move[0], step*move[1])
					d := disagreement(trial)
					if d >= best {
						break
					}
					l, best = trial, d
				}
			}
		}
	}
	return l
}

// stretched moves the two ends of an axis by some pixels, which must differ by a whole number.
func (a axis) stretched(start, end float64) axis {
	length := math.Round(a.end()) - math.Round(a.start) + end - start
	a.start, a.pitch = (a.start+start+a.end()+end-length)/2, length/float64(a.cells)
	return a
}

// discord sums how much cells differ from others of their kind, but for a margin of some bins.
func discord(board *patch.Board, grid sdk.Grid, margin int) (sum int) {
	last := map[sdk.Piece][]int{}
	for i, piece := range grid.Pieces {
		// The first of a kind is far away, and so shows an error in the pitch best.
		seen := last[piece]
		last[piece] = append(seen, i)
		if piece == sdk.Unknown || len(seen) == 0 {
			continue
		}
		a, b := &board.Cells[i], &board.Cells[seen[len(seen)/3]]
		for y := margin; y < patch.Side-margin; y++ {
			for bin := y*patch.Side + margin; bin < (y+1)*patch.Side-margin; bin++ {
				sum += int(min(patch.ToneOf(a[bin]).Minus(patch.ToneOf(b[bin])).Size(), 60))
			}
		}
	}
	return sum
}
