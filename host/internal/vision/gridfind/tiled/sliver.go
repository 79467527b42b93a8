package tiled

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A sliver is the first few lines of bins of a cell, from one side.
type sliver [sliverDepth * patch.Side][3]uint8

const sliverDepth = 3

// sliverOf returns the part of a cell that is met first when going in a direction.
func sliverOf(cell *patch.Pixels, way image.Point) (s sliver) {
	for i := range s {
		depth, along := i/patch.Side, i%patch.Side
		if way.X+way.Y < 0 {
			depth = patch.Side - 1 - depth
		}
		if way.X != 0 {
			s[i] = cell[along*patch.Side+depth]
		} else {
			s[i] = cell[depth*patch.Side+along]
		}
	}
	return s
}

// distance is the mean difference of a channel.
func (s *sliver) distance(other *sliver) int {
	sum := 0
	for i := range s {
		for c, v := range s[i] {
			sum += max(int(v)-int(other[i][c]), int(other[i][c])-int(v))
		}
	}
	return sum / (3 * len(s))
}

// goesOn reports whether the cells just beyond one side begin as the board's own cells do, and
// differ from each other as those do. A cover has then left too little of them for the surveyor.
func (s *survey) goesOn(way image.Point) bool {
	const same, different = 6, 9
	var own, beyond []sliver
	for cell := range s.each() {
		if s.members[cell] {
			own = append(own, sliverOf(&s.cells.Cells[s.index(cell)], way))
		}
		if !cell.In(s.bounds) && s.members[cell.Sub(way)] {
			beyond = append(beyond, sliverOf(&s.cells.Cells[s.index(cell)], way))
		}
	}
	all := len(beyond)
	beyond = slices.DeleteFunc(beyond, func(b sliver) bool {
		return !slices.ContainsFunc(own, func(o sliver) bool { return b.distance(&o) <= same })
	})
	changes := 0
	for i := 1; i < len(beyond); i++ {
		if beyond[i].distance(&beyond[i-1]) > different {
			changes++
		}
	}
	return changes >= 2 && 2*len(beyond) > all
}
