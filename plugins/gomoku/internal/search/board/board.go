// Package board is the engine's gomoku board. For every empty point it keeps the pattern of each
// line, the shape that either colour would make there, and the threats that follow from them, and
// it updates all three as stones come and go. Nothing allocates after [New].
package board

import (
	"math/bits"
	"math/rand/v2"
)

// MaxSize is the longest side: a line and its walls must fit in 32 slots.
const MaxSize = 26

// A Rule says what wins, and what is forbidden.
type Rule uint8

// The rules.
const (
	Freestyle Rule = iota
	Standard
	Renju
	// Rules is their number.
	Rules
)

// A Colour is one of the two sides.
type Colour uint8

// The colours.
const (
	Black Colour = iota
	White
)

// Other returns the opponent.
func (c Colour) Other() Colour { return c ^ 1 }

// A line is a ring of 32 slots of two bits: 0 for empty, a colour's slot, or wall.
const wall = 3

func (c Colour) slot() uint64 { return uint64(c) + 1 }

// A Point is a place on the board.
type Point uint16

const (
	stride = 32
	// Points is above every [Point], for the length of tables.
	Points = stride * stride
	// None stands for no point.
	None Point = Points - 1
)

// steps leads to the next point along each of the four lines.
var steps = [4]int{1, stride, stride + 1, 1 - stride}

// At returns the point in column x and row y.
func At(x, y int) Point { return Point(y*stride + x) }

// XY returns the column and the row.
func (p Point) XY() (x, y int) { return int(p % stride), int(p / stride) }

// LineTo returns the direction and the signed number of steps to q, if one five can hold both.
func (p Point) LineTo(q Point) (dir, distance int, ok bool) {
	dx, dy := int(q%stride)-int(p%stride), int(q/stride)-int(p/stride)
	switch {
	case dy == 0:
		dir, distance = 0, dx
	case dx == 0:
		dir, distance = 1, dy
	case dx == dy:
		dir, distance = 2, dx
	case dx == -dy:
		dir, distance = 3, dx
	default:
		return 0, 0, false
	}
	return dir, distance, -reach < distance && distance < reach
}

// A place says which line passes through a point, and at which bit of it the point lies.
type place struct{ line, bit uint8 }

var places = func() (t [Points][4]place) {
	for p := range t {
		x, y := uint8(p%stride), uint8(p/stride)
		t[p] = [4]place{{y, 2 * x}, {64 + x, 2 * y}, {128 + 31 + x - y, 2 * x}, {192 + x + y, 2 * x}}
	}
	return t
}()

var stoneKeys = func() (t [2][Points]uint64) {
	random := rand.NewPCG(1, 2)
	for p := range Points {
		t[Black][p], t[White][p] = random.Uint64(), random.Uint64()
	}
	return t
}()

// A change records what a point was before a stone changed one of its lines.
type change struct {
	patterns [4]Pattern
	shapes   Shapes
	point    Point
}

// A threatChange records what a point's threats were before a stone changed them.
type threatChange struct {
	point   Point
	threats [2]uint8
}

// maxChanges is above the number of points that one stone changes.
const maxChanges = 64

// A frame is the state after some number of stones, as far as it is cheaper to keep than to undo.
type frame struct {
	hash   uint64
	counts [2]threatCounts
	fouls  int
	// changes and threatChanges are the lengths of the logs.
	changes, threatChanges int
	point                  Point
	side                   Colour
	// near has a bit for each point close to a stone, by row, with a margin for the overhang.
	near [MaxSize + 2*nearRadius]uint32
}

const nearRadius = 3

// nearRows is a square of two steps around a stone, and a third step along its lines.
var nearRows = [2*nearRadius + 1]uint64{0b1001001, 0b0111110, 0b0111110, 0b1111111, 0b0111110, 0b0111110, 0b1001001}

// A Format is what stays the same through a game. Neither side is above [MaxSize].
type Format struct {
	Cols, Rows int
	Rule       Rule
}

// Area returns the number of points.
func (f Format) Area() int { return f.Cols * f.Rows }

// A Board is a position and the way back to the empty board.
type Board struct {
	Format
	table     *patternTable
	patterns  [Points][4]Pattern
	side      Colour
	stones    int
	counts    [2]threatCounts
	fouls     int // points that may be forbidden
	empty     [stride]uint32
	lines     [256]uint64
	shapes    [Points]Shapes
	threats   [2][Points]uint8
	frames    []frame
	log       []change
	threatLog []threatChange
	scratch   [MaxSize * MaxSize]Point
}

