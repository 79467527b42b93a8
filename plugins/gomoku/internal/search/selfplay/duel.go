package selfplay

import (
	"context"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// A duel is ended early as a win once both sides' scores are past decisive, and as a draw after
// duelTurns.
const decisive, duelTurns = 4 * nnue.Logit, 90

// Duel plays an opening twice between two engines, with the colours swapped, and returns the first
// one's wins less its losses. It leaves b empty.
func Duel(engines [2]*alphabeta.Engine, b *board.Board, opening []board.Point, nodes int64) (lead int) {
	for first := range engines {
		for _, p := range opening {
			b.Play(p)
		}
		lead += (1 - 2*first) * playOut(engines[first], engines[1-first], b, nodes)
		b.Clear()
	}
	return lead
}

// playOut returns 1 if the mover wins, -1 if the other does, and 0 for a draw.
func playOut(mover, other *alphabeta.Engine, b *board.Board, nodes int64) int {
	mover.ClearTable(0)
	other.ClearTable(0)
	sign, last := 1, 0
	for range duelTurns {
		choices := mover.Search(context.Background(), b, alphabeta.Limits{Nodes: nodes}, nil).Choices
		if len(choices) == 0 {
			break
		}
		score := sign * choices[0].Score
		switch proven := alphabeta.WinIn(choices[0].Score) > 0; {
		case proven:
			return sign
		case min(score, last) > decisive:
			return 1
		case max(score, last) < -decisive:
			return -1
		}
		b.Play(choices[0].Point)
		mover, other, sign, last = other, mover, -sign, score
	}
	return 0
}
