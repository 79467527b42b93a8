package match

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A TimeControl is each seat's time for a game, and what it gains with each turn. The zero value is
// no clock.
type TimeControl struct{ Base, Increment time.Duration }

// MaxTime bounds both parts of a [TimeControl].
const MaxTime = 24 * time.Hour

// Timed reports whether there is a clock.
func (c TimeControl) Timed() bool { return c.Base > 0 }

// String returns the control as a config writes it, such as "5m+3s", or nothing.
func (c TimeControl) String() string {
	short := func(d time.Duration) string {
		return strings.Replace(strings.Replace(d.String(), "m0s", "m", 1), "h0m", "h", 1)
	}
	switch {
	case !c.Timed():
		return ""
	case c.Increment == 0:
		return short(c.Base)
	}
	return short(c.Base) + "+" + short(c.Increment)
}

// MarshalText returns the control as [TimeControl.String] does.
func (c TimeControl) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads "5m+3s", "5m", or minutes and seconds as players write them: "5+3". No text,
// or "none", is no clock.
func (c *TimeControl) UnmarshalText(text []byte) error {
	plain := strings.ToLower(strings.Join(strings.Fields(string(text)), ""))
	if plain == "" || plain == "none" {
		*c = TimeControl{}
		return nil
	}
	base, increment, hasIncrement := strings.Cut(plain, "+")
	if _, err := strconv.ParseFloat(base, 64); err == nil && hasIncrement {
		base, increment = base+"m", increment+"s"
	}
	if !hasIncrement {
		increment = "0"
	}
	b, errBase := time.ParseDuration(base)
	i, errIncrement := time.ParseDuration(increment)
	if errBase != nil || errIncrement != nil || b <= 0 || i < 0 || max(b, i) > MaxTime {
		return fmt.Errorf("%.30q is not a time for the game and an increment, such as 5m+3s, of up to 24h each", text)
	}
	*c = TimeControl{b, i}
	return nil
}

// Full returns the clocks at the start of a game.
func (c TimeControl) Full() Clock { return Clock{Left: [2]time.Duration{c.Base, c.Base}} }

// A Clock is the two seats' time.
type Clock struct {
	// Left is each role's time, as it was at Since.
	Left [2]time.Duration `json:"left"`
	// Since is zero while the clocks stand. Otherwise that of the role to act runs. It is not saved,
	// so the time in which gridpilot does not run is nobody's.
	Since time.Time `json:"-"`
}

// Running reports whether a clock runs.
func (c Clock) Running() bool { return !c.Since.IsZero() }

// Left returns a role's time at a moment.
func (m Match) Left(role Role, now time.Time) time.Duration {
	left := m.Clock.Left[role]
	if m.Clock.Running() && m.Turn().Role == role {
		left -= now.Sub(m.Clock.Since)
	}
	return max(left, 0)
}

// turnsAhead is the number of turns over which a solver spreads its time.
const turnsAhead = 20

// MoveTime returns the time that a solver should spend on the present turn, or 0 if there is no clock.
func (m Match) MoveTime(now time.Time) time.Duration {
	if !m.Spec.Clock.Timed() {
		return 0
	}
	left := m.Left(m.Turn().Role, now)
	return max(min(left/turnsAhead+m.Spec.Clock.Increment*3/4, left/3), time.Millisecond)
}
