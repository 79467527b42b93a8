package rules_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func parse(t *testing.T, rows string) sdk.Grid {
	t.Helper()
	g, err := sdk.ParseGrid(rows)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func ExamplePlay() {
	board, _ := sdk.ParseGrid("CDEC DBBE AABA")
	for _, swap := range rules.Swaps(board) {
		after, steps := rules.Play(board, swap, nil)
		fmt.Printf("%v: %d steps, %v points\n%v", swap, len(steps), rules.DefaultScoring().Points(steps), after)
	}
	// Output:
	// 2,2 with 3,2: 2 steps, 9 points
	// ....
	// C..C
	// DDEE
}

func TestUnknownPiecesFallButNeverMatchOrSwap(t *testing.T) {
	if swaps := rules.Swaps(parse(t, "??A? AA?A ..A.")); len(swaps) != 0 {
		t.Errorf("got the swaps %v, want none", swaps)
	}
	g := parse(t, "???C BCDB AABA")
	after, steps := rules.Play(g, rules.Swaps(g)[0], nil)
	if want := parse(t, "...C ???B BCDB"); !after.Equal(want) || len(steps) != 1 {
		t.Errorf("got\n%vin %d steps, want\n%vin one", after, len(steps), want)
	}
}

func TestScoring(t *testing.T) {
	g := parse(t, "CDECD DBBCE AABAA")
	_, steps := rules.Play(g, rules.Swap{A: sdk.Cell{X: 2, Y: 2}, B: sdk.Cell{X: 3, Y: 2}}, nil)
	_, long := rules.Play(parse(t, "AABAA CDADC DCDCD"), rules.Swap{A: sdk.Cell{X: 2}, B: sdk.Cell{X: 2, Y: 1}}, nil)
	for _, c := range []struct {
		scoring rules.Scoring
		steps   []rules.Step
		want    float64
	}{
		{rules.DefaultScoring(), steps, 3 + 2*3},
		{rules.Scoring{Step: 1, Cascade: 1}, steps, 1 + 2},
		{rules.Scoring{Piece: 10}, steps, 60},
		{rules.Scoring{Piece: 1, Four: 20, Five: 100}, long, 105},
	} {
		if got := c.scoring.Points(c.steps); got != c.want {
			t.Errorf("%+v pays %v, want %v", c.scoring, got, c.want)
		}
	}
}

func TestCheck(t *testing.T) {
	for rows, want := range map[string]string{
		"ABC a?. CAB":                       "",
		"AB BA AB":                          "2×3",
		strings.Repeat("ABC ", 21):          "3×21",
		"ABC B#A CAB":                       "row 2: '#'",
		"ABCDEF GHIJKL MNOPQA":              "17 kinds",
		strings.Repeat("ABCDEFGHIJKL ", 20): "",
	} {
		err := rules.Check(parse(t, rows))
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rows, err, want)
		}
	}
}

func TestPlayOnDealtBoards(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		side := rapid.IntRange(rules.MinSide, rules.MaxSide)
		kinds := rules.Letters(rapid.IntRange(rules.MinKinds, rules.MaxKinds).Draw(t, "kinds"))
		dealer := rules.NewDealer(kinds, rapid.Uint64().Draw(t, "seed"))
		g := dealer.Deal(side.Draw(t, "cols"), side.Draw(t, "rows"))
		before, swaps := g.Clone(), rules.Swaps(g)
		if len(rules.Runs(g)) > 0 || len(swaps) == 0 || g.Count(sdk.Empty) > 0 {
			t.Fatalf("dealt a board with a run, a hole or no move:\n%v", g)
		}

		a := sdk.Cell{X: rapid.IntRange(0, g.Cols-2).Draw(t, "x"), Y: rapid.IntRange(0, g.Rows-2).Draw(t, "y")}
		for _, s := range []rules.Swap{{a, sdk.Cell{X: a.X + 1, Y: a.Y}}, {a, sdk.Cell{X: a.X, Y: a.Y + 1}}} {
			if makesRun := len(rules.Runs(s.Apply(g))) > 0; makesRun != slices.Contains(swaps, s) {
				t.Fatalf("%v makes a run: %v, but the swaps are %v", s, makesRun, swaps)
			}
		}

		swap := rapid.SampledFrom(swaps).Draw(t, "swap")
		holed, steps := rules.Play(g, swap, nil)
		cleared := 0
		for _, step := range steps {
			cleared += step.Pieces
		}
		if cleared < 3 || holed.Count(sdk.Empty) != cleared {
			t.Fatalf("%d pieces vanished, and left\n%v", cleared, holed)
		}
		if full, _ := rules.Play(g, swap, dealer); len(rules.Runs(full)) > 0 || full.Count(sdk.Empty) > 0 {
			t.Fatalf("the cascade ended on\n%v", full)
		}
		if !g.Equal(before) {
			t.Fatal("Play changed its argument")
		}
	})
}
