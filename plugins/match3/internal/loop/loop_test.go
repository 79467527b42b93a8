package loop

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func wantEnd(t *testing.T, got sdk.Outcome, end sdk.End, reason string) {
	t.Helper()
	if got.End != end || !strings.Contains(got.Reason, reason) {
		t.Errorf("ended with %+v, want %s and %q", got, end, reason)
	}
}

func TestWaitsOutCascadesThatStandStill(t *testing.T) {
	g, _, _ := play(t, 30, func(g *game) {
		g.onSwap = func(steps []rules.Step) {
			for _, step := range steps {
				g.frames = append(g.frames, frame{step.Board, sdk.AtRest, 900 * time.Millisecond}, frame{step.Board, sdk.Moving, 3 * time.Second})
			}
		}
	})
	g.wantCounts(t, 30, 0)
}

func TestThinksBeforeTheBoardIsAtRest(t *testing.T) {
	g, _, _ := play(t, 10, func(g *game) {
		g.onSwap = func([]rules.Step) { g.frames = []frame{{g.board, sdk.Moving, 60 * time.Millisecond}} }
	})
	g.wantCounts(t, 10, 0)
	if g.hastySolves < 9 {
		t.Errorf("only %d boards were solved early", g.hastySolves)
	}
}

func TestPlaysOnAroundARunThatStays(t *testing.T) {
	g, _, took := play(t, 20, func(g *game) {
		g.disguise = func(grid sdk.Grid) { grid.Pieces[0], grid.Pieces[1], grid.Pieces[2] = 'Z', 'Z', 'Z' }
	})
	g.wantCounts(t, 20, 0)
	if took > 3*time.Second {
		t.Errorf("it took %v, so it waited for the run more than once", took)
	}
}

func TestLeavesUnknownCellsAlone(t *testing.T) {
	g, _, _ := play(t, 30, func(g *game) {
		g.disguise = func(grid sdk.Grid) {
			for i := 3; i < len(grid.Pieces); i += 11 {
				grid.Pieces[i] = sdk.Unknown
			}
		}
	})
	g.wantCounts(t, 30, 0)
}

func TestFindsAndKeepsTheTechniqueThatWorks(t *testing.T) {
	for name, c := range map[string]struct {
		swap   string
		takes  func(sdk.Gesture) bool
		misses int
	}{
		"clicks":      {"drag", func(g sdk.Gesture) bool { return !g.Drag }, 1},
		"drags":       {"click", func(g sdk.Gesture) bool { return g.Drag }, 1},
		"slow":        {"drag", func(g sdk.Gesture) bool { return g.Pace > 2 }, 2},
		"slow clicks": {"drag", func(g sdk.Gesture) bool { return !g.Drag && g.Pace > 10 }, 5},
	} {
		t.Run(name, func(t *testing.T) {
			g, _, _ := play(t, 20, func(g *game) {
				g.Swap, g.takes = c.swap, func(gesture sdk.Gesture, _ rules.Swap) bool { return c.takes(gesture) }
			})
			g.wantCounts(t, 20, c.misses)
		})
	}
}

func TestALostClickCostsOnlyItsOwnSwap(t *testing.T) {
	for _, lost := range []int{5, 6} { // the first click of a swap, and the second
		g, _, _ := play(t, 10, func(g *game) {
			g.Swap, g.loses = "click", func(click int) bool { return click == lost }
			g.takes = func(gesture sdk.Gesture, _ rules.Swap) bool { return !gesture.Drag }
		})
		g.wantCounts(t, 10, 1)
	}
}

func TestASelectionIsNoMove(t *testing.T) {
	for _, looksLike := range []sdk.Piece{sdk.Unknown, 'Z'} {
		g, _, _ := play(t, 10, func(g *game) {
			g.Swap, g.loses = "click", func(click int) bool { return click == 6 }
			g.disguise = func(grid sdk.Grid) {
				if g.selected != nil {
					grid.Set(*g.selected, looksLike)
				}
			}
		})
		g.wantCounts(t, 10, 1)
	}
}

func TestDropsASwapThatIsRefusedAndKeepsItsPace(t *testing.T) {
	var locked *rules.Swap
	g, _, _ := play(t, 8, func(g *game) {
		g.takes = func(_ sdk.Gesture, swap rules.Swap) bool {
			if locked == nil && len(g.swaps) == 3 {
				locked = &swap
			}
			return locked == nil || swap != *locked
		}
	})
	g.wantCounts(t, 8, 2)
	if slices.ContainsFunc(g.Record().Gestures[3+2:], func(g sdk.Gesture) bool { return g.Pace > 1 }) {
		t.Error("it slowed down")
	}
}

func TestSlowsDownForAsLongAsQuickDragsAreLost(t *testing.T) {
	for name, c := range map[string]struct {
		lost     func(swaps int) bool
		misses   int
		lastPace float64
	}{
		"once":   {func(swaps int) bool { return swaps == 2 }, 1, 1},
		"always": {func(swaps int) bool { return swaps >= 2 }, 2, 4},
	} {
		g, _, _ := play(t, 40, func(g *game) {
			g.takes = func(gesture sdk.Gesture, _ rules.Swap) bool {
				return gesture.Drag && (gesture.Pace > 1 || !c.lost(len(g.swaps)))
			}
		})
		g.wantCounts(t, 40, c.misses)
		gestures := g.Record().Gestures
		if lost, again, last := gestures[2], gestures[3], gestures[len(gestures)-1]; again.Cells[0] != lost.Cells[1] || last.Pace != c.lastPace {
			t.Errorf("%s: %v was followed by %v, and the last is %v", name, lost, again, last)
		}
	}
}

