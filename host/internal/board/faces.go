package board

import (
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/sdk"
)

// recheckTime is how long a search vouches for a board of faces that shows no digit.
const recheckTime = time.Second

// outdated is [locator.changed] for any game. A board of faces is searched for when it may be a new
// game's, since a corner of a larger board looks just like the old one.
func (l *locator) outdated(now time.Time, reading policy.Reading, looks sdk.Looks) bool {
	if !looks.Faces {
		return l.changed(now, reading.Grid)
	}
	if reading.HasDigit() || now.Sub(l.schedule.searched) < recheckTime {
		return false
	}
	l.enter(unverified, now, 0)
	return true
}
