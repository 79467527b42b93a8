package tiles

import (
	"image"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// slides reports whether a cell shows a known piece that is on its way to the next.
func (c *Classifier) slides(board *patch.Board, i int) bool {
	var plain []*look
	for _, l := range c.looks {
		if l.kind >= 0 && l.usual {
			plain = append(plain, l)
		}
	}
	nearest := func(cell *patch.Pixels) float32 {
		least := float32(255)
		for _, l := range plain {
			least = min(least, cell.Distance(&l.Pixels))
		}
		return least
	}
	limit := min(slideReach, nearest(&board.Cells[i])/slideBetter)
	for _, way := range [4]image.Point{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}} {
		for bins := 2; bins <= patch.Side/2; bins++ {
			if moved := board.Window(i, way.Mul(bins)); nearest(&moved) < limit {
				return true
			}
		}
	}
	return false
}
