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

// A profile assigns each moment of a run to one activity, or to one reason to wait.
type profile struct {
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

// advance assigns the time up to now.
func (p *profile) advance(now time.Time) {
	took := now.Sub(p.since)
	p.since = now
	switch {
	case p.held:
		p.spent[paused] += took
	case p.waiting != nil:
		p.waiting.Took += took
	default:
		p.turn[p.doing] += took
	}
}

func (p *profile) note(event session.Event, now time.Time) {
	p.advance(now)
	switch e := event.(type) {
	case session.Saw:
		switch e.State {
		case sdk.Moving:
			p.doing = animation
		case sdk.AtRest:
			p.doing = still
		default:
			p.doing = between
		}
	case session.Awaited:
		p.doing = thinking
	case session.Acted: // which is told only once it is over
		took := min(e.Took, p.turn[p.doing])
		p.turn[p.doing] -= took
		p.turn[pointing] += took
		p.doing = animation
	case session.Clicked:
		p.doing = between
	case session.Counted:
		p.count(e.Moves == 0)
	case session.Held:
		p.held = e.Paused
	case session.Waiting:
		p.wait(e.Reason)
	}
}

// count ends a turn.
func (p *profile) count(missed bool) {
	for a, took := range p.turn {
		if missed && activity(a) != finding {
			a = int(missing)
		}
		p.spent[a] += took
	}
	clear(p.turn[:])
}

func (p *profile) wait(reason string) {
	if reason == "" {
		p.waiting = nil
		return
	}
	if p.waiting == nil {
		p.pauses++
	}
	key := repeats.Gist(reason)
	if p.waits[key] == nil && len(p.waits) >= maxReasons {
		key, reason = otherReasons, otherReasons
	}
	if p.waits[key] == nil {
		p.waits[key] = &wait{Reason: reason}
	}
	p.waiting = p.waits[key]
	if p.waiting.last != p.pauses {
		p.waiting.Times++
		p.waiting.last = p.pauses
	}
}

func (p *profile) took(a activity) time.Duration { return p.spent[a] + p.turn[a] }

// longestWaits returns the waits, the longest first.
func (p *profile) longestWaits() []*wait {
	return slices.SortedFunc(maps.Values(p.waits), func(a, b *wait) int {
		return cmp.Or(cmp.Compare(b.Took, a.Took), cmp.Compare(a.Reason, b.Reason))
	})
}
