package input

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

type buttonRig struct {
	*Guard
	t       *testing.T
	screen  *screentest.Screen
	unknown int
}

var somewhere = image.Pt(130, 320)

// loadButton returns a config whose one button, got-it.png, shows a text.
func loadButton(t *testing.T, text string) (func() *config.Config, []board.Button) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, screentest.Button(text)); err != nil {
		t.Fatal(err)
	}
	current := screentest.Config(t, fmt.Sprintf("buttons: [{picture: %q}]", testrig.WriteFile(t, "got-it.png", picture.String())))
	buttons, err := board.LoadButtons(current())
	if err != nil {
		t.Fatal(err)
	}
	return current, buttons
}

// withButton runs a test on a fake clock, with the button "Got it!" and no board seen yet.
func withButton(t *testing.T, test func(*testing.T, *buttonRig)) {
	withButtonOn(t, func(s *screentest.Screen) sdk.Screen { return s }, regexp.MustCompile("Gems"), test)
}

func withButtonOn(t *testing.T, wrap func(*screentest.Screen) sdk.Screen, window *regexp.Regexp, test func(*testing.T, *buttonRig)) {
	current, buttons := loadButton(t, "Got it!")
	synctest.Test(t, func(t *testing.T) {
		b := &buttonRig{t: t, screen: screentest.New()}
		pointer := NewPointer(b.screen, current)
		go func() { _ = pointer.Watch(t.Context()) }()
		tracker, err := board.NewTracker(wrap(b.screen), board.Calibration{Window: window}, board.Options{
			Looks: screentest.Looks, Config: current, Log: slog.New(slog.DiscardHandler),
			OnUnknown: func(*image.RGBA, string) { b.unknown++ },
			Click:     func(ctx context.Context, s board.Sighting) error { return b.Click(ctx, s) },
		})
		if err != nil {
			t.Fatal(err)
		}
		tracker.SetButtons(buttons)
		b.Guard = NewGuard(b.screen, tracker, pointer)
		test(t, b)
	})
}

// await reports whether a board came in time, and returns all presses so far.
func (b *buttonRig) await(within time.Duration) (bool, []image.Point) {
	ctx, cancel := context.WithTimeout(b.t.Context(), within)
	defer cancel()
	_, err := b.tracker.Await(ctx, sdk.Wait{}, b.Busy)
	return err == nil, b.screen.Now().Presses
}

func TestAButtonIsClickedBeforeTheFirstBoardAndLater(t *testing.T) {
	withButton(t, func(t *testing.T, b *buttonRig) {
		for i, at := range []image.Point{somewhere, {X: 7, Y: 11}, {X: 255, Y: 150}} {
			var box image.Rectangle
			b.screen.Change(func(s *state) { box = s.PopUp("Got it!", at, false) })
			if came, presses := b.await(3 * time.Second); !came || len(presses) != i+1 || !presses[i].In(box.Inset(15)) || b.unknown > 0 {
				t.Fatalf("a board: %v, after presses at %v for a button at %v", came, presses, box)
			}
		}
	})
}

type steerable struct {
	*screentest.Screen
	sdk.Steerable
}

func TestAScreenOfTheGamesOwnNeedsNoTitle(t *testing.T) {
	withButtonOn(t, func(s *screentest.Screen) sdk.Screen { return steerable{Screen: s} }, nil, func(t *testing.T, b *buttonRig) {
		b.screen.Change(func(s *state) { s.PopUp("Replay", somewhere, false) })
		b.await(8 * time.Second)
		b.screen.Change(func(s *state) { s.PopUp("Got it!", somewhere, false) })
		if came, presses := b.await(3 * time.Second); !came || len(presses) != 1 || b.unknown != 1 {
			t.Errorf("a board: %v, after presses at %v and %d reports", came, presses, b.unknown)
		}
	})
}

func TestAScreenOfTheGamesOwnMayChangeItsTitle(t *testing.T) {
	withButtonOn(t, func(s *screentest.Screen) sdk.Screen { return steerable{Screen: s} }, regexp.MustCompile("^Gems$"), func(t *testing.T, b *buttonRig) {
		for i, title := range []string{"Menu", "Gems", "You won"} {
			b.screen.Change(func(s *state) { s.Game().Title = title; s.PopUp("Got it!", somewhere, false) })
			if came, presses := b.await(3 * time.Second); !came || len(presses) != i+1 {
				t.Fatalf("under the title %q, a board: %v, after presses at %v", title, came, presses)
			}
		}
	})
}

