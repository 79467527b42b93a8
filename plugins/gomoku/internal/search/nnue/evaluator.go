package nnue

import "github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"

// MaxValue bounds what [Evaluator.Value] returns, either way.
const MaxValue = 4000

// An Evaluator applies a network to one board. It catches up with the board only when asked
// for a value, so that stones placed and taken back in between cost it nothing.
type Evaluator struct {
	net   *Network
	board *board.Board
	// pools[n] is the sum of activations after n stones, less that of the empty board, so that
	// it does not depend on the board's size. It holds for the stones that hashes[n] names.
	pools  []pool
	hashes []uint64
}

// NewEvaluator returns an evaluator that follows b.
func NewEvaluator(net *Network, b *board.Board) *Evaluator {
	n := b.Area() + 1
	return &Evaluator{net: net, board: b, pools: make([]pool, n), hashes: make([]uint64, n)}
}

// Value returns the worth of the position to the mover, on the scale of [Logit].
func (e *Evaluator) Value() int {
	b := e.board
	n := b.Stones()
	for e.hashes[n] != b.HashAt(n) {
		n--
	}
	for ; n < b.Stones(); n++ {
		update(&e.pools[n+1], &e.pools[n], &e.net.lines, b.Changes(n+1))
		e.hashes[n+1] = b.HashAt(n + 1)
	}
	sum := forward(&e.net.head, &e.pools[n][b.Side()], &e.pools[n][b.Side().Other()]) + e.net.outputBias
	return min(max(int(int64(sum)*Logit/(OutputScale*OutputScale)), -MaxValue), MaxValue)
}

// Rank sets ranks[i] to the promise of moves[i], on the scale of [Nat].
func (e *Evaluator) Rank(ranks []int32, moves []board.Point) {
	b := e.board
	policy := PolicyFor(b)
	ranks = ranks[:len(moves)]
	project(ranks, moves, b.Shapes(), &e.net.lines, int(b.Side()), &e.net.points[policy])
	recent, last, before := &e.net.recent[policy], spread(b.Last(0)), spread(b.Last(1))
	for i, p := range moves {
		at := spread(p)
		ranks[i] = ranks[i]>>8 + int32(recent[0][(at-last)&4095]) + int32(recent[1][(at-before)&4095])
	}
}

// PolicyFor returns the index in [Weights.Policies] that suits a position.
func PolicyFor(b *board.Board) int { return min(1, b.Count(b.Side().Other(), board.Winning)) }
