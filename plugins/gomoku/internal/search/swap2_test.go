package search

import (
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
