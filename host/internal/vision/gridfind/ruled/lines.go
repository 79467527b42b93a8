package ruled

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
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

// runOn returns the share of the lines that go on past one side, through each of the given stretches
// of a cell. Negative stretches lie inside.
func (f *field) runOn(l lattice, s side, strength float64, stretches ...float64) float64 {
	a, other := l[s.dir], l[1-s.dir]
	edge, step := a.start, -a.pitch
	if s.far {
		edge, step = a.end(), a.pitch
	}
	// The outer lines are left out, since a frame may run on where the board does not.
	present := 0
	for line := 1; line < other.cells; line++ {
		weakest := math.Inf(1)
		for i := range len(stretches) - 1 {
			weakest = min(weakest, f.lineAt(1-s.dir, other.at(float64(line)), edge+stretches[i]*step, edge+stretches[i+1]*step, other.pitch))
		}
		if weakest > 0.4*strength {
			present++
		}
	}
	return float64(present) / float64(max(other.cells-1, 1))
}

// ruledAlong reports whether a line runs along much of one side.
func (f *field) ruledAlong(l lattice, s side, strength float64) bool {
	a, other := l[s.dir], l[1-s.dir]
	edge, present := a.start, 0
	if s.far {
		edge = a.end()
	}
	for cell := range other.cells {
		if f.lineAt(s.dir, edge, other.at(float64(cell)+0.2), other.at(float64(cell)+0.8), a.pitch) > 0.5*strength {
			present++
		}
	}
	return 2*present > other.cells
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

// findLines follows a seed to a ruled board. It returns both ways of playing on it, the likelier
// first, and the ground that it went over.
func (f *field) findLines(s seed, looks sdk.Looks) (boards []Board, covered lattice) {
	l, _ := f.alignLines(s.lattice(3))
	strength := [2]float64{f.lineStrength(l, across), f.lineStrength(l, down)}
	if min(strength[across], strength[down]) < minLine {
		return nil, lattice{}
	}
	// Labels beside the board stand on the lines too, but do not join up with them.
	whole := []float64{0.14, 0.32, 0.5, 0.68, 0.86}
	belongs := func(l lattice, s side) bool {
		// Stones may hide most of the lines that lead to the next one.
		share := f.runOn(l, s, strength[1-s.dir], whole...)
		return share > 0.34 || share*float64(l[1-s.dir].cells-1) > 1.5 && f.ruledAlong(l.moved(s, 1), s, strength[s.dir])
	}
	var ok bool
	for range 2 {
		l = f.grow(l, looks.MaxSide+3, belongs)
		for _, s := range sides {
			for l[s.dir].cells > 2 && !belongs(l.moved(s, -1), s) {
				l = l.moved(s, -1)
			}
		}
		l, ok = f.alignLines(l)
		strength = [2]float64{f.lineStrength(l, across), f.lineStrength(l, down)}
	}
	if min(strength[across], strength[down]) < minLine {
		return nil, l
	}
	// Thin lines at a fractional pitch may seem to repeat only at every second or third.
	if !ok {
		if parts := f.divisor(l); parts > 1 {
			if boards, within := f.findLines(l.divided(parts), looks); len(boards) > 0 {
				return boards, within
			}
		}
		return nil, l
	}
	aspect := l[across].pitch / l[down].pitch
	if min(l[across].cells, l[down].cells)+1 < looks.MinSide || max(aspect, 1/aspect) > maxAspect {
		return nil, l
	}
	for _, s := range sides[2:] {
		// Text lines up in rows and columns too, but its strokes are not joined.
		joined := 0.0
		for inner := l.moved(s, -1); inner[s.dir].cells >= 0; inner = inner.moved(s, -1) {
			joined += f.runOn(inner, s, strength[1-s.dir], whole...) / float64(l[s.dir].cells)
		}
		if joined < 0.5 {
			return nil, l
		}
	}
	return f.waysToPlay(l, strength, looks), l
}
