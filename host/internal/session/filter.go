package session

import (
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/sdk"
)

// A FrameFilter picks the frames that are worth a copy: each on which the board settles or stops being
// playable, and of the changes in between, one in Every.
type FrameFilter struct {
	Every time.Duration

	kept    board.Frame // without its picture
	at      time.Time
	changed bool
}

// Keeps must be shown every frame, and reports whether to keep this one. A landmark is a frame
// that play depends on, which should not be lost.
func (f *FrameFilter) Keeps(frame board.Frame, now time.Time) (keep, landmark bool) {
	differs := frame.State != f.kept.State || frame.Layout != f.kept.Layout ||
		!frame.Reading.Grid.Equal(f.kept.Reading.Grid) || !frame.Reading.Layers.Equal(f.kept.Reading.Layers)
	f.changed = f.changed || differs || frame.Reading.Motion > 0
	landmark = differs && frame.State != sdk.Moving
	if !landmark && (!f.changed || now.Sub(f.at) < f.Every) {
		return false, false
	}
	frame.Picture = nil
	f.kept, f.at, f.changed = frame, now, false
	return true, landmark
}
