package stones

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// place sorts cells into nine: the corners, the edges, and 4 for the inside.
func place(i, cols, rows int) int {
	third := func(at, n int) int { return min(at, 1) + at/max(n-1, 1) }
	return third(i/cols%rows, rows)*3 + third(i%cols, cols)
}

// typical returns the usual cell for each place, which is bare while most cells are.
func typical(board *patch.Board) (usual [9]patch.Pixels) {
	var cells [9][]int
	all := make([]int, len(board.Cells))
	for i := range board.Cells {
		p := place(i, board.Cols, board.Rows)
		cells[p], all[i] = append(cells[p], i), i
	}
	for _, p := range []int{4, 1, 3, 5, 7} {
		if len(cells[p]) == 0 {
			cells[p] = all
		}
		if p != 4 {
			cells[p] = barest(board, cells[p], &usual[4])
		}
		usual[p] = patch.Median(board.Cells, cells[p])
	}
	// A corner is half of each edge that meets in it, cut along the diagonal.
	for _, p := range []int{0, 2, 6, 8} {
		for bin := range patch.Bins {
			x, y := patch.Offset(bin)
			if x*float64(p%3-1) > y*float64(p/3-1) {
				usual[p][bin] = usual[3+p%3][bin]
			} else {
				usual[p][bin] = usual[p/3*3+1][bin]
			}
		}
	}
	return usual
}

// barest returns those of some cells that are most like a bare one. An edge has so few cells
// that most may hold a stone.
func barest(board *patch.Board, cells []int, bare *patch.Pixels) []int {
	distance := func(cell int) int32 {
		var gaps [len(shoulders)]int32
		for i, bin := range shoulders {
			gaps[i] = patch.ToneOf(board.Cells[cell][bin]).Minus(patch.ToneOf(bare[bin])).Size()
		}
		// Two of the four may lie off the board.
		slices.Sort(gaps[:])
		return gaps[1]
	}
	least := int32(math.MaxInt32)
	for _, cell := range cells {
		least = min(least, distance(cell))
	}
	return slices.DeleteFunc(slices.Clone(cells), func(cell int) bool { return distance(cell) > least+faint })
}

// Stretch returns a bare board of another size, made of the typical cells of this one.
func Stretch(bare *patch.Board, cols, rows int) *patch.Board {
	usual := typical(bare)
	out := &patch.Board{Cols: cols, Rows: rows, Cells: make([]patch.Pixels, cols*rows)}
	for i := range out.Cells {
		out.Cells[i] = usual[place(i, cols, rows)]
	}
	return out
}
