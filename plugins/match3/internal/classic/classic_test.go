package classic

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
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

func solve(t *testing.T, s *Solver, rows string) []sdk.Move {
	t.Helper()
	moves, err := s.Solve(t.Context(), sdk.Position{Grid: parse(t, rows)}, sdk.Budget{})
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

func TestBound(t *testing.T) {
	for rows, want := range map[string]int{
		"ABC BCA CAB":       0,
		"AAA BCD BBB":       3,
		"AAA ABC ACB":       6,
		"AAAAA BCABC CBACB": 8,
		"AAA ABA AAA":       12,
		"AAA AAA BCD":       3,
	} {
		if got := bound(rules.Runs(parse(t, rows))); got != want {
			t.Errorf("the bound of %s is %d, want %d", rows, got, want)
		}
	}
}

func TestCascadeWeightDecides(t *testing.T) {
	// On the left three As vanish, and then three Bs. On the right four Zs vanish.
	const board = "??????ZZYZ ?BB?????Z? AABA??????"
	for weight, want := range map[float64]sdk.Move{
		2:    {Cells: []sdk.Cell{{X: 2, Y: 2}, {X: 3, Y: 2}}, Score: 9},
		0.25: {Cells: []sdk.Cell{{X: 8, Y: 0}, {X: 8, Y: 1}}, Score: 4},
	} {
		best := solve(t, &Solver{Weights{Cascade: weight}}, board)[0]
		if !slices.Equal(best.Cells, want.Cells) || best.Score != want.Score {
			t.Errorf("with weight %v the best move is %v, want %v", weight, best, want)
		}
	}
}

func TestAgreesWithOutsideCases(t *testing.T) {
	f, err := os.Open(testrig.Data(t, "match3-classic.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	for cases := json.NewDecoder(f); cases.More(); {
		var want struct {
			Board []string
			Moves []sdk.Move
		}
		if err := cases.Decode(&want); err != nil {
			t.Fatal(err)
		}
		got := solve(t, New(), strings.Join(want.Board, " "))
		if !slices.EqualFunc(got, want.Moves, func(a, b sdk.Move) bool { return slices.Equal(a.Cells, b.Cells) && maps.Equal(a.Terms, b.Terms) }) {
			t.Errorf("%v:\n got %v\nwant %v", want.Board, got, want.Moves)
		}
	}
}