// New returns an empty board, with black to move.
func New(f Format) *Board {
	logLength := f.Area()*(8*reach+1) + maxChanges
	b := &Board{
		Format: f, table: patternTables[f.Rule](),
		frames: make([]frame, f.Area()+1),
		log:    make([]change, logLength), threatLog: make([]threatChange, logLength),
	}
	for i := range b.lines {
		b.lines[i] = ^uint64(0)
	}
	for y := range f.Rows {
		b.empty[y] = 1<<f.Cols - 1
	}
	points := b.AppendEmpty(b.scratch[:0])
	for _, p := range points {
		for _, at := range places[p] {
			b.lines[at.line] &^= wall << at.bit
		}
	}
	for _, p := range points {
		for dir := range 4 {
			entry := b.table.at(b.segment(p, dir) >> (2 * reach))
			b.patterns[p][dir] = entry.pattern
			b.shapes[p] |= Shapes(entry.shapes) << (8 * dir)
		}
	}
	b.frames[0].point = None
	return b
}

// Side returns the colour to move.
func (b *Board) Side() Colour { return b.side }

// SetSide gives the move to c.
func (b *Board) SetSide(c Colour) { b.side, b.frames[b.stones].side = c, c }

// Stones returns the number of stones.
func (b *Board) Stones() int { return b.stones }

// Full reports whether no point is empty.
func (b *Board) Full() bool { return b.stones == b.Area() }

// IsEmpty reports whether p is on the board and has no stone.
func (b *Board) IsEmpty(p Point) bool { return b.empty[p/stride%stride]>>(p%stride)&1 != 0 }

// Last returns the stone that was placed some moves before the latest, or [None].
func (b *Board) Last(before int) Point { return b.frames[max(0, b.stones-before)].point }

// Patterns returns the four lines of every point, for reading: its row, its column and its
// diagonals. They are zero where a stone stands, and off the board.
func (b *Board) Patterns() *[Points][4]Pattern { return &b.patterns }

// Hash identifies the stones and the side to move.
func (b *Board) Hash() uint64 { return b.frames[b.stones].hash ^ -uint64(b.side) }

// HashAfter returns what [Board.Hash] would be after a move.
func (b *Board) HashAfter(p Point) uint64 { return ^b.Hash() ^ stoneKeys[b.side&1][p%Points] }

// segment returns the 21 slots of a line that have p in the middle.
func (b *Board) segment(p Point, dir int) uint64 {
	at := places[p%Points][dir&3]
	return bits.RotateLeft64(b.lines[at.line], 4*reach-int(at.bit))
}

// emptyNear returns a bit for each empty point near the middle of a segment. The bit's index
// is also the shift that brings that point's window to the low end.
func (b *Board) emptyNear(segment uint64) uint64 {
	return ^(segment | segment>>1) >> (2 * reach) & b.table.near
}

// Play places the mover's stone on the empty point p.
func (b *Board) Play(p Point) { b.Place(b.side, p) }

// Place puts a stone of c on the empty point p, and gives the move to the other colour.
func (b *Board) Place(c Colour, p Point) {
	p %= Points
	before, now := &b.frames[b.stones], &b.frames[b.stones+1]
	log := (*[maxChanges]change)(b.log[before.changes:])
	log[0] = change{b.patterns[p], b.shapes[p], p}
	b.patterns[p], b.shapes[p] = [4]Pattern{}, 0
	n := 1
	for dir, at := range &places[p] {
		b.lines[at.line] |= c.slot() << (at.bit & 63)
		n = b.reshape(p, dir, log, n)
	}
	forcing := b.reclassify(log[:n], (*[maxChanges]threatChange)(b.threatLog[before.threatChanges:]))

	x, y := p.XY()
	b.empty[y] &^= 1 << x
	now.near = before.near
	for i, row := range &nearRows {
		now.near[y+i] |= uint32(row << x >> nearRadius)
	}
	b.side = c.Other()
	b.stones++
	now.hash, now.counts, now.fouls = before.hash^stoneKeys[c&1][p], b.counts, b.fouls
	now.changes, now.threatChanges = before.changes+n, before.threatChanges+forcing
	now.point, now.side = p, b.side
}

