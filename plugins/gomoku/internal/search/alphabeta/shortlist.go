package alphabeta

import (
	"math"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// A shortlist has the moves that the network ranks highest in a position. Iterative deepening comes
// to most positions again, and then needs no more than these. It fills one cache line.
type shortlist struct {
	key    uint64
	length uint8
	// whole says that the position has no other candidate.
	whole bool
	moves [13]rankedMove
}

// likelyGap is how far below the best a move may rank and still be on the shortlist.
const likelyGap = 5 * nnue.Nat

const noLeast = math.MinInt32

// least returns the worst move on the list, or noLeast if there is none beyond it.
func (s *shortlist) least() rankedMove {
	if s.whole {
		return noLeast
	}
	return s.moves[s.length-1]
}

// shortlist returns that of the present position. It is the same whether or not it was remembered.
func (w *worker) shortlist(f *frame) *shortlist {
	b := w.board
	// The ranks depend on the last two moves, too.
	key := b.Hash() + (uint64(b.Last(0))<<10|uint64(b.Last(1)))*0x9e3779b97f4a7c15
	list := &w.shortlists[key>>32%uint64(len(w.shortlists))]
	if list.key == key {
		return list
	}
	moves := w.byNetwork(f, w.candidates(f))
	top := rankedMove(math.MinInt32)
	for _, m := range moves {
		top = max(top, m)
	}
	likely, least := 0, newRankedMove(top.rank()-likelyGap, 0)
	for _, m := range moves {
		moves[likely] = m
		likely += int(uint32(least-m) >> 31)
	}
	length := min(likely, len(list.moves))
	*list = shortlist{key: key, length: uint8(length), whole: length == len(moves)}
	for i := range length {
		list.moves[i] = takeBest(moves[i:likely])
	}
	return list
}
