package search

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestProposedOpeningsAreEvenAndVaried(t *testing.T) {
	proposer, judge := New(), New()
	proposer.Nodes, judge.Nodes = 400, 20_000
	empty, _ := rules.NewGame(rules.Freestyle, 15)
	seen := map[sdk.Cell]bool{}
	for seed := range uint64(3) {
		stones := proposer.Swap2(t.Context(), empty.Position(), sdk.Budget{Time: time.Hour, Seed: seed})
		game, err := rules.NewGame(rules.Freestyle, 15, stones...)
		if err != nil || len(stones) != swap2.First {
			t.Fatalf("it proposed %v: %v", stones, err)
		}
		seen[stones[0]] = true
		if score := judge.Analyse(t.Context(), game.Position(), sdk.Budget{}, nil).Choices[0].Score; max(score, -score) > 150 {
			t.Errorf("a deeper search gives %v the score %d", stones, score)
		}
	}
	if len(seen) < 2 {
		t.Error("every seed gives the same opening")
	}
}

// BenchmarkSwap2 plays out one opening an iteration, and reports the scores of black and of the side
// that chose its colour. The more even the openings, the less that choice is worth.
func BenchmarkSwap2(b *testing.B) {
	const drawAfter = 100
	empty, _ := rules.NewGame(rules.Freestyle, 15)
	for _, kind := range []string{"random", "proposed"} {
		b.Run(kind, func(b *testing.B) {
			engine := New()
			var black, chooser, games float64
			for b.Loop() {
				games++
				budget := sdk.Budget{Time: time.Second, Seed: uint64(games)}
				stones := randomOpening(*empty.Position(), rand.New(rand.NewPCG(budget.Seed, 1))).History
				engine.Nodes = 0
				if kind == "proposed" {
					stones = engine.Swap2(b.Context(), empty.Position(), budget)
				}
				game, _ := rules.NewGame(rules.Freestyle, 15, stones...)
				engine.Reset()
				takesBlack := len(engine.Swap2(b.Context(), game.Position(), budget)) == 0
				for engine.Nodes = 5000; !game.Result().Over() && game.Len() < drawAfter; {
					_ = game.Play(engine.Analyse(b.Context(), game.Position(), sdk.Budget{}, nil).Choices[0].Cell)
				}
				points := map[rules.Stone]float64{rules.Black: 1, rules.None: 0.5}[game.Result().Winner]
				black += points
				if !takesBlack {
					points = 1 - points
				}
				chooser += points
			}
			b.ReportMetric(100*black/games, "black-%")
			b.ReportMetric(100*chooser/games, "chooser-%")
		})
	}
}
