package board

import (
	"math"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// stallTime is how long a game may pause in mid-cascade. A board with more unknown cells than
	// the last one at rest has to be still for that long.
	stallTime = 250 * time.Millisecond
	// glitterTime is how long the names must hold, while pixels change, to take that for glitter.
	glitterTime = 500 * time.Millisecond
	// flickerTime is the same for glitter so strong that cells keep losing their names.
	flickerTime = 2 * time.Second
	// On a slow screen, each of the three lasts at least as long as it takes to capture this many frames.
	stallFrames, glitterFrames, flickerFrames = 2, 3, 6
	// fadeShare is the change of brightness that counts as motion, as when a pop-up begins to dim a board.
	fadeShare = 0.015
)

// A motion says what a board is doing. Each reading decides it anew.
type motion int

const (
	// changing is a board that is none of the others yet.
	changing motion = iota
	// landing is one that is not at rest, but may come to rest as it reads now.
	landing
	// still is one on which no pixel has changed for delays.settle.
	still
	// predicted is one that is as the game expects, twice running.
	predicted
	// glittering is one whose names hold while its pixels change.
	glittering
	// stuck is one that cannot be played, and has read the same for too long to be a cascade.
	stuck
)

func (m motion) state() sdk.BoardState {
	switch m {
	case changing, landing:
		return sdk.Moving
	case stuck:
		return sdk.Unreadable
	}
	return sdk.AtRest
}

// A restDetector tells from successive readings when a board has come to rest. Nothing else does.
type restDetector struct {
	// picture says that the screen cannot change, so that there is nothing to wait for.
	picture bool

	named sdk.Grid // the last name that each cell had
	// layers are those of the last reading, and marked holds the last mark that each cell had.
	layers, marked sdk.Layers
	// serial counts the readings that differed from the one before.
	serial int
	// When the pixels, the reading, and the name or the mark of a cell that has one last changed.
	pixels, reading, names time.Time
	// refused is when a reading last could not be played on.
	refused time.Time
	// seen is the time of the last reading, and due when the board will have settled if it stays still.
	seen, due time.Time

	// brightness is that of the last reading that differed in it.
	brightness int
	cadence    cadence

	unknown  int  // unknown cells at the last rest
	glitters bool // the last rest was reached with pixels still changing
}

// disturb starts the settling time anew.
func (d *restDetector) disturb(now time.Time) {
	d.pixels, d.reading, d.names = now, now, now
	d.cadence.interrupt()
}

// A sample is a reading, and all that bears on whether its board is at rest.
type sample struct {
	policy.Reading
	// at is when its picture arrived, and pace how long that took.
	at   time.Time
	pace time.Duration
	// previous is the grid of the reading before.
	previous sdk.Grid
	settle   time.Duration
	wait     sdk.Wait
	// withheld says that the layout is in question, so that the board must not be at rest yet.
	withheld bool
}

// observe takes the next reading, and returns what the board is doing.
func (d *restDetector) observe(s sample) motion {
	changed := d.note(s)
	if slow := d.cadence.settle(); slow > s.settle && s.settle > 0 {
		s.settle, s.wait.Expect = slow, sdk.Grid{} // any one frame may show the pieces just before they land
	}
	now, settle, unknown := s.at, s.settle, s.Grid.Count(sdk.Unknown)
	// Half a frame is taken off, so that it is the count of frames that decides and not their jitter.
	frames := func(n time.Duration) time.Duration { return n*s.pace - s.pace/2 }
	stall := max(stallTime, frames(stallFrames))
	if unknown > d.unknown {
		settle = max(stall, 2*settle)
	}
	d.due = d.pixels.Add(settle)
	if s.Refusal != "" {
		if d.picture || now.Sub(d.reading) >= max(stall, settle) {
			return stuck
		}
		return changing
	}
	patience := max(glitterTime, 2*settle)
	if d.glitters {
		patience = 2 * settle
	}
	patience = max(patience, frames(glitterFrames))
	holds, expected := d.reading.Before(now), fits(s.Reading, s.wait)
	m := changing
	switch {
	case d.picture, !changed && now.Sub(d.pixels) >= settle:
		m, d.glitters = still, false
	case holds && expected && (s.Motion == 0 || d.glitters) && unknown <= d.unknown:
		m = predicted
	case holds && now.Sub(d.reading) >= patience, min(now.Sub(d.names), now.Sub(d.refused)) >= max(flickerTime, 2*settle, frames(flickerFrames)):
		m, d.glitters = glittering, true
	}
	switch {
	case m != changing && !s.withheld:
		d.unknown = unknown
		return m
	case holds || expected:
		return landing
	}
	return changing
}

// note reports whether anything has changed. Pixels changed at some time since the last
// reading, so that is dated to halfway between, as far as readings follow closely.
func (d *restDetector) note(s sample) (changed bool) {
	if s.Grid.Cols != d.named.Cols || s.Grid.Rows != d.named.Rows {
		d.named, d.marked = s.Grid.Clone(), sdk.Layers{}
		d.disturb(s.at)
	}
	differs := !s.Grid.Equal(s.previous) || !s.Layers.Equal(d.layers)
	if differs {
		d.reading, d.layers = s.at, s.Layers
		d.serial++
	}
	fades := faded(d.brightness, s.Brightness, fadeShare)
	if fades {
		d.brightness = s.Brightness
	}
	changed = differs || fades || s.Motion > 0
	d.cadence.note(s.at, changed, differs || s.Refusal != "")
	if then := s.at.Add(-min(s.at.Sub(d.seen)/2, quickPoll)); changed && then.After(d.pixels) {
		d.pixels = then
	}
	renamed := update(d.named, s.Grid, sdk.Unknown)
	for layer, marks := range s.Layers {
		if d.marked[layer].Rows == 0 {
			d.marked[layer] = sdk.NewGrid(marks.Cols, marks.Rows)
		}
		renamed = update(d.marked[layer], marks, sdk.Empty) || renamed
	}
	if renamed {
		d.names = s.at
	}
	if s.Refusal != "" {
		d.refused = s.at
	}
	d.seen = s.at
	return changed
}

// faded reports whether a brightness has changed by more than a share.
func faded(was, is int, share float64) bool { return math.Abs(float64(is-was)) > share*float64(was) }

// update copies all but the blank cells of a grid into last, and reports whether that changed it.
func update(last, grid sdk.Grid, blank sdk.Piece) (changed bool) {
	for i, p := range grid.Pieces {
		if p != blank && p != last.Pieces[i] {
			last.Pieces[i], changed = p, true
		}
	}
	return changed
}

// fits reports whether a reading is the one that the game expects.
func fits(r policy.Reading, wait sdk.Wait) bool {
	return r.Grid.Cols == wait.Expect.Cols && !wait.Skips(r.Grid, r.Layers) &&
		slices.EqualFunc(r.Grid.Pieces, wait.Expect.Pieces, func(p, want sdk.Piece) bool { return p == want || want == sdk.Unknown })
}
