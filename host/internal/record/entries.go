package record

import (
	"image"
	"image/draw"
	"maps"
	"regexp"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

// keptMoves is how many of a solver's moves are kept.
const keptMoves = 5

var states = map[sdk.BoardState]State{sdk.AtRest: AtRest, sdk.Moving: Moving, sdk.Unreadable: Unreadable}

// A converter turns a run's events into entries. Its owner guards it.
type converter struct {
	began    time.Time
	filter   session.FrameFilter
	moves    int
	readouts map[string]sdk.Readout
}

func newConverter(every time.Duration) converter {
	return converter{began: time.Now(), filter: session.FrameFilter{Every: every}}
}

// note returns the entry for an event, if it calls for one. A frame still has the tracker's own
// picture. vital is false for what only shows an animation.
func (c *converter) note(event session.Event) (entry Entry, ok, vital bool) {
	vital = true
	switch e := event.(type) {
	case session.Saw:
		if ok, vital = c.filter.Keeps(e.Frame, time.Now()); !ok {
			return Entry{}, false, false
		}
		entry.Frame = &Frame{
			Board: NewBoard(e.Reading.Grid, e.Reading.Layers, e.Kinds), Region: *config.RegionOf(e.Layout.Region),
			State: states[e.State], Reason: e.Reading.Refusal, Picture: e.Picture,
		}
	case session.Awaited:
		if maps.Equal(e.Readouts, c.readouts) {
			return Entry{}, false, false
		}
		c.readouts = map[string]sdk.Readout{}
		maps.Copy(c.readouts, e.Readouts)
		entry.Readouts = new(c.readouts)
	case session.Solved:
		entry.Solved = &Solved{
			Position: e.Position.String(), Section: e.Choice,
			Seed: e.Budget.Seed, Time: e.Budget.Time, Solver: e.Solver, Moves: e.Moves[:min(len(e.Moves), keptMoves)],
		}
	case session.Shown:
		entry.Shown = &Shown{Board: NewBoard(e.Grid, e.Layers, e.Kinds), Status: e.Status}
		if len(e.Moves) > 0 {
			entry.Shown.Move = e.Moves[0].Cells
		}
	case session.Acted:
		entry.Acted = &Acted{e.Cells, e.Drag, e.Right}
	case session.Counted:
		c.moves, entry.Counted = e.Total.Moves, &Counted{e.Total.Misses, e.Score}
	case session.Waiting:
		entry.Waiting = new(withoutTitles(e.Reason))
	case session.Clicked:
		entry.Clicked = &Clicked{e.Button, e.Means}
	case session.UnknownScreen:
		entry.Unknown = new(withoutTitles(e.Reason))
	case session.GameOver:
		entry.GameOver = &GameOver{e.Number, e.Result}
	default:
		return Entry{}, false, false
	}
	return c.stamp(entry), true, vital
}

var title = regexp.MustCompile(`\b(window|dialog) "(?:[^"\\]|\\.)*"`)

// withoutTitles removes the titles of windows from a message. Recordings are sent with bug
// reports, and a title may be that of a private document or mail.
func withoutTitles(message string) string { return title.ReplaceAllString(message, `$1 "…"`) }

func (c *converter) end(summary session.Summary) Entry {
	return c.stamp(Entry{Ended: &Ended{summary.End, withoutTitles(summary.Reason)}})
}

func (c *converter) stamp(e Entry) Entry {
	e.Millis, e.Moves = time.Since(c.began).Milliseconds(), c.moves
	return e
}

// pictures holds the copies that are done with.
var pictures sync.Pool

// hold gives a frame a picture of its own, until release.
func (f *Frame) hold() {
	region := f.Region.Rect()
	own, _ := pictures.Get().(*image.RGBA)
	if own == nil || own.Rect != region {
		own = image.NewRGBA(region)
	}
	draw.Draw(own, region, f.Picture, region.Min, draw.Src)
	f.Picture = own
}

func (f *Frame) release() { pictures.Put(f.Picture) }

// bytes returns the memory that a held frame takes.
func (f *Frame) bytes() int64 { return 4 * int64(f.Region.Width) * int64(f.Region.Height) }
