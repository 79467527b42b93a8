package classic

import (
	"sync"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A shape is the best thing that a stone makes in one line. Shapes rise in strength.
type shape uint8

const (
	nothing shape = iota
	halfThree
	openTwo
	openThree
	halfFour
	openFour
	five
)

// reach is how far a line is read to each side: four points for a five, one more for a six.
const reach = 5

// A window is the 2*reach points around a stone in one line, each a digit in base 3.
type window int

// The digits of a window. An empty point is the highest, so adding a stone lowers the number.
const (
	own window = iota
	blocked
	empty
)

const windows = 59049 // 3 to the power of 2*reach

var directions = [4]sdk.Cell{{X: 1}, {Y: 1}, {X: 1, Y: 1}, {X: 1, Y: -1}}

var (
	looseShapes = sync.OnceValue(func() *[windows]shape { return buildShapes(false) })
	exactShapes = sync.OnceValue(func() *[windows]shape { return buildShapes(true) })
)

// shapesAt returns what a stone of that side at c would make in each direction.
func shapesAt(b *rules.Board, c sdk.Cell, side rules.Stone) (shapes [4]shape) {
	table := looseShapes
	if b.Rule().Exact(side) {
		table = exactShapes
	}
	for i, d := range directions {
		var w window
		for k := -reach; k <= reach; k++ {
			switch p := (sdk.Cell{X: c.X + k*d.X, Y: c.Y + k*d.Y}); {
			case k == 0:
			case !b.Contains(p) || b.At(p) == side.Other():
				w = 3*w + blocked
			case b.At(p) == side:
				w = 3*w + own
			default:
				w = 3*w + empty
			}
		}
		shapes[i] = table()[w]
	}
	return shapes
}

// buildShapes defines each shape by what one more stone makes of it, so gaps and edges need
// no cases of their own.
func buildShapes(exact bool) *[windows]shape {
	var table [windows]shape
	for w := range window(windows) {
		if n := w.run(); n >= 5 {
			if n == 5 || !exact {
				table[w] = five
			}
			continue
		}
		var next [five + 1]int
		for place := window(1); place < windows; place *= 3 {
			if w/place%3 == empty {
				next[table[w-(empty-own)*place]]++
			}
		}
		switch {
		case next[five] >= 2:
			table[w] = openFour
		case next[five] == 1:
			table[w] = halfFour
		case next[openFour] > 0:
			table[w] = openThree
		case next[halfFour] > 0:
			table[w] = halfThree
		case next[openThree] > 0:
			table[w] = openTwo
		}
	}
	return &table
}

// run returns the length of the unbroken line through the middle of the window.
func (w window) run() int {
	const middle = 243 // 3 to the power of reach
	n := 1
	for place := window(middle); place < windows && w/place%3 == own; place *= 3 {
		n++
	}
	for place := window(middle / 3); place > 0 && w/place%3 == own; place /= 3 {
		n++
	}
	return n
}
