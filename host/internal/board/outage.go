package board

import (
	"errors"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// startTime is how long a run waits for a window or a board that it has never seen.
	startTime = 5 * time.Second
	// How long a board may be hidden, unreadable, or in motion, before the user is told.
	hiddenTime  = time.Second
	quietTime   = 3 * time.Second
	cascadeTime = 15 * time.Second
)

// ErrLost is in the error of a tracker that has given up on the board.
var ErrLost = errors.New("the board is lost")

// An outage is a time without a board at rest. It decides when the user is told, and when to give up.
type outage struct {
	// since is when it began, and zero while there is none. moving is since when the board has
	// done nothing but move.
	since, moving time.Time
	// restless says that it was moving at the last look.
	restless bool
	// reason is what the user was last told.
	reason string
}

// end notes that a board is at rest, or with a reason, that none is being looked for.
func (o *outage) end(reason string) { *o = outage{reason: reason} }

// length returns how long it has lasted, which is zero if there is none.
func (o *outage) length(now time.Time) time.Duration {
	if o.since.IsZero() {
		return 0
	}
	return now.Sub(o.since)
}

// extend notes an observation that cannot be played on, and returns how long that has gone on.
func (o *outage) extend(now time.Time, seen observation) time.Duration {
	if o.since.IsZero() {
		o.since = now
	}
	o.restless = seen.State == sdk.Moving
	if o.moving.IsZero() || !o.restless {
		o.moving = now
	}
	length := now.Sub(o.since)
	cascading := o.restless && now.Sub(o.moving) < cascadeTime
	if seen.prompt != nil && seen.prompt.clicks < 2 { // one that a click removes is not worth telling of
		return length
	}
	if !cascading && (seen.outside || seen.State == sdk.Dialog || seen.Reading.Hidden && length > hiddenTime || length > quietTime) {
		o.reason = seen.obstacle.Message
	}
	return length
}

// giveUp returns an [ErrLost] if an outage of that length is past waiting for.
func (t *Tracker) giveUp(now time.Time, seen observation, length time.Duration) error {
	// A game with buttons may take any time to get from its first screen to a board. So may a person
	// who has to log in on a screen that is out of sight.
	loading := display.IsSteerable(t.screen) || len(t.prompter.prompts) > 0 && t.prompter.picture != nil && !t.prompter.picture.Rect.Empty()
	neverSeen := seen.absent && !t.locator.seen && !loading && length > startTime && now.Sub(t.failed.moving) > 2*startTime
	if neverSeen && len(t.prompter.prompts) > 0 && t.locator.pattern == nil {
		return problem.Mark(problem.New("to have buttons clicked before the first board, name the game's window in display.window", "%s", seen.obstacle.Message), ErrLost)
	}
	if neverSeen || t.rest.picture && (seen.outside || seen.State == sdk.Unreadable) {
		return problem.Mark(seen.obstacle, ErrLost)
	}
	if limit := t.options.Config().Limits.Lost; limit > 0 && length > limit {
		return problem.Mark(problem.New(seen.obstacle.Hint, "%s; gave up after %v (limits.lost)", seen.obstacle.Message, limit), ErrLost)
	}
	return nil
}
