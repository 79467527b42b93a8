package board

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A failedSearch is why the last search gave no board.
type failedSearch struct {
	cause *problem.Error
	// moving is when a search last found one, but in motion.
	moving time.Time
}

// relocate searches for the board if that is due, and learns the pieces too if they are not
// known. If it finds nothing better, nothing changes.
func (t *Tracker) relocate(ctx context.Context, view View) error {
	l, began := &t.locator, time.Now()
	var windows []sdk.Window
	if l.named != nil && !l.seen {
		windows = view.Windows.Titled(l.named) // a terminal may have the game's name in its title
	} else if view.Window.ID != 0 && !view.presumed {
		windows = append(windows, view.Window)
	}
	scenes, err := Scenes(ctx, t.screen, windows...)
	if err != nil || !l.schedule.searchDue(began, scenes) {
		return err
	}
	captured := time.Now()
	defer func() {
		t.options.Log.Debug("searched for the board", "took", time.Since(began), "region", l.layout.Region)
		l.schedule.done(time.Now(), l.seen)
	}()

	found := t.search(Survey{Scenes: scenes, Windows: view.Windows}, view)
	l.searched(found.outgrown)
	if found.err != nil {
		t.failed.cause = problem.From(found.err)
		return nil // finding no board is an outcome, not a failure
	}
	best := found.best
	learnt, pause := t.learner.state == ignorant, time.Duration(0)
	if learnt && !t.rest.picture {
		pause = stallTime - time.Since(captured) // pieces learnt in mid-fall would spoil the whole run
	}
	if atRest, err := steady(ctx, t.screen, best, pause); err != nil || !atRest {
		t.failed.moving = time.Now()
		return err
	}
	fresh := learnt || best.Layout != l.layout || t.last.Picture != nil && !sameWalls(best.Reading.Grid, t.last.Reading.Grid)
	if fresh && t.options.Looks.Faces {
		t.options.Log.Info(fmt.Sprintf("found a board of %v", best.Spot))
	} else if fresh {
		t.options.Log.Info(fmt.Sprintf("found %d kinds on a board of %v", len(best.Reader.Kinds()), best.Spot))
	}
	if fresh || t.last.Picture == nil { // its reader has seen what is around the board
		t.learner.use(best)
	}
	l.found(best, fresh)
	return nil
}

// A searchResult keeps the best of the matches of one search, and why the last was none.
type searchResult struct {
	best Match
	err  error
	// outgrown says that some match saw the board go on beyond the layout.
	outgrown bool
}

func (r *searchResult) add(match Match) {
	r.best, r.outgrown = better(r.best, match), r.outgrown || match.outgrown
	if match.err != nil && match.Layout.Complete() && problem.From(match.err).Key != "board.region" {
		r.err = match.err
	} else if match.Reading.Refusal != "" {
		r.err = problem.New("show the board at rest", "the board cannot be played: %s", match.Reading.Refusal)
	}
}

// search looks for the best board that can be played: near where it was, and failing that anywhere
// in the survey. The result has an error if there is none.
func (t *Tracker) search(survey Survey, view View) searchResult {
	m, seen, found := t.learner.matcher(t.known.Layout), t.locator.seen, searchResult{err: noBoard(t.known.Layout)}
	consider := func(match Match) {
		if match.Reader != nil && t.locator.remnant(match, t.options.Looks) {
			match = Match{Spot: match.Spot, err: errCutOff}
		}
		found.add(match)
	}
	for _, scene := range survey.Scenes {
		// Where a board that has been played no longer reads at all, it may be anywhere.
		if old := (Spot{Scene: scene, Layout: view.Layout}); !old.Layout.Region.Empty() && scene.Window.ID == view.Window.ID &&
			(!seen || m.learns || m.at(old).quality() > 0) {
			consider(m.near(survey, old))
		}
	}
	if best := found.best; best.quality() == 0 || best.Reading.Odd() >= min(best.Layout.Rows, best.Layout.Cols) {
		spots, missing := survey.find(m.want(), t.options.Looks)
		if t.known.Layout.Region.Empty() || errors.Is(missing, errCutOff) {
			found.err = cmp.Or(missing, found.err)
		}
		for _, spot := range spots {
			consider(m.at(spot))
			if m.learns && found.best.quality() > 0 {
				break // the finder's order is the better guide when each grid is learnt for itself
			}
		}
	}
	// Odd cells come to be tolerated only on a board that is followed, so one that stays refused is taken too.
	patient := !seen || time.Since(t.locator.schedule.doubted) > busyTime
	if found.best.quality() > 0 || patient && found.best.inSight() {
		found.err = nil
	}
	return found
}

// remnant reports whether a match is likely what an overlay leaves of the board that was last at
// rest. It has fewer cells, as a new level may, but on a full board the old pieces too. Before any
// was at rest, one side of the config's board is taken for a remnant.
func (l *locator) remnant(m Match, looks sdk.Looks) bool {
	if !l.seen {
		return sideOf(m.Layout, l.layout)
	}
	grid, old := m.Reading.Grid, l.rested
	if len(grid.Pieces)-grid.Count(sdk.Wall) >= len(old.Pieces)-old.Count(sdk.Wall) {
		return false
	}
	if looks.Faces {
		return m.Reading.HasDigit() // a new game begins with none
	}
	region, pieces, same := l.layout.Region, 0, 0
	for i, piece := range grid.Pieces {
		at := m.Layout.Centre(sdk.Cell{X: i % grid.Cols, Y: i / grid.Cols})
		if !isKind(piece) {
			continue
		}
		pieces++
		if in := at.Sub(region.Min); at.In(region) && old.At(sdk.Cell{X: in.X * old.Cols / region.Dx(), Y: in.Y * old.Rows / region.Dy()}) == piece {
			same++
		}
	}
	if looks.Empty {
		return 10*m.Layout.Region.Dx()*m.Layout.Region.Dy() < 9*region.Dx()*region.Dy()
	}
	return 5*same > 3*pieces
}
