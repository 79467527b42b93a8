package board

import (
	"slices"
	"time"
)

const (
	// A pause of more than longestFrame is between two animations, not between two frames of one.
	longestFrame = 300 * time.Millisecond
	// A board has stopped only if it has outlasted this many of its game's frames.
	restFrames = 2
)

// A cadence measures how often a game draws while its pieces move. One that manages five frames a
// second stands still between any two for longer than delays.settle. The zero value is ready.
type cadence struct {
	// changed is when pixels last changed, and idled says that a look since has found them the same.
	changed time.Time
	idled   bool
	// pauses holds the latest, in a ring.
	pauses [9]time.Duration
	count  int
}

// note takes a look at the board. moves says that more has changed than glitter would change.
func (c *cadence) note(at time.Time, changed, moves bool) {
	if !changed {
		c.idled = true
		return
	}
	if pause := at.Sub(c.changed); moves && pause <= longestFrame {
		if !c.idled {
			pause = 0 // it draws at least as often as it is looked at
		}
		c.pauses[c.count%len(c.pauses)] = pause
		c.count++
	}
	c.changed, c.idled = at, false
}

// interrupt says that the next change is an answer to something else, such as a gesture.
func (c *cadence) interrupt() { c.changed = time.Time{} }

// settle returns how long a board must be still to have outlasted the game's usual frames.
func (c *cadence) settle() time.Duration {
	sorted := c.pauses
	slices.Sort(sorted[:])
	return restFrames * sorted[len(sorted)/2]
}
