package board

import "math/bits"

// Cramped reports whether black could be left with only forbidden points within two moves, which
// draws the game. Until then, a threat of white's that black cannot meet is a win.
func (b *Board) Cramped() bool {
	// A stone can forbid only points on its own lines.
	return b.Rule == Renju && b.Area()-b.stones-b.fouls <= 8*reach+3
}

// Stuck reports whether the mover has no legal point.
func (b *Board) Stuck() bool {
	for _, p := range b.AppendEmpty(b.scratch[:0]) {
		if !b.Forbidden(b.side, p) {
			return false
		}
	}
	return true
}

// Forbidden reports whether c may not play on the empty point p.
func (b *Board) Forbidden(c Colour, p Point) bool {
	return b.Threats(c, p)&maybeFoul != 0 && b.isFoul(p)
}

func (b *Board) isFoul(p Point) bool {
	shapes := b.shapes[p]
	if black, _ := shapes.counts(); black.alwaysFoul() {
		return true
	}
	b.Place(Black, p)
	threes := 0
	for dir := 0; dir < 4 && threes < 2; dir++ {
		if shapes.along(dir, Black).isThree() && b.canOpen(p, dir) {
			threes++
		}
	}
	b.Undo()
	return threes >= 2
}

// canOpen reports whether black may turn the three through p into an open four.
func (b *Board) canOpen(p Point, dir int) bool {
	for empty := b.emptyNear(b.segment(p, dir)); empty != 0; empty &= empty - 1 {
		distance := bits.TrailingZeros64(empty)/2 - reach
		q := p + Point(distance*steps[dir])
		if b.pairWith(p, dir, distance, Black).along(0, Black) == openFour &&
			b.Threats(Black, q) != Five && !b.Forbidden(Black, q) {
			return true
		}
	}
	return false
}
