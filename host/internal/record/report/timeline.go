package report

import (
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// slots is how many spans of time a run is cut into, at most.
	slots = 120
	// maxSeries is how many numbers are followed.
	maxSeries = 32
)

// A pace is the play in one slot.
type pace struct{ moves, misses int }

// A spread sums up the values that a number had in one slot.
type spread struct {
	count     int
	sum       float64
	low, high int
}

func (s spread) plus(other spread) spread {
	switch {
	case s.count == 0:
		return other
	case other.count == 0:
		return s
	}
	return spread{s.count + other.count, s.sum + other.sum, min(s.low, other.low), max(s.high, other.high)}
}

// A series is one number over time.
type series struct {
	spreads [slots]spread
	last    sdk.Readout
}

// A timeline holds a run in slots of one width, which doubles whenever they are full.
type timeline struct {
	width  time.Duration
	paces  [slots]pace
	series map[string]*series
}

// slot returns the slot of a time since the start, and makes room for it.
func (t *timeline) slot(at time.Duration) int {
	for at >= slots*t.width {
		t.width *= 2
		halve(&t.paces, func(a, b pace) pace { return pace{a.moves + b.moves, a.misses + b.misses} })
		for _, s := range t.series {
			halve(&s.spreads, spread.plus)
		}
	}
	return int(at / t.width)
}

func halve[T any](all *[slots]T, join func(a, b T) T) {
	for i := range slots / 2 {
		all[i] = join(all[2*i], all[2*i+1])
	}
	clear(all[slots/2:])
}

func (t *timeline) count(at time.Duration, moves, misses int) {
	p := &t.paces[t.slot(at)]
	p.moves += moves
	p.misses += misses
}

// sample notes the value of a number.
func (t *timeline) sample(at time.Duration, name string, number sdk.Readout) {
	if t.series[name] == nil && len(t.series) < maxSeries {
		t.series[name] = new(series)
	}
	if s := t.series[name]; s != nil {
		i := t.slot(at)
		s.spreads[i], s.last = s.spreads[i].plus(spread{1, float64(number.Value), number.Value, number.Value}), number
	}
}
