// Package seamed finds boards of square tiles by the seams between them, whatever the tiles show.
//
// A patch of the picture whose edges repeat at one pitch in both directions is a seed. From there a
// rectangle of cells grows for as long as the next row or column is parted by seams too.
package seamed

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	minPitch = 10
	// A seed's patch spans from fewestCells to mostCells, which are tried at each cellStep.
	fewestCells, mostCells, cellStep = 3.0, 6.5, 0.25
	// mostOblong is the share that a cell's height may differ from its width by.
	mostOblong = 0.15
	// leastCoherence is the share of a patch's edges that must repeat.
	leastCoherence = 0.4
	// leastSeams is the share of a board's seams that must show.
	leastSeams = 0.8
	// halfScoreCells is the number of cells at which size alone halves a board's score.
	halfScoreCells = 30
)

// A Board is one that was found.
type Board struct {
	vision.Layout
	// Score runs from 0 to 1, and is higher for a larger and cleaner board.
	Score float64
	// Cut marks what is in sight of a board that goes on beyond the picture or under a cover.
	Cut bool
}

// Find returns the boards in a picture, the best first.
func Find(picture *image.RGBA, looks sdk.Looks) (boards []Board) {
	e := newEdges(picture)
	// Large patches come first: on a finer grid they find nothing, while a small one may find a harmonic.
	for side := 1024; side >= 4*strip; side /= 2 {
		for y := 0; y+side <= picture.Rect.Dy(); y += side / 2 {
			for x := 0; x+side <= picture.Rect.Dx(); x += side / 2 {
				area := image.Rect(x, y, x+side, y+side).Add(picture.Rect.Min)
				if slices.ContainsFunc(boards, func(b Board) bool { return area.Inset(side / 4).Overlaps(b.Region) }) {
					continue
				}
				if pitch, ok := e.pitch(area); ok {
					if b, ok := follow(picture, e, area, pitch, looks); ok {
						boards = append(boards, b)
					}
				}
			}
		}
	}
	slices.SortStableFunc(boards, func(a, b Board) int { return cmp.Compare(b.Score, a.Score) })
	return boards
}

// pitch returns the pitch at which the edges of a square repeat best, if they do in both directions.
func (e *edges) pitch(area image.Rectangle) (best float64, ok bool) {
	across, down, most := e.profile(area, 0), e.profile(area, 1), leastCoherence
	if across.total == 0 || down.total == 0 {
		return 0, false
	}
	for cells := fewestCells; cells <= mostCells; cells += cellStep {
		pitch := float64(area.Dx()) / cells
		if _, x := across.wave(pitch); x > most {
			if _, y := down.wave(pitch); y > most {
				best, most, ok = pitch, min(x, y), true
			}
		}
	}
	return best, ok
}

// follow fits a lattice to an area and grows the board on it, in turns, until that has stopped growing.
func follow(picture *image.RGBA, e *edges, area image.Rectangle, pitch float64, looks sdk.Looks) (Board, bool) {
	l := lattice{picture: picture, axes: [2]axis{{pitch: pitch}, {pitch: pitch}}}
	middle, most := area.Min.Add(area.Max).Div(2), cmp.Or(looks.MaxSide, sdk.MaxSide)
	var cells image.Rectangle
	for reach := 3; ; reach *= 2 {
		for dir, a := range l.axes {
			l.axes[dir] = e.profile(area, dir).refine(a.pitch)
		}
		start, before := l.cellAt(middle), cells.Size()
		cells = image.Rect(-1, -1, 2, 2).Add(start)
		if l.seams(cells) < 1 {
			return Board{}, false
		}
		cells = l.grow(cells, cells.Inset(-reach))
		if cells.Size() == before || reach > 2*most {
			break
		}
		area = l.region(cells).Inset(-int(pitch / 4))
	}
	x, y, seams := l.axes[0].pitch, l.axes[1].pitch, l.seams(cells)
	b := Board{Layout: l.layout(cells), Cut: l.cut(cells)}
	b.Score = seams * float64(b.Rows*b.Cols) / float64(b.Rows*b.Cols+halfScoreCells)
	return b, seams >= leastSeams && min(x, y) >= minPitch-0.5 && math.Abs(x-y) < mostOblong*x && min(b.Rows, b.Cols) >= looks.MinSide && max(b.Rows, b.Cols) <= most
}
