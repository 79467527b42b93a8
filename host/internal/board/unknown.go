package board

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// A screen is unknown once it has shown neither a board nor a button for unknownTime, and has
	// then stayed the same for steadyTime. One that keeps changing, as at the end of a level, gets showTime.
	unknownTime, steadyTime, showTime = 2 * time.Second, 2 * time.Second, time.Minute
	// mostUnknown bounds the unknown screens that one run reports.
	mostUnknown = 30
	// Two screens are the same if less than this share of them differs, as a score or confetti would.
	sameScreen = 0.12
	// steadyScreen is the share that may change on one that is waiting for a click.
	steadyScreen = 0.03
)

// unknownScreens holds those that have been reported.
type unknownScreens struct {
	known []vision.Thumbnail
	// due is when to look at the present screen next. It is zero once that has been reported.
	due time.Time
	// since is when it first showed, and last how it was at the last look, if there has been one.
	since time.Time
	last  *vision.Thumbnail
}

// rearm says that the screen is known for now.
func (s *unknownScreens) rearm(now time.Time) {
	s.due, s.since, s.last = now.Add(unknownTime), now, nil
}

// see takes a look at the present screen, and reports whether to tell of it now.
func (s *unknownScreens) see(now time.Time, screen vision.Thumbnail) bool {
	if (s.last == nil || s.last.Changed(screen) > steadyScreen) && now.Sub(s.since) < showTime {
		s.due, s.last = now.Add(steadyTime), &screen
		return false
	}
	s.due = time.Time{}
	if len(s.known) == mostUnknown || slices.ContainsFunc(s.known, func(old vision.Thumbnail) bool { return old.Changed(screen) < sameScreen }) {
		return false
	}
	s.known = append(s.known, screen)
	return true
}

// noteUnknown reports the game's window once, if it has long shown nothing that is known.
func (t *Tracker) noteUnknown(ctx context.Context, now time.Time, seen observation) error {
	cascading := t.outage.restless && now.Sub(t.outage.moving) < cascadeTime
	if seen.obstacle == nil || seen.prompt != nil || seen.outside && !seen.absent || t.outage.since.Equal(now) {
		t.unknown.rearm(now)
	}
	// A board with a few odd cells will be played on once they have been tolerated.
	grid := seen.Reading.Grid
	odd := seen.State == sdk.Unreadable && 4*grid.Count(sdk.Unknown) < len(grid.Pieces) && now.Sub(t.unknown.since) < 2*tolerateTime
	readable := seen.Picture != nil && seen.Reading.Refusal == ""
	if t.options.OnUnknown == nil || t.rest.picture || cascading || odd || readable || t.unknown.due.IsZero() || now.Before(t.unknown.due) {
		return nil
	}
	t.unknown.due = now.Add(steadyTime)
	view, picture, err := t.snapshot(ctx)
	if picture != nil && view.Visibility != Blocked && len(t.prompter.prompts) > 0 {
		t.prompter.look(picture) // on a slow machine, the last search may be seconds old
	}
	if picture != nil && t.prompter.current() == nil && t.unknown.see(now, vision.ThumbnailOf(picture)) {
		t.options.OnUnknown(picture, seen.obstacle.Message)
	}
	if errors.Is(err, sdk.ErrAway) {
		return nil
	}
	return err
}
