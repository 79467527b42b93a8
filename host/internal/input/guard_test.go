package input

import (
	"errors"
	"image"
	"log/slog"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/sdk"
)

type state = screentest.State

type guardRig struct {
	*Guard
	screen *screentest.Screen
	config *config.Config
}

var swap = sdk.Gesture{Cells: []sdk.Cell{{X: 4, Y: 5}, {X: 5, Y: 5}}}

// withGuard runs a test on a fake clock, with a board that has just been awaited.
func withGuard(t *testing.T, lines string, test func(*testing.T, guardRig)) {
	synctest.Test(t, func(t *testing.T) {
		screen, current := screentest.New(), screentest.Config(t, lines)
		h := NewPointer(screen, current)
		go func() { _ = h.Watch(t.Context()) }()
		e, err := board.NewTracker(screen, board.Calibration{Window: regexp.MustCompile("Gems")}, board.Options{
			Looks: screentest.Looks, Config: current, Log: slog.New(slog.DiscardHandler),
		})
		if err == nil {
			_, err = e.Await(t.Context(), sdk.Wait{}, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		test(t, guardRig{Guard: NewGuard(screen, e, h), screen: screen, config: current()})
	})
}

func TestActClicksTheCellsAndParks(t *testing.T) {
	withGuard(t, "", func(t *testing.T, b guardRig) {
		err := b.Act(t.Context(), swap)
		s := b.screen.Now()
		if err != nil || !slices.EqualFunc(s.Presses, swap.Cells, func(p image.Point, c sdk.Cell) bool { return p.In(s.Layout().Cell(c).Inset(15)) }) {
			t.Errorf("%v, with presses at %v", err, s.Presses)
		}
		if s.Pointer.In(s.Layout().Region) || !s.Pointer.In(s.Game().Content) {
			t.Errorf("the pointer was left at %v", s.Pointer)
		}
	})
}

func TestAScreenWithNoRightButtonGetsNoPress(t *testing.T) {
	withGuard(t, "", func(t *testing.T, b guardRig) {
		if err := b.Act(t.Context(), sdk.Gesture{Cells: swap.Cells, Right: true}); !errors.Is(err, errors.ErrUnsupported) || len(b.screen.Now().Presses) > 0 {
			t.Errorf("%v, with presses at %v", err, b.screen.Now().Presses)
		}
	})
}

func TestFaultyGesturesAreRefusedWhole(t *testing.T) {
	withGuard(t, "", func(t *testing.T, b guardRig) {
		for _, g := range []sdk.Gesture{
			{}, {Cells: []sdk.Cell{{}, {X: 6}}}, {Cells: []sdk.Cell{{}, {Y: -1}}, Drag: true},
			{Cells: swap.Cells, Pace: -1}, {Cells: swap.Cells, Pace: math.NaN()}, {Cells: make([]sdk.Cell, maxCells+1)},
		} {
			if err := b.Act(t.Context(), g); err == nil || errors.Is(err, sdk.ErrInterrupted) || len(b.screen.Now().Presses) > 0 {
				t.Errorf("%+v gave %v, with presses at %v", g, err, b.screen.Now().Presses)
			}
		}
	})
}

func TestNoPressOnceTheBoardIsGone(t *testing.T) {
	for name, change := range map[string]func(*state){
		"covered":   func(s *state) { s.Cover(sdk.Window{ID: 2, Frame: image.Rect(340, 300, 700, 500)}) },
		"moved":     func(s *state) { s.Place(s.Game().Content.Add(image.Pt(40, 0))) },
		"resized":   func(s *state) { s.Place(image.Rect(100, 50, 600, 550)) },
		"minimised": func(s *state) { s.Game().Hidden = true },
		"overlaid":  func(s *state) { s.Overlay = 9 },
		"replaced":  func(s *state) { s.Game().ID = 9 },
	} {
		for presses := range 2 { // while it hovers before the first click, and between the two
			withGuard(t, "", func(t *testing.T, b guardRig) {
				b.screen.Change(func(s *state) {
					s.React = func(s *state) {
						if len(s.Releases) == presses {
							s.React = nil
							change(s)
						}
					}
				})
				err := b.Act(t.Context(), swap)
				if s := b.screen.Now(); !errors.Is(err, sdk.ErrInterrupted) || len(s.Presses) != presses || s.Down {
					t.Errorf("%s after %d presses: %v, with presses at %v", name, presses, err, s.Presses)
				}
			})
		}
	}
}

func TestPointerLeftOnTheBoardIsParked(t *testing.T) {
	withGuard(t, "", func(t *testing.T, b guardRig) {
		b.screen.Change(func(s *state) { s.Hover, s.Pointer = true, s.Layout().Centre(sdk.Cell{X: 2, Y: 2}) })
		board, err := b.tracker.Await(t.Context(), sdk.Wait{}, b.Busy)
		if s := b.screen.Now(); err != nil || board.Grid.Count(sdk.Unknown) > 0 || s.Pointer.In(s.Layout().Region) {
			t.Errorf("%v, with the pointer at %v and the board\n%v", err, s.Pointer, board.Grid)
		}
	})
}

func TestAWindowInNoListThatTakesTheClicksIsReported(t *testing.T) {
	withGuard(t, "restart: [{click: [300, 20]}]", func(t *testing.T, b guardRig) {
		b.screen.Change(func(s *state) { s.Overlay = 9 })
		err := b.Restart(t.Context(), b.config)
		if reason := b.Busy(t.Context()); !errors.Is(err, sdk.ErrInterrupted) || len(b.screen.Now().Presses) > 0 || !strings.Contains(reason, "takes the clicks") {
			t.Errorf("%v, with presses at %v and the reason %q", err, b.screen.Now().Presses, reason)
		}
	})
}

func TestKeysGoOnlyToTheGame(t *testing.T) {
	withGuard(t, "", func(t *testing.T, b guardRig) {
		b.screen.Change(func(s *state) {
			s.Game().Focused = false
			s.Cover(sdk.Window{ID: 2, Title: "mail", Frame: image.Rect(600, 0, 800, 200), Focused: true})
		})
		if err := b.Press(t.Context(), "ctrl+z"); !errors.Is(err, sdk.ErrInterrupted) || len(b.screen.Now().Keys) > 0 {
			t.Errorf("%v, with the keys %q", err, b.screen.Now().Keys)
		}
	})
}

func TestRestartClosesADialogThatSwallowedItsSteps(t *testing.T) {
	withGuard(t, "restart: [{key: Ctrl+N}, {wait: 1s}, {click: [300, 20]}]", func(t *testing.T, b guardRig) {
		b.screen.Change(func(s *state) {
			s.Cover(sdk.Window{ID: 2, Owner: screentest.GameID, Frame: image.Rect(200, 200, 300, 300), Focused: true})
			s.React = func(s *state) {
				if slices.Contains(s.Keys, "escape") {
					s.Windows, s.React = s.Windows[1:], nil
				}
			}
		})
		err := b.Restart(t.Context(), b.config)
		s, spot := b.screen.Now(), image.Pt(400, 70)
		if err != nil || !slices.Equal(s.Keys, []string{"ctrl+n", "escape", "ctrl+n"}) || !slices.Equal(s.Presses, []image.Point{spot, spot}) {
			t.Errorf("%v, with the keys %q and presses at %v", err, s.Keys, s.Presses)
		}
	})
}

func TestRestartLeavesTheDialogThatItsStepsOpened(t *testing.T) {
	withGuard(t, "restart: [{key: Ctrl+N}]", func(t *testing.T, b guardRig) {
		b.screen.Change(func(s *state) {
			s.React = func(s *state) {
				s.React = nil
				s.Cover(sdk.Window{ID: 2, Owner: screentest.GameID, Title: "End this game?", Frame: image.Rect(200, 200, 300, 300), Focused: true})
			}
		})
		for range 2 {
			if err := b.Restart(t.Context(), b.config); err != nil || slices.Contains(b.screen.Now().Keys, "escape") {
				t.Errorf("%v, with the keys %q", err, b.screen.Now().Keys)
			}
		}
	})
}

func TestRestartSpotOutsideTheWindow(t *testing.T) {
	withGuard(t, "restart: [{click: [600, 20]}]", func(t *testing.T, b guardRig) {
		err := b.Restart(t.Context(), b.config)
		if err == nil || !strings.Contains(err.Error(), "test.yaml:2") || len(b.screen.Now().Presses) > 0 {
			t.Errorf("%v, with presses at %v", err, b.screen.Now().Presses)
		}
	})
}
