package input

import (
	"cmp"
	"context"
	"image"
	"sync/atomic"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// A gesture has at most maxCells cells, and is at most maxPace times as slow as the config says.
	maxCells = 1024
	maxPace  = 100
	// divertedPause is the wait after a press that another window would have got.
	divertedPause = 2 * time.Second
	// parkGap is how far from the board, in pixels, the pointer is left.
	parkGap = 6
)

// A Guard makes the gestures and key presses that a game asks for, and stops any that would miss
// its window.
type Guard struct {
	screen  sdk.Screen
	tracker *board.Tracker
	pointer *Pointer
	// diverted is when a press was last held back because another window would have got it.
	diverted atomic.Pointer[time.Time]
	// opened holds the dialogs that restart steps have opened. Only a gesture may touch it.
	opened []sdk.Window
}

// NewGuard returns a guard of the board that a tracker follows.
func NewGuard(screen sdk.Screen, tracker *board.Tracker, pointer *Pointer) *Guard {
	return &Guard{screen: screen, tracker: tracker, pointer: pointer}
}

// Busy returns why the board should not be looked at now, for [board.Tracker.Await]. If there is
// no reason, it first moves the pointer off the board, so that no hover effect is read.
func (g *Guard) Busy(ctx context.Context) (reason string) {
	if g.pointer.Taken() {
		return "the mouse is in use"
	}
	if at := g.diverted.Load(); at != nil && time.Since(*at) < divertedPause {
		return "a window that cannot be seen takes the clicks"
	}
	if g.pointer.In(g.tracker.Watched()) {
		view, err := g.tracker.View(ctx) // the tracker reports a failing screen
		if p, ok := parking(view, image.Rectangle{}); ok && err == nil && view.Visibility == board.Clear && !g.pointer.In(around(p)) {
			g.pointer.Try(ctx, func(s *Stroke) { s.Move(p) })
		}
	}
	return ""
}

// Act makes a gesture on the board that the tracker last gave out, and then parks the pointer.
// It returns [sdk.ErrInterrupted] if that board has since changed, moved or been covered.
func (g *Guard) Act(ctx context.Context, gesture sdk.Gesture) error {
	const hint = "this is a fault of the plugin"
	if gesture.Pace == 0 {
		gesture.Pace = 1
	}
	if len(gesture.Cells) == 0 || len(gesture.Cells) > maxCells || !(gesture.Pace > 0 && gesture.Pace <= maxPace) {
		return problem.New(hint, "a gesture has 1 to %d cells and a pace of up to %d, not %d and %v", maxCells, maxPace, len(gesture.Cells), gesture.Pace)
	}
	aimed, err := g.tracker.Aim(ctx)
	if err != nil {
		return err
	}
	layout := aimed.Layout
	points := make([]image.Point, len(gesture.Cells))
	for i, c := range gesture.Cells {
		if !(sdk.Grid{Cols: layout.Cols, Rows: layout.Rows}).Contains(c) {
			return problem.New(hint, "the cell %v is outside the board of %d columns and %d rows", c, layout.Cols, layout.Rows)
		}
		points[i] = layout.Centre(c)
	}
	unmoved := func(ctx context.Context, p image.Point) error {
		view, err := g.tracker.View(ctx)
		if err != nil {
			return err
		}
		if view.Visibility != board.Clear || view.Layout != layout || view.Window.ID != aimed.Window.ID || view.Window.Content != aimed.Window.Content {
			return sdk.ErrInterrupted
		}
		return g.reaches(ctx, view, p)
	}
	defer g.tracker.Disturb()
	return g.pointer.Do(ctx, gesture.Pace, func(s *Stroke) {
		switch {
		case gesture.Right:
			s.RightClick(unmoved, points...)
		case gesture.Drag:
			s.Drag(unmoved, points...)
		default:
			s.Click(unmoved, points...)
		}
		if p, ok := parking(aimed, image.Rectangle{}); ok {
			s.Move(p)
		}
	})
}

// reaches returns [sdk.ErrInterrupted] unless the screen says that a press at p would go to the
// game's window or one of its dialogs.
func (g *Guard) reaches(ctx context.Context, view board.View, p image.Point) error {
	id, err := display.WindowAt(ctx, g.screen, view.Windows, p)
	if err != nil || id == view.Window.ID || view.Window.ID != 0 && view.Windows.Belongs(view.Windows.ByID(id), view.Window.ID) {
		return err
	}
	if view.Windows.ByID(id).ID == 0 { // the tracker will not find what is in the way
		g.diverted.Store(new(time.Now()))
	}
	return sdk.ErrInterrupted
}

func around(p image.Point) image.Rectangle { return image.Rectangle{Min: p, Max: p}.Inset(-slack - 1) }

// parking returns a spot beside the board and outside avoid, in the game's window if there is room.
// With no board yet, it is at the edge of that window.
func parking(view board.View, avoid image.Rectangle) (spot image.Point, ok bool) {
	r := view.Layout.Region
	if r.Empty() && len(view.Monitors) > 0 {
		r = cmp.Or(view.Window.Content, view.Monitors[0]).Inset(2 * parkGap)
	}
	middle := r.Min.Add(r.Max).Div(2)
	for _, p := range []image.Point{
		{r.Min.X - parkGap, middle.Y}, {r.Max.X + parkGap, middle.Y}, {middle.X, r.Max.Y + parkGap}, {middle.X, r.Min.Y - parkGap},
	} {
		if p.In(avoid) || !display.Whole(view.Monitors, image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}) {
			continue
		}
		if p.In(view.Window.Content) && view.Windows.At(p).ID == view.Window.ID {
			return p, true
		}
		spot, ok = p, true
	}
	return spot, ok
}

// Press types a chord, given in its canonical form, into the game's window or a dialog of its own.
func (g *Guard) Press(ctx context.Context, chord string) error {
	defer g.tracker.Disturb()
	return g.pointer.Do(ctx, 1, func(s *Stroke) { g.key(s, chord) })
}

func (g *Guard) key(s *Stroke, chord string) {
	s.Check(g.focus)
	s.Key(chord)
}

// focus makes sure that keys go to the game's window, or to a dialog of its own.
func (g *Guard) focus(ctx context.Context) error {
	for tried := false; ; tried = true {
		view, err := g.tracker.View(ctx)
		switch {
		case err != nil:
			return err
		case view.Visibility != board.Clear && view.Visibility != board.UnderDialog:
			return sdk.ErrInterrupted
		case view.Windows.Belongs(view.Windows.Focused(), view.Window.ID):
			return nil
		}
		focuser, canFocus := g.screen.(sdk.Focuser)
		if tried || !canFocus || view.Window.ID == 0 {
			return sdk.ErrInterrupted
		}
		if err := focuser.Focus(ctx, view.Window.ID); err != nil {
			return sdk.ErrInterrupted // the window manager may give way later
		}
	}
}
