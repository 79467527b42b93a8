package review

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func open(t *testing.T, text string) match.Match {
	t.Helper()
	rec, _, err := record.Parse([]byte(text), record.Options{Size: 15})
	if err != nil {
		t.Fatal(err)
	}
	m, _, err := match.FromRecord(rec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func run(t *testing.T, m match.Match) Review {
	t.Helper()
	engine := search.New()
	engine.Nodes = 3000
	r, err := Run(t.Context(), engine, m, time.Hour, func(int, int) {})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// White stands well, until move 8 leaves black's four on the edge unanswered.
const blunder = "a1 h8 a2 h9 a3 j11 a4 o1 a5"

func TestTheLosingMoveAndItsBetterLineSurviveASave(t *testing.T) {
	m := open(t, blunder)
	r := run(t, m)
	if got := r.verdict(m.Game); got != "move 8, white's o1, lost the game; a5 was better" || r.Chance(rules.White, 7) < 0.8 || r.Chance(rules.White, 8) != 0 || len(r.Positions[7].Better) < shortestLine {
		t.Fatalf("%s\n%s", got, r.table(m.Game))
	}
	m.Notes = r.Annotate(m.Notes, m.Game)
	saved := string(m.Record().SGF())
	again := open(t, saved)
	if kept, ok := Kept(again); !ok || !reflect.DeepEqual(kept, r) || !strings.Contains(saved, "(;W[ak]C[Better than o1") || again.Game.Len() != 9 {
		t.Errorf("the review %+v is kept as %+v in\n%s", r, kept, saved)
	}
	if again.Notes = r.Annotate(again.Notes, again.Game); strings.Count(string(again.Record().SGF()), "(;") != strings.Count(saved, "(;") {
		t.Errorf("a second review adds variations:\n%s", again.Record().SGF())
	}
	again.Truncate(7)
	if err := again.Apply(match.Step{}); err != nil {
		t.Fatal(err)
	}
	if _, ok := Kept(again); ok {
		t.Error("the review is kept for a game that has gone another way")
	}
}

func TestAGameLostBySmallStepsHasALosingMove(t *testing.T) {
	var found []Position
	for _, black := range []float64{0.5, 0.5, 0.55, 0.55, 0.65, 0.65, 0.7, 0.7} {
		found = append(found, Position{Black: black, Better: []sdk.Cell{{}}})
	}
	if r := conclude(open(t, "h8 h9 i8 i9 j8 j9 g9 resigns").Game, 0, found); r.Decisive != 4 || r.Positions[1].Better != nil {
		t.Errorf("got %+v", r)
	}
}

func TestAnyGameCanBeReviewed(t *testing.T) {
	for text, from := range map[string]int{
		"(;SZ[15])":                       0,
		"h8 pass i9 resigns":              0,
		"(;AB[hh][ii]AW[hi];W[aa];B[bb])": 3,
		"(;RU[renju];B[fh];W[aa];B[gh];W[ca];B[hf];W[ea];B[hg];W[ga];B[hh])": 0,
	} {
		m := open(t, text)
		if r := run(t, m); r.From != from || r.From+len(r.Positions) != m.Game.Len()+1 || r.verdict(m.Game) == "" {
			t.Errorf("%s: got %+v", text, r)
		}
	}
}
