package loop

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/match3/internal/levels"
	"github.com/gridpilot/gridpilot/plugins/match3/internal/search"
	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

func boardOf(t *testing.T, text string) sdk.Board {
	t.Helper()
	pos, err := sdk.ParsePosition(text)
	if err != nil {
		t.Fatal(err)
	}
	board, err := sdktest.BoardOf(pos)
	if err != nil {
		t.Fatal(err)
	}
	return board
}

func TestEverySolverPlaysLevelsLegally(t *testing.T) {
	const moves = 12
	for _, engine := range []sdk.Engine{classic.New(), search.NewLookahead(), search.NewSurvival()} {
		for seed := range uint64(8) {
			level, dealer := levels.Random(rand.New(rand.NewPCG(seed, 0)))
			level.Goal, level.Modern, level.MovesLeft = nil, true, moves+1
			host := &sdktest.Host{MaxMoves: moves}
			host.Installed = []sdk.Solver{{Name: "built in", Solve: func(ctx context.Context, pos sdk.Position, _ sdk.Budget) ([]sdk.Move, error) {
				seen := level
				seen.Kinds = rules.Kinds(level.Grid)
				if want := seen.Position().String(); pos.String() != want {
					t.Errorf("the solver got\n%vnot\n%v", pos, want)
				}
				return engine.Solve(ctx, pos, sdk.Budget{Time: time.Millisecond, Seed: 1})
			}}}
			host.OnAwait = func(sdk.Wait) (sdk.Board, error) { return sdktest.BoardOf(level.Position()) }
			host.OnAct = func(g sdk.Gesture) error {
				swap := rules.Swap{A: g.Cells[0], B: g.Cells[1]}
				if !level.Legal(swap) {
					return fmt.Errorf("%v is illegal on\n%v", swap, level.Position())
				}
				level, _ = level.Play(swap, dealer)
				return nil
			}
			if _, err := Run(t.Context(), host, Defaults(), true); !errors.Is(err, sdktest.ErrLimit) || host.Record().Misses > 0 {
				t.Errorf("%T, seed %d: %v, with %d misses", engine, seed, err, host.Record().Misses)
			}
		}
	}
}

func TestACombinationIsMadeInTheSolversDirection(t *testing.T) {
	board, cells := boardOf(t, "special: .../.o-/...\nABC\nCAB\nBCA"), []sdk.Cell{{X: 2, Y: 1}, {X: 1, Y: 1}}
	done := errors.New("done")
	host := &sdktest.Host{
		Installed: []sdk.Solver{{Name: "fixed", Solve: func(context.Context, sdk.Position, sdk.Budget) ([]sdk.Move, error) {
			return []sdk.Move{{Cells: cells}}, nil
		}}},
		OnAwait: func(sdk.Wait) (sdk.Board, error) { return board, nil },
		OnAct:   func(sdk.Gesture) error { return done },
	}
	_, err := Run(t.Context(), host, Defaults(), true)
	if r := host.Record(); !errors.Is(err, done) || !slices.Equal(r.Gestures[0].Cells, cells) || !r.View.Layers.Equal(board.Layers) {
		t.Errorf("%v after %+v", err, r)
	}
}

func TestAReadingThatCannotBeIsMended(t *testing.T) {
	board := boardOf(t, "moves_left: 0\ngoal: 7/24\nspecial: -o./.../..!\ncover: ..1/1../...\n1A#\nB%C\nCBA")
	if got, want := levelOf(board, false).Position().String(), "cover: .../1../...\nspecial: .o./.../...\n1A#\nB?C\nCBA\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMarksShowWhetherAMoveTook(t *testing.T) {
	const before, expect = "cover: 22./.../...\nAAB\nCDA\nBCD", "cover: 11./.../...\nAA?\nCD?\nBCD"
	for name, c := range map[string]struct {
		after string
		want  bool
	}{
		"as it was":             {before, false},
		"the ice has cracked":   {"cover: 11./.../...\nAAB\nCDA\nBCD", true},
		"a pulse fakes marks":   {"special: .../-../.o.\n" + before, false},
		"a cell is hidden":      {"cover: .2./.../...\n?AB\nCDA\nBCD", false},
		"a selection is on one": {"cover: 22./.../...\nAAB\nCDA\nBCA", false},
	} {
		if got := played(boardOf(t, before), boardOf(t, c.after), boardOf(t, expect)); got != c.want {
			t.Errorf("%s: played is %v", name, got)
		}
	}
}
