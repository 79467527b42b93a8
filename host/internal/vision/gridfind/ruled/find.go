// Package ruled finds boards of ruled lines, such as those of gomoku, in a picture.
//
// It looks for places where the picture's edges repeat, and grows a lattice from each to where the
// lines end, taking those under stones for hidden and not for missing. The stones then show whether
// play is on the crossings or in the cells, and the ends of the lines whether the board is whole.
package ruled

import (
	"cmp"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Board is one way of playing on a ruled board: on its crossings, or in its cells.
type Board struct {
	vision.Layout
	// Score runs from 0 to 1, and is higher for a larger board and the likelier way of playing.
	Score float64
	// Guessed says that no stone shows this way of playing to be the right one.
	Guessed bool
	// Cut marks what is in sight of a board that goes on beyond the picture or under a cover.
	Cut bool
}

// Find returns both ways of playing on every board in a picture, the best first. A complete rough
// layout is one more place and pitch to try; the zero one is none.
func Find(picture *image.RGBA, looks sdk.Looks, rough vision.Layout) []Board {
	if min(picture.Rect.Dx(), picture.Rect.Dy()) < 2*octavePitch {
		return nil
	}
	looks.MaxSide = cmp.Or(looks.MaxSide, sdk.MaxSide)
	f := newField(picture)
	seeds := f.seeds()
	if size := rough.Region.Size(); rough.Complete() && min(size.X/rough.Cols, size.Y/rough.Rows) >= octavePitch/2 {
		middle := rough.Region.Min.Add(size.Div(2)).Sub(picture.Rect.Min)
		seeds = append(seeds, seed{
			centre: [2]float64{float64(middle.X), float64(middle.Y)},
			pitch:  [2]float64{float64(size.X) / float64(rough.Cols), float64(size.Y) / float64(rough.Rows)},
		})
	}
	boards := f.search(seeds, looks)
	for i, b := range boards {
		b.Region = b.Region.Add(picture.Rect.Min)
		boards[i].Layout = b.Clip(picture.Rect, b.Region.Dx()/b.Cols/8)
	}
	return boards
}

func (f *field) search(seeds []seed, looks sdk.Looks) (boards []Board) {
	var taken, tried []lattice
	var judged []vision.Layout
	tries := map[int]int{}
	for _, s := range seeds {
		// A seed at a board's edge can go astray, so the same ground gets a second try.
		visits := 0
		for _, l := range tried {
			if l.touches(s, 0) && l.hasPitchOf(s) {
				visits++
			}
		}
		if visits > 1 || tries[s.octave] == maxTries || slices.ContainsFunc(taken, func(l lattice) bool { return l.touches(s, takenReach) }) {
			continue
		}
		tries[s.octave]++
		r, ok := f.follow(s, looks)
		tried = append(tried, r.lattice)
		if !ok || slices.ContainsFunc(judged, r.layout().Near) {
			continue
		}
		judged = append(judged, r.layout())
		for _, c := range f.waysToPlay(r, looks) {
			if min(c.Rows, c.Cols) < looks.MinSide || max(c.Rows, c.Cols) > looks.MaxSide {
				break
			}
			boards = append(boards, c)
			if c.Score >= sure {
				taken = append(taken, r.lattice)
			}
		}
	}
	boards = slices.DeleteFunc(slices.Clone(boards), func(c Board) bool { return slices.ContainsFunc(boards, c.isPieceOf) })
	for i, b := range boards {
		boards[i].Cut = b.Cut || slices.ContainsFunc(boards, b.isPartOfCut)
	}
	slices.SortStableFunc(boards, func(a, b Board) int { return cmp.Compare(b.Score, a.Score) })
	return boards
}

// isPieceOf reports whether c is no more than one cell of a board, whose facets repeat.
func (c Board) isPieceOf(board Board) bool {
	return c.Region.Overlaps(board.Region) && pixels(c.Region)*board.Rows*board.Cols <= pixels(board.Region)*3/2
}

// isPartOfCut reports whether other is a better reading of the same ground, and is cut.
func (c Board) isPartOfCut(other Board) bool {
	return other.Cut && other.Score > c.Score && c.Core().Overlaps(other.Core())
}

func pixels(r image.Rectangle) int { return r.Dx() * r.Dy() }
