package match3

import (
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/sdk"
)

func TestJudge(t *testing.T) {
	grid, err := sdk.ParseGrid("CDEC DBBE AABA")
	if err != nil {
		t.Fatal(err)
	}
	swap := func(xy ...int) []sdk.Move {
		var move sdk.Move
		for i := 0; i < len(xy); i += 2 {
			move.Cells = append(move.Cells, sdk.Cell{X: xy[i], Y: xy[i+1]})
		}
		return []sdk.Move{move}
	}
	for _, c := range []struct {
		moves []sdk.Move
		fault string
	}{
		{swap(2, 2, 3, 2), ""},
		{swap(3, 2, 2, 2), ""},
		{nil, "no move"},
		{swap(2, 2), "2 cells"},
		{swap(0, 0, 1, 0), "illegal"},
		{swap(3, 2, 4, 2), "illegal"},
		{swap(2, 2, 0, 2), "illegal"},
	} {
		err := new(game).Judge(sdk.Position{Grid: grid}, c.moves)
		if (err == nil) != (c.fault == "") || err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%v: got %v, want %q", c.moves, err, c.fault)
		}
	}
}
