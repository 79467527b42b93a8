package eye

import (
	"context"
	"image"
	"regexp"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/calibration"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/stack"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// redrawTime is how long a game may go on showing its old picture in a resized window.
const redrawTime = 2 * time.Second

// A place is where the board is believed to be.
type place struct {
	layout  vision.Layout   // on the screen, as of when the window's content was at anchor
	anchor  image.Rectangle // zero while layout is as the config has it
	window  uint64          // the window that is followed, or zero
	pattern *regexp.Regexp  // finds that window again
	seen    bool            // a board has been at rest here

	search   schedule
	failure  *problem.Error // why the last search found nothing
	stirred  time.Time      // when a search last found a board, but in motion
	stale    time.Time      // until when a board in its old place may be a picture from before a resize
	suspects sdk.Grid       // the reading that the last doubt came of
	unknown  int            // unknown cells that a search has not explained away
}

// A Sight says where the board is, and what is in the way.
type Sight struct {
	Layout vision.Layout
	// Window holds the board. It is zero on a bare screen.
	Window sdk.Window
	// Dialog is the game's own dialog, if one is in the way.
	Dialog   sdk.Window
	Windows  stack.Stack
	Monitors []image.Rectangle
	// Origin is what the config's coordinates count from.
	Origin image.Point

	obstacle *problem.Error
	absent   bool // the window, or the place on the screen, does not exist
	astray   bool // the only obstacle is that the layout does not fit its window
}

// Clear reports whether nothing is in the way of the board.
func (s Sight) Clear() bool { return s.obstacle == nil }

// searchable reports whether a search could find the board.
func (s Sight) searchable() bool { return s.obstacle == nil || s.astray }

// sight follows the board's window.
func (e *Eye) sight(ctx context.Context) (s Sight, err error) {
	if s.Windows, err = e.screen.Windows(ctx); err != nil {
		return s, err
	}
	if s.Monitors, err = display.Monitors(ctx, e.screen); err != nil {
		return s, err
	}
	p := &e.place
	if p.pattern == nil && p.window == 0 {
		if calibration.Complete(p.layout) {
			s.Window = s.Windows.Holding(calibration.Core(p.layout))
		}
	} else if s.Window = p.follow(s.Windows, e.known.Window); s.Window.ID == 0 {
		s.obstacle, s.absent = problem.New("", "the game's window is closed"), true
		if p.pattern != nil {
			s.obstacle = calibration.NoWindow(p.pattern, s.Windows)
		}
		return s, nil
	}
	if s.Layout = p.layout; e.known.Window != nil {
		s.Origin = s.Window.Content.Min
	}
	s.findObstacle()
	return s, nil
}

// follow returns the board's window, and moves the layout with it. A window must go on matching
// the config's own pattern, since a browser shows many pages in one.
func (p *place) follow(windows stack.Stack, required *regexp.Regexp) sdk.Window {
	w := windows.ByID(p.window)
	if w.ID == 0 || required != nil && !required.MatchString(w.Title) {
		if p.pattern == nil || len(windows.Titled(p.pattern)) == 0 {
			return sdk.Window{}
		}
		w = windows.Titled(p.pattern)[0]
	}
	if !w.Hidden && (w.ID != p.window || w.Content != p.anchor) {
		if w.ID != p.window || w.Content.Size() != p.anchor.Size() {
			p.reshaped()
		}
		p.layout.Region = p.layout.Region.Add(w.Content.Min.Sub(p.anchor.Min))
		p.window, p.anchor = w.ID, w.Content
	}
	return w
}

func (s *Sight) findObstacle() {
	if s.Window.Hidden {
		s.obstacle = problem.New("bring it to the front", "the window %.60q is minimised or on another desktop", s.Window.Title)
		return
	}
	if !calibration.Complete(s.Layout) {
		return
	}
	region, core := s.Layout.Region, calibration.Core(s.Layout)
	s.Dialog = s.Windows.Dialog(s.Window.ID, region)
	switch over := s.Windows.Over(s.Window.ID, region); {
	case s.Dialog.ID != 0:
		s.obstacle = problem.New(`close it; "restart" steps can do that`, "the game has opened the dialog %.60q", s.Dialog.Title)
	case s.Window.ID != 0 && !core.In(s.Window.Content):
		s.obstacle, s.astray = problem.New("make the window larger, or calibrate again", "the board does not fit inside the window %.60q", s.Window.Title), true
	case !display.Whole(s.Monitors, region):
		s.obstacle = problem.New("move the window, or correct board.region", "the board is not wholly on the screen")
		s.absent, s.astray = s.Window.ID == 0, true
	case over.ID != 0 && over.Title != "":
		s.obstacle = problem.New("move it away", "the window %.60q covers the board", over.Title)
	case over.ID != 0:
		s.obstacle = problem.New("close it", "a menu or another window covers the board")
	}
}

// confirm notes that a board was at rest in a window, which is followed from now on.
func (p *place) confirm(w sdk.Window) {
	p.seen, p.search, p.suspects = true, schedule{}, sdk.Grid{}
	if p.window == 0 && w.ID != 0 {
		p.adopt(w)
	}
}

func (p *place) adopt(w sdk.Window) {
	p.window, p.anchor = w.ID, w.Content
	if p.pattern == nil && w.Title != "" {
		p.pattern = regexp.MustCompile(stack.PatternFor(w.Title))
	}
}

// reshaped calls for a search in a window that is new, or has a new size. It waits a moment,
// since a game goes on showing its old picture until it has drawn the new.
func (p *place) reshaped() {
	if p.seen {
		p.search.doubt(time.Now(), wary)
		p.stale = time.Now().Add(redrawTime)
	}
}

// suspect calls for a search because of a bad reading, unless a good one comes first.
func (p *place) suspect(grid sdk.Grid) {
	if !p.search.wanted {
		p.search.doubt(time.Now(), 0)
		p.search.owed = false
	} else if !grid.Equal(p.suspects) {
		p.search.pause = firstSearchPause
	}
	p.suspects = grid
}

// shifted reports whether a board at rest has lost so many cells that it may have slid by a row
// or a column, and then calls for a search. It says so only once for one loss.
func (p *place) shifted(grid sdk.Grid) bool {
	before := p.unknown
	if p.unknown = grid.Count(sdk.Unknown); p.unknown-before < min(grid.Rows, grid.Cols) {
		return false
	}
	p.search.doubt(time.Now(), 0)
	return true
}

// displaced reports whether a reading looks like that of a board that has moved: most cells are
// unknown, or all of those along one edge.
func displaced(grid sdk.Grid) bool {
	lost := func(first, step, count int) bool {
		for i := range count {
			if grid.Pieces[first+i*step] != sdk.Unknown {
				return false
			}
		}
		return true
	}
	cols, rows := grid.Cols, grid.Rows
	return 2*grid.Count(sdk.Unknown) > cols*rows || lost(0, 1, cols) || lost((rows-1)*cols, 1, cols) || lost(0, cols, rows) || lost(cols-1, cols, rows)
}
