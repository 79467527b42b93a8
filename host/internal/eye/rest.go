package eye

import (
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// wary is the least settling time for a board with more unknown cells than the last one at
	// rest. They may be the holes of a cascade in a game that has stalled.
	wary = 250 * time.Millisecond
	// glitterTime is how long the names must hold, while pixels change, to take that for glitter.
	glitterTime = 500 * time.Millisecond
	// flickerTime is the same for glitter so strong that cells keep losing their names.
	flickerTime = 2 * time.Second
)

// A restTracker tells from successive readings when a board has come to rest.
type restTracker struct {
	last  sdk.Grid
	named sdk.Grid // the last name that each cell had
	// When the pixels, the reading and the name of a named cell last changed.
	pixels, reading, names time.Time

	// seen is the time of the last reading, and due when the board will have settled if it stays still.
	seen, due time.Time

	unknown  int  // unknown cells at the last rest
	glitters bool // the last rest was reached with pixels still changing
}

// disturb starts the settling time anew.
func (t *restTracker) disturb(now time.Time) { t.pixels, t.reading, t.names = now, now, now }

// still returns how long no pixel has changed.
func (t *restTracker) still(now time.Time) time.Duration { return now.Sub(t.pixels) }

// holds reports whether the last reading was the same as the one before.
func (t *restTracker) holds() bool { return t.reading.Before(t.seen) }

// observe takes the next reading, and returns the state of the board.
func (t *restTracker) observe(now time.Time, r vision.Reading, settle time.Duration, wait sdk.Wait) sdk.BoardState {
	changed := t.note(now, r)
	unknown := r.Grid.Count(sdk.Unknown)
	if unknown > t.unknown {
		settle = max(wary, 2*settle)
	}
	if t.due = t.pixels.Add(settle); r.Unsettled != "" {
		if now.Sub(t.reading) >= max(wary, settle) {
			return sdk.Unreadable
		}
		return sdk.Moving
	}
	patience := max(glitterTime, 2*settle)
	if t.glitters {
		patience = 2 * settle
	}
	switch isStill := !changed && t.still(now) >= settle; {
	case isStill:
		t.glitters = false
	case t.reading.Before(now) && (r.Motion == 0 || t.glitters) && unknown <= t.unknown && fits(r.Grid, wait):
	case t.reading.Before(now) && now.Sub(t.reading) >= patience, now.Sub(t.names) >= max(flickerTime, 2*settle):
		t.glitters = true
	default:
		return sdk.Moving
	}
	t.unknown = unknown
	return sdk.AtRest
}

// note reports whether anything has changed. Pixels changed at some time since the last
// reading, so that is dated to halfway between, as far as readings follow closely.
func (t *restTracker) note(now time.Time, r vision.Reading) (changed bool) {
	if r.Grid.Cols != t.last.Cols || r.Grid.Rows != t.last.Rows {
		t.named = r.Grid.Clone()
		t.disturb(now)
	}
	if !r.Grid.Equal(t.last) {
		t.reading = now
	}
	changed = r.Motion > 0 || !r.Grid.Equal(t.last)
	if then := now.Add(-min(now.Sub(t.seen)/2, quickPoll)); changed && then.After(t.pixels) {
		t.pixels = then
	}
	for i, p := range r.Grid.Pieces {
		if p != sdk.Unknown && p != t.named.Pieces[i] {
			t.named.Pieces[i], t.names = p, now
		}
	}
	if r.Unsettled != "" {
		t.names = now
	}
	t.last, t.seen = r.Grid, now
	return changed
}

// fits reports whether a grid is the one that the game expects.
func fits(grid sdk.Grid, wait sdk.Wait) bool {
	return grid.Cols == wait.Expect.Cols && !grid.Equal(wait.Unlike) &&
		slices.EqualFunc(grid.Pieces, wait.Expect.Pieces, func(p, want sdk.Piece) bool { return p == want || want == sdk.Unknown })
}
