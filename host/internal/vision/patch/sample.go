// Package patch reduces each cell of a board to a small square of colours, and compares such
// squares in a way that forgives a pixel or two of misalignment. Everything above it is thereby
// independent of where a board is and how large it is drawn.
package patch

import (
	"encoding/binary"
	"image"
	"math"
	"slices"
)

const (
	// Side is the number of bins along each edge of a cell.
	Side = 12
	// Bins is the number of bins in a cell.
	Bins = Side * Side
	// maxTaps bounds the pixels read along each edge of a bin, and so the cost of a large cell.
	maxTaps = 5
)

// A Board holds the cells of one picture in reading order.
type Board struct {
	Cols, Rows int
	// Pitch is the shorter side of a cell in the picture.
	Pitch float64
	Cells []Pixels

	// Kept between calls: the byte offsets of the taps along a row, the sum down each, and a
	// line that adds nothing.
	columns []int
	sums    []uint64
	black   []byte
}

// Sample fills the board from a region of the picture, reusing its memory. Where the region
// leaves the picture, the picture's edge is repeated.
func (b *Board) Sample(picture *image.RGBA, region image.Rectangle, cols, rows int) {
	width, height := float64(region.Dx())/float64(cols), float64(region.Dy())/float64(rows)
	b.Cols, b.Rows, b.Pitch = cols, rows, min(width, height)
	b.Cells = slices.Grow(b.Cells[:0], cols*rows)[:cols*rows]
	bounds := picture.Rect
	if bounds.Empty() {
		clear(b.Cells)
		return
	}
	// More taps than pixels weigh the pixels that a bin only partly holds; a small board can afford them.
	taps := min(max(int(math.Ceil(b.Pitch/Side)), int(math.Sqrt(float64(3000/len(b.Cells)))), 3), maxTaps)
	b.columns = b.columns[:0]
	for i := range cols * Side * taps {
		x := region.Min.X - bounds.Min.X + int((float64(i)+0.5)*width/float64(Side*taps))
		b.columns = append(b.columns, 4*min(max(x, 0), bounds.Dx()-1))
	}
	b.sums = slices.Grow(b.sums[:0], len(b.columns))[:len(b.columns)]
	if len(b.black) != 4*bounds.Dx() {
		b.black = make([]byte, 4*bounds.Dx())
	}
	lines := [maxTaps][]byte{b.black, b.black, b.black, b.black, b.black}
	for binRow := range rows * Side {
		for t := range taps {
			y := region.Min.Y - bounds.Min.Y + int((float64(binRow*taps+t)+0.5)*height/float64(Side*taps))
			lines[t] = picture.Pix[min(max(y, 0), bounds.Dy()-1)*picture.Stride:][:len(b.black)]
		}
		sumDown(b.sums, &lines, b.columns)
		b.sumAcross(binRow, taps)
	}
}

// sumDown adds up the lines at each column, into 16 bits apiece for red, blue and green. Most of
// the time of a reading goes here, so it takes a fixed number of lines, with one bounds check.
func sumDown(sums []uint64, lines *[maxTaps][]byte, columns []int) {
	const redBlue = 0xff00ff
	le, n := binary.LittleEndian, len(lines[0])
	a, b, c, d, e := lines[0][:n:n], lines[1][:n:n], lines[2][:n:n], lines[3][:n:n], lines[4][:n:n]
	sums = sums[:len(columns)]
	for i, at := range columns {
		end := at + 4
		p, q, r, s, t := le.Uint32(a[at:end:end]), le.Uint32(b[at:end:end]), le.Uint32(c[at:end:end]), le.Uint32(d[at:end:end]), le.Uint32(e[at:end:end])
		two := p&redBlue + q&redBlue + r&redBlue + s&redBlue + t&redBlue
		green := (p + q + r + s + t - two) & 0xffff00
		sums[i] = uint64(two) | uint64(green)<<24
	}
}

// sumAcross turns the sums of the columns into one row of bins.
func (b *Board) sumAcross(binRow, taps int) {
	share := uint64(1<<16)/uint64(taps*taps) + 1
	sums := b.sums
	for col := range b.Cols {
		out := b.Cells[binRow/Side*b.Cols+col][binRow%Side*Side:][:Side]
		for x := range out {
			var sum uint64
			for _, column := range sums[:taps] {
				sum += column
			}
			sums = sums[taps:]
			out[x] = [3]uint8{uint8(sum & 0xffff * share >> 16), uint8(sum >> 32 * share >> 16), uint8(sum >> 16 & 0xffff * share >> 16)}
		}
	}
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
