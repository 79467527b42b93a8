package ruled

import (
	"image"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
)

// An axis is a run of cells in one direction.
type axis struct {
	start, pitch float64
	cells        int
}

func (a axis) at(cell float64) float64 { return a.start + cell*a.pitch }
func (a axis) end() float64            { return a.at(float64(a.cells)) }

// A lattice is a rectangle of cells: one axis across and one down.
type lattice [2]axis

func (s seed) lattice(cells int) (l lattice) {
	for dir := range l {
		l[dir] = axis{s.centre[dir] - s.pitch[dir]*float64(cells)/2, s.pitch[dir], cells}
	}
	return l
}

// divided returns a seed in the lattice's middle, of cells that go so many times into its own.
func (l lattice) divided(parts int) (s seed) {
	for dir, a := range l {
		s.centre[dir], s.pitch[dir] = (a.start+a.end())/2, a.pitch/float64(parts)
	}
	return s
}

func (l lattice) layout() vision.Layout {
	round := func(v float64) int { return int(math.Round(v)) }
	return vision.Layout{
		Region: image.Rect(round(l[across].start), round(l[down].start), round(l[across].end()), round(l[down].end())),
		Cols:   l[across].cells,
		Rows:   l[down].cells,
	}
}

// touches reports whether the lattice comes within so many of a seed's cells of it.
func (l lattice) touches(s seed, cells float64) bool {
	for dir, a := range l {
		if reach := cells * s.pitch[dir]; s.centre[dir] < a.start-reach || s.centre[dir] > a.end()+reach {
			return false
		}
	}
	return true
}

func (l lattice) hasPitchOf(s seed) bool {
	return math.Abs(l[across].pitch/s.pitch[across]-1) < pitchSlack && math.Abs(l[down].pitch/s.pitch[down]-1) < pitchSlack
}

// A side is one of the four ends of a lattice.
type side struct {
	dir int
	far bool
}

var sides = [4]side{{across, false}, {down, false}, {across, true}, {down, true}}

// moved returns the lattice with more cells on one side, or with fewer.
func (l lattice) moved(s side, by int) lattice {
	l[s.dir].cells += by
	if !s.far {
		l[s.dir].start -= float64(by) * l[s.dir].pitch
	}
	return l
}

// past returns the coordinate that lies so many cells beyond a side.
func (l lattice) past(s side, cells float64) float64 {
	if s.far {
		return l[s.dir].end() + cells*l[s.dir].pitch
	}
	return l[s.dir].at(-cells)
}

// outermost returns the number of the row or column on one side.
func (l lattice) outermost(s side) int {
	if s.far {
		return l[s.dir].cells - 1
	}
	return 0
}

// rim returns the outermost row or column on one side.
func (l lattice) rim(s side) lattice { return l.moved(side{s.dir, !s.far}, 1-l[s.dir].cells) }

// beyond returns the row or column just outside one side.
func (l lattice) beyond(s side) lattice { return l.moved(s, 1).rim(s) }

// shows reports whether the picture holds the lattice, but for a share of a cell on each side.
func (f *field) shows(l lattice, spare float64) bool {
	for dir, a := range l {
		if a.at(spare) < 0 || a.end()-spare*a.pitch > float64(f.size[dir]) {
			return false
		}
	}
	return true
}

// grow adds rows and columns that belong, up to most a side, and corrects the pitch as it goes.
func (f *field) grow(l lattice, most int, belongs func(l lattice, s side) bool) lattice {
	fitted := [2]int{l[across].cells, l[down].cells}
	for grew := true; grew; {
		grew = false
		for _, s := range sides {
			if l[s.dir].cells >= most || !f.shows(l.beyond(s), growSlack) || !belongs(l, s) {
				continue
			}
			l, grew = l.moved(s, 1), true
			if 3*l[s.dir].cells >= 4*fitted[s.dir] {
				l, fitted[s.dir] = f.refit(l, s.dir), l[s.dir].cells
			}
		}
	}
	return l
}

// band returns the profile of the lattice in one direction, with a margin.
func (f *field) band(l lattice, dir int) profile {
	a, other := l[dir], l[1-dir]
	return f.profile(dir, a.at(-0.5), a.end()+a.pitch/2, other.start, other.end())
}

// fold lays the cells of a profile over each other, and returns their mean.
func (p profile) fold(a axis, out []float64) []float64 {
	for bin := range out {
		sum, at := 0.0, a.at(float64(bin)/float64(len(out)))
		for range a.cells {
			sum, at = sum+p.at(at), at+a.pitch
		}
		out[bin] = sum / float64(a.cells)
	}
	return out
}

// smooth blurs a profile, so that how a line falls on the pixels does not matter.
func (p profile) smooth(passes int) profile {
	for range passes {
		before := 0.0
		for i := 0; i+1 < len(p.values); i++ {
			before, p.values[i] = p.values[i], (before+2*p.values[i]+p.values[i+1])/4
		}
	}
	return p
}

// refit finds the pitch at which the cells agree best. The middle of the lattice stays in place.
func (f *field) refit(l lattice, dir int) lattice {
	a := l[dir]
	if a.cells < 2 {
		return l
	}
	p := f.band(l, dir).smooth(1 + int(a.pitch/refitBlur))
	folded := make([]float64, int(min(binsPerPixel*a.pitch, mostBins)))
	middle, best := a.at(float64(a.cells)/2), -1.0
	for reach := refitReach * a.pitch / float64(a.cells); reach*float64(a.cells) > refitPixels; reach /= 4 {
		around := l[dir].pitch
		for _, step := range []float64{0, -1, 1, -2, 2, -3, 3, -4, 4} {
			a.pitch = around + reach*step/4
			a.start = middle - a.pitch*float64(a.cells)/2
			var sum, squares float64
			for _, v := range p.fold(a, folded) {
				sum, squares = sum+v, squares+v*v
			}
			if spread := squares - sum*sum/float64(len(folded)); spread > best {
				l[dir], best = a, spread
			}
		}
	}
	return l
}

// shifted moves the cells by a share of one, or the other way round if that is nearer.
func (a axis) shifted(share float64) axis {
	a.start = a.at(share - math.Round(share))
	return a
}

// divisor returns a number of parts in which the lattice's cells repeat in both directions, or 1.
func (f *field) divisor(l lattice) int {
	const bins = 60
	var folded [2][]float64
	for dir := range folded {
		folded[dir] = f.band(l, dir).smooth(1+int(l[dir].pitch/divisorBlur)).fold(l[dir], make([]float64, bins))
	}
	best, most := 1, leastRepeat
	for _, parts := range []int{2, 3, 5} {
		repeats := func(v []float64) float64 { return correlation(v, slices.Concat(v[bins/parts:], v[:bins/parts])) }
		if r := min(repeats(folded[across]), repeats(folded[down])); r > most && min(l[across].pitch, l[down].pitch) >= float64(parts*octavePitch) {
			best, most = parts, r
		}
	}
	return best
}
