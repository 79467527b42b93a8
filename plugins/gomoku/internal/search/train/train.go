// Package train fits the network's weights to games of self-play: the value to the search's scores
// and to the course of the game, and the policy to the search's choices.
//
// It is plain Go. Built with GOEXPERIMENT=simd for amd64 it uses AVX2, and is many times quicker.
package train

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/selfplay"
)

const (
	// batchSamples is about 400 positions.
	batchSamples = 128
	// warmUp is the number of steps over which the rate rises to its peak.
	warmUp = 100
)

// A Loss is how far the network is from its targets.
type Loss struct {
	value, policy    float64
	values, policies int
}

// Value returns the mean squared error of the chance to win.
func (l Loss) Value() float64 { return l.value / float64(l.values) }

// Policy returns the mean cross entropy of the best move.
func (l Loss) Policy() float64 { return l.policy / float64(l.policies) }

func (l Loss) String() string {
	return fmt.Sprintf("value %.5f, policy %.3f over %d positions", l.Value(), l.Policy(), l.values)
}

// A Trainer changes one set of weights.
type Trainer struct {
	learner   learner
	optimiser optimiser
	replayer  replayer
	sources   [board.Rules][][2]nnue.Source
}

// New returns a trainer for w.
func New(w *nnue.Weights) *Trainer {
	t := &Trainer{learner: learner{model: newModel(w)}, replayer: replayer{boards: map[board.Format]*board.Board{}}}
	for rule := range board.Rules {
		t.sources[rule] = nnue.Sources(rule)
	}
	return t
}

// A batch is samples of one rule, so that one table of lines serves them all.
type batch []sample

func (b batch) rule() board.Rule { return b[0].game.Format.Rule }

// batchesOf deals out every position of the games.
func batchesOf(games []selfplay.Game, random *rand.Rand) (batches []batch) {
	var byRule [board.Rules]batch
	for i := range games {
		rule := games[i].Format.Rule
		byRule[rule] = append(byRule[rule], samplesOf(&games[i])...)
	}
	for _, samples := range byRule {
		shuffle(samples, random)
		batches = slices.AppendSeq(batches, slices.Chunk(samples, batchSamples))
	}
	shuffle(batches, random)
	return batches
}

func shuffle[T any](s []T, random *rand.Rand) {
	random.Shuffle(len(s), func(i, j int) { s[i], s[j] = s[j], s[i] })
}

// Pass learns once from every position of the games, at a rate that goes evenly from one number to
// another. It returns the loss on the way.
func (t *Trainer) Pass(games []selfplay.Game, fromRate, toRate float64, random *rand.Rand) (loss Loss) {
	l, batches := &t.learner, batchesOf(games, random)
	for i, batch := range batches {
		rule := batch.rule()
		l.lines.compose(l.weights, rule, t.sources[rule])
		for _, s := range batch {
			for b, target := range t.replayer.positions(s) {
				l.learn(b, target, &loss)
			}
		}
		l.dLines.distribute(&l.dWeights, rule, t.sources[rule])
		rate := fromRate + (toRate-fromRate)*float64(i)/float64(len(batches))
		t.optimiser.step(l.weights, &l.dWeights, float32(rate*min(1, float64(t.optimiser.steps+1)/warmUp)))
	}
	return loss
}

// Measure returns the loss on games, and learns nothing from them.
func (t *Trainer) Measure(games []selfplay.Game) (loss Loss) {
	m := t.learner.model
	for _, batch := range batchesOf(games, rand.New(rand.NewPCG(0, 0))) {
		m.lines.compose(m.weights, batch.rule(), t.sources[batch.rule()])
		for _, s := range batch {
			for b, target := range t.replayer.positions(s) {
				m.measure(b, target, &loss)
			}
		}
	}
	return loss
}
