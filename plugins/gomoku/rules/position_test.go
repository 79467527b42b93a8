package rules_test

import (
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func FuzzFromSDK(f *testing.F) {
	f.Add("rule: Renju\nside: black\nhistory: 1,1 0,2\n.....\n.Xx..\no.X..\n.....\n....O")
	f.Fuzz(func(t *testing.T, text string) {
		typed, err := sdk.ParsePosition(text)
		if err != nil {
			return
		}
		pos, err := rules.FromSDK(typed)
		if err != nil {
			return
		}
		again, err := rules.FromSDK(pos.SDK())
		if err != nil || again.SDK().String() != pos.SDK().String() {
			t.Fatalf("%q does not survive the trip to a solver: %v", text, err)
		}
		for c := range pos.Legal() {
			name := rules.PointName(c, pos.Board.Rows())
			if back, err := rules.ParsePoint(name, pos.Board.Rows()); err != nil || back != c || pos.Board.Check(c, pos.Side) != nil {
				t.Fatalf("%v, named %s, is not a move in %q", c, name, text)
			}
		}
	})
}
