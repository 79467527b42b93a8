package ruled

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// lineHalfWidth is how far, in pixels, a line's edges lie from its middle at most.
func lineHalfWidth(pitch float64) float64 { return max(linePixels, lineCells*pitch) }

// lineAt measures a piece of a line that crosses direction dir at a place: its edges, less those beside it.
func (f *field) lineAt(dir int, at, from, to, pitch float64) float64 {
	half := lineHalfWidth(pitch)
	lo, hi := f.index(1-dir, min(from, to)), f.index(1-dir, max(from, to))
	mean := func(middle float64) float64 {
		a, b := f.index(dir, middle-half), f.index(dir, middle+half)
		return f.box(dir, a, b, lo, hi)[dir] / float64(max((b-a)*(hi-lo), 1))
	}
	return 2 * half * (mean(at) - (mean(at-2*half)+mean(at+2*half))/2)
}

// stoneAt reports whether a stone seems to lie where a line that runs in direction dir meets one
// of those that cross it: on most diagonals, the colour is unlike that in the middle of the cell.
func (f *field) stoneAt(l lattice, dir, line, crossing int) bool {
	var at [2]float64
	at[1-dir], at[dir] = float64(line), float64(crossing)
	unlike := 0
	for _, d := range [4][2]float64{{1, 1}, {1, -1}, {-1, 1}, {-1, -1}} {
		out := func(x, y float64) colour {
			return f.colourAt(l[across].at(at[across]+x*d[across]), l[down].at(at[down]+y*d[down]))
		}
		// A stripe that runs through the crossing is the same further along.
		if face := out(stoneFace, stoneFace); face.gap(out(0.5, 0.5)) > markGap && min(face.gap(out(0.5, stoneFace)), face.gap(out(stoneFace, 0.5))) > sameGround {
			unlike++
		}
	}
	return unlike > 2
}

// hidden reports whether a stone lies at either end of one cell's length of a line that runs in direction dir.
func (f *field) hidden(l lattice, dir, line, cell int) bool {
	return f.stoneAt(l, dir, line, cell) || f.stoneAt(l, dir, line, cell+1)
}

// lineStrength is that of the typical line between the lattice's cells that crosses dir.
func (f *field) lineStrength(l lattice, dir int) float64 {
	var pieces []float64
	a, other := l[dir], l[1-dir]
	for line := range a.cells + 1 {
		for cell := range other.cells {
			if f.hidden(l, 1-dir, line, cell) {
				continue
			}
			pieces = append(pieces, f.lineAt(dir, a.at(float64(line)), other.at(float64(cell)+0.2), other.at(float64(cell)+0.8), a.pitch))
		}
	}
	return patch.Quantile(pieces, lineQuantile)
}

// weakest returns the least strength of one line in some stretches past a side, given in cells.
func (f *field) weakest(l lattice, s side, line int, stretches []float64) float64 {
	other, least := l[1-s.dir], math.Inf(1)
	for i := range len(stretches) - 1 {
		least = min(least, f.lineAt(1-s.dir, other.at(float64(line)), l.past(s, stretches[i]), l.past(s, stretches[i+1]), other.pitch))
	}
	return least
}

// runOn returns the share of the lines that go on past one side, through each of the given stretches
// of a cell. Negative stretches lie inside.
func (f *field) runOn(l lattice, s side, strength float64, stretches ...float64) float64 {
	other := l[1-s.dir]
	// The outer lines are left out, since a frame may run on where the board does not.
	present := 0
	for line := 1; line < other.cells; line++ {
		if f.weakest(l, s, line, stretches) > faintLine*strength {
			present++
		}
	}
	return float64(present) / float64(max(other.cells-1, 1))
}

// leadOn returns the share of the inner lines that go on past a side as far as the next crossing,
// or have a stone there.
func (f *field) leadOn(r ruling, s side) float64 {
	l, next, present := r.lattice, -1, 0
	if s.far {
		next = l[s.dir].cells + 1
	}
	for line := 1; line < l[1-s.dir].cells; line++ {
		if f.weakest(l, s, line, wholeCell) > faintLine*r.strength[1-s.dir] ||
			f.stoneAt(l, s.dir, line, next) && f.colourPast(l, s, 0.5, float64(line)+0.5).gap(r.ground) < nearGround {
			present++
		}
	}
	return float64(present) / float64(max(l[1-s.dir].cells-1, 1))
}

// nextLineShows reports whether the line one cell past a side is seen anywhere between two of the
// lines that lead to it, or has a stone on it.
func (f *field) nextLineShows(r ruling, s side) bool {
	l, along := r.moved(s, 1), 1-s.dir
	line := 0
	if s.far {
		line = l[s.dir].cells
	}
	for cell := range l[along].cells {
		start := l.moved(side{along, true}, cell-l[along].cells)
		if f.weakest(start, side{along, true}, line, wholeCell) > faintLine*r.strength[s.dir] || f.hidden(l, along, line, cell) {
			return true
		}
	}
	return false
}

// goOn counts the inner and the outer lines that go on through some stretches past a side, with
// the board's ground beside them. That sets them apart from the edges of stones and of text.
func (f *field) goOn(r ruling, s side, stretches ...float64) (inner, outer int) {
	l := r.lattice
	depth, last := (stretches[0]+stretches[len(stretches)-1])/2, l[1-s.dir].cells
	for line := range last + 1 {
		beside := func(by float64) float64 { return f.colourPast(l, s, depth, float64(line)+by).gap(r.ground) }
		switch {
		case min(beside(-besideLine), beside(besideLine)) > nearGround || f.weakest(l, s, line, stretches) < fullLine*r.strength[1-s.dir]:
		case line == 0 || line == last:
			outer++
		default:
			inner++
		}
	}
	return inner, outer
}
