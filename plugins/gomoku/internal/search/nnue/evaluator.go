package nnue

import (
	"math"
	"math/bits"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

// MaxValue bounds what [Evaluator.Value] returns, either way.
const MaxValue = 4000

// An Evaluator applies a network to one board. It catches up with the board only when asked
// for something, so that stones placed and taken back in between cost it nothing.
type Evaluator struct {
	// These come first, to be aligned with cache lines.
	field   field
	regions [maxRegions]region
	pool    pool
	hidden  [1]pair
	outputs [Features / Width]pair
	// seen has the patterns that the field was computed from.
	seen [board.Points][4]board.Pattern

	kernels kernelSet
	net     *Network
	board   *board.Board
	// corners has the index of the first point of each region, and regionsOf a bit for each region that mixes in
	// a point's features.
	corners   []int
	regionsOf [board.Points]uint64
	// stale has, for each mover, a bit for each region whose verdict is out of date.
	stale [2]uint64
	// If ready, hidden is that of the position with this hash.
	hash    uint64
	ready   bool
	changed [board.Points]board.Point
	// values holds recent results: a hash with the value in its low 16 bits.
	values [1 << 16]uint64
}

const maxRegions = (board.MaxSize/RegionSide + 1) * (board.MaxSize/RegionSide + 1)

// NewEvaluator returns an evaluator that follows b.
func NewEvaluator(net *Network, b *board.Board) *Evaluator {
	e := &Evaluator{kernels: vectorKernels(), net: net, board: b}
	for top := 0; top < b.Rows; top += RegionSide {
		for left := 0; left < b.Cols; left += RegionSide {
			for y := max(0, top-1); y <= top+RegionSide; y++ {
				for x := max(0, left-1); x <= left+RegionSide; x++ {
					e.regionsOf[board.At(x, y)] |= 1 << len(e.corners)
				}
			}
			e.corners = append(e.corners, planeIndex(board.At(left, top)))
		}
	}
	return e
}

// catchUp computes all as far as the hidden layer.
func (e *Evaluator) catchUp() {
	b, net := e.board, e.net
	if e.ready && e.hash == b.Hash() {
		return
	}
	e.hash, e.ready = b.Hash(), true

	changed := e.changed[:e.kernels.compare(&e.changed, &e.seen, b.Patterns(), b.Cols, b.Rows)]
	e.kernels.embed(&e.field, changed, &e.seen, net.lines[b.Rule])
	var dirty uint64
	for _, p := range changed {
		dirty |= e.regionsOf[p%board.Points]
	}
	for rest := dirty; rest != 0; rest &= rest - 1 {
		i := bits.TrailingZeros64(rest)
		e.kernels.mix(&e.regions[i], &e.field.toMix, e.corners[i], &net.mixing)
	}

	mover := b.Side()
	for i, sum := range &e.field.plainSums {
		e.pool[plain][i^int(mover&1)*Group] = int16(min(sum>>3, math.MaxInt16)) // by both shares
	}
	for rest := e.stale[mover] | dirty; rest != 0; rest &= rest - 1 {
		view := &e.regions[bits.TrailingZeros64(rest)][mover]
		e.kernels.layer(&view.verdict, view.mixed[:], net.region, &net.regionBias, 0)
	}
	e.stale[mover] = 0
	e.stale[mover.Other()] |= dirty
	e.kernels.gather(&e.pool, e.regions[:len(e.corners)], int(mover))
	e.kernels.layer(&e.hidden[0], e.pool[:], net.hidden, &net.hiddenBias[Role(b.Rule, mover)][Threatened(b)], 0)
}

// Value returns the worth of the position to the mover, on the scale of [Logit].
func (e *Evaluator) Value() int {
	hash := ^e.board.Hash() // so that an unused slot does not match the empty board
	known := &e.values[hash%uint64(len(e.values))]
	if (*known^hash)>>16 != 0 {
		*known = hash&^math.MaxUint16 | uint64(uint16(e.value()))
	}
	return int(int16(*known))
}

func (e *Evaluator) value() int {
	e.catchUp()
	e.kernels.layer(&e.outputs[0], e.hidden[:], e.net.second, &e.net.secondBias, 0)
	var sum int64
	for i, x := range &e.outputs[0] {
		sum += int64(x) * int64(e.net.output[i])
	}
	return int(min(max(sum*Logit/(unit<<weightShift), -MaxValue), MaxValue))
}

// Rank sets ranks[i] to the promise of moves[i], on the scale of [Nat].
func (e *Evaluator) Rank(ranks []int32, moves []board.Point) {
	e.catchUp()
	b := e.board
	threatened := Threatened(b)
	for part := range e.outputs {
		e.kernels.layer(&e.outputs[part], e.hidden[:], e.net.policy[part], &e.net.policyBias[threatened][part], math.MinInt16)
		if b.Side() == board.White { // the field has black's features first
			first, second := (*[Group]int16)(e.outputs[part][:]), (*[Group]int16)(e.outputs[part][Group:])
			*first, *second = *second, *first
		}
	}
	ranks = ranks[:len(moves)]
	e.kernels.project(ranks, moves, &e.field, &e.net.mixing, &e.outputs)
	recent, last, before := &e.net.recent[threatened], spread(b.Last(0)), spread(b.Last(1))
	for i, p := range moves {
		at := spread(p)
		ranks[i] = ranks[i]>>rankShift + int32(recent[0][(at-last)&4095]) + int32(recent[1][(at-before)&4095])
	}
}
