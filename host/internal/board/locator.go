package board

import (
	"image"
	"regexp"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// redrawTime is how long a game may go on showing its old picture in a resized window.
const redrawTime = 2 * time.Second

// A trust says how far a locator believes its layout.
type trust int

const (
	// doubted is the first state, and follows a bad reading. The board is searched for, until a
	// search finds it or a board is at rest where it was.
	doubted trust = iota
	// trusted is a layout that has been found, or had a board at rest. Nothing is searched.
	trusted
	// unverified follows a sign that the board has slid or is a new level. A wrong grid can read
	// well too, so no board is at rest until a search has run, which leads to one of the others.
	unverified
	// refuted follows a search that saw the board go on beyond the layout, but could not take it
	// over. No board is at rest until another search says otherwise.
	refuted
	// redrawing follows a new or resized window. No board is at rest until a search finds it in a
	// new place, which leads to trusted, or redrawTime has passed, which leads to doubted.
	redrawing
)

// A locator follows the board's window, and decides when the board has to be searched for.
type locator struct {
	state    trust
	schedule schedule
	// seen says that a board has been at rest in this run.
	seen bool

	layout vision.Layout   // on the screen, as of when the window's content was at anchor
	anchor image.Rectangle // zero while layout is as the config has it
	window uint64          // the window that is followed, or zero
	// named is the config's pattern, and pattern the one that finds the window again.
	named, pattern *regexp.Regexp
	// private says that the screen shows nothing but the game.
	private bool

	// rested is the board as it last was at rest, or as a search found it.
	rested sdk.Grid
	// provisional says that it could not be played then, and so may have been found in mid-fall.
	provisional bool
}

// view follows the board's window among the screen's.
func (l *locator) view(now time.Time, windows display.Stack, monitors []image.Rectangle) View {
	if l.state == redrawing && now.Sub(l.schedule.doubted) >= redrawTime {
		l.state = doubted
	}
	v := View{Windows: windows, Monitors: monitors}
	if l.pattern == nil && l.window == 0 {
		if l.layout.Complete() {
			v.Window = windows.Holding(l.layout.Core())
		}
	} else if v.Window = l.follow(now, windows); v.Window.ID == 0 {
		v.Visibility, v.obstacle = Gone, problem.New("", "the game's window is closed")
		if l.pattern != nil {
			v.obstacle = noWindow(l.pattern, windows)
		}
		return v
	}
	v.Layout = l.layout
	if l.named != nil {
		v.Origin = v.Window.Content.Min
	}
	v.Visibility, v.obstacle = v.inspect()
	return v
}

// follow returns the board's window, and moves the layout with it. A window must go on matching
// the config's own pattern, since a browser shows many pages in one. On a private screen the only
// window is the game's under any title, as its menus may have others.
func (l *locator) follow(now time.Time, windows display.Stack) sdk.Window {
	w := windows.ByID(l.window)
	if w.ID == 0 || l.named != nil && !l.named.MatchString(w.Title) {
		switch {
		case l.pattern != nil && len(windows.Titled(l.pattern)) > 0:
			w = windows.Titled(l.pattern)[0]
		case l.private && len(windows) == 1:
			w = windows[0]
		default:
			return sdk.Window{}
		}
	}
	if !w.Hidden && (w.ID != l.window || w.Content != l.anchor) {
		if l.seen && (w.ID != l.window || w.Content.Size() != l.anchor.Size()) {
			l.enter(redrawing, now, stallTime)
		}
		l.layout.Region = l.layout.Region.Add(w.Content.Min.Sub(l.anchor.Min))
		l.window, l.anchor = w.ID, w.Content
	}
	return w
}

// enter goes to a state that calls for a search, which may begin after a delay.
func (l *locator) enter(state trust, now time.Time, delay time.Duration) {
	l.state, l.schedule = state, newSchedule(now, delay)
}

// withholds reports whether no board may count as at rest for now.
func (l *locator) withholds() bool { return l.state != doubted && l.state != trusted }

// searched notes that a search has run, and whether it saw the board go on beyond the layout.
func (l *locator) searched(outgrown bool) {
	switch {
	case l.state == redrawing:
	case outgrown:
		l.state = refuted
	default:
		l.state = doubted
	}
}

// found takes over the place of a match. fresh says that it is not where the board was.
func (l *locator) found(m Match, fresh bool) {
	l.layout, l.rested, l.provisional = m.Layout, m.Reading.Grid, (fresh || l.rested.Rows == 0) && m.Reading.Refusal != ""
	l.adopt(m.Window)
	if fresh || l.state != redrawing {
		l.state = trusted
	}
}

// confirm notes that a board was at rest in a window, which is followed from now on.
func (l *locator) confirm(w sdk.Window) {
	l.state, l.seen = trusted, true
	if l.window == 0 {
		l.adopt(w)
	}
}

func (l *locator) adopt(w sdk.Window) {
	if w.ID != 0 {
		l.window, l.anchor = w.ID, w.Content
	}
	if l.pattern == nil && w.Title != "" {
		l.pattern = regexp.MustCompile(display.PatternFor(w.Title))
	}
}

// suspect notes a board that cannot be played, and that has read so since changed.
func (l *locator) suspect(now, changed time.Time) {
	if l.state == trusted {
		l.enter(doubted, now, 0)
	} else if changed.After(l.schedule.searched) {
		l.schedule.pause = firstSearchPause
	}
}

// changed reports whether a board at rest may no longer be the one that the layout is for, and
// then calls for a search. It has lost so many cells that it may have moved by a row or a column;
// or it has lost a wall, or most of its pieces, as a new level would. It says so once for one change.
func (l *locator) changed(now time.Time, grid sdk.Grid) bool {
	before := l.rested
	l.rested = grid
	if before.Cols != grid.Cols || before.Rows != grid.Rows {
		before = grid
	}
	pieces, others := 0, 0
	for i, piece := range before.Pieces {
		if isKind(piece) {
			pieces++
			if grid.Pieces[i] != piece {
				others++
			}
		}
	}
	slid := grid.Count(sdk.Unknown)-before.Count(sdk.Unknown) >= min(grid.Rows, grid.Cols)
	if !slid && 5*others <= 3*pieces && sameWalls(before, grid) && !l.provisional {
		return false
	}
	l.provisional = false
	l.enter(unverified, now, 0)
	return true
}

func isKind(p sdk.Piece) bool { return p >= 'A' && p <= 'Z' }

func sameWalls(a, b sdk.Grid) bool {
	return slices.EqualFunc(a.Pieces, b.Pieces, func(p, q sdk.Piece) bool { return (p == sdk.Wall) == (q == sdk.Wall) })
}

// displaced reports whether a reading looks like that of a board that has moved: most cells are
// unknown, or all of those along one edge.
func displaced(r policy.Reading) bool {
	grid := r.Grid
	lost := func(first, step, count int) bool {
		for i := range count {
			if piece := grid.Pieces[first+i*step]; piece != sdk.Unknown && piece != sdk.Wall {
				return false
			}
		}
		return true
	}
	cols, rows := grid.Cols, grid.Rows
	return 2*r.Odd() > cols*rows-grid.Count(sdk.Wall) || lost(0, 1, cols) || lost((rows-1)*cols, 1, cols) || lost(0, cols, rows) || lost(cols-1, cols, rows)
}
