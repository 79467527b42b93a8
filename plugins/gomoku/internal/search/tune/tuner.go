package tune

import (
	"context"
	"math/rand/v2"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

const batch = 256

// A Tuner holds a network and the positions that it learns from.
type Tuner struct {
	model   *model
	random  *rand.Rand
	board   *board.Board
	samples []sample
}

// New returns a tuner with random weights. The same seed and calls give the same weights on
// one kind of processor.
func New(seed uint64) *Tuner {
	random := rand.New(rand.NewPCG(seed, 0))
	return &Tuner{model: newModel(random), random: random, board: board.New(format)}
}

// Weights returns the network as it stands.
func (t *Tuner) Weights() *nnue.Weights { return t.model.quantise() }

// Play plays games with the network at so many nodes a move, and keeps the latest positions
// up to a number.
func (t *Tuner) Play(ctx context.Context, games int, nodes int64, keep int) (played []Game) {
	player := newSelfPlayer(nnue.NewNetwork(t.Weights()), nodes, t.random)
	for i := 0; i < games && ctx.Err() == nil; i++ {
		played = append(played, player.play(ctx))
	}
	t.Add(played, keep)
	return played
}

// Add takes in the positions of games, and keeps the latest up to a number.
func (t *Tuner) Add(games []Game, keep int) {
	for _, g := range games {
		t.samples = append(t.samples, g.samples(t.board)...)
		old := max(0, len(t.samples)-keep)
		clear(t.samples[:old])
		t.samples = t.samples[old:]
	}
}

// Positions returns the number of positions kept.
func (t *Tuner) Positions() int { return len(t.samples) }

// Loss is how far the network is from its targets, on average.
type Loss struct {
	// Value is the squared error of the chance to win, and Policy the best move's cross entropy.
	Value, Policy float64
}

// Fit learns from so many positions drawn at random, at a rate that falls from the given one
// to zero. It returns the loss over the last fifth.
func (t *Tuner) Fit(draws int, rate float32) Loss {
	var loss Loss
	var values, policies float64
	for steps, step := draws/batch, 0; step < steps; step++ {
		if step == steps*4/5 {
			loss, values, policies = Loss{}, 0, 0
		}
		for range batch {
			s := &t.samples[t.random.IntN(len(t.samples))]
			loss.Value += float64(t.model.learnValue(s))
			values++
			if len(s.moves) > 1 {
				loss.Policy += float64(t.model.learnPolicy(s))
				policies++
			}
		}
		t.model.step(rate * float32(steps-step) / float32(steps))
	}
	return Loss{Value: loss.Value / values, Policy: loss.Policy / policies}
}
