package ruled

import "slices"

// isCut reports whether a ruling is only part of a board. A whole board ends alike on all sides;
// where one is cut, its lines run up to the picture's edge or the cover.
func (f *field) isCut(r ruling) bool {
	l := r.lattice
	overhang := 1.0
	for _, s := range sides {
		overhang = min(overhang, f.stubLength(r, s, fewStubs))
	}
	for _, s := range sides {
		if f.stubLength(r, s, manyStubs) > overhang+stubSlack*clearance(l[s.dir]) || !f.linesIn(r, s.dir, l.outermost(s)).mostlySeen() {
			return true
		}
	}
	// A cut along a line leaves no stubs, but it makes a square board oblong.
	if l[across].cells == l[down].cells {
		return false
	}
	return !f.endsAlike(r, across, overhang) || !f.endsAlike(r, down, overhang) || slices.ContainsFunc(sides[:], func(s side) bool { return f.isCovered(r, s) })
}

// isCovered reports whether most of the cells along a side lack the board's colour.
func (f *field) isCovered(r ruling, s side) bool {
	l := r.lattice
	return min(f.colourAlong(l, s, -0.25).gap(r.ground), f.colourAlong(l, s, -0.5).gap(r.ground)) > nearGround
}

// inSight returns a lattice without the outer rows and columns that leave the picture.
func (f *field) inSight(l lattice) lattice {
	for _, s := range sides {
		if !f.reaches(l, s, -edgeSlack) {
			l = l.moved(s, -1)
		}
	}
	return l
}

// reaches reports whether the picture goes on so many cells past a side.
func (f *field) reaches(l lattice, s side, depth float64) bool {
	at := l.past(s, depth)
	return at >= 0 && at < float64(f.size[s.dir])
}

// clearance is how far from the middle of a line, in cells, even a bold one has ended.
func clearance(a axis) float64 { return max(clearPixels/a.pitch, clearCells) }

// stubLength returns how far past a side, in cells, more than a share of the lines go on. It is
// zero if they do not reach twice the clearance.
func (f *field) stubLength(r ruling, s side, share float64) (length float64) {
	step, lines := clearance(r.lattice[s.dir])/2, float64(r.lattice[1-s.dir].cells-1)
	for to := 4 * step; to < 1; to += step {
		if inner, _ := f.goOn(r, s, to-2*step, to-step, to); float64(inner) <= share*lines {
			break
		}
		length = to
	}
	return length
}

// endsAlike reports whether the two ends of a direction show that the board stops there: both
// have a margin, or else the board has none and the same lies beyond both.
func (f *field) endsAlike(r ruling, dir int, overhang float64) bool {
	l, near, far := r.lattice, side{dir, false}, side{dir, true}
	// Up to here, stubs could be too short to see.
	depth := overhang + 2*clearance(l[dir])
	margin := func(s side) bool { return f.hasMargin(r, s, depth, depth+marginWidth) }
	if margin(near) && margin(far) {
		return true
	}
	beyond := func(s side) colour { return f.colourAlong(l, s, depth) }
	return f.shows(l, -depth) && !margin(near) && !margin(far) &&
		slices.ContainsFunc(sides[:], func(s side) bool { return s.dir != dir && !margin(s) }) &&
		beyond(near).gap(beyond(far)) < sameGround
}

// hasMargin reports whether the board's ground shows anywhere between two distances past a side.
func (f *field) hasMargin(r ruling, s side, from, to float64) bool {
	l := r.lattice
	inside := []colour{r.ground, f.colourAlong(l, s, -0.35), f.colourAlong(l, s, -0.5), f.colourAlong(l, s, -0.65)}
	for depth := from; depth <= to && f.reaches(l, s, depth); depth += marginStep {
		outside := f.colourAlong(l, s, depth)
		// Dark and light parts of a cover can have a median like the board.
		typical := 0
		for cell := range l[1-s.dir].cells {
			if f.colourPast(l, s, depth, float64(cell)+0.5).gap(outside) < nearGround {
				typical++
			}
		}
		if 2*typical > l[1-s.dir].cells && slices.ContainsFunc(inside, func(c colour) bool { return c.gap(outside) < sameGround }) {
			return true
		}
	}
	return false
}