func TestOnADesktopNoButtonIsClickedInAWindowThatNothingNames(t *testing.T) {
	withButtonOn(t, func(s *screentest.Screen) sdk.Screen { return s }, nil, func(t *testing.T, b *buttonRig) {
		b.screen.Change(func(s *state) { s.PopUp("Got it!", somewhere, false) })
		_, err := b.tracker.Await(t.Context(), sdk.Wait{}, b.Busy)
		if presses := b.screen.Now().Presses; err == nil || !strings.Contains(problem.From(err).Hint, "display.window") || len(presses) > 0 || b.unknown > 0 {
			t.Errorf("%v, after presses at %v and %d reports", err, presses, b.unknown)
		}
	})
}

func TestAButtonOverAReadableBoardComesFirst(t *testing.T) {
	withButton(t, func(t *testing.T, b *buttonRig) {
		content := b.screen.Now().Game().Content
		shown, _ := b.screen.Capture(t.Context(), content)
		b.screen.Change(func(s *state) {
			s.PopUp("Got it!", somewhere, false)
			draw.Draw(s.Picture, image.Rect(0, 0, content.Dx(), somewhere.Y), shown, content.Min, draw.Src)
		})
		if came, presses := b.await(3 * time.Second); !came || len(presses) != 1 {
			t.Errorf("a board: %v, after presses at %v", came, presses)
		}
	})
}

func TestAnotherButtonInItsPlaceIsAnUnknownScreen(t *testing.T) {
	withButton(t, func(t *testing.T, b *buttonRig) {
		for range 2 {
			b.screen.Change(func(s *state) { s.Picture = nil })
			b.await(3 * time.Second)
			b.screen.Change(func(s *state) { s.PopUp("Replay", somewhere, false) })
			if came, presses := b.await(15 * time.Second); came || len(presses) > 0 || b.unknown != 1 {
				t.Fatalf("a board: %v, after presses at %v and %d reports", came, presses, b.unknown)
			}
		}
	})
}

func TestAButtonIsNotClickedWhileItMoves(t *testing.T) {
	withButton(t, func(t *testing.T, b *buttonRig) {
		var box image.Rectangle
		for step := range 20 {
			b.screen.Change(func(s *state) { box = s.PopUp("Got it!", image.Pt(130, 15*step), false) })
			if _, presses := b.await(100 * time.Millisecond); len(presses) > 0 {
				t.Fatalf("presses at %v in step %d", presses, step)
			}
		}
		if came, presses := b.await(3 * time.Second); !came || len(presses) != 1 || !presses[0].In(box) {
			t.Errorf("a board: %v, after presses at %v", came, presses)
		}
	})
}

func TestAButtonThatChangesNothingIsNotHammered(t *testing.T) {
	withButton(t, func(t *testing.T, b *buttonRig) {
		b.screen.Change(func(s *state) { s.PopUp("Got it!", somewhere, true) })
		if _, presses := b.await(time.Minute); len(presses) != 3 {
			t.Errorf("presses at %v", presses)
		}
	})
}

func TestAReloadResetsOnlyAButtonThatChanged(t *testing.T) {
	_, same := loadButton(t, "Got it!")
	_, other := loadButton(t, "Replay")
	withButton(t, func(t *testing.T, b *buttonRig) {
		b.screen.Change(func(s *state) { s.PopUp("Got it!", somewhere, true) })
		b.await(20 * time.Second)
		b.tracker.SetButtons(same)
		if _, presses := b.await(5 * time.Second); len(presses) != 3 {
			t.Errorf("with the same button, presses at %v", presses)
		}
		b.tracker.SetButtons(other)
		b.screen.Change(func(s *state) { s.PopUp("Replay", somewhere, false) })
		if _, presses := b.await(5 * time.Second); len(presses) != 4 {
			t.Errorf("with another picture in that file, presses at %v", presses)
		}
	})
}

func TestNoButtonIsClickedThroughAnotherWindow(t *testing.T) {
	for name, change := range map[string]func(*state){
		"covered":   func(s *state) { s.Cover(sdk.Window{ID: 2, Frame: image.Rect(280, 380, 300, 400)}) },
		"overlaid":  func(s *state) { s.Overlay = 9 },
		"minimised": func(s *state) { s.Game().Hidden = true },
	} {
		withButton(t, func(t *testing.T, b *buttonRig) {
			b.screen.Change(func(s *state) { s.PopUp("Got it!", somewhere, false); change(s) })
			if _, presses := b.await(5 * time.Second); len(presses) > 0 {
				t.Errorf("%s: presses at %v", name, presses)
			}
		})
	}
}
