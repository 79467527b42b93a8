package board

import (
	"context"
	"errors"
	"image"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/sdk"
)

type state = screentest.State

type rig struct {
	*Tracker
	t       *testing.T
	screen  *screentest.Screen
	reasons []string
	offers  int
}

var byTitle = Calibration{Window: regexp.MustCompile("^Gems$")}

// inBubble runs a test on a fake clock.
func inBubble(t *testing.T, known Calibration, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		b := &rig{t: t, screen: screentest.New()}
		var err error
		if b.Tracker, err = NewTracker(b.screen, known, Options{
			Looks: screentest.Looks, Config: screentest.Config(t, "limits: {lost: 20s}"), Log: slog.New(slog.DiscardHandler),
			OnWait:    func(reason string) { b.reasons = append(b.reasons, reason) },
			OnNovelty: func(policy.Novelty) { b.offers++ },
		}); err != nil {
			t.Fatal(err)
		}
		test(t, b)
	})
}

// see awaits the board, and checks it and its place against the truth.
func (b *rig) see(within time.Duration) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.t.Context(), within)
	defer cancel()
	board, err := b.Await(ctx, sdk.Wait{}, nil)
	if err != nil {
		b.t.Fatalf("%v, having said %q", err, b.reasons)
	}
	truth := b.screen.Now()
	if view, err := b.Aim(ctx); err != nil || !view.Layout.Near(truth.Layout()) {
		b.t.Fatalf("the board is at %v, not %v (%v)", truth.Layout(), view.Layout, err)
	}
	if !samePattern(board.Grid, truth.Grid) {
		b.t.Fatalf("read\n%vbut the board is\n%v", board.Grid, truth.Grid)
	}
}

// samePattern compares grids whose kinds may have other letters.
func samePattern(a, b sdk.Grid) bool {
	return a.Count(sdk.Unknown) == 0 && slices.EqualFunc(a.Pieces, b.Pieces, func(p, q sdk.Piece) bool {
		return slices.Index(a.Pieces, p) == slices.Index(b.Pieces, q)
	})
}

func TestFollowsTheBoard(t *testing.T) {
	for name, change := range map[string]func(*state){
		"a moved window": func(s *state) { s.Place(s.Game().Content.Add(image.Pt(217, 93))) },
		"a larger window": func(s *state) {
			s.Place(image.Rect(60, 20, 660, 580))
			s.Board = image.Rect(120, 60, 480, 420)
		},
		"a smaller window": func(s *state) {
			s.Place(image.Rect(100, 50, 330, 330))
			s.Board = image.Rect(25, 60, 205, 240)
		},
		"a scroll by half a cell":  func(s *state) { s.Board = s.Board.Add(image.Pt(0, 20)) },
		"a scroll by a whole cell": func(s *state) { s.Board = s.Board.Add(image.Pt(0, 40)) },
		"a jump within the page":   func(s *state) { s.Board = s.Board.Add(image.Pt(87, 71)) },
	} {
		for form, known := range map[string]Calibration{"by title": byTitle, "on the screen": {}} {
			t.Run(name+" "+form, func(t *testing.T) {
				inBubble(t, known, func(_ *testing.T, b *rig) {
					b.see(time.Second)
					b.screen.Change(change)
					b.see(time.Second)
				})
			})
		}
	}
}

func TestAPauseInACascadeCallsForNoSearch(t *testing.T) {
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		b.see(time.Second)
		b.screen.Change(func(s *state) { copy(s.Grid.Pieces[13:], []sdk.Piece{sdk.Empty, sdk.Empty, sdk.Empty}) })
		board, err := b.Await(t.Context(), sdk.Wait{Timeout: 700 * time.Millisecond}, nil)
		if err != nil || board.State != sdk.Unreadable || b.locator.state != trusted {
			t.Errorf("got %+v, %v; a search is wanted: %v", board, err, b.locator.state != trusted)
		}
	})
}

