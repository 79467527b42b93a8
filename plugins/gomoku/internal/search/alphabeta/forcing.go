package alphabeta

import "github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"

// decided returns the score of a position that the counts of threats settle with no search.
func (w *worker) decided(ply int) (score int, ok bool) {
	b := w.board
	me, opponent := b.Side(), b.Side().Other()
	cramped := b.Cramped()
	switch fives := b.Count(opponent, board.Five); {
	case b.Count(me, board.Five) > 0:
		return win - ply - 1, true
	case cramped && b.Stuck():
		return 0, true
	case fives > 1:
		return -win + ply + 2, true
	case b.Full(), ply >= maxPly:
		return 0, true
	case fives == 1, cramped && me == board.White:
		return 0, false
	case b.Count(me, board.Winning) > 0:
		return win - ply - 3, true
	}
	// With no four to gain time by, the opponent can stop only one of two threats. In renju
	// black's second threat may turn out to be forbidden.
	if b.Count(opponent, board.Four) == 0 && b.Count(me, board.FourThree)+b.Count(me, board.TwoThrees) > 0 &&
		(me == board.White || b.Rule != board.Renju) {
		return win - ply - 5, true
	}
	return 0, false
}

// threatened reports whether the mover loses by any move but a four or a defence against a three.
func (w *worker) threatened() bool {
	return w.board.Count(w.board.Side().Other(), board.Winning) > 0 && !w.board.Cramped()
}

// leaf scores a position at the end of the main search, in which the mover faces no four.
func (w *worker) leaf(value, beta, ply int) int {
	if value < beta && w.uses(Fours) {
		if score := w.fours(ply); score > 0 {
			return score
		}
	}
	return value
}

// fours looks for a win by continuous fours, and returns its score, or 0. It gives up after
// some nodes, since a position rich in fours has more orders of them than can be tried.
func (w *worker) fours(ply int) int {
	return w.nextFour(ply, board.None, w.nodes+foursNodes)
}

// nextFour tries the fours that use the last one's stone, which keeps the search narrow.
func (w *worker) nextFour(ply int, last board.Point, until int64) int {
	b := w.board
	me, opponent := b.Side(), b.Side().Other()
	if b.Count(me, board.Four) == 0 || w.nodes >= until {
		return 0
	}
	moves := w.stack[ply].points[:0]
	if b.Count(opponent, board.Five) > 0 {
		if p := b.FivePoint(opponent); b.Threats(me, p)&board.Four != 0 {
			return w.tryFour(p, ply, until)
		}
		return 0
	}
	// Any four of white's may win in renju, where its block can be forbidden.
	anyFour := me == board.White && b.Rule == board.Renju
	moves = b.AppendThreats(moves, me, board.Four)
	for i, p := range moves {
		if b.Threats(me, p)&board.FourThree != 0 {
			moves[0], moves[i] = p, moves[0]
		}
	}
	for _, p := range moves {
		if !anyFour && !b.Chains(me, p) {
			continue
		}
		if _, _, inLine := p.LineTo(last); last != board.None && !inLine && b.Threats(me, p)&board.FourThree == 0 {
			continue
		}
		if score := w.tryFour(p, ply, until); score > 0 {
			return score
		}
	}
	return 0
}

// tryFour plays the four at p and its block, and goes on from there.
func (w *worker) tryFour(p board.Point, ply int, until int64) int {
	b := w.board
	me, opponent := b.Side(), b.Side().Other()
	if w.stopped || b.Forbidden(me, p) {
		return 0
	}
	w.play(p)
	score, ok := w.decided(ply + 1)
	if ok {
		score = -score
	} else if block := b.FivePoint(me); b.Forbidden(opponent, block) {
		score = win - ply - 3
	} else {
		w.play(block)
		score, ok = w.decided(ply + 2)
		if !ok {
			score = w.nextFour(ply+2, p, until)
		}
		b.Undo()
	}
	b.Undo()
	return max(score, 0)
}
