package odds

import (
	"math/bits"
	"slices"
)

// maxWidth is the most numbers that a sweep can have under way: each takes four bits of a word.
const maxWidth = 16

// A box is one step of a sweep: cells that touch the same numbers, and so have the same chance.
type box struct {
	cells [8]Cell
	size  int8
	// opens holds the needs of the numbers that begin here, each in its slot. ones has a 1 in the
	// slot of each number that it touches, and room how many of their cells come later.
	opens, ones, room uint64
	// edges is the index of its first edge.
	edges int
}

// A pending is a clue in the course of being ordered.
type pending struct {
	clue
	// left counts its cells that are in no box yet.
	left int8
	// shift is the place of its slot, or one of the two below.
	shift int8
}

const (
	waiting = -1
	dropped = -2
)

// touching lists the clues of a cell, as their indices plus one, in rising order.
type touching [8]int16

// gather takes the board's clues, and reports whether each can be met by itself.
func (s *sweep) gather(b *Board) bool {
	s.clues = s.clues[:0]
	for i := range b.clues {
		k := b.reduced(&b.clues[i])
		if k.need < 0 || k.need > k.size {
			return false
		} else if k.size > 0 {
			s.clues = append(s.clues, pending{clue: k, left: k.size, shift: waiting})
		}
	}
	if len(s.touching) < len(b.states) {
		s.touching = make([]touching, len(b.states))
	}
	for i := range s.clues {
		for _, c := range s.clues[i].cells[:s.clues[i].size] {
			s.touching[c][slices.Index(s.touching[c][:], 0)] = int16(i + 1)
		}
	}
	return true
}

// order puts the frontier into boxes, in an order that keeps few numbers under way: it always
// finishes the one with the fewest cells left. A number that would be one more than width is
// dropped, and then order reports false. It leaves s.touching empty.
func (s *sweep) order(width int) (whole bool) {
	s.boxes, s.frontier, s.width, s.taken, whole = s.boxes[:0], 0, width, 0, true
	for first := range s.clues {
		for next := &s.clues[first]; next != nil && next.left > 0; next = s.nearestDone() {
			for i, c := range next.cells[:next.size] {
				if s.touching[c][0] != 0 {
					whole = s.addBox(next.cells[i:next.size]) && whole
				}
			}
		}
	}
	return whole
}

func (s *sweep) nearestDone() (best *pending) {
	for taken := s.taken; taken != 0; taken &= taken - 1 {
		if k := s.slots[bits.TrailingZeros16(taken)]; best == nil || k.left < best.left {
			best = k
		}
	}
	return best
}

// addBox makes a box of the first of the cells and its like, and reports whether it dropped no clue.
func (s *sweep) addBox(cells []Cell) (whole bool) {
	x, clues := box{}, s.touching[cells[0]]
	for _, c := range cells {
		if s.touching[c] == clues {
			x.cells[x.size], s.touching[c] = c, touching{}
			x.size++
		}
	}
	var freed uint16
	whole = true
	for _, i := range clues {
		if i == 0 {
			break
		}
		k := &s.clues[i-1]
		k.left -= x.size
		if k.shift == waiting {
			if slot := bits.TrailingZeros16(^s.taken); slot < s.width {
				k.shift, s.slots[slot] = int8(4*slot), k
				s.taken |= 1 << slot
				x.opens |= uint64(k.need) << k.shift
			} else {
				k.shift, whole = dropped, false
			}
		}
		if k.shift != dropped {
			x.ones |= 1 << k.shift
			x.room |= uint64(k.left) << k.shift
			if k.left == 0 {
				freed |= 1 << (k.shift / 4)
			}
		}
	}
	s.taken &^= freed
	s.boxes, s.frontier = append(s.boxes, x), s.frontier+int(x.size)
	return whole
}
