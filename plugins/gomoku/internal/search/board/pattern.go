package board

import (
	"slices"
	"sync"
)

// A Pattern is what lies on one line around an empty point, as far as that can bear on a five
// through the point. It is the same when read from the other end.
type Pattern uint16

const (
	// A side of a line reads in sides ways, or in shortSides where overlines win and so the fifth
	// point does not matter.
	sides, shortSides = 89, 57

	// Patterns is above every [Pattern].
	Patterns = sides * (sides + 1) / 2
	// ShortPatterns is above all that [Pattern.Short] returns.
	ShortPatterns = shortSides * (shortSides + 1) / 2
)

// A side is the five slots on one side of a point, the nearest in the low bits.
type side uint16

const (
	sideBits  = 2 * reach
	fifthSlot = wall << (sideBits - 2)
)

func (s side) slot(i int) side { return s >> (2 * i) & wall }

// trimmed leaves out what no five through the point can reach: all from the slot on at which both
// colours are blocked.
func (s side) trimmed() (kept side) {
	var seen side
	for i := range reach {
		seen |= s.slot(i)
		if seen == wall && i == reach-1 {
			break
		}
		if seen == wall {
			return kept | wall<<(2*i)
		}
		kept |= s.slot(i) << (2 * i)
	}
	return kept
}

func (s side) reversed() (r side) {
	for i := range reach {
		r = r<<2 | s.slot(i)
	}
	return r
}

func (s side) swapped() side { return s&0x155<<1 | s>>1&0x155 }

// allSides lists the trimmed sides in order, so that the short ones come first.
var allSides = func() (all []side) {
	for s := range side(1 << sideBits) {
		if s.trimmed() == s {
			all = append(all, s)
		}
	}
	return all
}()

func (s side) index() int {
	i, _ := slices.BinarySearch(allSides, s)
	return i
}

func patternOf(a, b int) Pattern { return Pattern(max(a, b)*(max(a, b)+1)/2 + min(a, b)) }

// sidesOf is the inverse of patternOf.
var sidesOf = func() (t [Patterns][2]side) {
	for i, a := range allSides {
		for j, b := range allSides[:i+1] {
			t[patternOf(i, j)] = [2]side{a, b}
		}
	}
	return t
}()

// Short returns the pattern without the fifth point of either side.
func (p Pattern) Short() Pattern {
	return patternOf((sidesOf[p][0] &^ fifthSlot).index(), (sidesOf[p][1] &^ fifthSlot).index())
}

// Swapped returns the pattern with the colours exchanged.
func (p Pattern) Swapped() Pattern {
	return patternOf(sidesOf[p][0].swapped().index(), sidesOf[p][1].swapped().index())
}

// Blank reports whether the pattern has no stone. The zero Pattern is blank.
func (p Pattern) Blank() bool { return p.Swapped() == p && sidesOf[p][0].swapped() == sidesOf[p][0] }

// Shape returns what a stone of c would make in the pattern.
func (p Pattern) Shape(rule Rule, c Colour) Shape {
	entry := patternTables[rule]().entries[sidesOf[p][0].index()*sides+sidesOf[p][1].index()]
	return Shapes(entry.shapes).along(0, c)
}

// window returns the pattern as c sees it, with a stone of c in the middle.
func (p Pattern) window(c Colour) window {
	w := window{own: centre}
	for half, s := range sidesOf[p] {
		for i := 0; i < reach && s.slot(i) != wall; i++ {
			bit := uint16(1) << (reach + (2*half-1)*(i+1))
			switch uint64(s.slot(i)) {
			case 0:
				w.free |= bit
			case c.slot():
				w.own |= bit
			}
		}
	}
	return w
}

// A patternTable maps the neighbours of a point along one line to their pattern under one rule.
type patternTable struct {
	// behind and ahead map the slots of each side to numbers whose sum is an index of entries.
	behind, ahead [1 << sideBits]uint16
	entries       [1 << 13]patternEntry
	// near has the low bit of each slot of a segment whose pattern a stone can change.
	near uint64
}

type patternEntry struct {
	pattern Pattern
	// shapes has black's shape in its low four bits and white's in the next four.
	shapes uint16
}

var patternTables = [Rules]func() *patternTable{
	Freestyle: sync.OnceValue(func() *patternTable { return newPatternTable(reach-1, overlineWins, overlineWins) }),
	Standard:  sync.OnceValue(func() *patternTable { return newPatternTable(reach, overlineIsVoid, overlineIsVoid) }),
	Renju:     sync.OnceValue(func() *patternTable { return newPatternTable(reach, overlineIsFoul, overlineWins) }),
}

func newPatternTable(radius int, black, white overline) *patternTable {
	t := new(patternTable)
	for i := 1; i <= radius; i++ {
		t.near |= 1<<(2*(reach+i)) | 1<<(2*(reach-i))
	}
	for s := range side(1 << sideBits) {
		i := uint16((s & (1<<(2*radius) - 1)).trimmed().index())
		t.ahead[s], t.behind[s.reversed()] = i, i*sides
	}
	forBlack := newShapeClassifier(black)
	forWhite := forBlack
	if white != black {
		forWhite = newShapeClassifier(white)
	}
	for a := range sides {
		for b := range a + 1 {
			p := patternOf(a, b)
			entry := patternEntry{p, uint16(forBlack.shape(p.window(Black)) | forWhite.shape(p.window(White))<<4)}
			t.entries[a*sides+b], t.entries[b*sides+a] = entry, entry
		}
	}
	return t
}

// at takes the low eleven slots of a line, and returns the entry for the middle one.
func (t *patternTable) at(slots uint64) patternEntry {
	const mask = 1<<sideBits - 1
	return t.entries[(t.behind[slots&mask]+t.ahead[slots>>(sideBits+2)&mask])%uint16(len(t.entries))]
}
