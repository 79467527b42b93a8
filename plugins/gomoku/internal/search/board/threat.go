package board

import (
	"encoding/binary"
	"math/bits"
)

// Threats is the set of things that a stone on an empty point would make, over its four lines.
type Threats uint8

// The threats. A point that may be forbidden is at most a Three or a Four, so that nothing
// is concluded from it without a search.
const (
	Five Threats = 1 << iota
	// Winning is an open four or two fours.
	Winning
	FourThree
	TwoThrees
	Four
	Three
	// maybeFoul is for black in renju: [Board.Forbidden] has to take a closer look.
	maybeFoul
)

// Shapes holds a point's four lines, a byte each: black's [Shape] in the low half and white's
// in the high half. It is zero where a stone stands.
type Shapes uint32

func (s Shapes) along(dir int, c Colour) Shape { return Shape(s >> (8*dir + 4*int(c)) & 15) }

// forcing keeps the shapes from narrowThree up, which alone make threats.
func (s Shapes) forcing() Shapes {
	high := s & (s<<1 | s<<2) & 0x88888888
	return s & (high | high>>1 | high>>2 | high>>3)
}

// shapeCounts counts the forcing shapes among four lines, in three bits each.
type shapeCounts uint16

const (
	oneThree shapeCounts = 1 << (3 * iota)
	oneClosedFour
	oneOpenFour
	oneFive
	oneFoul
	countsLimit
)

var countsOf = [16]shapeCounts{
	narrowThree: oneThree, openThree: oneThree, closedFour: oneClosedFour,
	openFour: oneOpenFour, five: oneFive, FoulLine: oneFoul,
}

// pairCounts is countsOf for both halves of a byte of [Shapes].
var pairCounts = func() (t [256]uint32) {
	for pair := range t {
		t[pair] = uint32(countsOf[pair&15]) | uint32(countsOf[pair>>4])<<16
	}
	return t
}()

func (s Shapes) counts() (black, white shapeCounts) {
	sum := pairCounts[uint8(s)] + pairCounts[uint8(s>>8)] + pairCounts[uint8(s>>16)] + pairCounts[s>>24]
	return shapeCounts(sum), shapeCounts(sum >> 16)
}

func (n shapeCounts) of(one shapeCounts) shapeCounts { return n / one & 7 }
func (n shapeCounts) fours() shapeCounts             { return n.of(oneClosedFour) + n.of(oneOpenFour) }

// alwaysFoul reports an overline or two fours, which need no look at other points.
func (n shapeCounts) alwaysFoul() bool { return n >= oneFoul || n.fours() >= 2 }

func (n shapeCounts) threats(fouls bool) Threats {
	if n == 0 {
		return 0
	}
	threes, fours := n.of(oneThree), n.fours()
	var t Threats
	if threes > 0 {
		t |= Three
	}
	if fours > 0 {
		t |= Four
	}
	switch {
	case n.of(oneFive) > 0:
		return Five
	case fouls && (threes >= 2 || n.alwaysFoul()):
		t |= maybeFoul
	case fours >= 2 || n.of(oneOpenFour) > 0:
		t |= Winning
	case fours > 0 && threes > 0:
		t |= FourThree
	case threes >= 2:
		t |= TwoThrees
	}
	return t
}

// threatsOf is [shapeCounts.threats] as a table, without fouls and with them.
var threatsOf = func() (t [2][countsLimit]uint8) {
	for n := range countsLimit {
		t[0][n], t[1][n] = uint8(n.threats(false)), uint8(n.threats(true))
	}
	return t
}()

// threatCounts counts the points that hold each of the first six [Threats], in ten bits each.
type threatCounts uint64

var threatCountsOf = func() (t [256]threatCounts) {
	for threats := range t {
		for i := range 6 {
			t[threats] |= threatCounts(threats>>i&1) << (10 * i)
		}
	}
	return t
}()

// Count returns the number of points where c would make the one threat t.
func (b *Board) Count(c Colour, t Threats) int {
	return int(b.counts[c&1] >> (10 * bits.TrailingZeros8(uint8(t)) & 63) & 1023)
}

// Threats returns what c would make at p.
func (b *Board) Threats(c Colour, p Point) Threats { return Threats(b.threats[c&1][p%Points]) }

// Chains reports whether c at p would make a closed three or better in two lines.
func (b *Board) Chains(c Colour, p Point) bool {
	strong := b.shapes[p%Points] >> (4 * (c & 1)) & 0x08080808
	return strong&(strong-1) != 0
}

// AppendThreats appends the points where c would make any of the threats t.
func (b *Board) AppendThreats(to []Point, c Colour, t Threats) []Point {
	wanted, threats := uint64(t)*0x0101010101010101, &b.threats[c&1]
	for x := 0; x < b.Cols; x += 8 {
		for at := x; at < b.Rows*stride; at += stride {
			for found := binary.LittleEndian.Uint64(threats[at:at+8]) & wanted; found != 0; {
				i := bits.TrailingZeros64(found) / 8
				to = append(to, Point(at+i))
				found &^= 0xff << (8 * i & 63)
			}
		}
	}
	return to
}

// FivePoint returns a point where c would make five. There must be one.
func (b *Board) FivePoint(c Colour) Point {
	// Nearly always the last stone made it, and then it is among the last changes.
	for _, change := range b.threatLog[b.frames[max(0, b.stones-1)].threatChanges:b.frames[b.stones].threatChanges] {
		if b.Threats(c, change.point) == Five {
			return change.point
		}
	}
	return b.AppendThreats(b.scratch[:0], c, Five)[0]
}

// AppendDefences appends every move that does not lose at once to the opponent's [Winning]
// points: those that spoil them all, and the mover's own fours. Some may be forbidden.
func (b *Board) AppendDefences(to []Point) []Point {
	me, opponent := b.side, b.side.Other()
	to = b.AppendThreats(to, me, Four)
	// A stone that spoils a four stands where the opponent could make one, or two in a line,
	// which renju counts only as a foul.
	fours := b.AppendThreats(b.scratch[:0], opponent, Four|maybeFoul)
	winning := 0
	for i, p := range fours {
		if b.Threats(opponent, p)&Winning != 0 {
			fours[i], fours[winning] = fours[winning], p
			winning++
		}
	}
next:
	for _, p := range fours {
		if b.Threats(me, p)&Four != 0 {
			continue
		}
		for _, threat := range fours[:winning] {
			if !b.spoils(p, threat) {
				continue next
			}
		}
		to = append(to, p)
	}
	return to
}

// spoils reports whether the mover's stone at p takes away the opponent's win at threat.
func (b *Board) spoils(p, threat Point) bool {
	if p == threat {
		return true
	}
	dir, distance, ok := threat.LineTo(p)
	if !ok {
		return false
	}
	pair := b.pairWith(threat, dir, distance, b.side)
	black, white := (b.shapes[threat]&^(0xff<<(8*dir)) | pair<<(8*dir)).counts()
	return [2]shapeCounts{black, white}[b.side.Other()].threats(false)&Winning == 0
}

// pairWith returns one line's byte of the shapes at p, were there a stone of c some steps along it.
func (b *Board) pairWith(p Point, dir, distance int, c Colour) Shapes {
	slots := b.segment(p, dir)>>(2*reach) | c.slot()<<(2*(reach+distance))
	return Shapes(b.table.at(slots).shapes)
}
