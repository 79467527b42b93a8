// Package monitor is the page on which a person watches a run, steers it, and calibrates by hand.
//
// While no page is open, a run pays only for a few sums and assignments: frames are copied for
// open pages alone, and encoded on their goroutines.
package monitor

import (
	"image"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// frameTime is the least time between two states that a page is sent.
	frameTime = 60 * time.Millisecond
	// keptNotes is how many of the run's messages a page shows.
	keptNotes = 4
)

// A Monitor is the [session.Watcher] behind the page.
type Monitor struct {
	run   *session.Session // nil when there is only a calibration
	file  File
	lease lease

	mu      sync.Mutex
	now     snapshot
	history history
	filter  session.FrameFilter
	pages   int
	changed chan struct{} // closed at the next change; nil while no page waits
}

// A snapshot is all that the pages show. What it points to never changes.
type snapshot struct {
	// frame is the last that was copied. With no page open it is the last of all, without its picture.
	frame    board.Frame
	view     sdk.View
	solved   session.Solved
	counted  session.Counted
	readouts map[string]sdk.Readout
	waiting  string
	unknown  bool // whether the screen shows neither a board nor a button
	notes    []string
	offers   []policy.Novelty
	summary  *session.Summary
	draft    *draftView
	// movedOn says that the run has seen a frame since the draft last changed.
	movedOn bool
	// stopped says that the page's Stop button was pressed, which gives up any draft.
	stopped bool
}

// New returns a monitor for a run that begins now.
func New() *Monitor {
	return &Monitor{history: history{began: time.Now(), width: time.Second}, filter: session.FrameFilter{Every: frameTime}}
}

// Watch implements [session.Watcher].
func (m *Monitor) Watch(event session.Event) {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := time.Now()
	switch e := event.(type) {
	case session.Saw:
		m.now.movedOn = true
		m.history.spend(now, capturing, e.CaptureTime)
		m.history.spend(now, reading, e.ReadTime)
		if !m.see(e.Frame, now) {
			return
		}
	case session.Awaited:
		unknown := m.now.unknown && e.State != sdk.AtRest
		if maps.Equal(e.Readouts, m.now.readouts) && unknown == m.now.unknown {
			return
		}
		m.now.readouts, m.now.unknown = e.Readouts, unknown
	case session.UnknownScreen:
		m.now.unknown, m.now.movedOn = true, true
	case session.Clicked:
		m.now.unknown, m.now.movedOn = false, true
	case session.Solved:
		m.history.spend(now, solving, e.Took)
		m.now.solved = e
	case session.Acted:
		m.history.spend(now, acting, e.Took)
		return
	case session.Counted:
		m.history.count(now, moves, e.Moves)
		m.history.count(now, misses, e.Misses)
		m.now.counted = e
	case session.Shown:
		m.now.view = e.View
	case session.Waiting:
		m.now.waiting = e.Reason
	case session.Said:
		notes := m.now.notes
		m.now.notes = append(slices.Clone(notes[max(0, len(notes)-keptNotes+1):]), e.Text)
	case session.Offered:
		m.now.offers = append(m.offersBut(e.Name), e.Novelty)
	default:
		return
	}
	m.wake()
}

// see records a frame, and reports whether the pages have a new picture to show.
func (m *Monitor) see(frame board.Frame, now time.Time) bool {
	var picture *image.RGBA
	if m.pages > 0 {
		if keep, _ := m.filter.Keeps(frame, now); !keep && m.now.frame.Picture != nil {
			return false
		}
		picture = display.Copy(frame.Picture, frame.Layout.Region)
	}
	frame.Picture = picture
	m.now.frame = frame
	return picture != nil
}

func (m *Monitor) offersBut(name string) []policy.Novelty {
	return slices.DeleteFunc(slices.Clone(m.now.offers), func(n policy.Novelty) bool { return n.Name == name })
}

// End tells the pages how the run ended, after which their streams end.
func (m *Monitor) End(summary session.Summary) { m.update(func() { m.now.summary = &summary }) }

// update makes a change under the lock, and wakes the streams.
func (m *Monitor) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
	m.wake()
}

func (m *Monitor) wake() {
	if m.changed != nil {
		close(m.changed)
		m.changed = nil
	}
}

// snapshot returns the run as it stands, and a channel that is closed when that changes.
func (m *Monitor) snapshot() (snapshot, <-chan struct{}) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.changed == nil {
		m.changed = make(chan struct{})
	}
	return m.now, m.changed
}
