// Package tiled finds boards that have something in most of their cells.
//
// A scan of the picture at several sizes gives lattices. On each, the surveyor decides cell by
// cell what belongs to the board, so that notches, holes and islands are no special case.
package tiled

import (
	"cmp"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// maxSeeds bounds the time taken.
	maxSeeds = 24
	// leastScore is one that a clean board of 3×3 just passes.
	leastScore = 0.3
	// halfScoreCells is the number of cells at which size alone halves a board's score.
	halfScoreCells = 12
)

// A Board is one that was found.
type Board struct {
	vision.Layout
	// Score runs from 0 to 1, and is higher for a larger and cleaner board.
	Score float64
	// Cut marks what is in sight of a board that goes on beyond the picture or under a cover.
	Cut bool
	// Doubtful lists the cells, in or around the layout, that may or may not make it larger.
	Doubtful []sdk.Cell
	// Sure is the part of the region that hangs on none of those.
	Sure image.Rectangle

	survey *survey
}

// Find returns the boards in a picture, the best first. They may overlap. A complete rough layout
// is followed too, which finds cells that are too small for the scan.
func Find(picture *image.RGBA, looks sdk.Looks, rough vision.Layout) (boards []Board) {
	all, most := seeds(picture), cmp.Or(looks.MaxSide, sdk.MaxSide)
	all = all[:min(len(all), maxSeeds)]
	if r := rough.Region; rough.Complete() && min(r.Dx()/rough.Cols, r.Dy()/rough.Rows) >= nets.LeastPitch {
		all = append(all, seed{area: r, lattice: lattice{
			{float64(r.Min.X), float64(r.Dx()) / float64(rough.Cols)}, {float64(r.Min.Y), float64(r.Dy()) / float64(rough.Rows)},
		}})
	}
	var encoder nets.Encoder
	for _, from := range all {
		middle := from.area.Min.Add(from.area.Max).Div(2)
		if slices.ContainsFunc(boards, func(b Board) bool { return middle.In(b.Region) && b.survey.agrees(from.lattice, middle) }) {
			continue
		}
		s := follow(picture, from, most)
		if s == nil || max(s.bounds.Dx(), s.bounds.Dy()) > most {
			continue
		}
		var cells float64
		for cell, site := range s.each() {
			if s.members[cell] {
				cells += 2*site.OnBoard() - 1
			}
		}
		sets := s.alike(&encoder)
		b := Board{Cut: s.cut(picture.Rect), Doubtful: s.doubtful(), survey: s}
		b.Score = cells / (float64(len(s.members)) + halfScoreCells) * recurrence(sets, b.Cut)
		if b.Score >= leastScore && (b.Cut || min(s.bounds.Dx(), s.bounds.Dy()) >= looks.MinSide) {
			s.lattice = polish(picture, s.lattice, s.bounds, twins(sets))
			b.Layout, b.Sure = s.layout(s.bounds), s.layout(s.certain()).Region
			boards = append(boards, b)
		}
	}
	slices.SortStableFunc(boards, func(a, b Board) int { return cmp.Compare(b.Score, a.Score) })
	return boards
}

// Place returns where on the board's lattice a grid with these walls fits best, and the share of
// the board's cells and the grid's on which the two then agree.
func (b Board) Place(grid sdk.Grid) (best vision.Layout, agreement float64) {
	s, size := b.survey, image.Pt(grid.Cols, grid.Rows)
	wanted := float64(len(grid.Pieces) - grid.Count(sdk.Wall))
	for y := s.bounds.Min.Y - size.Y + 1; y < s.bounds.Max.Y; y++ {
		for x := s.bounds.Min.X - size.X + 1; x < s.bounds.Max.X; x++ {
			cells, both := image.Rectangle{Max: size}.Add(image.Pt(x, y)), 0.0
			for cell, site := range s.each() {
				if cell.In(cells) && grid.At(sdk.Cell(cell.Sub(cells.Min))) != sdk.Wall {
					both += site.OnBoard()
				}
			}
			if share := both / (wanted + float64(len(s.members)) - both); share > agreement {
				best, agreement = s.layout(cells), share
			}
		}
	}
	return best, agreement
}
