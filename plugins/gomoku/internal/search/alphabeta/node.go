package alphabeta

import (
	"math"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

// A frame is what the search keeps for one ply.
type frame struct {
	picker
	deferred   deferredMoves
	value      int  // the network's
	threatened bool // by an open three
	line       []board.Point
	tried      [8]board.Point
	points     [board.MaxSize * board.MaxSize]board.Point
	ranks      [board.MaxSize * board.MaxSize]rankedMove
}

// begin resets the frame's move picker, which will return first before the other moves.
func (f *frame) begin(first board.Point) {
	f.picker = picker{first: first}
	f.deferred.clear()
}

// A node holds the arguments of a search: the window, the distance from the root and the depth
// left.
type node struct {
	alpha, beta, ply int
	depth            float32
}

// principal reports whether this is a PV node, one with an open window.
func (n node) principal() bool { return n.beta-n.alpha > 1 }

// child returns the node after a move, with the whole window.
func (n node) child(depth float32) node { return node{-n.beta, -n.alpha, n.ply + 1, depth} }

// nullWindow returns the node after a move, with a window that tests only whether it beats alpha.
func (n node) nullWindow(depth float32) node {
	return node{-n.alpha - 1, -n.alpha, n.ply + 1, depth}
}

var logs = func() (t [board.Points]float32) {
	for i := 1; i < len(t); i++ {
		t[i] = float32(math.Round(64*math.Log(float64(i))) / 64)
	}
	return t
}()

// search returns the mover's score, or a bound on it outside the window. It is a proven win or
// loss only if no move was pruned on the losing side. Once the worker is stopped, the result is
// void.
func (w *worker) search(n node) int {
	b, f := w.board, &w.stack[n.ply]
	f.line = f.line[:0]
	if score, ok := w.decided(n.ply); ok {
		return score
	}
	opponent := b.Side().Other()
	if b.Count(opponent, board.Five) > 0 {
		return w.block(n)
	}
	// Nothing that is left to find here can be quicker than a win already known.
	if soonest := win - n.ply - 5; soonest <= n.alpha {
		return soonest
	}
	if soonest := -win + n.ply + 4; soonest >= n.beta {
		return soonest
	}

	known := w.table.probe(b.Hash())
	score := known.score(n.ply)
	if !n.principal() && known.cutsOff(score, n.alpha, n.beta, n.depth) || n.depth <= 0 && known.proves(score) {
		return score
	}
	f.value, f.threatened = w.eval.Value(), w.threatened()
	if n.depth <= 0 {
		return w.leaf(f.value, n.beta, n.ply)
	}
	if !n.principal() {
		if score, ok := w.prune(n, known); ok {
			return score
		}
	}
	if w.uses(Reductions) && known.move() == board.None && n.depth > 3 {
		n.depth -= w.ReductionIfUnknown
	}
	f.begin(known.move())
	return w.expand(n)
}

// block searches the forced answer to a four.
func (w *worker) block(n node) int {
	b, f := w.board, &w.stack[n.ply]
	p := b.FivePoint(b.Side().Other())
	if b.Forbidden(b.Side(), p) {
		return -win + n.ply + 2
	}
	if w.uses(Extension) {
		n.depth += w.FourExtension
	}
	w.play(p)
	score := -w.search(n.child(n.depth - 1))
	b.Undo()
	f.line = append(append(f.line, p), w.stack[n.ply+1].line...)
	return score
}

// prune applies razoring and futility pruning. If ok, score stands for the search of the position.
func (w *worker) prune(n node, known entry) (score int, ok bool) {
	value := w.stack[n.ply].value
	if stored := known.score(n.ply); !isProven(stored) &&
		(stored > value && known.bound()&lowerBound != 0 || stored < value && known.bound()&upperBound != 0) {
		value = stored
	}
	if w.uses(Razoring) && n.depth < w.RazorDepth && value+int(w.RazorBase+w.RazorPerPly*n.depth) < n.alpha {
		return w.leaf(value, n.beta, n.ply), true
	}
	margin := w.FutilityBase + w.FutilityPerPly*n.depth
	if w.stack[n.ply].threatened {
		margin += w.FutilityThreatened
	}
	if w.uses(Futility) && n.beta > -proven && value-int(margin) >= n.beta {
		return (value + n.beta) / 2, true
	}
	return 0, false
}

// expand searches the moves of a position.
func (w *worker) expand(n node) int {
	b, f := w.board, &w.stack[n.ply]
	best, bestMove, kind, count := -infinity, board.None, upperBound, 0
	for n.alpha < n.beta {
		m, ok := w.nextMove(n, best < -proven)
		if !ok {
			break
		}
		if w.isExclusive(n, m) && !n.principal() && kind == upperBound {
			// Another thread may have settled the position meanwhile.
			if e := w.table.probe(b.Hash()); e.cutsOff(e.score(n.ply), n.alpha, n.beta, n.depth) {
				return e.score(n.ply)
			}
		}
		f.tried[min(count, len(f.tried)-1)] = m.point
		count++
		score := w.tryExclusive(n, m)
		if w.stopped {
			return 0
		}
		best = max(best, score)
		if score > n.alpha {
			if n.principal() {
				f.line = append(append(f.line[:0], m.point), w.stack[n.ply+1].line...)
			}
			n.alpha, bestMove, kind = score, m.point, exactScore
		}
	}
	switch {
	case f.threatened && best < n.beta:
		best = max(best, -win+n.ply+4) // what any move but a defence comes to
	case count == 0:
		return 0 // only forbidden points are left
	}
	if best >= n.beta {
		kind = lowerBound
		w.reward(n, bestMove, count)
	}
	w.table.store(b.Hash(), bestMove, best, n.ply, n.depth, kind)
	return best
}

// nextMove returns the next move to search, and at the end the deferred ones. While lost is set,
// as every move so far loses, it prunes none.
func (w *worker) nextMove(n node, lost bool) (m orderedMove, ok bool) {
	b, f := w.board, &w.stack[n.ply]
	for f.stage != exhausted {
		p, gap := w.pick(f, lost)
		if p == board.None || !lost && w.isLate(n, f.picked, gap) {
			f.stage = exhausted
		} else if !b.Forbidden(b.Side(), p) {
			f.picked++
			m = orderedMove{p, f.picked, gap}
			if !w.deferIfBusy(n, m) {
				return m, true
			}
		}
	}
	return f.deferred.take()
}

// isLate reports whether a move, and so all after it, is too unlikely to be worth a search.
func (w *worker) isLate(n node, count int, gap float32) bool {
	if !w.uses(MoveCount) {
		return false
	}
	return float32(count) >= w.CountBase+w.CountPerPly*n.depth || gap > w.GapBase+w.GapPerPly*n.depth
}

// try searches one move, with late move reductions and a null window for all but the first.
func (w *worker) try(n node, m orderedMove) int {
	f, depth := &w.stack[n.ply], n.depth-1
	if w.uses(Extension) && f.threatened {
		depth += w.ThreeExtension
	}
	prefetch(w.table.bucket(w.board.HashAfter(m.point)))
	w.play(m.point)
	score := n.alpha + 1
	if m.order > 1 {
		var reduction float32
		if w.uses(Reductions) && depth > 0 {
			reduction = w.ReductionByOrder*logs[m.order]*logs[int(n.depth)+1] + w.ReductionByGap*m.gap
			if n.principal() {
				reduction *= w.ReductionOnPV
			}
		}
		score = -w.search(n.nullWindow(depth - reduction))
		if score > n.alpha && reduction > retryAbove {
			score = -w.search(n.nullWindow(depth))
		}
	}
	if m.order == 1 || score > n.alpha && score < n.beta {
		score = -w.search(n.child(depth))
	}
	w.board.Undo()
	return score
}

// reward raises the history of a move that refuted its position, and lowers those tried before.
func (w *worker) reward(n node, p board.Point, count int) {
	f := &w.stack[n.ply]
	if !w.uses(History) {
		return
	}
	amount := min(int(w.HistoryPerPly*(n.depth+1)), historyLimit/4)
	w.updateHistory(p, amount)
	for _, q := range f.tried[:min(count, len(f.tried))-1] {
		w.updateHistory(q, -amount)
	}
}
