package solver

import (
	"math/bits"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
)

// An endgame finds the play that wins the most of a list of layouts. A layout is a word with a bit
// for each unknown cell, so all that a player knows at any moment is a set of such words.
type endgame struct {
	cells []odds.Cell
	// around has the bits of each cell's neighbours.
	around [64]uint64
	// known holds what is known of each set, by its hash.
	known map[uint64]bound
	// stack holds the sets of the line that is being searched.
	stack []uint64
	// work is what may still be spent, in layouts looked at. Below zero, results mean nothing.
	work int
	late func() bool
}

// A bound is the most layouts of a set that can be won. If it is exact, so many can.
type bound struct {
	wins  int32
	exact bool
}

func newEndgame(b *odds.Board, cells []odds.Cell, work int, late func() bool) *endgame {
	e := &endgame{cells: cells, known: map[uint64]bound{}, work: work, late: late}
	for i, c := range cells {
		for _, step := range b.Steps {
			if j, found := slices.BinarySearch(cells, c+step); found {
				e.around[i] |= 1 << j
			}
		}
	}
	return e
}

// guess returns how many layouts are won by opening a cell and then playing perfectly. A result
// of at most floor is only an upper bound. live has the cells that may still tell anything.
func (e *endgame) guess(layouts []uint64, cell int, live uint64, floor int) int {
	var starts [10]int
	around := e.around[cell]
	for _, l := range layouts {
		starts[bits.OnesCount64(l&around)+1] += int(^l >> cell & 1)
	}
	for number := range 9 {
		starts[number+1] += starts[number]
	}
	base, most, next := len(e.stack), starts[9], starts
	e.stack = slices.Grow(e.stack, most)[:base+most]
	sorted := e.stack[base:]
	for _, l := range layouts {
		if l>>cell&1 == 0 {
			number := bits.OnesCount64(l & around)
			sorted[next[number]] = l
			next[number]++
		}
	}
	e.work -= len(layouts)
	for number := 0; number < 9 && most > floor; number++ {
		if part := sorted[starts[number]:starts[number+1]]; len(part) > 1 {
			most -= len(part)
			most += e.wins(part, live&^(1<<cell), floor-most)
		}
	}
	e.stack = e.stack[:base]
	return most
}

// wins returns how many of two or more layouts perfect play wins, or an upper bound of at most floor.
func (e *endgame) wins(layouts []uint64, live uint64, floor int) int {
	var hash, some uint64
	every := ^uint64(0)
	for _, l := range layouts {
		hash, some, every = hash+scramble(l), some|l, every&l
	}
	live &^= every
	// A safe cell that tells the layouts apart costs nothing.
	for safe := live &^ some; safe != 0; safe &= safe - 1 {
		cell := bits.TrailingZeros64(safe)
		if e.around[cell]&some&^every != 0 && e.tells(layouts, cell) {
			return e.guess(layouts, cell, live, floor)
		}
		live &^= 1 << cell
	}
	if len(layouts) == 2 {
		return 1
	}
	if b, found := e.known[hash]; found && (b.exact || int(b.wins) <= floor) {
		return int(b.wins)
	}
	if len(e.known)%256 == 255 && e.late() {
		e.work = -1
	}
	if e.work < 0 {
		return 0
	}
	best := e.bestGuess(layouts, live, floor)
	e.known[hash] = bound{int32(best), best > floor}
	return best
}

// bestGuess is wins for layouts with no safe cell that tells anything. It tries the safest cells
// first, and none that would show the same number in every layout: such a guess can always wait.
func (e *endgame) bestGuess(layouts []uint64, live uint64, floor int) int {
	var mined [64]int
	for _, l := range layouts {
		for l &= live; l != 0; l &= l - 1 {
			mined[bits.TrailingZeros64(l)]++
		}
	}
	e.work -= 2*len(layouts) + 16
	best := 1
	for untried := live; untried != 0; {
		cell := bits.TrailingZeros64(untried)
		for others := untried; others != 0; others &= others - 1 {
			if other := bits.TrailingZeros64(others); mined[other] < mined[cell] {
				cell = other
			}
		}
		untried &^= 1 << cell
		if safe := len(layouts) - mined[cell]; safe <= max(best, floor) {
			return max(best, safe)
		} else if e.tells(layouts, cell) {
			best = max(best, e.guess(layouts, cell, live, max(best, floor)))
		} else {
			live &^= 1 << cell
		}
	}
	return best
}

// tells reports whether a cell can show more than one number.
func (e *endgame) tells(layouts []uint64, cell int) bool {
	first := -1
	for _, l := range layouts {
		if l>>cell&1 != 0 {
			continue
		}
		if number := bits.OnesCount64(l & e.around[cell]); first < 0 {
			first = number
		} else if number != first {
			return true
		}
	}
	return false
}

func scramble(x uint64) uint64 {
	hi, lo := bits.Mul64(x^0xa0761d6478bd642f, x*0x9e3779b97f4a7c15^0xe7037ed1a0b428db)
	return hi ^ lo
}
