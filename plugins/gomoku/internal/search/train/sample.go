package train

import (
	"iter"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/alphabeta"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/selfplay"
)

// tdLambda is the share of a position's target that comes from the positions after it, as in
// TD(λ).
const tdLambda = 0.8

// sampleEvery is the distance between the turns of one sample. Taking several turns from one replay of
// a game is cheaper than one, and turns so far apart have little in common.
const sampleEvery = 11

// A sample is some turns of a game: the first, and those that follow by steps of sampleEvery.
type sample struct {
	game *selfplay.Game
	// chances has the mover's chance to win at each turn of the game.
	chances []float32
	first   int
}

// samplesOf returns samples that have each turn of a game once.
func samplesOf(g *selfplay.Game) []sample {
	chances := make([]float32, len(g.Turns))
	for i, t := range slices.Backward(g.Turns) {
		chances[i] = sigmoid(float32(t.Score) / nnue.Logit)
		if i < len(g.Turns)-1 && t.Played == t.Best && alphabeta.WinIn(int(t.Score)) == 0 {
			chances[i] = (1-tdLambda)*chances[i] + tdLambda*(1-chances[i+1])
		}
	}
	samples := make([]sample, min(sampleEvery, len(g.Turns)))
	for i := range samples {
		samples[i] = sample{g, chances, i}
	}
	return samples
}

// A target is what the network should say of a position.
type target struct {
	chance float32
	// moves is empty where there is no best move to learn.
	moves []board.Point
	best  int
}

// A replayer sets up the positions of samples.
type replayer struct {
	boards map[board.Format]*board.Board
	room   [board.Points]board.Point
}

// positions yields each position of a sample that the search would ask the network about.
func (r *replayer) positions(s sample) iter.Seq2[*board.Board, target] {
	return func(yield func(*board.Board, target) bool) {
		g := s.game
		if r.boards[g.Format] == nil {
			r.boards[g.Format] = board.New(g.Format)
		}
		b := r.boards[g.Format]
		b.Clear()
		for _, p := range g.Opening {
			b.Play(p)
		}
		for i := s.first; i < len(g.Turns); i += sampleEvery {
			for _, t := range g.Turns[b.Stones()-len(g.Opening) : i] {
				b.Play(t.Played)
			}
			me, opponent := b.Side(), b.Side().Other()
			if b.Count(me, board.Five)+b.Count(opponent, board.Five)+b.Count(me, board.Winning) == 0 &&
				!yield(b, r.target(b, g.Turns[i], s.chances[i])) {
				return
			}
		}
	}
}

func (r *replayer) target(b *board.Board, t selfplay.Turn, chance float32) target {
	var moves []board.Point
	if nnue.Threatened(b) == 1 {
		moves = b.AppendDefences(r.room[:0])
	} else {
		moves = b.AppendNear(r.room[:0])
	}
	best := slices.Index(moves, t.Best)
	if best < 0 || len(moves) == 1 || alphabeta.WinIn(int(t.Score)) < 0 {
		moves = nil
	}
	return target{chance, moves, best}
}
