package seamed

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision"
)

const (
	// A seam lies within seamReach cells of a lattice's line, and its colour ranges by seamContrast
	// in some channel.
	seamReach, seamContrast = 0.2, 5
	// A row or column joins a board if joinShare of its seams show, and from cutShare on it is
	// taken for one that is partly hidden.
	joinShare, cutShare = 0.6, 0.45
)

// An axis has a seam at start, and then at each pitch.
type axis struct{ start, pitch float64 }

func (a axis) at(cells float64) int { return int(math.Round(a.start + cells*a.pitch)) }

// A lattice lays cells over a picture.
type lattice struct {
	picture *image.RGBA
	axes    [2]axis
}

func (l lattice) cellAt(p image.Point) image.Point {
	x, y := l.axes[0], l.axes[1]
	return image.Pt(int(math.Floor((float64(p.X)-x.start)/x.pitch)), int(math.Floor((float64(p.Y)-y.start)/y.pitch)))
}

func (l lattice) region(cells image.Rectangle) image.Rectangle {
	x, y := l.axes[0], l.axes[1]
	return image.Rect(x.at(float64(cells.Min.X)), y.at(float64(cells.Min.Y)), x.at(float64(cells.Max.X)), y.at(float64(cells.Max.Y)))
}

// layout is region, with a pitch of whole pixels if that is as good: then like tiles have like pixels.
func (l lattice) layout(cells image.Rectangle) vision.Layout {
	for dir, span := range [2][2]int{{cells.Min.X, cells.Max.X}, {cells.Min.Y, cells.Max.Y}} {
		a := &l.axes[dir]
		if off := a.pitch - math.Round(a.pitch); math.Abs(off)*float64(span[1]-span[0]) < max(1, a.pitch/12) {
			a.start, a.pitch = a.start+off*float64(span[0]+span[1])/2, a.pitch-off
		}
	}
	return vision.Layout{Region: l.region(cells), Rows: cells.Dy(), Cols: cells.Dx()}
}

// seam reports whether a seam parts a cell from the one before it along an axis. It must run the
// whole way, which the edges of a counter or a button beside the board seldom do.
func (l lattice) seam(cell image.Point, dir int) bool {
	return l.stretch(cell, dir, 0) && l.stretch(cell, dir, 2) && l.stretch(cell, dir, 1)
}

// stretch is seam for one of three stretches of the cell's side, which leave out its corners.
func (l lattice) stretch(cell image.Point, dir, which int) bool {
	ends := [4]float64{0.1, 0.3, 0.7, 0.9}
	from, to := ends[which], ends[which+1]
	across, along, line, first := l.axes[dir], l.axes[1-dir], float64(cell.X), float64(cell.Y)
	if dir == 1 {
		line, first = first, line
	}
	area := image.Rect(across.at(line-seamReach), along.at(first+from), across.at(line+seamReach), along.at(first+to))
	if dir == 1 {
		area = image.Rect(area.Min.Y, area.Min.X, area.Max.Y, area.Max.X)
	}
	area = area.Intersect(l.picture.Rect)
	return !area.Empty() && l.ranges(area, dir)
}

// ranges reports whether the mean colours of the lines of an area differ along an axis, other
// than by an even gradient.
func (l lattice) ranges(area image.Rectangle, dir int) bool {
	lines, length, next, step := area.Dx(), area.Dy(), 4, l.picture.Stride
	if dir == 1 {
		lines, length, next, step = length, lines, step, next
	}
	first := l.picture.PixOffset(area.Min.X, area.Min.Y)
	for c := range 3 {
		sum := func(line int) (sum int) {
			for i := range length {
				sum += int(l.picture.Pix[first+line*next+i*step+c])
			}
			return sum
		}
		start, end, low, high := sum(0), sum(lines-1), 0, 0
		for line := 1; line < lines-1; line++ {
			off := sum(line) - start - (end-start)*line/(lines-1)
			low, high = min(low, off), max(high, off)
		}
		if high-low >= seamContrast*length {
			return true
		}
	}
	return false
}

// seams returns the share of the seams within a rectangle of cells that show.
func (l lattice) seams(cells image.Rectangle) float64 {
	shown := 0
	for y := cells.Min.Y; y < cells.Max.Y; y++ {
		for x := cells.Min.X; x < cells.Max.X; x++ {
			if x > cells.Min.X && l.seam(image.Pt(x, y), 0) {
				shown++
			}
			if y > cells.Min.Y && l.seam(image.Pt(x, y), 1) {
				shown++
			}
		}
	}
	return float64(shown) / float64(max(2*cells.Dx()*cells.Dy()-cells.Dx()-cells.Dy(), 1))
}

// beside returns the row or column on one of the four sides of a rectangle.
func beside(r image.Rectangle, side int) image.Rectangle {
	return [4]image.Rectangle{
		image.Rect(r.Min.X-1, r.Min.Y, r.Min.X, r.Max.Y), image.Rect(r.Max.X, r.Min.Y, r.Max.X+1, r.Max.Y),
		image.Rect(r.Min.X, r.Min.Y-1, r.Max.X, r.Min.Y), image.Rect(r.Min.X, r.Max.Y, r.Max.X, r.Max.Y+1),
	}[side]
}

// grow adds rows and columns that lie within limit and in the picture.
func (l lattice) grow(cells, limit image.Rectangle) image.Rectangle {
	picture := l.picture.Rect.Inset(-int(l.axes[0].pitch / 5))
	for before := (image.Rectangle{}); before != cells; {
		before = cells
		for side := range 4 {
			if next := beside(cells, side); next.In(limit) && l.region(next).In(picture) && l.seams(next) >= joinShare {
				cells = cells.Union(next)
			}
		}
	}
	return cells
}

// cut reports whether the seams go on beyond some side, if only for a part of a cell.
func (l lattice) cut(cells image.Rectangle) bool {
	for side := range 4 {
		next, dir, shown := beside(cells, side), 1-side/2, 0
		step, nearest, seams := [2]image.Point{{X: 1}, {Y: 1}}[dir], 2-side%2*2, next.Dx()*next.Dy()-1
		for i := range seams {
			if l.stretch(next.Min.Add(step.Mul(i+1)), dir, nearest) {
				shown++
			}
		}
		if float64(shown) >= cutShare*float64(seams) {
			return true
		}
	}
	return false
}
