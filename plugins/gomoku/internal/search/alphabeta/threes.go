package alphabeta

import (
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// This file looks for a win by continuous threes and fours, of which the first move may be a quiet
// one. Its scores are the attacker's: a proven win, or 0. Proofs go into the table for the main
// search to find.

// failureSalt changes the hash under which a failed attack is stored, since that says nothing
// about the position's true score.
const failureSalt = 0x9e3779b97f4a7c15

// attackRoot deepens the attack for as long as it has had less than its share of the nodes. It
// gives up a depth that takes as many as the whole search so far.
func (w *worker) attackRoot() {
	if score := w.rootMoves[0].Score; !w.uses(Threes) || score < threesScore || score > proven {
		return
	}
	w.attackUntil = 2 * w.nodes
	for float32(w.attackNodes) < threesShare*float32(w.nodes) && w.attackDepth < MaxDepth && !w.stopped {
		before := w.nodes
		w.attackDepth++
		score, p := w.attack(0, float32(w.attackDepth), true)
		w.attackNodes += w.nodes - before
		if i := w.rootAt(p); score > 0 && i >= 0 {
			w.rootMoves[i].Score, w.rootMoves[i].Depth = score, w.depth
			w.promote(i)
			return
		}
	}
}

// attack tries the mover's threes and fours, and at the root any move. An unlikely one uses up more
// depth. quiet says that the defender has answered the root's move with nothing but fours.
func (w *worker) attack(ply int, depth float32, quiet bool) (score int, move board.Point) {
	b, f := w.board, &w.stack[ply]
	me, opponent := b.Side(), b.Side().Other()
	if score, ok := w.decided(ply); ok {
		return max(score, 0), board.None
	}
	if b.Count(opponent, board.Five) > 0 {
		move = b.FivePoint(opponent)
		return w.tryAttack(move, ply, depth, quiet), move
	}
	if known := w.table.probe(b.Hash()); known.bound()&lowerBound != 0 && known.score(ply) > proven {
		return known.score(ply), known.move()
	}
	if failed := w.table.probe(b.Hash() ^ failureSalt); failed != 0 && failed.depth() >= depth {
		return 0, board.None
	}
	left := depth
	if ply > 0 {
		if score := w.fours(ply); score > 0 || depth <= 0 {
			return score, board.None
		}
		// An attack that has spoilt the position seldom comes through.
		left -= max(0, 1-float32(w.eval.Value())/(2*nnue.Logit))
	}
	switch {
	case b.Count(opponent, board.Winning) > 0:
		w.rank(f, b.AppendDefences(f.points[:0]))
	case ply == 0:
		w.rank(f, b.AppendNear(f.points[:0]))
	default:
		w.rank(f, b.AppendThreats(f.points[:0], me, board.Three|board.Four))
	}
	for f.next < len(f.ranked) {
		p, gap := f.take()
		if left < threesByGap*gap {
			break
		}
		if score := w.tryAttack(p, ply, left-1-threesByGap*gap, ply == 0); score > 0 {
			w.table.store(b.Hash(), p, score, ply, 0, lowerBound)
			return score, p
		}
	}
	w.table.store(b.Hash()^failureSalt, board.None, 0, ply, depth, upperBound)
	return 0, board.None
}

func (w *worker) tryAttack(p board.Point, ply int, depth float32, quiet bool) (score int) {
	if b := w.board; !w.stopped && w.nodes < w.attackUntil && !b.Forbidden(b.Side(), p) {
		w.play(p)
		score = w.defend(ply+1, depth, quiet)
		b.Undo()
	}
	return score
}

// defend returns the attacker's slowest win over all the mover's answers to a threat, or to the
// root's quiet move.
func (w *worker) defend(ply int, depth float32, quiet bool) int {
	b, f := w.board, &w.stack[ply]
	me, opponent := b.Side(), b.Side().Other()
	if score, ok := w.decided(ply); ok {
		return max(-score, 0)
	}
	slowest := win - ply - 4
	switch {
	case b.Count(opponent, board.Five) > 0:
		slowest = win - ply - 2
		w.rank(f, append(f.points[:0], b.FivePoint(opponent)))
	case w.threatened():
		w.rank(f, b.AppendDefences(f.points[:0]))
	case quiet:
		w.rank(f, b.AppendEmpty(f.points[:0]))
	default:
		return 0
	}
	for f.next < len(f.ranked) && slowest > 0 {
		if p, _ := f.take(); !b.Forbidden(me, p) {
			w.play(p)
			score, _ := w.attack(ply+1, depth, quiet)
			b.Undo()
			slowest = min(slowest, score)
		}
	}
	return slowest
}
