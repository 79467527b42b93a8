package train

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/selfplay"
)

// games has one game under each rule.
var games = sync.OnceValue(func() (all []selfplay.Game) {
	random := rand.New(rand.NewPCG(1, 0))
	for rule := range board.Rules {
		side := 15 + 5*int(rule%2)
		all = append(all, selfplay.NewPlayer(nnue.Fitted(), board.Format{Cols: side, Rows: side, Rule: rule}, 200, random).Play())
	}
	return all
})

// eachPosition calls visit with the first sample of each game, and the lines composed for it.
func eachPosition(trainer *Trainer, visit func(*board.Board, target)) {
	for _, g := range games() {
		l, rule := &trainer.learner, g.Format.Rule
		l.lines.compose(l.weights, rule, trainer.sources[rule])
		for b, target := range trainer.replayer.positions(samplesOf(&g)[0]) {
			visit(b, target)
		}
		l.dLines.distribute(&l.dWeights, rule, trainer.sources[rule])
	}
}

func TestTheEngineComputesWhatWasFitted(t *testing.T) {
	trainer, ranked := New(nnue.FittedWeights()), 0
	eachPosition(trainer, func(b *board.Board, target target) {
		m, e := trainer.learner.model, nnue.NewEvaluator(nnue.Fitted(), b)
		if got, want := float32(e.Value())/nnue.Logit, m.value(b); math.Abs(float64(got-want)) > 0.1 {
			t.Errorf("%+v after %d stones: the value is %.3f, want %.3f", b.Format, b.Stones(), got, want)
		}
		if len(target.moves) == 0 {
			return
		}
		ranked++
		ranks := make([]int32, len(target.moves))
		e.Rank(ranks, target.moves)
		m.rank(b, target.moves)
		for i, rank := range ranks {
			got, want := float64(rank-ranks[target.best])/nnue.Nat, math.Log(float64(m.odds[i]/m.odds[target.best]))
			if want > -10 && math.Abs(got-want) > 0.2 {
				t.Errorf("%+v after %d stones: a move is %.3f from the best, want %.3f", b.Format, b.Stones(), got, want)
			}
		}
	})
	if ranked == 0 {
		t.Error("no position had moves")
	}
}

func TestGradientMatchesTheSlopeOfTheLoss(t *testing.T) {
	w := Random(rand.New(rand.NewPCG(2, 0)))
	// Lift the features off zero, where the loss has a corner and the weights are held by their bounds.
	for _, p := range blankPatterns {
		for i := range w.Patterns[0][p] {
			w.Patterns[0][p][i], w.Patterns[1][p][i] = -0.05, -0.05
		}
	}
	for i := range w.RegionBias {
		w.RegionBias[i] = -0.05
	}
	trainer := New(w)
	l := &trainer.learner
	eachPosition(trainer, func(b *board.Board, target target) { l.learn(b, target, new(Loss)) })
	entropy := func() (sum float64) {
		eachPosition(trainer, func(b *board.Board, target target) {
			var loss Loss
			got, want := float64(l.measure(b, target, &loss)), float64(target.chance)
			sum += loss.policy - valueWeight*(want*math.Log(got)+(1-want)*math.Log(1-got))
		})
		return sum
	}
	parts := func(w *nnue.Weights) map[string][]float32 {
		return map[string][]float32{
			"patterns": floats(&w.Patterns), "shapes": floats(&w.Shapes), "roles": floats(&w.RoleShapes), "mix": floats(&w.Mix),
			"mix bias": floats(&w.MixBias), "region": floats(&w.Region), "hidden": floats(&w.Hidden), "second": floats(&w.Second),
			"output": floats(&w.Output), "policy": floats(&w.Policy), "recent": floats(&w.Recent),
		}
	}
	for name, weights := range parts(w) {
		gradient, squares := parts(&l.dWeights)[name], 0.0
		for _, d := range gradient {
			squares += float64(d * d)
		}
		const step = 1e-3
		move := func(steps float64) {
			for i, d := range gradient {
				weights[i] += d * float32(steps*step/math.Sqrt(squares))
			}
		}
		move(1)
		above := entropy()
		move(-2)
		slope := (above - entropy()) / (2 * step)
		move(1)
		if ratio := slope / math.Sqrt(squares); !(ratio > 0.95 && ratio < 1.05) {
			t.Errorf("%s: the slope is %g, and the gradient's length %g", name, slope, math.Sqrt(squares))
		}
	}
}

func TestPassesLowerTheLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 0))
	trainer, game := New(Random(random)), games()[:1]
	before := trainer.Measure(game)
	for range 5 {
		trainer.Pass(game, 0.1, 0.1, random)
	}
	if after := trainer.Measure(game); after.Value() >= before.Value() || after.Policy() >= before.Policy() {
		t.Errorf("from %v to %v", before, after)
	}
}
