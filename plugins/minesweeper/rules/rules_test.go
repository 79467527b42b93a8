package rules

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestOpeningEverySafeCellWins(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		cols, rows := rapid.IntRange(2, 9).Draw(t, "cols"), rapid.IntRange(2, 9).Draw(t, "rows")
		mines, opening := rapid.IntRange(1, cols*rows-1).Draw(t, "mines"), rapid.Bool().Draw(t, "opening")
		g := NewGame(cols, rows, mines, opening, rapid.Uint64().Draw(t, "seed"))
		first := g.Cell(rapid.IntRange(0, cols*rows-1).Draw(t, "first"))
		if g.Open(first); g.Lost || opening && mines+9 <= cols*rows && g.At(first) != Number(0) {
			t.Fatalf("the first click gave\n%v", g.Grid)
		}
		for i := range g.Pieces {
			if !g.Mined(g.Cell(i)) {
				g.Open(g.Cell(i))
			}
		}
		if !g.Cleared() || g.Lost {
			t.Fatalf("%d mines, and the end is\n%v", mines, g.Grid)
		}
	})
}

func TestFaultyPositionsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"##\n1#":                           `needs a line such as "mines: 10"`,
		"mines: many\n##\n1#":              "must be a number from 0 to 4",
		"mines: 5\n##\n1#":                 "must be a number from 0 to 4",
		"mines: 1\n#9\n1#":                 "the cell 1,0 is '9'",
		"mines: 1\nopening: often\n##\n1#": "must be true or false",
	} {
		pos, _ := sdk.ParsePosition(text)
		if _, err := FieldOf(pos); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
