// Package gridfind finds game boards in a picture of a screen or a window. Package tiled finds
// those with something in most cells, package ruled those that are mostly bare, and package seamed
// those of tiles that turn over.
package gridfind

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind/ruled"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind/seamed"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind/tiled"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// leastAgreement is the share of a grid's cells that a board must have, for the grid to be placed on it.
	leastAgreement = 0.8
	// leastScoreShare is the share of the best board's score that another needs.
	leastScoreShare = 0.6
)

// A Candidate is a board that was found.
type Candidate struct {
	vision.Layout
	// Score runs from 0 to 1, and is higher for a larger and cleaner board.
	Score float64
	// Guessed marks a ruled board with no stone on it. Whether stones go on its crossings or in
	// its cells was judged by signs such as star points; a picture with a stone settles it.
	Guessed bool
	// Cut marks what is in sight of a board that goes on beyond the picture or under a cover.
	// It is not to be saved or played on.
	Cut bool
	// Doubtful lists the cells, in or around the layout, that may or may not be part of the board
	// and on which its size hangs.
	Doubtful []sdk.Cell
	// Sure is the part of the region that hangs on none of those. It is empty for a ruled board.
	Sure image.Rectangle
}

// Find returns the boards in a picture, the best first.
func Find(picture *image.RGBA, looks sdk.Looks) []Candidate {
	return distinct(search(picture, looks, vision.Layout{}))
}

// FindAcross is [Find] for several pictures of one screen. It uses the first that leaves no doubt.
func FindAcross(pictures []*image.RGBA, looks sdk.Looks) (boards []Candidate) {
	for _, picture := range pictures {
		found := Find(picture, looks)
		if len(found) > 0 && !found[0].Guessed && !found[0].Cut && len(found[0].Doubtful) == 0 {
			return found
		}
		if len(boards) == 0 {
			boards = found
		}
	}
	return boards
}

// Around returns the boards that a rough layout may stand for, whatever their rows and columns,
// the best first. Its region may be off by a cell or so, or empty.
func Around(picture *image.RGBA, rough vision.Layout, looks sdk.Looks) []Candidate {
	if size := rough.Region.Size(); looks.Empty && !rough.Region.Empty() {
		picture, _ = picture.SubImage(rough.Region.Inset(-max(size.X, size.Y) * 2 / 5)).(*image.RGBA)
	}
	found := search(picture, looks, rough)
	if !looks.Empty { // a ruled board is found once for each way of playing on it
		found = best(found)
	}
	return slices.DeleteFunc(found, func(c Candidate) bool {
		return !rough.Region.Empty() && 2*pixels(c.Region.Intersect(rough.Region)) <= min(pixels(c.Region), pixels(rough.Region))
	})
}

// Snap returns the whole board that a rough layout stands for. Rows and Cols, where they are not
// zero, must be right.
func Snap(picture *image.RGBA, rough vision.Layout, looks sdk.Looks) (vision.Layout, bool) {
	for _, c := range Around(picture, rough, looks) {
		if !c.Cut && c.Fits(rough) {
			return c.Layout, true
		}
	}
	return rough, false
}

// Fits reports whether the board has the rows and columns of a layout, where those are not zero.
func (c Candidate) Fits(want vision.Layout) bool {
	return (want.Rows == 0 || c.Rows == want.Rows) && (want.Cols == 0 || c.Cols == want.Cols)
}

// Place returns where a picture shows a board that has the size and the walls of a grid.
func Place(picture *image.RGBA, grid sdk.Grid, looks sdk.Looks) (layout vision.Layout, ok bool) {
	if looks.Empty {
		return Snap(picture, vision.Layout{Rows: grid.Rows, Cols: grid.Cols}, looks)
	}
	most := leastAgreement
	for _, b := range tiled.Find(picture, looks, vision.Layout{}) {
		if placed, agreement := b.Place(grid); agreement > most && !b.Cut {
			layout, most, ok = clip(placed, picture.Rect), agreement, true
		}
	}
	return layout, ok
}

// search returns every reading of every board, the best first.
func search(picture *image.RGBA, looks sdk.Looks, rough vision.Layout) (boards []Candidate) {
	if looks.Faces {
		for _, b := range seamed.Find(picture, looks) {
			layout := clip(b.Layout, picture.Rect)
			boards = append(boards, Candidate{Layout: layout, Score: b.Score, Cut: b.Cut, Sure: layout.Region})
		}
		return boards
	}
	if looks.Empty {
		for _, b := range ruled.Find(picture, looks, rough) {
			boards = append(boards, Candidate{Layout: b.Layout, Score: b.Score, Guessed: b.Guessed, Cut: b.Cut})
		}
		return boards
	}
	for _, b := range tiled.Find(picture, looks, rough) {
		boards = append(boards, Candidate{Layout: clip(b.Layout, picture.Rect), Score: b.Score, Cut: b.Cut, Doubtful: b.Doubtful, Sure: b.Sure})
	}
	return boards
}

// clip cuts a layout back to the picture, if it sticks out by no more than a measuring error.
func clip(layout vision.Layout, picture image.Rectangle) vision.Layout {
	return layout.Clip(picture, 1+layout.Region.Dx()/layout.Cols/4)
}

// best keeps the best of the boards in each place.
func best(boards []Candidate) (kept []Candidate) {
	for _, c := range boards {
		overlaps := func(k Candidate) bool {
			return 4*pixels(k.Region.Intersect(c.Region)) > min(pixels(k.Region), pixels(c.Region))
		}
		if !slices.ContainsFunc(kept, overlaps) {
			kept = append(kept, c)
		}
	}
	return kept
}

// distinct is [best] without the boards that are far behind the very best.
func distinct(boards []Candidate) []Candidate {
	return slices.DeleteFunc(best(boards), func(c Candidate) bool { return c.Score < leastScoreShare*boards[0].Score })
}

func pixels(r image.Rectangle) int { return r.Dx() * r.Dy() }
