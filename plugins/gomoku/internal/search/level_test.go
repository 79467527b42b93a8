package search_test

import (
	"context"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A novice stands for a person in their first games, who sees only unbroken rows. It lengthens its
// longest row, unless the other side has a longer one to block.
type novice struct{}

func (novice) Solve(_ context.Context, from sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	pos, err := rules.FromSDK(from)
	if err != nil {
		return nil, err
	}
	row := func(c sdk.Cell, stone rules.Stone) (longest float64) {
		for _, step := range []sdk.Cell{{X: 1}, {Y: 1}, {X: 1, Y: 1}, {X: 1, Y: -1}} {
			length, blocked := 0.0, 0.0
			for _, way := range []int{1, -1} {
				at := sdk.Cell{X: c.X + way*step.X, Y: c.Y + way*step.Y}
				for ; pos.Board.Contains(at) && pos.Board.At(at) == stone; length++ {
					at = sdk.Cell{X: at.X + way*step.X, Y: at.Y + way*step.Y}
				}
				if !pos.Board.Contains(at) || pos.Board.At(at) != rules.None {
					blocked++
				}
			}
			if length < 4 {
				length -= 0.9 * blocked
			}
			longest = max(longest, length)
		}
		return longest
	}
	random, best := rand.New(rand.NewPCG(budget.Seed, 0)), sdk.Move{Score: -1}
	for c := range pos.Legal() {
		if score := max(row(c, pos.Side), row(c, pos.Side.Other())-0.5) + random.Float64()/20; score > best.Score {
			best = sdk.Move{Cells: []sdk.Cell{c}, Score: score}
		}
	}
	return []sdk.Move{best}, nil
}

// score plays pairs of games from two random stones, and returns the player's share of the points.
func score(t testing.TB, player, opponent sdk.Engine, pairs int) (share float64) {
	random := rand.New(rand.NewPCG(1, 2))
	for range pairs {
		first := sdk.Cell{X: 2 + random.IntN(3), Y: 2 + random.IntN(3)}
		second := sdk.Cell{X: first.X + 1 + random.IntN(2), Y: first.Y + random.IntN(3)}
		for _, side := range []rules.Stone{rules.Black, rules.White} {
			game, err := rules.NewGame(rules.Freestyle, 15, first, second)
			for err == nil && !game.Result().Over() {
				var moves []sdk.Move
				mover := map[bool]sdk.Engine{true: player, false: opponent}[game.Side() == side]
				if moves, err = mover.Solve(t.Context(), game.Position().SDK(), sdk.Budget{Seed: random.Uint64()}); err == nil {
					err = game.Play(moves[0].Cells[0])
				}
			}
			if err != nil {
				t.Fatal(err)
			}
			share += map[rules.Stone]float64{side: 1, rules.None: 0.5}[game.Result().Winner]
		}
	}
	return share / float64(2*pairs)
}

func TestEachLevelBeatsTheOneBelow(t *testing.T) {
	levels := slices.DeleteFunc(search.Levels(), func(level string) bool { return level == "full" })
	for i, level := range levels[1:] {
		if got := score(t, engine(t, "level: "+level), engine(t, "level: "+levels[i]), 8); got <= 0.6 {
			t.Errorf("%s scores %.2f against %s", level, got, levels[i])
		}
	}
}

func TestANoviceBeatsTheLowestLevel(t *testing.T) {
	if got := score(t, novice{}, engine(t, "level: beginner"), 20); got < 0.4 {
		t.Errorf("the novice scores %.2f", got)
	}
}

func BenchmarkLowLevels(b *testing.B) {
	for name, opponent := range map[string]sdk.Engine{"novice": novice{}, "classic": classic.New()} {
		for _, level := range search.Levels()[:3] {
			b.Run(level+" against "+name, func(b *testing.B) {
				for b.Loop() {
					b.ReportMetric(100*score(b, engine(b, "level: "+level), opponent, 100), "%")
				}
			})
		}
	}
}
