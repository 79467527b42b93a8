package gridfind

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A glance is the colour of a cell at a few points, enough to dismiss most things that are no board.
type glance [25]colour

func (f *field) glance(l lattice, cell int, width float64) (g glance) {
	x, y := float64(cell%l[across].cells)+0.5, float64(cell/l[across].cells)+0.5
	for i := range g {
		g[i] = f.colourAt(l[across].at(x+float64(i%5-2)*width/5), l[down].at(y+float64(i/5-2)*width/5))
	}
	return g
}

// unlike counts the points at which two glances clearly differ.
func (g *glance) unlike(other *glance, clearly float64) (points int) {
	for i := range g {
		if g[i].gap(other[i]) > clearly {
			points++
		}
	}
	return points
}

// varied reports whether most neighbouring cells differ, which those of wallpaper do not.
func (f *field) varied(l lattice) bool {
	n, differing := l[across].cells*l[down].cells, 0
	last := f.glance(l, 0, 1)
	for cell := 1; cell < n; cell++ {
		next := f.glance(l, cell, 1)
		if next.unlike(&last, 45) >= 3 {
			differing++
		}
		last = next
	}
	return 5*differing >= 2*(n-1)
}

// recurs reports whether a good share of the cells have a twin.
func (f *field) recurs(l lattice) bool {
	glances := make([]glance, min(l[across].cells*l[down].cells, 80))
	for cell := range glances {
		glances[cell] = f.glance(l, cell, 0.6)
	}
	twins := 0
	for i := range glances {
		for j := range glances {
			if i != j && glances[i].unlike(&glances[j], 80) <= 6 {
				twins++
				break
			}
		}
	}
	return 2*twins >= len(glances)
}

// polish sets the pitch so that pieces of one kind coincide. Edges alone leave it a pixel or two
// out over the board, since pieces of different shapes have theirs in different places.
func (f *field) polish(l lattice, grid sdk.Grid) lattice {
	var board patch.Board
	disagreement := func(l lattice) (sum int) {
		board.Sample(f.picture, l.layout().Region, grid.Cols, grid.Rows)
		last := map[sdk.Piece][]int{}
		for i, piece := range grid.Pieces {
			// The first of a kind is far away, and so shows an error in the pitch best.
			seen := last[piece]
			last[piece] = append(seen, i)
			if piece == sdk.Unknown || len(seen) == 0 {
				continue
			}
			a, b := &board.Cells[i], &board.Cells[seen[len(seen)/3]]
			for y := 2; y < patch.Side-2; y++ {
				for bin := y*patch.Side + 2; bin < (y+1)*patch.Side-2; bin++ {
					sum += int(min(patch.ToneOf(a[bin]).Minus(patch.ToneOf(b[bin])).Size(), 60))
				}
			}
		}
		return sum
	}
	best := disagreement(l)
	for dir := range l {
		for _, step := range []float64{1, -1} {
			for tries := 0.0; tries < 2+l[dir].pitch/12; tries++ {
				trial, n := l, float64(l[dir].cells)
				length := math.Round(l[dir].end()) - math.Round(l[dir].start) + step
				trial[dir].pitch = length / n
				trial[dir].start = l[dir].at(n/2) - length/2
				d := disagreement(trial)
				if d >= best {
					break
				}
				l, best = trial, d
			}
		}
	}
	return l
}
