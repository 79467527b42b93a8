package tiled

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision"
)

var ways = [4]image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}

// An axis marks cells off along one direction, without end. Cell 0 begins at start.
type axis struct{ start, pitch float64 }

func (a axis) at(cell float64) float64 { return a.start + cell*a.pitch }

func (a axis) cell(pixel int) float64 { return (float64(pixel) - a.start) / a.pitch }

// A lattice has an axis across and one down.
type lattice [2]axis

// layout returns where a rectangle of cells lies.
func (l lattice) layout(cells image.Rectangle) vision.Layout {
	corner := func(p image.Point) image.Point {
		return image.Pt(int(math.Round(l[0].at(float64(p.X)))), int(math.Round(l[1].at(float64(p.Y)))))
	}
	return vision.Layout{Region: image.Rectangle{Min: corner(cells.Min), Max: corner(cells.Max)}, Cols: cells.Dx(), Rows: cells.Dy()}
}

// cellsIn returns the cells that have at least a share of their width and height in an area.
func (l lattice) cellsIn(area image.Rectangle, share float64) image.Rectangle {
	first := func(a axis, pixel int) int { return int(math.Ceil(a.cell(pixel) - 1 + share)) }
	last := func(a axis, pixel int) int { return int(math.Floor(a.cell(pixel) + 1 - share)) }
	return image.Rectangle{
		Min: image.Pt(first(l[0], area.Min.X), first(l[1], area.Min.Y)),
		Max: image.Pt(last(l[0], area.Max.X), last(l[1], area.Max.Y)),
	}
}

// agrees reports whether two lattices have the same cells around a point.
func (l lattice) agrees(other lattice, at image.Point) bool {
	const slack = 0.15
	for dir, pixel := range [2]int{at.X, at.Y} {
		off := l[dir].cell(pixel) - other[dir].cell(pixel)
		if math.Abs(off-math.Round(off)) > slack || math.Abs(l[dir].pitch/other[dir].pitch-1) > slack {
			return false
		}
	}
	return true
}

// A line is a weighted least-squares fit of where the middles of cells lie.
type line struct{ weight, x, y, xx, xy float64 }

func (l *line) add(cell, pixel, weight float64) {
	l.weight, l.x, l.y = l.weight+weight, l.x+weight*cell, l.y+weight*pixel
	l.xx, l.xy = l.xx+weight*cell*cell, l.xy+weight*cell*pixel
}

// axis returns the best fit. It keeps to the old pitch as far as the cells say little about that.
func (l *line) axis(old axis) axis {
	const inertia = 2
	if l.weight < 1 {
		return old
	}
	pitch := (l.xy - l.x*l.y/l.weight + inertia*old.pitch) / (l.xx - l.x*l.x/l.weight + inertia)
	return axis{(l.y - pitch*l.x) / l.weight, pitch}
}
