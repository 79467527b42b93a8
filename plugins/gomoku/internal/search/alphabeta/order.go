package alphabeta

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// A picker generates the moves of one position in stages, most promising first. Most positions are
// cut off after a move or two, so it sorts lazily.
type picker struct {
	first board.Point // the table's move
	stage stage
	// ranked holds the moves of this stage. Those before next have been picked.
	ranked []rankedMove
	next   int
	// top is the best move's rank, and least is the last move of the shortlist.
	top   int32
	least rankedMove
	// picked counts the legal moves that were returned.
	picked int
}

// A stage is the moves that a picker is returning.
type stage uint8

const (
	noMoves stage = iota
	likelyMoves
	unlikelyMoves
	farMoves
	exhausted
)

// A rankedMove is a rank times [board.Points], plus a point.
type rankedMove int32

func newRankedMove(rank int32, p board.Point) rankedMove { return rankedMove(rank<<10 | int32(p)) }

func (m rankedMove) point() board.Point { return board.Point(m & (board.Points - 1)) }
func (m rankedMove) rank() int32        { return int32(m >> 10) }

// pick returns the next move and how many nats it ranks below the best, or board.None. Far
// moves come last, and only if all is set, as a proof of a loss needs them.
func (w *worker) pick(f *frame, all bool) (p board.Point, gap float32) {
	if f.stage == noMoves {
		list := w.shortlist(f)
		f.stage, f.least = likelyMoves, list.least()
		w.setMoves(f, append(f.ranks[:0], list.moves[:list.length]...))
		if w.board.IsEmpty(f.first) {
			return f.first, 0
		}
	}
	for {
		top := f.top
		switch {
		case f.next < len(f.ranked):
			if p, gap = f.take(); p != f.first {
				return p, gap
			}
		case f.stage == likelyMoves && f.least != noLeast:
			f.stage = unlikelyMoves
			w.setMoves(f, slices.DeleteFunc(w.byNetwork(f, w.candidates(f)), func(m rankedMove) bool { return m >= f.least }))
			f.top = top
		case f.stage != farMoves && all && !f.threatened:
			f.stage = farMoves
			w.rank(f, w.board.AppendFar(f.points[:0]))
			f.top = top
		default:
			return board.None, 0
		}
	}
}

// candidates returns the moves that are worth ranking.
func (w *worker) candidates(f *frame) []board.Point {
	if f.threatened {
		return w.board.AppendDefences(f.points[:0])
	}
	return w.board.AppendNear(f.points[:0])
}

func (k *picker) take() (p board.Point, gap float32) {
	best := takeBest(k.ranked[k.next:])
	k.next++
	return best.point(), float32(max(0, k.top-best.rank())) / nnue.Nat
}

// takeBest returns the best of some moves, and leaves the others after the first place.
func takeBest(moves []rankedMove) rankedMove {
	best := moves[0]
	for i := 1; i < len(moves); i++ {
		best, moves[i] = max(best, moves[i]), min(best, moves[i])
	}
	return best
}

// rank gives the frame's picker some moves to take.
func (w *worker) rank(f *frame, moves []board.Point) { w.setMoves(f, w.byNetwork(f, moves)) }

// byNetwork returns the moves with the ranks that the network gives them.
func (w *worker) byNetwork(f *frame, moves []board.Point) []rankedMove {
	ranks, ranked := w.ranks[:len(moves)], f.ranks[:len(moves)]
	w.eval.Rank(ranks, moves)
	for i, p := range moves {
		ranked[i] = newRankedMove(ranks[i], p)
	}
	return ranked
}

// setMoves adds their history to the ranks of some moves, and gives them to the frame's picker.
func (w *worker) setMoves(f *frame, moves []rankedMove) {
	history, top := &w.history[w.board.Side()], rankedMove(math.MinInt32)
	for i, m := range moves {
		moves[i] += newRankedMove(int32(history[m.point()]>>historyShift), 0)
		top = max(top, moves[i])
	}
	f.ranked, f.next, f.top = moves, 0, top.rank()
}

// updateHistory moves the mover's history of a point up or down, less so the nearer it is to its limit.
func (w *worker) updateHistory(p board.Point, amount int) {
	h := &w.history[w.board.Side()][p%board.Points]
	*h += int16(amount - int(*h)*max(amount, -amount)/historyLimit)
}
