package vision

import (
	"fmt"
	"image"
	"math"

	"github.com/gridpilot/gridpilot/sdk"
)

// A Layout says where the cells of a board are. For stones on line crossings, the region reaches
// half a cell beyond the outer lines.
type Layout struct {
	Region     image.Rectangle
	Rows, Cols int
}

// Cell returns the pixels of a cell. Cells differ by a pixel where the pitch is not whole.
func (l Layout) Cell(c sdk.Cell) image.Rectangle {
	return image.Rectangle{Min: l.at(2*c.X, 2*c.Y), Max: l.at(2*c.X+2, 2*c.Y+2)}
}

// Centre returns the middle of a cell.
func (l Layout) Centre(c sdk.Cell) image.Point { return l.at(2*c.X+1, 2*c.Y+1) }

// part returns the layout of a rectangle of cells, which may reach beyond the board.
func (l Layout) part(cells image.Rectangle) Layout {
	return Layout{image.Rectangle{Min: l.at(2*cells.Min.X, 2*cells.Min.Y), Max: l.at(2*cells.Max.X, 2*cells.Max.Y)}, cells.Dy(), cells.Dx()}
}

// Complete reports whether the layout has its region, rows and columns.
func (l Layout) Complete() bool { return !l.Region.Empty() && l.Rows > 0 && l.Cols > 0 }

// Core returns the part between the middles of the outer cells, where clicks go.
func (l Layout) Core() image.Rectangle {
	return image.Rectangle{Min: l.at(1, 1), Max: l.at(2*l.Cols-1, 2*l.Rows-1).Add(image.Pt(1, 1))}
}

// Near reports whether two layouts are one grid, to within a twentieth of a cell or two pixels.
func (l Layout) Near(other Layout) bool {
	if l.Rows != other.Rows || l.Cols != other.Cols || !l.Complete() {
		return false
	}
	slack := max(2, l.Region.Dx()/l.Cols/20)
	return l.Region.In(other.Region.Inset(-slack)) && other.Region.In(l.Region.Inset(-slack))
}

// Clip cuts the region back to a picture, if it sticks out by no more than slack pixels.
func (l Layout) Clip(picture image.Rectangle, slack int) Layout {
	if l.Region.In(picture.Inset(-slack)) {
		l.Region = l.Region.Intersect(picture)
	}
	return l
}

// at counts in half cells.
func (l Layout) at(x, y int) image.Point {
	along := func(halves, length, cells int) int {
		return int(math.Floor(float64(halves*length+cells) / float64(2*cells)))
	}
	return l.Region.Min.Add(image.Pt(along(x, l.Region.Dx(), l.Cols), along(y, l.Region.Dy(), l.Rows)))
}

// minCell is the fewest pixels along a cell from which anything can be learnt.
const minCell = 4

// check refuses a layout that cannot be learnt from in this picture.
func (l Layout) check(picture *image.RGBA) error {
	switch {
	case l.Rows < 1 || l.Cols < 1 || l.Rows > sdk.MaxSide || l.Cols > sdk.MaxSide:
		return &sdk.Error{Message: fmt.Sprintf("a board has 1 to %d rows and columns, not %d and %d", sdk.MaxSide, l.Rows, l.Cols)}
	case l.Region.Dx() < minCell*l.Cols || l.Region.Dy() < minCell*l.Rows:
		return &sdk.Error{
			Message: fmt.Sprintf("%d×%d pixels are too few for %d columns and %d rows", l.Region.Dx(), l.Region.Dy(), l.Cols, l.Rows),
			Hint:    "check the board's region, or enlarge the game",
		}
	case !l.Region.In(picture.Rect.Inset(-l.Region.Dx() / l.Cols / 2)):
		return &sdk.Error{
			Message: fmt.Sprintf("the board at %v does not lie inside the picture, which is %v", l.Region, picture.Rect),
			Hint:    "check the board's region, and that the whole board is on the screen",
		}
	}
	return nil
}
