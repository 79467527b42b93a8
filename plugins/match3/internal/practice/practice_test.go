package practice

import (
	"bytes"
	"image"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A table is a display on a clock that only the test moves.
type table struct {
	*Display
	t    *testing.T
	time time.Time
}

func open(t *testing.T, change func(*Settings)) *table {
	tb := &table{Display: New(), t: t}
	tb.now = func() time.Time { return tb.time }
	change(&tb.Settings)
	tb.check(tb.Start(t.Context(), 1))
	return tb
}

func (tb *table) check(err error) {
	tb.t.Helper()
	if err != nil {
		tb.t.Fatal(err)
	}
}

func (tb *table) pass(d time.Duration) { tb.time = tb.time.Add(d) }

func (tb *table) drag(from, to sdk.Cell, hold time.Duration) {
	ctx := tb.t.Context()
	tb.check(tb.MoveTo(ctx, centre(tb.painter.rect(from))))
	tb.check(tb.Button(ctx, true))
	tb.check(tb.MoveTo(ctx, centre(tb.painter.rect(to))))
	tb.pass(hold)
	tb.check(tb.Button(ctx, false))
	tb.check(tb.MoveTo(ctx, image.Pt(1, 1)))
}

func (tb *table) play() {
	tb.figure("swaps")
	s := rules.Swaps(tb.game.board)[0]
	tb.drag(s.A, s.B, 0)
}

func (tb *table) figure(name string) int {
	figures, err := tb.Score(tb.t.Context())
	tb.check(err)
	return figures[name]
}

func (tb *table) pixels() []byte {
	img, err := tb.Capture(tb.t.Context(), tb.painter.board)
	tb.check(err)
	return img.Pix
}

func (tb *table) hasDialog() bool {
	windows, err := tb.Windows(tb.t.Context())
	tb.check(err)
	return windows[0].Owner != 0
}

func TestTakesOnlyWhatItIsToldTo(t *testing.T) {
	for _, c := range []struct {
		takes       string
		hold        time.Duration
		drag, click bool
	}{{"both", 0, true, true}, {"drag", 0, true, false}, {"click", 0, false, true}, {"both", time.Second, false, false}} {
		change := func(s *Settings) { s.Takes, s.Hold = c.takes, c.hold }
		dragged, clicked := open(t, change), open(t, change)
		s := rules.Swaps(dragged.game.board)[0]
		dragged.drag(s.A, s.B, time.Millisecond)
		clicked.drag(s.A, s.A, time.Millisecond)
		clicked.drag(s.B, s.B, time.Millisecond)
		if drag, click := dragged.figure("swaps") == 1, clicked.figure("swaps") == 1; drag != c.drag || click != c.click {
			t.Errorf("%+v: took the drag: %v, the clicks: %v", c, drag, click)
		}
	}
}

func TestMovesUntilTheCascadeEnds(t *testing.T) {
	tb := open(t, func(*Settings) {})
	tb.play()
	frames := 0
	for last := tb.pixels(); !tb.game.listening(); frames++ {
		tb.pass(30 * time.Millisecond)
		next := tb.pixels()
		if bytes.Equal(last, next) && !tb.game.listening() {
			t.Fatalf("frame %d stands still in mid-cascade", frames)
		}
		last = next
	}
	if frames < 10 || tb.figure("score") < 3 {
		t.Errorf("%d frames and %d points", frames, tb.figure("score"))
	}
}

func TestHoverAndSelectionShow(t *testing.T) {
	tb := open(t, func(*Settings) {})
	plain := tb.pixels()
	tb.check(tb.MoveTo(t.Context(), centre(tb.painter.board)))
	hovered := tb.pixels()
	tb.drag(sdk.Cell{}, sdk.Cell{}, 0)
	selected := tb.pixels()
	tb.drag(sdk.Cell{}, sdk.Cell{}, 0)
	if bytes.Equal(plain, hovered) || bytes.Equal(plain, selected) || !bytes.Equal(plain, tb.pixels()) {
		t.Error("hover and selection must show, and a second click must deselect")
	}
}

func TestTimedGameEndsWithItsClockAlone(t *testing.T) {
	tb := open(t, func(s *Settings) { s.Clock, s.Animations = 3*time.Second, false })
	tb.pass(time.Hour) // the clock waits for the first swap
	for range 500 {
		tb.play()
	}
	if tb.hasDialog() || tb.figure("level") < 3 || tb.figure("swaps") != 500 {
		t.Fatalf("after 500 quick moves: %+v", tb.game)
	}
	tb.pass(2900 * time.Millisecond) // enough only because the clock has sped up
	if !tb.hasDialog() || tb.figure("lost") != 1 {
		t.Fatal("the game outlived its clock")
	}
	tb.check(tb.Press(t.Context(), "ctrl+n"))
	if tb.hasDialog() || tb.figure("score") != 0 || tb.figure("clock") != 3 {
		t.Errorf("ctrl+n left %+v", tb.game)
	}
}

func TestUntimedGameEndsWhenStuck(t *testing.T) {
	tb := open(t, func(s *Settings) { s.Mode, s.Animations = "untimed", false })
	for !tb.hasDialog() {
		tb.play()
		tb.pass(time.Hour)
	}
	if swaps := rules.Swaps(tb.game.board); len(swaps) > 0 {
		t.Errorf("the game ended with the swaps %v left", swaps)
	}
}
