package button

import (
	"image"
	"math"
)

// A colour is red, green and blue, from 0 to 255.
type colour [3]float32

// gap is the largest difference of any channel.
func (c colour) gap(other colour) (gap float32) {
	for i := range c {
		gap = max(gap, c[i]-other[i], other[i]-c[i])
	}
	return gap
}

func mean(colours []colour) (mean colour) {
	for _, c := range colours {
		for i := range c {
			mean[i] += c[i] / float32(len(colours))
		}
	}
	return mean
}

// A box is a rectangle whose edges may lie within pixels.
type box struct{ x, y, w, h float64 }

func boxOf(r image.Rectangle) box {
	return box{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
}

func (b box) rect() image.Rectangle {
	round := func(v float64) int { return int(math.Round(v)) }
	return image.Rect(round(b.x), round(b.y), round(b.x+b.w), round(b.y+b.h))
}

func (b box) moved(dx, dy float64) box { return box{b.x + dx, b.y + dy, b.w, b.h} }

// grown returns the box with each side further out.
func (b box) grown(dx, dy float64) box { return box{b.x - dx, b.y - dy, b.w + 2*dx, b.h + 2*dy} }

// A table is the summed-area table of a picture, which gives the mean colour of any box at once.
// Its sums may wrap around; their differences over up to 16 million pixels are right all the same.
type table struct {
	origin image.Point
	// step is the side, in pixels, of each of its cols×rows squares.
	step, cols, rows int
	sums             [][3]uint32 // (cols+1)×(rows+1)
}

// fill makes the table that of a part of a picture.
func (t *table) fill(picture *image.RGBA, r image.Rectangle, step int) {
	r = r.Intersect(picture.Rect)
	t.origin, t.step, t.cols, t.rows = r.Min, step, r.Dx()/step, r.Dy()/step
	t.sums = append(t.sums[:0], make([][3]uint32, (t.cols+1)*(t.rows+1))...)
	for y := range t.rows {
		above, row := t.sums[y*(t.cols+1):][1:t.cols+1], t.sums[(y+1)*(t.cols+1):][1:t.cols+1]
		copy(row, above)
		for line := range step {
			pixels := picture.Pix[picture.PixOffset(r.Min.X, r.Min.Y+y*step+line):]
			var red, green, blue uint32
			for x := range row {
				for range step {
					red, green, blue, pixels = red+uint32(pixels[0]), green+uint32(pixels[1]), blue+uint32(pixels[2]), pixels[4:]
				}
				row[x] = [3]uint32{row[x][0] + red, row[x][1] + green, row[x][2] + blue}
			}
		}
	}
}

// sum adds up one channel over whole squares.
func (t *table) sum(x0, y0, x1, y1, channel int) uint32 {
	top, bottom := y0*(t.cols+1), y1*(t.cols+1)
	return t.sums[bottom+x1][channel] - t.sums[bottom+x0][channel] - t.sums[top+x1][channel] + t.sums[top+x0][channel]
}

// sample divides a box into size cells, and returns their mean colours in reading order. What lies
// beyond the table counts as black.
func (t *table) sample(b box, size image.Point) []colour {
	step := float64(t.step)
	corners := make([][3]float64, (size.X+1)*(size.Y+1))
	split := func(at float64, squares int) (int, float64) {
		at = min(max(at/step, 0), float64(squares))
		whole := min(int(at), squares-1)
		return whole, at - float64(whole)
	}
	left, _ := split(b.x-float64(t.origin.X), t.cols)
	top, _ := split(b.y-float64(t.origin.Y), t.rows)
	for i := range corners {
		x, fx := split(b.x-float64(t.origin.X)+b.w*float64(i%(size.X+1))/float64(size.X), t.cols)
		y, fy := split(b.y-float64(t.origin.Y)+b.h*float64(i/(size.X+1))/float64(size.Y), t.rows)
		for c := range corners[i] {
			upper := float64(t.sum(left, top, x, y, c))*(1-fx) + float64(t.sum(left, top, x+1, y, c))*fx
			lower := float64(t.sum(left, top, x, y+1, c))*(1-fx) + float64(t.sum(left, top, x+1, y+1, c))*fx
			corners[i][c] = upper*(1-fy) + lower*fy
		}
	}
	cells, area := make([]colour, size.X*size.Y), b.w*b.h/float64(size.X*size.Y)
	for i := range cells {
		at := i + i/size.X
		for c := range cells[i] {
			cells[i][c] = float32((corners[at+size.X+2][c] - corners[at+size.X+1][c] - corners[at+1][c] + corners[at][c]) / area)
		}
	}
	return cells
}