func TestCellsThatFlickerAllTheTimeAreExcused(t *testing.T) {
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		b.see(time.Second)
		var seed atomic.Uint64
		animate := func(frame int) {
			b.screen.Change(func(s *state) {
				s.Grid = screentest.Deal(seed.Load())
				copy(s.Grid.Pieces[30+frame%2:], []sdk.Piece("EEE"))
			})
		}
		animate(0)
		var animation sync.WaitGroup
		defer animation.Wait()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		animation.Go(func() {
			for frame := 0; ctx.Err() == nil; frame++ {
				animate(frame)
				time.Sleep(100 * time.Millisecond)
			}
		})
		for _, c := range []struct {
			timeout time.Duration
			atRest  bool
		}{{3 * time.Second, false}, {excuseTime + 2*flickerTime, true}, {3 * time.Second, true}} {
			if board, err := b.Await(ctx, sdk.Wait{Timeout: c.timeout}, nil); err != nil || (board.State == sdk.AtRest) != c.atRest {
				t.Fatalf("within %v, got %+v, %v, having said %q", c.timeout, board, err, b.reasons)
			}
			animate(int(seed.Add(1)))
		}
	})
}

func TestWaitsAndSaysWhy(t *testing.T) {
	for reason, change := range map[string]func(*state){
		`"mail" covers`:    func(s *state) { s.Cover(sdk.Window{ID: 2, Title: "mail", Frame: image.Rect(370, 340, 700, 500)}) },
		"a menu":           func(s *state) { s.Cover(sdk.Window{ID: 2, Frame: image.Rect(100, 60, 200, 200)}) },
		"minimised":        func(s *state) { s.Game().Hidden = true },
		"no window":        func(s *state) { s.Windows = nil },
		"not wholly on":    func(s *state) { s.Place(s.Game().Content.Add(image.Pt(500, 0))) },
		"display is lost":  func(s *state) { s.Lost = true },
		"cannot be played": func(s *state) { s.Grid = sdk.NewGrid(6, 6) },
	} {
		t.Run(reason, func(t *testing.T) {
			inBubble(t, byTitle, func(t *testing.T, b *rig) {
				b.see(time.Second)
				b.screen.Change(change)
				time.Sleep(time.Second)
				if _, err := b.Aim(t.Context()); err == nil {
					t.Error("the board can still be aimed at")
				}
				time.AfterFunc(8*time.Second, func() { b.screen.Change(func(s *state) { *s = *screentest.New().Now() }) })
				start := time.Now()
				b.see(9 * time.Second)
				if time.Since(start) < 8*time.Second || len(b.reasons) != 2 || !strings.Contains(b.reasons[0], reason) || b.reasons[1] != "" {
					t.Errorf("back after %v, having said %q", time.Since(start), b.reasons)
				}
			})
		})
	}
}

func TestDialogIsToldToTheGame(t *testing.T) {
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		b.see(time.Second)
		b.screen.Change(func(s *state) {
			s.Cover(sdk.Window{ID: 2, Owner: screentest.GameID, Frame: image.Rect(200, 200, 300, 300)})
		})
		if board, err := b.Await(t.Context(), sdk.Wait{Timeout: time.Second}, nil); err != nil || board.State != sdk.Dialog {
			t.Errorf("got %+v, %v", board, err)
		}
	})
}

func TestGivesUp(t *testing.T) {
	wantLost := func(t *testing.T, b *rig, after time.Duration) {
		t.Helper()
		start := time.Now()
		_, err := b.Await(t.Context(), sdk.Wait{Timeout: time.Second}, nil) // time out of view does not count
		if took := time.Since(start); !errors.Is(err, ErrLost) || took < after || took > after+time.Second {
			t.Errorf("%v after %v, want a lost board after %v", err, took, after)
		}
	}
	inBubble(t, Calibration{Window: regexp.MustCompile("Chess")}, func(t *testing.T, b *rig) { wantLost(t, b, startTime) })
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		b.see(time.Second)
		b.screen.Change(func(s *state) { s.Game().Hidden = true })
		wantLost(t, b, 20*time.Second)
	})
}

