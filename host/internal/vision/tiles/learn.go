package tiles

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// Sites surveys each picture of a board, and returns a site for every cell.
func Sites(board *patch.Board) (sites []nets.Site) {
	var surveyor nets.Surveyor
	for cells := range slices.Chunk(board.Cells, board.Cols*board.Rows) {
		sites = append(sites, surveyor.Examine(&patch.Board{Cols: board.Cols, Rows: board.Rows, Cells: cells})...)
	}
	return sites
}

// Discover sorts cells into groups that look alike, the largest first. Empty cells are left out.
func (c *Classifier) Discover(board *patch.Board, cells []int) (groups []patch.Group) {
	all := c.samples(board, cells)
	// Twins go together first, and the plainest cells found their sets.
	slices.SortStableFunc(all, func(a, b sample) int { return cmp.Compare(b.Chance(nets.Ordinary), a.Chance(nets.Ordinary)) })
	var sets []set
	for _, one := range all {
		home := slices.IndexFunc(sets, func(s set) bool {
			return s[0].gap(one.core) < coreGap && margin(s[0].Features, one.Features, s[0].core, one.core) < twinMargin && alike(s[0].Features, one.Features)
		})
		if home < 0 {
			home, sets = len(sets), append(sets, nil)
		}
		sets[home] = append(sets[home], one)
	}
	slices.SortStableFunc(sets, bySize)
	sets = join(sets, likeness)
	slices.SortStableFunc(sets, bySize)
	sites := sync.OnceValue(func() []nets.Site { return Sites(board) })
	for _, s := range sets {
		if s.chance(nets.Empty) < 0.5 || areFlatTiles(sites(), s.cells()) {
			looks := s.looks(board)
			groups = append(groups, patch.Group{Cells: s.cells(), Looks: looks, Color: Colour(&looks[0])})
		}
	}
	return groups
}

// areFlatTiles reports whether the surveyor takes cells that seem empty for pieces.
func areFlatTiles(sites []nets.Site, cells []int) bool {
	var pieces float32
	for _, i := range cells {
		pieces += sites[i].Chance[nets.Piece]
	}
	return 2*pieces > float32(len(cells))
}

// looks returns the median of the cells that have the set's commonest floor, and then of those on
// a few other floors.
func (s set) looks(board *patch.Board) (looks []patch.Pixels) {
	const most = 4
	for len(s) > 0 && len(looks) < most {
		var floor set
		for _, one := range s[:min(len(s), mostCompared)] {
			same := slices.DeleteFunc(slices.Clone(s), func(other sample) bool {
				return one.corners.Minus(other.corners).Size() > coreGap || one.gap(other.core) > coreGap
			})
			if len(same) > len(floor) {
				floor = same
			}
		}
		if len(floor) < 2 && len(looks) > 0 {
			break
		}
		// A cover would tint the piece too.
		if look := patch.Median(board.Cells, floor.cells()); len(looks) == 0 || coreOf(&look).gap(coreOf(&looks[0])) <= coreNoise {
			looks = append(looks, look)
		}
		s = slices.DeleteFunc(slices.Clone(s), func(one sample) bool { return slices.Contains(floor, one) })
	}
	return looks
}

// Kinds returns those of a whole board's groups that are ordinary kinds. The others are blockers,
// covered or special pieces, scenery, or too rare.
func (c *Classifier) Kinds(board *patch.Board, groups []patch.Group) (kinds []patch.Group) {
	sites, founded, dealt := Sites(board), map[int]patch.Group{}, map[int]float64{}
	var free []set
	for _, g := range groups {
		if odds := c.Dealt(board, sites, g.Cells); odds > 0 {
			free, founded[g.Cells[0]], dealt[g.Cells[0]] = append(free, c.samples(board, g.Cells)), g, odds
		}
	}
	plainness := func(s set) float32 { return (s.chance(nets.Ordinary) + basePlainness) * float32(len(s)) }
	slices.SortStableFunc(free, func(a, b set) int { return cmp.Compare(plainness(b), plainness(a)) })
	free = join(free, aspect(nets.SamePiece))
	usual := usualSize(slices.DeleteFunc(slices.Clone(free), func(s set) bool { return dealt[s[0].cell] < likelyDealt }))
	for _, s := range free {
		// Pieces under one cover lie as kinds do, but their colour is also seen on freer ones.
		covered := slices.ContainsFunc(free, func(other set) bool {
			return other.freedom(sites) > s.freedom(sites)+coverFreedom && s.odds(other, aspect(nets.SameColour)) > -doubtful
		})
		least := leastDealt(len(s), usual)
		if covered || s.freedom(sites) < 0.5 {
			least = max(least, likelyDealt)
		}
		if g := founded[s[0].cell]; dealt[s[0].cell] > least {
			g.Cells = s.cells()
			kinds = append(kinds, g)
		}
	}
	return kinds
}

func aspect(which nets.Aspect) func(a, b *nets.Features) float32 {
	return func(a, b *nets.Features) float32 { return a.Odds(b, which) }
}

// leastDealt returns the log-odds of being dealt from which n cells are a kind, where others have usual.
func leastDealt(n, usual int) float64 {
	switch {
	case n < 2 || n == 2 && 3*n < usual:
		return math.Inf(1)
	case n == 2:
		return pairDealt
	case n < usual:
		return fewDealt + surprise(n, usual)*2/3
	}
	return 0
}
