package tiles

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// Dealt returns the log-odds that cells which look alike are pieces that fell where they are,
// rather than something that was placed there. It weighs how they look, by themselves and by the
// sites of their board, against how they lie.
func (c *Classifier) Dealt(board *patch.Board, sites []nets.Site, cells []int) float64 {
	var all float64
	for _, site := range sites {
		all += site.OnBoard()
	}
	s := c.samples(board, cells[:min(len(cells), 2*mostCompared)])
	odds := func(chance float64) float64 { return max(min(math.Log(chance/(1-chance+1e-4)), mostSeen), -mostSeen) }
	free, flat := s.freedom(sites), float64(s.chance(nets.Scenery)+s.chance(nets.Empty)) // as a plain tile is by itself
	seen := odds(float64(s.chance(nets.Ordinary)+s.chance(nets.Decorated))+flat*free*free) + odds(free)
	if s.hasOwnFloor(board, sites) {
		seen -= ownFloorPenalty
	}
	return seen - min(max(placed(board, cells, min(float64(len(cells))/all, mostShare)), -scatterPerCell*float64(len(cells))), mostPlaced)
}

// freedom is the mean chance that the cells hold pieces that are free to move.
func (s set) freedom(sites []nets.Site) (mean float64) {
	for _, one := range s {
		mean += float64(sites[one.cell].Chance[nets.Piece]) / float64(len(s))
	}
	return mean
}

// hasOwnFloor reports whether every cell of a set has a floor unlike the one that most pieces
// share. That is then no floor but a tile, as blockers have. A large piece only tints its corners.
func (s set) hasOwnFloor(board *patch.Board, sites []nets.Site) bool {
	var floors []patch.Tone
	for i, site := range sites {
		if site.Chance[nets.Piece] > 0.5 && len(floors) < patch.Bins {
			floors = append(floors, coreOf(&board.Cells[i]).corners)
		}
	}
	usual := patch.MedianTone(floors)
	sharing := len(slices.DeleteFunc(slices.Clone(floors), func(t patch.Tone) bool { return t.Minus(usual).Size() > 2*coreGap }))
	return 3*sharing > 2*len(floors) && !slices.ContainsFunc(s, func(one sample) bool {
		for share := int32(0); share <= 256; share += 32 {
			if one.corners.Minus(usual.Plus(one.middle.Minus(usual).Times(share))).Size() < 2*coreGap {
				return true
			}
		}
		return false
	})
}

// placed returns the log-odds that cells were placed by design, in a mirror image or side by side,
// rather than each by a chance of share.
func placed(board *patch.Board, cells []int, share float64) float64 {
	in := map[int]bool{}
	for _, i := range cells {
		in[i] = true
	}
	weigh := func(often float64, found bool) float64 {
		if found {
			return math.Log(often/share) / 2 // each pair is met twice
		}
		return math.Log((1 - often) / (1 - share))
	}
	var mirrored, joined float64
	for _, i := range cells {
		x, y := i%board.Cols, i/board.Cols%board.Rows
		if image := i + board.Cols - 1 - 2*x; image != i {
			mirrored += weigh(mirroredOften, in[image])
		}
		steps := [4]int{-1, 1, -board.Cols, board.Cols}
		for n, inside := range [4]bool{x > 0, x < board.Cols-1, y > 0, y < board.Rows-1} {
			if inside {
				joined += weigh(joinedOften, in[i+steps[n]]) / 2
			}
		}
	}
	const most = 20 // keeps the powers finite
	either := math.Exp(min(mirrored, most)) + math.Exp(min(joined, most))
	return math.Log(designs*either/2 + (1-designs)/float64(1+len(cells)))
}
