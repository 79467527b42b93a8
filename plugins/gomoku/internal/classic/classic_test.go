package classic

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"pgregory.net/rapid"
)

// termsAt sets rows at the top left of a board, and names the rules that the point * meets for black.
func termsAt(rule rules.Rule, rows string) string {
	board, _ := rules.NewBoard(rule, 15, 15)
	var marked sdk.Cell
	for y, row := range strings.Fields(rows) {
		for x, r := range row {
			board.Set(sdk.Cell{X: x, Y: y}, map[rune]rules.Stone{'X': rules.Black, 'O': rules.White}[r])
			if r == '*' {
				marked = sdk.Cell{X: x, Y: y}
			}
		}
	}
	for _, m := range New().Rank(&rules.Position{Board: board, Side: rules.Black}, 1) {
		if m.Cells[0] == marked {
			return strings.Join(slices.Sorted(maps.Keys(m.Terms)), " ")
		}
	}
	return ""
}

func TestEachRule(t *testing.T) {
	for rows, want := range map[string]string{
		"XX*XX":       "own_five",
		"XXX*XX":      "own_five",
		".XX*X.":      "own_open_four",
		"X.X*X.X":     "own_open_four",
		"XXX*.":       "own_half_four",
		".X*.XX.":     "own_half_four",
		"*XXX X X X":  "own_double_four own_half_four",
		"..XX*..":     "own_open_three",
		".X.X*.":      "own_open_three",
		"XX*..":       "own_half_three",
		".X.*.X.":     "own_half_three",
		"..X*...":     "own_open_two",
		".X..*.":      "own_open_two",
		"X*....":      "",
		"XXX*O":       "",
		"O.XX*.O....": "own_half_three",
	} {
		swapped := strings.NewReplacer("X", "O", "O", "X").Replace(rows)
		ours, theirs := termsAt(rules.Freestyle, rows), termsAt(rules.Freestyle, swapped)
		if ours != want || theirs != strings.ReplaceAll(want, "own", "opp") {
			t.Errorf("%s: got %q, and %q with the colours swapped; want %q", rows, ours, theirs, want)
		}
	}
	if got := termsAt(rules.Standard, "XXX*XX"); got != "" {
		t.Errorf("a six scores %q under the standard rule", got)
	}
}

func TestNoPileOutweighsAForcedMove(t *testing.T) {
	w := New().Weights
	fields := reflect.ValueOf(w)
	for i := 1; i < fields.NumField(); i++ {
		if fields.Field(i).Float() >= fields.Field(i-1).Float() {
			t.Errorf("%s does not fall below the weight before it", fields.Type().Field(i).Name)
		}
	}
	quiet := 4 * (w.OwnHalfFour + w.OppOpenThree)
	defence := quiet + 4*w.OppOpenFour + w.OppDoubleFour
	attack := defence + 4*w.OwnOpenFour + w.OwnDoubleFour
	if quiet >= w.OppOpenFour || defence >= w.OwnDoubleFour || attack >= w.OppFive || attack+4*w.OppFive >= w.OwnFive {
		t.Error("a pile of lesser rules outweighs a forced move")
	}
}

func TestFoursAreMadeAndBlocked(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		g, _ := rules.NewGame(rules.Rule(rapid.IntRange(0, 2).Draw(t, "rule")), rapid.IntRange(5, 9).Draw(t, "size"))
		for !g.Result().Over() {
			p := g.Position()
			legal := slices.Collect(p.Legal())
			best := New().Rank(p, 7)[0].Cells[0]
			for _, side := range []rules.Stone{p.Side, p.Side.Other()} {
				if slices.ContainsFunc(legal, func(c sdk.Cell) bool { return p.Board.Wins(c, side) }) {
					if !p.Board.Wins(best, side) {
						t.Fatalf("%v plays %v, and passes over a five of %v in\n%v", p.Side, best, side, p.Board.Grid())
					}
					break
				}
			}
			if !slices.Contains(legal, best) {
				t.Fatalf("%v is illegal", best)
			}
			_ = g.Play(rapid.SampledFrom(legal).Draw(t, "move"))
		}
		if moves := New().Rank(g.Position(), 7); len(moves) != 0 {
			t.Fatalf("%d moves in a finished game", len(moves))
		}
	})
}

func TestTiesGoToTheCentreAndThenByLot(t *testing.T) {
	g, _ := rules.NewGame(rules.Freestyle, 15)
	centre := New().Rank(g.Position(), 1)[0].Cells[0]
	if centre != (sdk.Cell{X: 7, Y: 7}) {
		t.Fatalf("it opens at %v", centre)
	}
	_ = g.Play(centre)
	replies := map[sdk.Cell]bool{}
	for seed := range uint64(40) {
		moves := New().Rank(g.Position(), seed)
		if !reflect.DeepEqual(moves, New().Rank(g.Position(), seed)) {
			t.Fatal("one seed gave two answers")
		}
		replies[moves[0].Cells[0]] = true
	}
	if len(replies) != 4 {
		t.Errorf("the replies are %v, not the four nearest points", replies)
	}
}

func BenchmarkSolve(b *testing.B) {
	for _, rule := range []rules.Rule{rules.Freestyle, rules.Renju} {
		rec, _, err := record.Parse([]byte("h8h7i7g9h6g5g7i6g8f8f6e5f5j10i10i11k9h10j12l10"), record.Options{Rule: rule, Size: 15})
		if err != nil {
			b.Fatal(err)
		}
		b.Run(rule.String(), func(b *testing.B) {
			solver, pos := New(), rec.Game.Position().SDK()
			for b.Loop() {
				_, _ = solver.Solve(b.Context(), pos, sdk.Budget{})
			}
		})
	}
}
