package board

import (
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/sdk"
)

// recheckTime is how long a search vouches for a board of faces that shows no digit.
const recheckTime = time.Second

// renewed reports whether a board of faces at rest may be a new game's, and then calls for a
// search: a corner of a larger board looks just like the old one.
func (l *locator) renewed(now time.Time, reading policy.Reading, looks sdk.Looks) bool {
	if !looks.Faces || reading.HasDigit() || now.Sub(l.schedule.searched) < recheckTime {
		return false
	}
	l.enter(unverified, now, 0)
	return true
}
