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
	// unknownTime is how long a screen must show neither a board nor a button to count as unknown.
	unknownTime = 4 * time.Second
	// mostUnknown bounds the unknown screens that one run reports.
	mostUnknown = 30
	// Two screens are the same if less than this share of them differs, as a score or confetti would.
	sameScreen = 0.12
)

// unknownScreens holds those that have been reported.
type unknownScreens struct {
	known []vision.Thumbnail
	// due is when the present screen is to be reported. It is zero once that has been seen to.
	due time.Time
}

// rearm says that the screen is known for now.
func (s *unknownScreens) rearm(now time.Time) { s.due = now.Add(unknownTime) }

// add reports whether a screen is new, and then keeps it.
func (s *unknownScreens) add(screen vision.Thumbnail) bool {
	if len(s.known) == mostUnknown || slices.ContainsFunc(s.known, func(old vision.Thumbnail) bool { return old.Changed(screen) < sameScreen }) {
		return false
	}
	s.known = append(s.known, screen)
	return true
}

// noteUnknown reports the game's window once, if it has long shown nothing that is known.
func (t *Tracker) noteUnknown(ctx context.Context, now time.Time, seen observation) error {
	cascading := seen.State == sdk.Moving && now.Sub(t.outage.moving) < cascadeTime
	if seen.obstacle == nil || seen.prompt != nil || seen.outside && !seen.absent || t.outage.since.Equal(now) {
		t.unknown.rearm(now)
	}
	if t.options.OnUnknown == nil || t.rest.picture || cascading || t.unknown.due.IsZero() || now.Before(t.unknown.due) {
		return nil
	}
	t.unknown.due = time.Time{}
	_, picture, err := t.snapshot(ctx)
	if picture != nil && t.unknown.add(vision.ThumbnailOf(picture)) {
		t.options.OnUnknown(picture, seen.obstacle.Message)
	}
	if errors.Is(err, sdk.ErrAway) {
		return nil
	}
	return err
}
