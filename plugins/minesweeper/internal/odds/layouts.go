package odds

import (
	"math/bits"
	"slices"
)

// Layouts lists all the layouts that were counted, as bits that stand for the board's unknown
// cells. Those are given, and are at most 64.
func (c Count) Layouts(cells []Cell) (layouts []uint64) {
	s := &c.board.sweep
	s.backward(c.rest, func(*box, float64) {})
	interior, boxes := uint64(1)<<len(cells)-1, make([]uint64, len(s.boxes))
	for i, x := range s.boxes {
		for _, cell := range x.cells[:x.size] {
			boxes[i] |= 1 << slices.Index(cells, cell)
		}
		interior &^= boxes[i]
	}
	var walk func(box int, at int32, layout uint64)
	walk = func(box int, at int32, layout uint64) {
		mines, n := bits.OnesCount64(layout), s.nodes[at]
		switch {
		case s.behind[int(n.at-n.least)+mines] == 0:
		case box == len(boxes):
			subsets(interior, c.board.mines-mines, layout, func(whole uint64) { layouts = append(layouts, whole) })
		default:
			for _, e := range s.edgesOf(box) {
				if e.from == at {
					subsets(boxes[box], int(e.mines), layout, func(more uint64) { walk(box+1, e.to, more) })
				}
			}
		}
	}
	walk(0, 0, 0)
	return layouts
}

// subsets yields base with each choice of n of the bits of set.
func subsets(set uint64, n int, base uint64, yield func(uint64)) {
	if n == 0 {
		yield(base)
		return
	}
	for ; bits.OnesCount64(set) >= n; set &= set - 1 {
		subsets(set&(set-1), n-1, base|set&-set, yield)
	}
}
