package alphabeta

import (
	"cmp"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// A worker is one thread of a search, with all the memory that it needs.
type worker struct {
	*Engine
	board   *board.Board
	eval    *nnue.Evaluator
	stack   [maxPly + 2]frame
	history [2][board.Points]int16
	ranks   [board.MaxSize * board.MaxSize]int32
	// shortlists holds those of recent positions.
	shortlists *[1 << 14]shortlist

	// counted of the nodes are in the engine's total, and attackNodes went to continuous threes.
	nodes, counted, attackNodes int64
	attackUntil                 int64
	attackDepth                 int
	stopped                     bool
	rootMoves                   []Choice
	depth                       int // of the last whole iteration
	line                        []board.Point
}

func newWorker(e *Engine) *worker {
	w := &worker{Engine: e, shortlists: new([1 << 14]shortlist), rootMoves: make([]Choice, 0, board.Points), line: make([]board.Point, 0, maxPly+1)}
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
	w.nodes++
	if w.nodes%checkEvery == 0 {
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

// prepare copies a position, and lists the root moves, most promising first.
func (w *worker) prepare(from *board.Board) {
	if w.board == nil || w.board.Format != from.Format {
		w.board = board.New(from.Format)
		w.eval = nnue.NewEvaluator(w.Network, w.board)
		clear(w.shortlists[:])
	}
	b, f := w.board, &w.stack[0]
	b.CopyFrom(from)
	w.history, w.stopped, w.depth = [2][board.Points]int16{}, false, 0
	w.nodes, w.counted, w.attackNodes, w.attackDepth = 0, 0, 0, 0
	w.rootMoves, w.line, f.threatened = w.rootMoves[:0], w.line[:0], false
	f.value = w.eval.Value()

	me, opponent, none := b.Side(), b.Side().Other(), f.points[:0]
	switch {
	case b.Stones() == 0:
		w.addRoots(append(none, board.At(b.Cols/2, b.Rows/2)), 0)
	case b.Count(me, board.Five) > 0:
		w.addRoots(b.AppendThreats(none, me, board.Five)[:1], 0)
	case b.Count(opponent, board.Five) > 0:
		w.addRoots(b.AppendThreats(none, opponent, board.Five), 0)
	case b.Count(me, board.Winning) > 0 && !b.Cramped():
		w.addRoots(b.AppendThreats(none, me, board.Winning)[:1], 0)
	case w.threatened() && w.uses(Defences):
		f.threatened = true
		w.addRoots(b.AppendDefences(none), 0)
		if len(w.rootMoves) == 0 {
			w.addRoots(b.AppendThreats(none, opponent, board.Winning), 0)
		}
	}
	if len(w.rootMoves) == 0 {
		w.addRoots(b.AppendNear(none), 0)
		w.addRoots(b.AppendFar(none), farGap)
	}
	if len(w.rootMoves) > 0 {
		w.line = append(w.line, w.rootMoves[0].Point)
	}
}

func (w *worker) addRoots(moves []board.Point, leastGap float32) {
	b, f := w.board, &w.stack[0]
	w.rank(f, moves)
	for range moves {
		if p, gap := f.take(); !b.Forbidden(b.Side(), p) {
			w.rootMoves = append(w.rootMoves, Choice{Point: p, gap: max(gap, leastGap)})
		}
	}
}

// deepen runs iterative deepening until a limit is reached, the result is proven or the move is
// forced. It calls report after each iteration.
func (w *worker) deepen(report func()) {
	b := w.board
	if b.Count(b.Side(), board.Five) > 0 {
		w.rootMoves[0].Score, w.rootMoves[0].Depth, w.depth = win-1, 1, 1
		return
	}
	sinceProof := 0
	for depth := 1; depth <= cmp.Or(min(w.limits.Depth, MaxDepth), MaxDepth); depth++ {
		w.iterate(depth)
		if w.stopped {
			break
		}
		w.depth = depth
		if depth == w.limits.ChoiceDepth {
			w.scoreChoices(depth)
		} else if depth > 3 {
			w.attackRoot()
		}
		report()
		if isProven(w.rootMoves[0].Score) {
			sinceProof++ // a little more may find a shorter way
		}
		forced := depth >= 3 && w.nodes >= w.limits.ForcedNodes && !slices.ContainsFunc(w.rootMoves[1:], Choice.notLost)
		if sinceProof > 2 || forced || b.Stones() == 0 || depth > b.Area()-b.Stones()+8 {
			break
		}
	}
	w.replaceRefuted()
	w.checkLimits()
}

// replaceRefuted puts the move that holds out longest first. A stop may come after the best move
// was refuted, or shown to lose sooner, and before the others were searched again.
func (w *worker) replaceRefuted() {
	switch i := slices.IndexFunc(w.rootMoves, Choice.notLost); {
	case i > 0:
		w.promote(i)
		w.rootMoves[0].Score, w.rootMoves[0].Depth = -nnue.MaxValue, w.depth
	case i < 0:
		longest := slices.MaxFunc(w.rootMoves, func(a, b Choice) int { return cmp.Compare(a.Score, b.Score) })
		if longest.Score > w.rootMoves[0].Score {
			w.promote(w.rootAt(longest.Point))
		}
	}
}

// notLost reports whether the move has not been proven to lose.
func (c Choice) notLost() bool { return c.Score >= -proven }

// iterate searches to one depth, with an aspiration window around the last score.
func (w *worker) iterate(depth int) {
	// Looking for a shorter proof is expensive, so the window leaves proofs out until there is one.
	n, width := node{alpha: -proven, beta: proven, depth: float32(depth)}, max(1, int(w.Aspiration))
	switch last := w.rootMoves[0].Score; {
	case last > proven:
		n.alpha, n.beta = last-1, infinity
	case last < -proven:
		n.alpha, n.beta = -infinity, infinity
	case depth > 3:
		n.alpha, n.beta = last-width, last+width
	}
	for {
		score := w.searchRoot(n)
		width *= 2
		switch {
		case w.stopped, score > n.alpha && score < n.beta, isProven(score), w.rootMoves[0].Score > proven:
			return
		case score <= n.alpha:
			n.alpha = max(score-width, -proven)
		default:
			n.beta = min(score+width, proven)
		}
	}
}

// searchRoot searches the moves, and brings the best to the front.
func (w *worker) searchRoot(n node) int {
	best, f := -infinity, &w.stack[0]
	f.begin(board.None)
	for n.alpha < n.beta {
		m, ok := w.nextRoot(n, best < -proven)
		if !ok {
			break
		}
		score, i := w.tryExclusive(n, m), w.rootAt(m.point)
		if w.stopped {
			break
		}
		// Any move that holds out longer is better than a lost one, even below the window.
		better := score > n.alpha || score > best && w.rootMoves[0].Score < -proven
		if better || score < -proven {
			w.rootMoves[i].Score, w.rootMoves[i].Depth = score, int(n.depth)
		}
		if better {
			w.promote(i)
			w.line = append(w.line, w.stack[1].line...)
		}
		best, n.alpha = max(best, score), max(n.alpha, score)
	}
	return best
}

// nextRoot is nextMove for the root, whose moves keep their order between iterations.
func (w *worker) nextRoot(n node, lost bool) (m orderedMove, ok bool) {
	f := &w.stack[0]
	for f.picked < len(w.rootMoves) {
		c := w.rootMoves[f.picked]
		f.picked++
		m = orderedMove{c.Point, f.picked, c.gap}
		if (lost || c.notLost() && c.gap <= rootGapBase+w.GapPerPly*n.depth) && !w.deferIfBusy(n, m) {
			return m, true
		}
	}
	return f.deferred.take()
}

// rootAt returns the index of a move among the root moves, or -1.
func (w *worker) rootAt(p board.Point) int {
	return slices.IndexFunc(w.rootMoves, func(c Choice) bool { return c.Point == p })
}

// promote makes the ith move the best.
func (w *worker) promote(i int) {
	c := w.rootMoves[i]
	copy(w.rootMoves[1:], w.rootMoves[:i])
	w.rootMoves[0], w.line = c, append(w.line[:0], c.Point)
}

// scoreChoices gives the first few moves after the best a score of their own.
func (w *worker) scoreChoices(depth int) {
	for i := 1; i < min(w.limits.Choices, len(w.rootMoves)); i++ {
		c := &w.rootMoves[i]
		if score := w.try(node{alpha: -proven, beta: proven, depth: float32(depth)}, orderedMove{point: c.Point, order: 1}); !w.stopped {
			c.Score, c.Depth = score, depth
		}
	}
}
