package alphabeta

import (
	"cmp"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/search/internal/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/search/internal/nnue"
)

// A worker is one thread of a search, with all the memory that it needs.
type worker struct {
	*Engine
	board   *board.Board
	eval    *nnue.Evaluator
	stack   [maxPly + 2]frame
	history [2][board.Points]int16

	// counted of the nodes are in the engine's total, and attackNodes went to continuous threes.
	nodes, counted, attackNodes int64
	attackDepth                 int
	stopped                     bool
	roots                       []Choice
	depth                       int // of the last whole iteration
	line                        []board.Point
}

func newWorker(e *Engine) *worker {
	w := &worker{Engine: e, roots: make([]Choice, 0, board.Points), line: make([]board.Point, 0, maxPly+1)}
	for i := range w.stack {
		w.stack[i].line = make([]board.Point, 0, maxPly+1)
	}
	return w
}

func (w *worker) uses(h Heuristics) bool { return w.Without&h == 0 }

// checkEvery is the number of nodes between two looks at the limits: about a tenth of a millisecond.
const checkEvery = 128

func (w *worker) play(p board.Point) {
	w.board.Play(p)
	if w.nodes++; w.nodes%checkEvery == 0 {
		w.checkLimits()
	}
}

func (w *worker) checkLimits() {
	total := w.total.Add(w.nodes - w.counted)
	w.counted = w.nodes
	if w.halt.Load() || w.limits.Nodes > 0 && total >= w.limits.Nodes ||
		!w.limits.Deadline.IsZero() && time.Until(w.limits.Deadline) <= 0 {
		w.stopped = true
	}
	select {
	case <-w.done:
		w.stopped = true
	default:
	}
}

// farGap ranks the moves far from any stone, of which the network has learnt nothing.
const farGap = 20

// prepare takes over a position, and lists the moves worth a search, most promising first.
func (w *worker) prepare(from *board.Board) {
	if w.board == nil || w.board.Format != from.Format {
		w.board = board.New(from.Format)
		w.eval = nnue.NewEvaluator(w.Network, w.board)
	}
	b, f := w.board, &w.stack[0]
	b.CopyFrom(from)
	w.history, w.stopped, w.depth = [2][board.Points]int16{}, false, 0
	w.nodes, w.counted, w.attackNodes, w.attackDepth = 0, 0, 0, 0
	w.roots, w.line, f.threatened = w.roots[:0], w.line[:0], false

	me, foe, none := b.Side(), b.Side().Other(), f.points[:0]
	switch {
	case b.Stones() == 0:
		w.addRoots(append(none, board.At(b.Cols/2, b.Rows/2)), 0)
	case b.Count(me, board.Five) > 0:
		w.addRoots(b.AppendThreats(none, me, board.Five)[:1], 0)
	case b.Count(foe, board.Five) > 0:
		w.addRoots(b.AppendThreats(none, foe, board.Five), 0)
	case b.Count(me, board.Winning) > 0:
		w.addRoots(b.AppendThreats(none, me, board.Winning)[:1], 0)
	case b.Count(foe, board.Winning) > 0:
		f.threatened = true
		if w.addRoots(b.AppendDefences(none), 0); len(w.roots) == 0 {
			w.addRoots(b.AppendThreats(none, foe, board.Winning), 0)
		}
	}
	if len(w.roots) == 0 {
		w.addRoots(b.AppendNear(none), 0)
		w.addRoots(b.AppendFar(none), farGap)
	}
	if len(w.roots) > 0 {
		w.line = append(w.line, w.roots[0].Point)
	}
}

func (w *worker) addRoots(moves []board.Point, leastGap float32) {
	b, f := w.board, &w.stack[0]
	w.rank(f, moves)
	for range moves {
		if p, gap := f.take(); !b.Forbidden(b.Side(), p) {
			w.roots = append(w.roots, Choice{Point: p, gap: max(gap, leastGap)})
		}
	}
}

// deepen searches ever deeper until a limit is reached or there is no more to learn.
func (w *worker) deepen(first int, report func()) {
	b := w.board
	if b.Count(b.Side(), board.Five) > 0 {
		w.roots[0].Score, w.roots[0].Depth, w.depth = win-1, 1, 1
		return
	}
	sinceProof := 0
	for depth := first; depth <= cmp.Or(min(w.limits.Depth, MaxDepth), MaxDepth); depth++ {
		if w.iterate(depth); w.stopped {
			break
		}
		if w.depth = depth; depth > w.limits.ChoiceDepth {
			w.attackRoot()
		}
		report()
		if isProven(w.roots[0].Score) {
			sinceProof++ // a little more may find a shorter way
		}
		if sinceProof > 2 || depth >= 3 && w.total.Load() >= w.limits.ForcedNodes && w.hasNoChoice() || depth > b.Area()-b.Stones()+8 {
			break
		}
	}
	w.checkLimits()
}

// hasNoChoice reports whether all moves but one are known to lose.
func (w *worker) hasNoChoice() bool {
	return !slices.ContainsFunc(w.roots[1:], func(c Choice) bool { return c.Score >= -proven })
}

// iterate searches to one depth, first in a narrow window around the last score.
func (w *worker) iterate(depth int) {
	exact := 1
	if depth <= w.limits.ChoiceDepth {
		exact = max(1, w.limits.Choices)
	}
	n, width := node{alpha: -infinity, beta: infinity, depth: float32(depth)}, int(w.P[19])
	switch last := w.roots[0].Score; {
	case exact == 1 && last > proven:
		n.alpha = last - 1 // a proof is given up only for a shorter one
		w.searchRoot(n, exact)
		return
	case exact == 1 && depth > 3 && !isProven(last):
		n.alpha, n.beta = last-width, last+width
	}
	for {
		score := w.searchRoot(n, exact)
		switch width *= 2; {
		case w.stopped:
			return
		case score <= n.alpha:
			n.alpha = max(score-width, -infinity)
		case score >= n.beta:
			n.beta = min(score+width, infinity)
		default:
			return
		}
	}
}

// searchRoot finds true scores for the best few moves, and brings those to the front in order.
func (w *worker) searchRoot(n node, exact int) int {
	best, found := -infinity, 0
	for i := range w.roots {
		c := &w.roots[i]
		lost := best < -proven
		if !lost && found >= exact && c.gap > w.P[21]+w.P[13]*n.depth || !lost && c.Score < -proven {
			continue
		}
		count := i + 1
		if i < exact {
			count = 1
		}
		score := w.try(n, c.Point, count, c.gap)
		if w.stopped {
			break
		}
		best = max(best, score)
		if score <= n.alpha {
			if score < -proven {
				c.Score = score
			}
			continue
		}
		c.Score, c.Depth = score, int(n.depth)
		at := found
		for at > 0 && w.roots[at-1].Score < score {
			at--
		}
		moved := *c
		copy(w.roots[at+1:i+1], w.roots[at:i])
		w.roots[at] = moved
		if at == 0 {
			w.line = append(append(w.line[:0], moved.Point), w.stack[1].line...)
		}
		if score >= n.beta {
			break
		}
		if found++; found >= exact {
			n.alpha = w.roots[exact-1].Score
		}
	}
	return best
}