func TestGivesUpWhenNothingIsTaken(t *testing.T) {
	g, outcome, _ := play(t, 5, func(g *game) {
		g.General.CanRestart, g.takes = true, func(sdk.Gesture, rules.Swap) bool { return false }
	})
	g.wantCounts(t, 0, maxMisses)
	wantEnd(t, outcome, sdk.LostBoard, "took none of")
}

func TestRestartsAGameThatFreezes(t *testing.T) {
	g, _, _ := play(t, 6, func(g *game) {
		g.General.CanRestart = true
		g.takes = func(sdk.Gesture, rules.Swap) bool { return len(g.swaps) < 3 || g.Record().Restarts > 0 }
	})
	g.wantCounts(t, 6, maxMisses)
}

func TestAnInterruptionIsNoMiss(t *testing.T) {
	g, _, _ := play(t, 5, func(g *game) {
		g.OnAct = func(gesture sdk.Gesture) error {
			if len(g.Record().Gestures)%2 == 1 {
				return sdk.ErrInterrupted
			}
			return g.act(gesture)
		}
	})
	g.wantCounts(t, 5, 0)
}

func TestEndOfAGame(t *testing.T) {
	stuck := func(g *game) { g.board = deadBoard() }
	dialog := func(g *game) { g.state = sdk.Dialog }
	overlay := func(g *game) { g.state = sdk.Unreadable }
	reshuffle := func(g *game) {
		g.frames = []frame{{deadBoard(), sdk.AtRest, 3 * time.Second}, {deadBoard(), sdk.Moving, time.Second}}
	}
	pause := func(g *game) { g.frames = []frame{{g.board, sdk.Unreadable, 5 * time.Minute}} }
	banner := func(g *game) {
		covered := deadBoard()
		covered.Pieces[20] = sdk.Unknown
		g.frames = []frame{{covered, sdk.AtRest, 5 * time.Second}}
	}
	for name, c := range map[string]struct {
		event          func(*game)
		stuck, overlay string
		canRestart     bool
		restarts       int
		reason         string // empty if play goes on
	}{
		"wait in vain":          {event: stuck, stuck: "wait", reason: "no move left, and no reshuffle in 10s"},
		"wait for a reshuffle":  {event: reshuffle, stuck: "wait", canRestart: true},
		"wait, then restart":    {event: stuck, stuck: "wait", canRestart: true, restarts: 1},
		"stop":                  {event: stuck, stuck: "stop", canRestart: true, reason: "no move left"},
		"restart":               {event: stuck, stuck: "restart", canRestart: true, restarts: 1},
		"dialog":                {event: dialog, stuck: "wait", reason: "dialog"},
		"dialog, then restart":  {event: dialog, stuck: "wait", canRestart: true, restarts: 1},
		"pause":                 {event: pause, stuck: "restart", overlay: "pause", canRestart: true},
		"overlay, then restart": {event: overlay, stuck: "restart", overlay: "end", canRestart: true, restarts: 1},
		"banner over the move":  {event: banner, stuck: "restart", canRestart: true},
	} {
		t.Run(name, func(t *testing.T) {
			g, outcome, _ := play(t, 6, func(g *game) {
				g.Stuck, g.Overlay, g.General.CanRestart = c.stuck, c.overlay, c.canRestart
				g.after(3, func() { c.event(g) })
			})
			if restarts := g.Record().Restarts; restarts != c.restarts {
				t.Errorf("%d restarts, want %d", restarts, c.restarts)
			}
			if c.reason == "" {
				g.wantCounts(t, 6, 0)
			} else {
				g.wantCounts(t, 3, 0)
				wantEnd(t, outcome, sdk.Finished, c.reason)
			}
		})
	}
}

func TestGivesUpOnRestartStepsThatDoNothing(t *testing.T) {
	_, outcome, _ := play(t, 5, func(g *game) { g.board, g.General.CanRestart, g.OnRestart = deadBoard(), true, nil })
	wantEnd(t, outcome, sdk.LostBoard, "started no new game")
}

func TestThinkDelay(t *testing.T) {
	_, _, took := play(t, 10, func(g *game) { g.General.Think = &sdk.Span{Min: time.Second, Max: 2 * time.Second} })
	if took < 10*time.Second || took > 21*time.Second {
		t.Errorf("10 moves took %v", took)
	}
}

func TestDryRunFollowsAnotherPlayer(t *testing.T) {
	g, outcome, _ := play(t, 10, func(g *game) {
		g.General.DryRun = true
		g.frames = []frame{{g.dealer.Deal(8, 8), sdk.AtRest, 2 * time.Second}, {g.dealer.Deal(8, 8), sdk.AtRest, 2 * time.Second}}
	})
	wantEnd(t, outcome, sdk.Finished, "dry run")
	if r := g.Record(); r.Moves != 3 || r.Misses != 0 || len(r.Gestures) > 0 || !r.View.Grid.Equal(g.board) || len(r.View.Moves) == 0 {
		t.Errorf("got %+v", r)
	}
}
