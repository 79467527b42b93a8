package search

import (
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestPondersOnlyAgainstAPersonAtFullStrength(t *testing.T) {
	for _, c := range []struct {
		settings, opponent string
		want               bool
	}{
		{"{}", match.Human, true},
		{"{threads: 2}", match.Human, true},
		{"{}", "", false},
		{"{ponder: false}", match.Human, false},
		{"{level: hard}", match.Human, false},
		{"{nodes: 500}", match.Human, false},
	} {
		s := New()
		if err := sdk.DecodeSettings(s, c.settings, ""); err != nil {
			t.Fatal(err)
		}
		game, err := rules.NewGame(rules.Renju, 15, sdk.Cell{X: 1, Y: 1}, sdk.Cell{X: 2, Y: 3})
		if err != nil {
			t.Fatal(err)
		}
		// The second move has to take the engine back from the first's pondering.
		for range 2 {
			pos := game.Position().SDK()
			pos.Options[match.OpponentOption] = c.opponent
			moves, err := s.Solve(t.Context(), pos, sdk.Budget{Time: 20 * time.Millisecond})
			if err != nil {
				t.Fatal(err)
			}
			if err := game.Play(moves[0].Cells[0]); err != nil || (s.pondering != nil) != c.want {
				t.Errorf("%+v: pondering is %v after the move, which gave %v", c, s.pondering != nil, err)
			}
		}
		if err := s.Close(); err != nil || s.pondering != nil {
			t.Errorf("%+v: it ponders when closed, or %v", c, err)
		}
	}
}
