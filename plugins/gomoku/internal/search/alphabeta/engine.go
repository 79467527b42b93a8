// Package alphabeta is the engine's search: principal-variation search with iterative deepening
// and a table that its threads share, moves generated from threats, pruning guided by the
// network, and searches of forcing moves at the leaves.
//
// Pruning never makes a proof wrong. No move is left out until one is known that does not
// lose, so a win or a loss that the search reports holds against every reply.
package alphabeta

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

const (
	// MaxDepth is the deepest iteration.
	MaxDepth = 60
	maxPly   = 120

	// win, less the number of plies to the five, is the score of a win.
	win      = 30000
	infinity = win + 1
	proven   = win - 1000
)

func isProven(score int) bool { return score > proven || score < -proven }

// WinIn returns the plies to the five that a score proves: above zero for a win, below for a
// loss, and zero if it proves neither.
func WinIn(score int) int {
	switch {
	case score > proven:
		return win - score
	case score < -proven:
		return -win - score
	}
	return 0
}

// Heuristics is a set of the search's parts that can be left out, to measure their worth.
type Heuristics uint

// The heuristics.
const (
	Futility Heuristics = 1 << iota
	Razoring
	MoveCount
	Reductions
	Extension
	History
	Fours
	Threes
	// Defences keeps the root to the moves that answer a three.
	Defences
)

// Options are fixed for the life of an [Engine].
type Options struct {
	Network *nnue.Network
	Margins
	// Threads is at least 1.
	Threads int
	// TableBytes is the size of the table of positions.
	TableBytes int
	Without    Heuristics
}

// Limits bound one search. Zero is no limit.
type Limits struct {
	Deadline time.Time
	Nodes    int64
	Depth    int
	// ForcedNodes is how long to go on, for the sake of the score, once only one move is left.
	ForcedNodes int64
	// Choices is how many moves get a score of their own, in the iteration ChoiceDepth.
	Choices, ChoiceDepth int
}

// A Choice is a move at the root.
type Choice struct {
	Point board.Point
	// Score is from the iteration Depth, and means nothing if that is zero.
	Score, Depth int
	gap          float32
}

// A Result is what a search has found. Its slices hold until the engine goes on searching.
type Result struct {
	// Choices has the best move first. It is empty if there is no legal move.
	Choices []Choice
	Line    []board.Point
	Nodes   int64
}

// An Engine searches one position at a time, and remembers what it found for the next.
type Engine struct {
	Options
	memory  []bucket
	table   table
	busy    *busySet
	workers []*worker

	helpers sync.WaitGroup
	limits  Limits
	done    <-chan struct{}
	halt    atomic.Bool
	total   atomic.Int64
}

// New returns an engine with all its memory in place.
func New(options Options) *Engine {
	e := &Engine{Options: options, memory: make([]bucket, max(1, options.TableBytes/bucketBytes)), busy: new(busySet)}
	for range options.Threads {
		e.workers = append(e.workers, newWorker(e))
	}
	e.table.buckets = e.memory
	return e
}

// ClearTable empties the table, after which a search on one thread is repeatable. If nodes is not
// zero, it takes only as much of the table into use as so many nodes can fill, which is quicker.
func (e *Engine) ClearTable(nodes int64) {
	e.table = table{buckets: e.memory}
	if 0 < nodes && nodes < int64(len(e.memory)) {
		e.table.buckets = e.memory[:nodes]
	}
	clear(e.table.buckets)
}

// Search searches a position in which nobody has five, until a limit is reached or ctx ends.
// It calls progress, which may be nil, after each iteration. Positions of another format
// than the last need a call of [Engine.ClearTable] first.
func (e *Engine) Search(ctx context.Context, position *board.Board, limits Limits, progress func(Result)) Result {
	e.limits, e.done = limits, ctx.Done()
	e.halt.Store(false)
	e.total.Store(0)
	e.table.age = (e.table.age + 1) % ages

	primary := e.workers[0]
	primary.prepare(position)
	if len(primary.rootMoves) == 0 {
		return Result{}
	}
	for _, w := range e.workers[1:] {
		e.helpers.Go(func() {
			w.prepare(position)
			w.deepen(func() {})
		})
	}
	primary.deepen(func() {
		if progress != nil {
			progress(primary.result())
		}
	})
	e.halt.Store(true)
	e.helpers.Wait()

	best := primary
	for _, w := range e.workers[1:] {
		if w.hasBetterMove(best) {
			best = w
		}
	}
	return best.result()
}

// hasBetterMove reports whether w's best move is to be played rather than other's. They differ
// when the search has stopped before one could read the other's result in the table.
func (w *worker) hasBetterMove(other *worker) bool {
	ours, theirs := w.rootMoves[0], other.rootMoves[0]
	switch {
	case ours.Score > proven || theirs.Score > proven:
		return ours.Score > theirs.Score
	case !other.rootMoves[other.rootAt(ours.Point)].notLost():
		return false
	case !w.rootMoves[w.rootAt(theirs.Point)].notLost():
		return true
	}
	return ours.Depth > theirs.Depth || ours.Depth == theirs.Depth && ours.Score > theirs.Score
}

func (w *worker) result() Result {
	return Result{Choices: w.rootMoves, Line: w.line, Nodes: w.total.Load() + w.nodes - w.counted}
}
