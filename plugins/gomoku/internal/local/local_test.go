package local

import (
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

func TestUndoAndRedo(t *testing.T) {
	const won = "a1 b1 a2 b2 a3 b3 a4 b4 a5 "
	for _, tt := range []struct {
		// human is the side of the only person, or None if there are two.
		human         rules.Stone
		steps, want   string
		undone, games int
	}{
		{rules.None, "a1 b1 undo", "a1", 1, 0},
		{rules.Black, "a1 b1 a2 b2 undo", "a1b1", 2, 0},
		{rules.Black, "a1 b1 a2 undo", "a1b1", 1, 0},
		{rules.Black, "a1 b1 a2 b2 undo undo redo", "a1b1", 2, 0},
		{rules.Black, "a1 b1 a2 b2 undo undo a1", "a1", 3, 0},
		{rules.Black, "a1 b1 a2 b2 undo undo c3", "c3", 0, 0},
		{rules.White, "a1 b1 a2 undo undo", "a1", 2, 0},
		{rules.Black, "a1 b1 resign undo", "a1b1", 0, 0},
		{rules.Black, won + "undo", "a1b1a2b2a3b3a4b4", 1, 0},
		{rules.Black, won + "undo redo", "a1b1a2b2a3b3a4b4a5", 0, 1},
		{rules.Black, won + "rematch undo resign", "", 0, 2},
	} {
		spec := match.Spec{Mode: match.Local, Side: rules.Black}
		if tt.human != rules.None {
			spec.Side, spec.Opponent = tt.human, match.Seat{Solver: "classic"}
		}
		game, _ := rules.NewGame(rules.Freestyle, 9)
		m := New(spec, game, autosave.Store{}.New(spec))
		commands := map[string]func() error{"undo": m.Undo, "redo": m.Redo, "rematch": m.Rematch, "resign": func() error { return m.Resign(tt.human) }}
		for step := range strings.FieldsSeq(tt.steps) {
			if c, err := rules.ParsePoint(step, 9); err == nil {
				_ = m.Play(c)
			} else {
				_ = commands[step]()
			}
		}
		s := m.State()
		if got := spec.Record(s.Game).MoveString(); got != tt.want || s.Undone != tt.undone || len(s.Finished) != tt.games {
			t.Errorf("%s: got %q with %d undone and %d finished", tt.steps, got, s.Undone, len(s.Finished))
		}
	}
}
