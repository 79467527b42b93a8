package eye

import (
	"hash/maphash"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/calibration"
)

const (
	// For eagerTime after a cause for doubt, the window is looked at each peekPause, and searched
	// whenever it has stopped on a new picture.
	eagerTime = 5 * time.Second
	peekPause = 40 * time.Millisecond
	// Apart from that, the pause between searches doubles from the first to the last.
	firstSearchPause = 500 * time.Millisecond
	lastSearchPause  = 5 * time.Second
)

// A schedule says when to search for the board. A search is slow and cannot be cut short, so
// one that is wasted on falling pieces or a half-drawn window holds up the one that would succeed.
type schedule struct {
	wanted bool
	// owed says that no board counts as at rest until there has been a search.
	owed bool
	// doubted is when something last gave cause for a search, and notBefore when it may begin.
	doubted, notBefore time.Time

	peeked, searched time.Time
	pause            time.Duration
	// The fingerprints of the pictures at the last peek, and at the last search.
	lastPeek, lastSearch uint64
}

// doubt insists on a search, after a delay.
func (s *schedule) doubt(now time.Time, delay time.Duration) {
	*s = schedule{wanted: true, owed: true, doubted: now, notBefore: now.Add(delay), searched: now, pause: 2 * firstSearchPause}
}

// unanswered reports whether a recent doubt has yet to get its first search.
func (s *schedule) unanswered(now time.Time) bool {
	return s.owed && now.Sub(s.doubted) < eagerTime
}

func (s *schedule) peekDue(now time.Time) bool {
	eager := now.Sub(s.doubted) < eagerTime && now.Sub(s.peeked) >= peekPause
	return s.wanted && !now.Before(s.notBefore) && (eager || now.Sub(s.searched) >= s.pause)
}

// searchDue takes a peek, and reports whether to search it.
func (s *schedule) searchDue(now time.Time, scenes []calibration.Scene) bool {
	picture := fingerprint(scenes)
	stopped := picture == s.lastPeek && picture != s.lastSearch
	if s.peeked, s.lastPeek = now, picture; !stopped && now.Sub(s.searched) < s.pause {
		return false
	}
	s.lastSearch, s.owed = picture, false
	return true
}

// done notes the end of a search.
func (s *schedule) done(now time.Time) {
	s.searched, s.pause = now, min(lastSearchPause, max(firstSearchPause, 2*s.pause))
}

var fingerprintSeed = maphash.MakeSeed()

func fingerprint(scenes []calibration.Scene) uint64 {
	sum := uint64(1)
	for _, scene := range scenes {
		sum += maphash.Bytes(fingerprintSeed, scene.Pictures[0].Pix)
	}
	return sum
}
