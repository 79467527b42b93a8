package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/repeats"
	"github.com/gridpilot/gridpilot/sdk"
)

// An activity is something that a run spends time on.
type activity int

const (
	finding   activity = iota // until the first frame
	animation                 // the board moves
	still                     // it stands, and the game waits for it to change
	thinking                  // from a board to the gesture on it
	pointing                  // the gesture
	between                   // screens that are no board, while no reason to wait is given
	missing                   // all of these, in a turn that ended in a miss
	paused
	numActivities
)

const (
	// maxReasons is how many reasons to wait are told apart. Further ones are put together.
	maxReasons   = 24
	otherReasons = "other reasons"
)

// A wait is the time that was spent waiting for one reason.
type wait struct {
	Reason string
	Took   time.Duration
	// Times counts the pauses in play that had it, and last is the number of the latest.
	Times, last int
}

// A ledger books each moment of a run to one activity, or to one reason to wait.
type ledger struct {
	// spent holds the turns that have been counted, and turn the present one.
	spent, turn [numActivities]time.Duration
	waits       map[string]*wait // by the gist of the reason
	pauses      int

	// What has gone on since a time. A pause by the user outranks a wait, and that the activity.
	since   time.Time
	doing   activity
	waiting *wait
	held    bool
}

// advance books the time up to now.
func (l *ledger) advance(now time.Time) {
	took := now.Sub(l.since)
	l.since = now
	switch {
	case l.held:
		l.spent[paused] += took
	case l.waiting != nil:
		l.waiting.Took += took
	default:
		l.turn[l.doing] += took
	}
}

func (l *ledger) note(event session.Event, now time.Time) {
	l.advance(now)
	switch e := event.(type) {
	case session.Saw:
		switch e.State {
		case sdk.Moving:
			l.doing = animation
		case sdk.AtRest:
			l.doing = still
		default:
			l.doing = between
		}
	case session.Awaited:
		l.doing = thinking
	case session.Acted: // which is told only once it is over
		took := min(e.Took, l.turn[l.doing])
		l.turn[l.doing] -= took
		l.turn[pointing] += took
		l.doing = animation
	case session.Clicked:
		l.doing = between
	case session.Counted:
		l.count(e.Moves == 0)
	case session.Held:
		l.held = e.Paused
	case session.Waiting:
		l.wait(e.Reason)
	}
}

// count ends a turn.
func (l *ledger) count(missed bool) {
	for a, took := range l.turn {
		if missed && activity(a) != finding {
			a = int(missing)
		}
		l.spent[a] += took
	}
	clear(l.turn[:])
}

func (l *ledger) wait(reason string) {
	if reason == "" {
		l.waiting = nil
		return
	}
	if l.waiting == nil {
		l.pauses++
	}
	key := repeats.Gist(reason)
	if l.waits[key] == nil && len(l.waits) >= maxReasons {
		key, reason = otherReasons, otherReasons
	}
	if l.waits[key] == nil {
		l.waits[key] = &wait{Reason: reason}
	}
	l.waiting = l.waits[key]
	if l.waiting.last != l.pauses {
		l.waiting.Times++
		l.waiting.last = l.pauses
	}
}

func (l *ledger) took(a activity) time.Duration { return l.spent[a] + l.turn[a] }

// longestWaits returns the waits, the longest first.
func (l *ledger) longestWaits() []*wait {
	return slices.SortedFunc(maps.Values(l.waits), func(a, b *wait) int {
		return cmp.Or(cmp.Compare(b.Took, a.Took), cmp.Compare(a.Reason, b.Reason))
	})
}