// reshape updates the points along one line through a new stone, and returns the log's new length.
func (b *Board) reshape(p Point, dir int, log *[maxChanges]change, n int) int {
	dir &= 3
	segment, step, shift, table := b.segment(p, dir), steps[dir], 8*dir, b.table
	for empty := b.emptyNear(segment); empty != 0; empty &= empty - 1 {
		bit := bits.TrailingZeros64(empty)
		q := (p + Point((bit>>1-reach)*step)) % Points
		entry, was, shapes := table.at(segment>>(bit&63)), b.patterns[q][dir], b.shapes[q]
		// Writing always and keeping only real changes spares a branch that cannot be predicted.
		change := &log[n&(maxChanges-1)]
		change.patterns, change.shapes, change.point = b.patterns[q], shapes, q
		n += (int(was^entry.pattern) + 0xffff) >> 16
		b.patterns[q][dir], b.shapes[q] = entry.pattern, shapes^Shapes(uint8(shapes>>shift)^uint8(entry.shapes))<<shift
	}
	return n
}

// reclassify updates the threats of the changed points. It logs what they were, and returns the
// number of entries.
func (b *Board) reclassify(changes []change, log *[maxChanges]threatChange) (n int) {
	for i := range changes {
		p, was := changes[i].point%Points, changes[i].shapes
		log[n&(maxChanges-1)].point = p
		n += int((uint64(was.forcing()^b.shapes[p].forcing()) + 1<<32 - 1) >> 32)
	}
	blackThreats := &threatsOf[0]
	if b.Rule == Renju {
		blackThreats = &threatsOf[1]
	}
	for i := range log[:n] {
		p := log[i].point % Points
		wasBlack, wasWhite := b.threats[Black][p], b.threats[White][p]
		log[i].threats = [2]uint8{wasBlack, wasWhite}
		blackCounts, whiteCounts := b.shapes[p].counts()
		black, white := blackThreats[blackCounts%countsLimit], threatsOf[0][whiteCounts%countsLimit]
		b.counts[Black] += threatCountsOf[black] - threatCountsOf[wasBlack]
		b.counts[White] += threatCountsOf[white] - threatCountsOf[wasWhite]
		b.fouls += int(Threats(black)/maybeFoul) - int(Threats(wasBlack)/maybeFoul)
		b.threats[Black][p], b.threats[White][p] = black, white
	}
	return n
}

// Undo takes back the last stone.
func (b *Board) Undo() {
	now, before := &b.frames[b.stones], &b.frames[b.stones-1]
	changes := b.log[before.changes:now.changes]
	for i := range changes {
		change := &changes[i]
		q := change.point % Points
		b.shapes[q], b.patterns[q] = change.shapes, change.patterns
	}
	for _, change := range b.threatLog[before.threatChanges:now.threatChanges] {
		q := change.point % Points
		b.threats[Black][q], b.threats[White][q] = change.threats[Black], change.threats[White]
	}
	p := now.point % Points
	for _, at := range &places[p] {
		b.lines[at.line] &^= wall << (at.bit & 63)
	}
	b.empty[p/stride] |= 1 << (p % stride)
	b.side, b.counts, b.fouls = before.side, before.counts, before.fouls
	b.stones--
}

// Clear takes back every stone.
func (b *Board) Clear() {
	for b.stones > 0 {
		b.Undo()
	}
	b.SetSide(Black)
}

// CopyFrom makes b the same position as from, which has the same format.
func (b *Board) CopyFrom(from *Board) {
	b.Clear()
	for i := 1; i <= from.stones; i++ {
		p := from.frames[i].point
		at := places[p][0]
		b.Place(Colour(from.lines[at.line]>>at.bit&wall-1), p)
	}
	b.SetSide(from.side)
}

// AppendEmpty appends all empty points.
func (b *Board) AppendEmpty(to []Point) []Point { return b.AppendFar(b.AppendNear(to)) }

// AppendNear appends the empty points close to a stone, where nearly all good moves are.
func (b *Board) AppendNear(to []Point) []Point { return b.appendRows(to, 0) }

// AppendFar appends the empty points that [Board.AppendNear] leaves out.
func (b *Board) AppendFar(to []Point) []Point { return b.appendRows(to, ^uint32(0)) }

func (b *Board) appendRows(to []Point, invert uint32) []Point {
	for y, near := range b.frames[b.stones].near[nearRadius:][:b.Rows] {
		for row := b.empty[y%stride] & (near ^ invert); row != 0; row &= row - 1 {
			to = append(to, At(bits.TrailingZeros32(row), y))
		}
	}
	return to
}
