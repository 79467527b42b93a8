package board

import "math/bits"

// A Shape is what a stone on an empty point would make along one line. Each is defined by
// the shapes that one more stone could turn it into, and "wide" ones have more ways to grow.
type Shape uint8

// The shapes, weakest first. There are sixteen, so that both colours' fit in a byte.
const (
	Dead Shape = iota // no room for five
	closedOne
	openOne
	closedTwo
	wideClosedTwo
	narrowTwo
	openTwo
	wideTwo
	closedThree
	wideClosedThree
	narrowThree
	openThree
	closedFour
	openFour
	five
	FoulLine // for black in renju, an overline or two fours in one line
)

func (s Shape) isThree() bool { return s == narrowThree || s == openThree }

// A window is the eleven points of a line around a stone, which is bit 5.
type window struct{ own, free uint16 }

const (
	reach  = 5 // the sixth stone of an overline can be this far from the first
	centre = 1 << reach
)

// An overline says what six or more in a row are to one colour.
type overline uint8

const (
	overlineWins overline = iota
	overlineIsVoid
	overlineIsFoul // and so are two fours
)

// inBaseThree reads the bits of a window as digits of base three.
var inBaseThree = func() (t [1 << (2*reach + 1)]int32) {
	for i := 1; i < len(t); i++ {
		t[i] = 3*t[i>>1] + int32(i&1)
	}
	return t
}()

// A shapeClassifier works out the shapes of one colour.
type shapeClassifier struct {
	overline overline
	// known has one more than the shape of each window that has been worked out.
	known []Shape
}

func newShapeClassifier(o overline) *shapeClassifier {
	return &shapeClassifier{overline: o, known: make([]Shape, 2*inBaseThree[len(inBaseThree)-1]+1)}
}

func (s *shapeClassifier) shape(w window) Shape {
	known := &s.known[2*inBaseThree[w.own]+inBaseThree[w.free]]
	if *known == 0 {
		*known = s.derive(w) + 1
	}
	return *known - 1
}

// run returns the length of the unbroken row through the centre.
func (w window) run() int {
	return bits.TrailingZeros16(^(w.own >> reach)) + bits.LeadingZeros16(^(w.own << (16 - reach)))
}

func (s *shapeClassifier) derive(w window) Shape {
	switch run := w.run(); {
	case run == 5, run > 5 && s.overline == overlineWins:
		return five
	case run > 5 && s.overline == overlineIsFoul:
		return FoulLine
	case run > 5:
		return Dead
	}
	var ways [16]int
	for rest := w.free & 0b01111_0_11110; rest != 0; rest &= rest - 1 {
		point := rest & -rest
		ways[s.shape(window{w.own | point, w.free &^ point})]++
	}
	if ways[five] >= 2 && s.overline == overlineIsFoul && w.run() != 4 {
		return FoulLine
	}
	return byWays(&ways)
}

// byWays names a shape, given how many points would turn it into each of the others.
func byWays(ways *[16]int) Shape {
	threes := ways[narrowThree] + ways[openThree]
	closedThrees := ways[closedThree] + ways[wideClosedThree]
	switch {
	case ways[five] >= 2:
		return openFour
	case ways[five] == 1:
		return closedFour
	case ways[openFour] >= 2:
		return openThree
	case ways[openFour] == 1:
		return narrowThree
	case ways[closedFour] >= 3:
		return wideClosedThree
	case ways[closedFour] > 0:
		return closedThree
	case threes >= 4:
		return wideTwo
	case threes == 3:
		return openTwo
	case threes > 0:
		return narrowTwo
	case closedThrees >= 4:
		return wideClosedTwo
	case closedThrees > 0:
		return closedTwo
	case ways[narrowTwo]+ways[openTwo]+ways[wideTwo] > 0:
		return openOne
	case ways[closedTwo]+ways[wideClosedTwo] > 0:
		return closedOne
	}
	return Dead
}
