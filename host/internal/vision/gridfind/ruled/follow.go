package ruled

import "github.com/gridpilot/gridpilot/sdk"

// A ruling is a lattice whose cells lie between ruled lines.
type ruling struct {
	lattice
	// strength is that of the typical line that crosses each direction.
	strength [2]float64
	// ground is the usual colour between the lines.
	ground colour
}

// wholeCell divides the way from one line to the next into stretches. Labels beside a board stand
// on its lines too, but do not join up with them.
var wholeCell = []float64{0.14, 0.32, 0.5, 0.68, 0.86}

func (f *field) measure(l lattice) ruling {
	var colours []colour
	for i := range l[across].cells * l[down].cells {
		x, y := float64(i%l[across].cells), float64(i/l[across].cells)
		colours = append(colours, f.colourAt(l[across].at(x+0.5), l[down].at(y+0.5)), f.colourAt(l[across].at(x+0.2), l[down].at(y+0.2)))
	}
	return ruling{l, [2]float64{f.lineStrength(l, across), f.lineStrength(l, down)}, medianColour(colours)}
}

func (r ruling) tooFaint() bool { return min(r.strength[across], r.strength[down]) < minLine }

// even reports whether the cells are about square, and the lines about as strong both ways.
func (r ruling) even() bool {
	ratio := func(a, b float64) float64 { return max(a/b, b/a) }
	return ratio(r.lattice[across].pitch, r.lattice[down].pitch) <= maxAspect && ratio(r.strength[across], r.strength[down]) <= maxImbalance
}

// follow grows a seed to where its lines end. It returns the ground that it went over, and whether
// that is ruled as a board is.
func (f *field) follow(s seed, looks sdk.Looks) (r ruling, ok bool) {
	l, _ := f.alignLines(s.lattice(3))
	r = f.measure(l)
	if r.tooFaint() {
		return ruling{}, false
	}
	for range 2 {
		l, ok = f.alignLines(f.extend(r, looks.MaxSide+3))
		r = f.measure(l)
	}
	if r.tooFaint() {
		return r, false
	}
	if ok {
		large := min(l[across].cells, l[down].cells)+1 >= looks.MinSide
		return r, large && r.even() && f.joined(r, across) && f.joined(r, down)
	}
	// Thin lines at a fractional pitch may seem to repeat only at every second or third.
	if parts := f.divisor(l); parts > 1 {
		if finer, ok := f.follow(l.divided(parts), looks); ok {
			return finer, true
		}
	}
	return r, false
}

// extend moves each side of a ruling to where the lines end, up to most cells apart.
func (f *field) extend(r ruling, most int) lattice {
	belongs := func(l lattice, s side) bool {
		r.lattice = l
		share := f.leadOn(r, s)
		if share > mostLeadOn {
			return true
		}
		// Stones or a cover may hide most of the lines that lead to the next one. But lines that
		// overhang may run into their labels, so some of that next line must show.
		inner, outer := f.goOn(r, s, wholeCell...)
		return (share > someLeadOn || inner > 0 && inner+outer > 1) && f.nextLineShows(r, s)
	}
	l := f.grow(r.lattice, most, belongs)
	for _, s := range sides {
		for l[s.dir].cells > 2 && !belongs(l.moved(s, -1), s) {
			l = l.moved(s, -1)
		}
	}
	return l
}

// joined reports whether the lines that run in a direction are unbroken, as the strokes of text
// are not, and whether both the odd and the even ones are, as in a lattice of half the true pitch
// they are not.
func (f *field) joined(r ruling, dir int) bool {
	var all tally
	for cell := range r.lattice[dir].cells {
		t := f.linesIn(r, dir, cell)
		if t.seen == [2]int{} && 2*t.hidden < t.missing[0]+t.missing[1] {
			return false // a gap between the board and something else that is ruled
		}
		all.hidden += t.hidden
		for parity := range all.seen {
			all.seen[parity] += t.seen[parity]
			all.missing[parity] += t.missing[parity]
		}
	}
	return all.mostlySeen() && 3*(all.seen[0]+all.seen[1]) > all.hidden && 2*all.seen[0] >= all.missing[0] && 2*all.seen[1] >= all.missing[1]
}

// A tally counts pieces of lines, each a cell long. The even lines and the odd are kept apart.
type tally struct {
	seen, missing [2]int
	// hidden counts those that a stone keeps from being seen.
	hidden int
}

func (t tally) mostlySeen() bool { return t.seen[0]+t.seen[1] >= t.missing[0]+t.missing[1] }

// linesIn counts the inner lines that run in a direction through one row or column of cells.
func (f *field) linesIn(r ruling, dir, cell int) (t tally) {
	before := r.lattice
	before[dir].cells = cell
	for line := 1; line < r.lattice[1-dir].cells; line++ {
		switch {
		case f.weakest(before, side{dir, true}, line, wholeCell) > faintLine*r.strength[1-dir]:
			t.seen[line%2]++
		case f.hidden(r.lattice, dir, line, cell):
			t.hidden++
		default:
			t.missing[line%2]++
		}
	}
	return t
}
