package ruled

import (
	"image"
	"math"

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

// shifted moves the cells by a share of one, or the other way round if that is nearer.
func (a axis) shifted(share float64) axis {
	a.start = a.at(share - math.Round(share))
	return a
}
