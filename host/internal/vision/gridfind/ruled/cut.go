package ruled

import "slices"

const (
	// edgeSlack is the share of a cell by which a whole board may seem to leave the picture.
	edgeSlack = 0.125
	// groundGap is the least difference of colour between the board and something else.
	groundGap = 60
)

// isCut reports whether ruled cells are only part of a board. A whole board ends alike on all
// sides; where one is cut, its lines run up to the picture's edge or the cover.
func (f *field) isCut(l lattice, strength [2]float64) bool {
	overhang := !slices.ContainsFunc(sides[:], func(s side) bool { return f.stubs(l, s, strength) < 0.25 })
	for _, s := range sides {
		// A cover over a corner leaves a few lines that go on to the next.
		goOn := f.runOn(l, s, 1.5*strength[1-s.dir], 0.14, 0.5, 0.86, 1.2) * float64(l[1-s.dir].cells-1)
		if goOn > 1.5 || !overhang && f.stubs(l, s, strength) > 0.5 {
			return true
		}
	}
	// A cut along a line leaves no stubs, but it makes a square board oblong.
	for dir := range l {
		if l[dir].cells < l[1-dir].cells && !f.endsAlike(l, dir, strength) {
			return true
		}
	}
	return false
}

// clearance is how far from the middle of a line, in cells, even a bold one has ended.
func clearance(a axis) float64 { return max(2.5/a.pitch, 0.07) }

// stubs returns the share of the lines that go on a little past one side.
func (f *field) stubs(l lattice, s side, strength [2]float64) float64 {
	by := clearance(l[s.dir])
	return f.runOn(l, s, 1.25*strength[1-s.dir], by, 1.5*by, 2*by)
}

// endsAlike reports whether the two ends of a direction have the same outer line and margin.
func (f *field) endsAlike(l lattice, dir int, strength [2]float64) bool {
	near, far := side{dir, false}, side{dir, true}
	for _, depth := range []float64{1.5 * clearance(l[dir]), 0.38} {
		first, seenFirst := f.stepAt(l, near, depth)
		last, seenLast := f.stepAt(l, far, depth)
		if !seenFirst || !seenLast || first.gap(last) > groundGap {
			return false
		}
	}
	return f.ruledAlong(l, near, strength[dir]) == f.ruledAlong(l, far, strength[dir])
}

// stepAt returns how the colour changes from just inside a side to so many cells beyond it, and
// whether the picture reaches that far.
func (f *field) stepAt(l lattice, s side, depth float64) (step colour, seen bool) {
	inside, outside := f.colourAlong(l, s, -0.3), f.colourAlong(l, s, depth)
	for c := range step {
		step[c] = outside[c] - inside[c]
	}
	at := l.past(s, depth)
	return step, at >= 0 && at < float64(f.size[s.dir])
}

// colourAlong returns the usual colour between the lines, so many cells beyond a side.
func (f *field) colourAlong(l lattice, s side, depth float64) colour {
	colours := make([]colour, l[1-s.dir].cells)
	for i := range colours {
		var at [2]float64
		at[s.dir], at[1-s.dir] = l.past(s, depth), l[1-s.dir].at(float64(i)+0.5)
		colours[i] = f.colourAt(at[across], at[down])
	}
	return medianColour(colours)
}
