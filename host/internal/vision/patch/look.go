package patch

import (
	"image"

	"github.com/gridpilot/gridpilot/sdk"
)

// The indices of [Layers] and [Marks].
const (
	Special = iota
	Cover
	Under
)

// Layers are those that a cell can be seen to have.
var Layers = [...]sdk.Layer{sdk.Special, sdk.Cover, sdk.Under}

// Marks holds a cell's mark in each layer. Zero says nothing, and [sdk.Empty] that there is none.
type Marks [len(Layers)]sdk.Piece

// IsMark reports whether an entry of [Marks] is one that shows.
func IsMark(mark sdk.Piece) bool { return mark != 0 && mark != sdk.Empty }

// A Look is a cell that was learnt or taught, with what is known of it.
type Look struct {
	Pixels
	// Piece is what a look of no kind reads as. It is [sdk.Unknown] for one that is merely known to
	// be part of the game, and zero for a kind's or for one that teaches only marks.
	Piece sdk.Piece
	Marks Marks
}

// Taught reports whether a person has said what the look shows.
func (l *Look) Taught() bool {
	return l.Marks != Marks{} || l.Piece != 0 && l.Piece != sdk.Unknown && l.Piece != sdk.Empty
}

// Looks returns cells as looks of one piece, with nothing said of their marks.
func Looks(piece sdk.Piece, cells ...Pixels) (looks []Look) {
	for _, cell := range cells {
		looks = append(looks, Look{Pixels: cell, Piece: piece})
	}
	return looks
}

// Distance returns the mean difference of a channel between two cells, but for their rims.
func (p *Pixels) Distance(q *Pixels) float32 {
	const rim = 2
	sum := 0
	for y := rim; y < Side-rim; y++ {
		a, b := p[y*Side+rim:][:Side-2*rim], q[y*Side+rim:][:Side-2*rim]
		for x := range a {
			sum += abs(int(a[x][0])-int(b[x][0])) + abs(int(a[x][1])-int(b[x][1])) + abs(int(a[x][2])-int(b[x][2]))
		}
	}
	return float32(sum) / (3 * (Side - 2*rim) * (Side - 2*rim))
}

// RimDistance is [Pixels.Distance] for the outermost bins but one, where the floor shows.
func (p *Pixels) RimDistance(q *Pixels) float32 {
	sum := 0
	for n := 1; n < Side-2; n++ {
		for _, bin := range [4]int{Side + n, n*Side + Side - 2, Bins - 1 - Side - n, Bins - 1 - n*Side - Side + 2} {
			sum += abs(int(p[bin][0])-int(q[bin][0])) + abs(int(p[bin][1])-int(q[bin][1])) + abs(int(p[bin][2])-int(q[bin][2]))
		}
	}
	return float32(sum) / (3 * 4 * (Side - 3))
}

// Window returns what lies in a cell's place when that is moved by some bins, less than a cell.
// Beyond the board, its edge is repeated.
func (b *Board) Window(cell int, by image.Point) (out Pixels) {
	left, top := cell%b.Cols*Side+by.X, cell/b.Cols*Side+by.Y
	for y := range Side {
		row := min(max(top+y, 0), b.Rows*Side-1)
		for x := range Side {
			col := min(max(left+x, 0), b.Cols*Side-1)
			out[y*Side+x] = b.Cells[row/Side*b.Cols+col/Side][row%Side*Side+col%Side]
		}
	}
	return out
}
