// Package gridfind finds game boards in a picture of a screen or a window.
//
// It looks for places where the picture's edges repeat in both directions, grows a lattice from
// each, and corrects the pitch as the lattice grows. A board of tiles is then centred on its
// pieces, and ends where they end; a ruled board ends where its lines do. A lattice counts as a
// board only if package vision can learn from it.
package gridfind

import (
	"cmp"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind/ruled"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// The most that a cell's width and height may differ by, as a ratio.
	maxTileAspect = 1.4
	// maxTries bounds the seeds that are followed at each size of cell, and maxLearnt the cells
	// that are learnt from. Together they bound the time taken.
	maxTries, maxLearnt = 120, 6000
	// least is the lowest score of a board of tiles, which a clean one of 3×3 just passes.
	least = 0.35
	// sure is the score from which no other board is looked for in the same place.
	sure = 0.62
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
}

// stretched reports whether the cells are far from square. Few are, and a grid whose pitch is
// wrong in one direction can read well, so the search goes on beside it.
func (c Candidate) stretched() bool {
	aspect := float64(c.Region.Dx()*c.Rows) / float64(c.Region.Dy()*c.Cols)
	return max(aspect, 1/aspect) > 1.2
}

// isPieceOf reports whether c is no more than one cell of a board, whose facets repeat.
func (c Candidate) isPieceOf(board Candidate) bool {
	return c.Region.Overlaps(board.Region) && pixels(c.Region)*board.Rows*board.Cols <= pixels(board.Region)*3/2
}

// Find returns the boards in a picture, the best first.
func Find(picture *image.RGBA, looks sdk.Looks) []Candidate {
	if looks.Empty {
		return distinct(findRuled(picture, looks, vision.Layout{}))
	}
	return distinct(search(picture, looks, nil))
}

// FindAcross is [Find] for several pictures of one screen. It uses the first that leaves no doubt.
func FindAcross(pictures []*image.RGBA, looks sdk.Looks) (boards []Candidate) {
	for _, picture := range pictures {
		found := Find(picture, looks)
		if len(found) > 0 && !found[0].Guessed {
			return found
		}
		if len(boards) == 0 {
			boards = found
		}
	}
	return boards
}

// Snap returns the board that a rough layout stands for. Rows and Cols, where they are not zero,
// must be right; the region may be off by a cell or so, or empty.
func Snap(picture *image.RGBA, rough vision.Layout, looks sdk.Looks) (vision.Layout, bool) {
	area := picture.Rect
	var hints []seed
	if size := rough.Region.Size(); !rough.Region.Empty() {
		area = rough.Region.Inset(-max(size.X, size.Y) * 2 / 5).Intersect(area)
		if middle := rough.Region.Min.Add(size.Div(2)).Sub(area.Min); rough.Cols > 0 && rough.Rows > 0 {
			hints = append(hints, seed{
				centre: [2]float64{float64(middle.X), float64(middle.Y)},
				pitch:  [2]float64{float64(size.X) / float64(rough.Cols), float64(size.Y) / float64(rough.Rows)},
			})
		}
	}
	part, _ := picture.SubImage(area).(*image.RGBA)
	var found []Candidate
	if looks.Empty {
		found = findRuled(part, looks, rough)
	} else {
		found = search(part, looks, hints)
	}
	for _, c := range found {
		fits := (rough.Rows == 0 || c.Rows == rough.Rows) && (rough.Cols == 0 || c.Cols == rough.Cols)
		if fits && !c.Cut && (rough.Region.Empty() || 2*pixels(c.Region.Intersect(rough.Region)) > max(pixels(c.Region), pixels(rough.Region))) {
			return c.Layout, true
		}
	}
	return rough, false
}

// findRuled returns both ways of playing on every ruled board, the best first.
func findRuled(picture *image.RGBA, looks sdk.Looks, rough vision.Layout) (boards []Candidate) {
	for _, b := range ruled.Find(picture, looks, rough) {
		boards = append(boards, Candidate{Layout: b.Layout, Score: b.Score, Guessed: b.Guessed, Cut: b.Cut})
	}
	return boards
}

// search returns every reading of every board, the best first. The hints are followed last.
func search(picture *image.RGBA, looks sdk.Looks, hints []seed) (boards []Candidate) {
	if min(picture.Rect.Dx(), picture.Rect.Dy()) < 2*minPitch {
		return nil
	}
	if looks.MaxSide == 0 {
		looks.MaxSide = sdk.MaxSide
	}
	f := newField(picture)
	boards = f.search(looks, hints)
	if len(boards) == 0 {
		f.loose = true
		boards = f.search(looks, nil)
	}
	for i, c := range boards {
		boards[i].Region = pullIn(c.Region.Add(picture.Rect.Min), picture.Rect, c.Region.Dx()/c.Cols/8)
	}
	return boards
}

func (f *field) search(looks sdk.Looks, hints []seed) (boards []Candidate) {
	hints = slices.DeleteFunc(hints, func(s seed) bool { return min(s.pitch[across], s.pitch[down]) < minPitch/2 })
	var taken, tried []lattice
	tries := map[int]int{}
	for _, s := range append(f.seeds(minPitch, maxTileAspect), hints...) {
		// A seed at a board's edge can go astray, so the same ground gets a second try.
		visits := 0
		for _, l := range tried {
			if l.touches(s, 0) && l.hasPitchOf(s) {
				visits++
			}
		}
		if visits > 1 || tries[s.octave] == maxTries || slices.ContainsFunc(taken, func(l lattice) bool { return l.touches(s, 1.2) }) {
			continue
		}
		tries[s.octave]++
		found, covered := f.findTiles(s, looks)
		tried = append(tried, covered)
		for _, c := range found {
			if min(c.Rows, c.Cols) < looks.MinSide || max(c.Rows, c.Cols) > looks.MaxSide {
				break
			}
			boards = append(boards, c)
			if c.Score >= sure && !c.stretched() {
				taken = append(taken, covered)
			}
		}
	}
	boards = slices.DeleteFunc(slices.Clone(boards), func(c Candidate) bool { return slices.ContainsFunc(boards, c.isPieceOf) })
	slices.SortStableFunc(boards, func(a, b Candidate) int { return cmp.Compare(b.Score, a.Score) })
	return boards
}

// pullIn cuts a region back to the picture, if it sticks out by no more than a measuring error.
func pullIn(region, picture image.Rectangle, slack int) image.Rectangle {
	if region.In(picture.Inset(-slack)) {
		return region.Intersect(picture)
	}
	return region
}

// distinct keeps the best of the boards in each place, and drops those far behind the very best.
func distinct(boards []Candidate) (kept []Candidate) {
	for _, c := range boards {
		overlaps := func(k Candidate) bool {
			return 4*pixels(k.Region.Intersect(c.Region)) > min(pixels(k.Region), pixels(c.Region))
		}
		if c.Score >= 0.6*boards[0].Score && !slices.ContainsFunc(kept, overlaps) {
			kept = append(kept, c)
		}
	}
	return kept
}

func pixels(r image.Rectangle) int { return r.Dx() * r.Dy() }
