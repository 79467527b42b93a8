package ruled

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// minLine is the least strength of a ruled line.
const minLine = 14

// lineAt measures a piece of a line that crosses direction dir at a place: its edges, less those beside it.
func (f *field) lineAt(dir int, at, from, to, pitch float64) float64 {
	half := max(2, 0.085*pitch)
	lo, hi := f.index(1-dir, min(from, to)), f.index(1-dir, max(from, to))
	mean := func(middle float64) float64 {
		a, b := f.index(dir, middle-half), f.index(dir, middle+half)
		return f.box(dir, a, b, lo, hi)[dir] / float64(max((b-a)*(hi-lo), 1))
	}
	return 2 * half * (mean(at) - (mean(at-2*half)+mean(at+2*half))/2)
}

// lineStrength is that of the typical line between the lattice's cells that crosses dir.
func (f *field) lineStrength(l lattice, dir int) float64 {
	var pieces []float64
	a, other := l[dir], l[1-dir]
	for line := range a.cells + 1 {
		for cell := range other.cells {
			pieces = append(pieces, f.lineAt(dir, a.at(float64(line)), other.at(float64(cell)+0.2), other.at(float64(cell)+0.8), a.pitch))
		}
	}
	return patch.Quantile(pieces, 0.6)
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
		if f.weakest(l, s, line, stretches) > 0.4*strength {
			present++
		}
	}
	return float64(present) / float64(max(other.cells-1, 1))
}

// goOn counts the inner and the outer lines that go on through some stretches past a side, with
// the board's ground beside them. That sets them apart from the edges of stones and of text.
func (f *field) goOn(r ruling, s side, stretches ...float64) (inner, outer int) {
	l := r.lattice
	depth, last := (stretches[0]+stretches[len(stretches)-1])/2, l[1-s.dir].cells
	for line := range last + 1 {
		beside := func(by float64) float64 { return f.colourPast(l, s, depth, float64(line)+by).gap(r.ground) }
		switch {
		case min(beside(-0.22), beside(0.22)) > nearGround || f.weakest(l, s, line, stretches) < fullLine*r.strength[1-s.dir]:
		case line == 0 || line == last:
			outer++
		default:
			inner++
		}
	}
	return inner, outer
}

// onLines shifts the boundaries of the cells onto the ruled lines. ok is false if something else
// in a cell is nearly as strong, as where the true cells are a half or a third of the size.
func (f *field) onLines(l lattice, dir int) (_ lattice, ok bool) {
	const bins = 96
	a := l[dir]
	folded := f.band(l, dir).smooth(1).fold(a, make([]float64, bins))
	half := int(math.Ceil(bins * max(2, 0.085*a.pitch) / a.pitch))
	floor := patch.Quantile(slices.Clone(folded), 0.4)
	masses := make([]float64, bins)
	for bin := range masses {
		for d := -half; d <= half; d++ {
			masses[bin] += max(folded[(bin+d+bins)%bins]-floor, 0)
		}
	}
	peak := slices.Index(masses, slices.Max(masses))
	var moment, mass float64
	for d := -half * 3 / 2; d <= half*3/2; d++ {
		v := max(folded[(peak+d+bins)%bins]-floor, 0)
		moment, mass = moment+float64(d)*v*v, mass+v*v
	}
	if mass == 0 {
		return l, false
	}
	line := float64(peak) + moment/mass
	l[dir] = a.shifted(line / bins)
	rival := 0.0
	for d := bins/3 - 1; d <= 2*bins/3+1; d++ {
		rival = max(rival, masses[(int(line)+d+bins)%bins])
	}
	return l, rival < 0.6*masses[peak]
}

func (f *field) alignLines(l lattice) (_ lattice, ok bool) {
	l, okAcross := f.onLines(f.refit(l, across), across)
	l, okDown := f.onLines(f.refit(l, down), down)
	return l, okAcross && okDown
}
