package ruled

import (
	"image"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// waysToPlay returns the boards that some ruled cells make, the likelier first, or none if
// nothing can be learnt from them.
func (f *field) waysToPlay(r ruling, looks sdk.Looks) []Board {
	cells, crossings := r.lattice, r.lattice
	for dir, a := range cells {
		crossings[dir].start, crossings[dir].cells = a.at(-0.5), a.cells+1
	}
	odds := float64(f.countMarks(crossings, stoneFace, stoneRim) - f.countMarks(cells, stoneFace, stoneRim))
	guessed := odds == 0
	if guessed {
		odds = f.oddsOfCrossings(r, crossings)
	}
	ways := []lattice{cells, crossings}
	if odds > 0 {
		slices.Reverse(ways)
	}
	if _, err := vision.Learn([]*image.RGBA{f.picture}, f.inSight(ways[0]).layout(), looks, nil); err != nil {
		return nil
	}
	n := float64(cells[across].cells * cells[down].cells)
	score := n / (n + halfScoreCells)
	if cells[across].cells != cells[down].cells {
		score *= oblongShare
	}
	if guessed {
		score *= bareShare
	}
	cut := f.isCut(r)
	return []Board{
		{Layout: ways[0].layout(), Score: score, Guessed: guessed, Cut: cut || !f.shows(ways[0], edgeSlack)},
		{Layout: ways[1].layout(), Score: score * otherWayShare, Guessed: true, Cut: cut || !f.shows(ways[1], edgeSlack)},
	}
}

// oddsOfCrossings weighs the signs on an empty board. It is positive if stones seem to go on the
// crossings, and negative if in the cells.
func (f *field) oddsOfCrossings(r ruling, crossings lattice) (odds float64) {
	cells := r.lattice
	dot := max(starPixels/cells[across].pitch, starCells)
	if stars := f.countMarks(crossings, dot, dot); stars > 0 && stars < tooManyStars {
		odds += starsOdds
	}
	cramped := 0
	for _, s := range sides {
		if f.runOn(cells, s, r.strength[1-s.dir], overhangFrom, overhangTo) > overhangShare {
			odds += overhangOdds
		}
		if !f.hasMargin(r, s, roomFrom, roomTo) {
			cramped++
		}
	}
	if cramped > len(sides)/2 {
		odds += noRoomOdds // a stone on an outer line would hang over the edge
	}
	switch lines := crossings[across].cells; {
	case lines == 9 || lines == 13 || lines == 15 || lines == 19:
		odds += usualSizeOdds
	case lines%2 == 0:
		odds -= usualSizeOdds
	}
	if wood := r.ground[0] > r.ground[2]+woodWarmth && r.ground[1] > r.ground[2]; wood {
		return odds + woodOdds
	}
	return odds - woodOdds
}

// countMarks counts the cells that stand out on all four diagonals, somewhere between two
// distances from their middle.
func (f *field) countMarks(l lattice, from, to float64) (marks int) {
	step := max(1/l[across].pitch, leastMarkStep)
	for i := range l[across].cells * l[down].cells {
		x, y := float64(i%l[across].cells)+0.5, float64(i/l[across].cells)+0.5
		marked := func(dx, dy float64) bool {
			for d := from; d <= to; d += step {
				if at := [2]float64{x + d*dx/math.Sqrt2, y + d*dy/math.Sqrt2}; f.standsOut(l, at, across) && f.standsOut(l, at, down) {
					return true
				}
			}
			return false
		}
		if marked(1, 1) && marked(-1, -1) && marked(1, -1) && marked(-1, 1) {
			marks++
		}
	}
	return marks
}

// standsOut reports whether a point, given in cells, is unlike the same point of most cells near
// it in one direction. Grain and uneven light change those too.
func (f *field) standsOut(l lattice, at [2]float64, dir int) bool {
	own, lead := f.colourAt(l[across].at(at[across]), l[down].at(at[down])), 0
	for by := -peerReach; by <= peerReach; by++ {
		peer := at
		peer[dir] += float64(by)
		switch {
		case by == 0 || peer[dir] < 0 || peer[dir] > float64(l[dir].cells):
		case f.colourAt(l[across].at(peer[across]), l[down].at(peer[down])).gap(own) > markGap:
			lead++
		default:
			lead--
		}
	}
	return lead > 0
}
