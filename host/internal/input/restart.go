package input

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// stepPause follows each restart step, so that the game can open or close a dialog.
	stepPause = 300 * time.Millisecond
	// maxDialogs is how many dialogs in a row a restart closes.
	maxDialogs = 3
)

// Restart takes the config's restart steps. If a dialog of the game's was open before and still is,
// as a list of high scores that swallowed them, it closes that with Escape and takes them again. A
// dialog that the steps opened, now or earlier, is for further steps or a button to answer.
func (g *Guard) Restart(ctx context.Context, cfg *config.Config) error {
	defer g.tracker.Disturb()
	return g.pointer.Do(ctx, 1, func(s *Stroke) {
		g.steps(s, cfg)
		closed := 0
		for ; closed < maxDialogs && g.mayEscape(s); closed++ {
			g.key(s, "escape")
			s.Pause(stepPause)
		}
		if closed > 0 && len(g.dialogs(s)) == 0 {
			g.steps(s, cfg)
		}
	})
}

// dialogs returns the game's that are over the board or have the keys.
func (g *Guard) dialogs(s *Stroke) (open []sdk.Window) {
	s.Check(func(ctx context.Context) error {
		view, err := g.tracker.View(ctx)
		for _, w := range view.Windows {
			if view.Visibility == board.UnderDialog && w.ID != view.Window.ID && !w.Hidden && view.Windows.Belongs(w, view.Window.ID) {
				open = append(open, w)
			}
		}
		return err
	})
	return open
}

// mayEscape reports whether dialogs are open, none of which the steps have opened.
func (g *Guard) mayEscape(s *Stroke) bool {
	open := g.dialogs(s)
	return len(open) > 0 && !slices.ContainsFunc(open, among(g.opened))
}

// among returns a test for these windows. A system may give a new window the ID of an old one.
func among(windows []sdk.Window) func(sdk.Window) bool {
	return func(w sdk.Window) bool {
		return slices.ContainsFunc(windows, func(other sdk.Window) bool { return other.ID == w.ID && other.Title == w.Title })
	}
}

func (g *Guard) steps(s *Stroke, cfg *config.Config) {
	before := g.dialogs(s)
	defer func() {
		if open := g.dialogs(s); s.ctx.Err() == nil {
			g.opened = slices.DeleteFunc(open, func(w sdk.Window) bool { return among(before)(w) && !among(g.opened)(w) })
		}
	}()
	for i, step := range cfg.Restart {
		switch {
		case step.Wait != nil:
			s.Pause(*step.Wait)
			continue
		case step.Click != nil:
			g.clickSpot(s, *step.Click, func(err error) error {
				return cfg.Fault(problem.Under(problem.Item("restart", i)+".click", err))
			})
		default:
			g.key(s, string(step.Key))
		}
		s.Pause(stepPause)
	}
}

// clickSpot clicks a spot of the config's, if it lies in the game's window or one of its dialogs.
func (g *Guard) clickSpot(s *Stroke, spot image.Point, fault func(error) error) {
	var at image.Point
	s.Check(func(ctx context.Context) error {
		view, err := g.tracker.View(ctx)
		at = spot.Add(view.Origin)
		return err
	})
	ours := func(ctx context.Context, p image.Point) (board.View, error) {
		view, err := g.tracker.View(ctx)
		switch {
		case err != nil:
		case view.Visibility != board.Clear && view.Visibility != board.UnderDialog || p != spot.Add(view.Origin):
			err = sdk.ErrInterrupted
		case view.Windows.Belongs(view.Windows.At(p), view.Window.ID):
		case p.In(view.Window.Frame):
			err = sdk.ErrInterrupted // covered for now
		default:
			err = fault(problem.New("it counts from the same corner as board.region", "%d,%d is outside the game's window", spot.X, spot.Y))
		}
		return view, err
	}
	s.Check(func(ctx context.Context) error { _, err := ours(ctx, at); return err })
	s.Click(func(ctx context.Context, p image.Point) error {
		view, err := ours(ctx, p)
		if err != nil {
			return err
		}
		return g.reaches(ctx, view, p)
	}, at)
}
