package match3_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

func needLong(t *testing.T) {
	t.Helper()
	if !*long {
		t.Skip("-long runs the measured runs")
	}
}

// playKDiamond plays the real game with a shipped config, and returns the game's own score.
func playKDiamond(t *testing.T, options kdiamond.Options, config string, set ...string) (points int) {
	t.Helper()
	x := xvfb.Start(t, xvfb.Options{})
	game := kdiamond.Start(t, x, options)
	bot := testrig.Start(t, x.Gridpilot(runArgs(filepath.Join(testrig.Root(), "configs", config), set...)...))
	for !bot.Exited() { // longer than the rig's patience
		time.Sleep(time.Second)
	}
	var s summary
	bot.LastJSON(&s)
	points = game.Points()
	t.Logf("%d points, %d moves and %d misses in %.0f s", points, s.Moves, s.Misses, s.Seconds)
	if s.End != "limit" || game.Over() {
		t.Errorf("the run ended early: %s", s.Reason)
	}
	return points
}

// TestKDiamondPoints has the two solvers play at the same time, so that they share the machine's load.
func TestKDiamondPoints(t *testing.T) {
	needLong(t)
	var classic, lookahead int
	for _, theme := range kdiamond.Themes {
		play := func(total *int, set ...string) func(*testing.T) {
			return func(t *testing.T) {
				t.Parallel()
				*total += playKDiamond(t, kdiamond.Options{Level: "Medium", Theme: theme}, "kdiamond.yaml", append(set, "limits.time=5m")...)
			}
		}
		t.Run(theme, func(t *testing.T) {
			t.Run("classic", play(&classic, "solver=classic"))
			t.Run("lookahead", play(&lookahead, "solver={use: lookahead, scoring: {piece: 0, step: 1}}"))
		})
	}
	if classic > 0 && lookahead > 0 {
		t.Logf("lookahead made %.2f times the points of classic", float64(lookahead)/float64(classic))
	}
}

func TestKDiamondSurvival(t *testing.T) {
	needLong(t)
	playKDiamond(t, kdiamond.Options{Level: "Very Hard", Untimed: true}, "kdiamond.yaml", "solver=survival", "limits.moves=1000")
}