func TestBoardInMotionFromTheStartIsNotLost(t *testing.T) {
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		go func() {
			for seed := range uint64(35) {
				time.Sleep(200 * time.Millisecond)
				b.screen.Change(func(s *state) { s.Grid = screentest.Deal(seed) })
			}
		}()
		if board, err := b.Await(t.Context(), sdk.Wait{Timeout: 6 * time.Second}, nil); err != nil || board.State != sdk.Moving {
			t.Errorf("got %+v, %v", board, err)
		}
		time.Sleep(time.Second)
		b.see(2 * time.Second)
	})
}

func addFifthKind(s *state) {
	s.Grid = screentest.Deal(2)
	for _, i := range []int{2, 9, 17, 24, 33} {
		s.Grid.Pieces[i] = 'E'
	}
}

func TestNewKindIsLearntAndOfferedIfThePaletteIsTheUsers(t *testing.T) {
	known := byTitle
	inBubble(t, known, func(_ *testing.T, b *rig) {
		b.see(time.Second)
		_, known.Model = b.Calibration()
		b.screen.Change(addFifthKind)
		b.see(time.Second)
	})
	known.Palette = known.Model.Palette()
	inBubble(t, known, func(t *testing.T, b *rig) {
		b.see(time.Second)
		b.screen.Change(addFifthKind)
		b.see(time.Second)
		if b.offers != 1 {
			t.Errorf("%d offers", b.offers)
		}
	})
}

func TestDistrustsTheOldPictureAfterAResize(t *testing.T) {
	inBubble(t, byTitle, func(_ *testing.T, b *rig) {
		b.see(time.Second)
		b.screen.Change(func(s *state) { s.Place(image.Rect(100, 50, 700, 550)) })
		time.AfterFunc(time.Second, func() { b.screen.Change(func(s *state) { s.Board = image.Rect(120, 60, 480, 420) }) })
		start := time.Now()
		if b.see(1500 * time.Millisecond); time.Since(start) < time.Second {
			t.Error("the board was taken before the game had redrawn it")
		}
		b.screen.Change(func(s *state) { s.Place(image.Rect(100, 50, 750, 580)) }) // and the board stays as it is
		b.see(redrawTime + 100*time.Millisecond)
	})
}

func TestPictureIsAtRestAtOnce(t *testing.T) {
	picture, err := screentest.New().Capture(t.Context(), image.Rect(100, 50, 480, 450))
	if err != nil {
		t.Fatal(err)
	}
	e, err := NewTracker(display.Picture{Image: picture}, byTitle, Options{Looks: screentest.Looks, Config: screentest.Config(t, ""), Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	if frame, err := e.Look(t.Context(), 0); err != nil || frame.State != sdk.AtRest || !samePattern(frame.Reading.Grid, screentest.Deal(1)) {
		t.Errorf("%v, state %d, and the board\n%v", err, frame.State, frame.Reading.Grid)
	}
}

func TestAimRefusesABoardThatHasChanged(t *testing.T) {
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		b.see(time.Second)
		time.Sleep(time.Second) // the solver thinks
		b.screen.Change(func(s *state) { s.Grid = screentest.Deal(2) })
		if _, err := b.Aim(t.Context()); !errors.Is(err, sdk.ErrInterrupted) {
			t.Errorf("got %v", err)
		}
	})
}

func TestGlimpsesANewBoardOnceBeforeItSettles(t *testing.T) {
	inBubble(t, byTitle, func(t *testing.T, b *rig) {
		old, err := b.Await(t.Context(), sdk.Wait{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		b.screen.Change(func(s *state) { slices.Reverse(s.Grid.Pieces) })
		for _, want := range []sdk.BoardState{sdk.Moving, sdk.AtRest} {
			board, err := b.Await(t.Context(), sdk.Wait{Unlike: old.Grid, Glimpse: true}, nil)
			if err != nil || board.State != want || !samePattern(board.Grid, b.screen.Now().Grid) {
				t.Fatalf("got %+v and %v, want the new board in state %v", board, err, want)
			}
		}
	})
}
