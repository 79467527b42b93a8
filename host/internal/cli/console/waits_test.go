package console

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

// printed returns what a pipe gets of a run, which starts at midnight. Its events are a second apart.
func printed(t *testing.T, asJSON bool, events ...session.Event) string {
	t.Helper()
	var out strings.Builder
	synctest.Test(t, func(*testing.T) {
		p := New(&out, &out, asJSON).Play()
		for _, event := range events {
			p.Watch(event)
			time.Sleep(time.Second)
			synctest.Wait()
		}
	})
	var lines []string
	for line := range strings.Lines(out.String()) {
		if _, err := time.Parse(time.TimeOnly, strings.Fields(line)[0]); err == nil {
			line = line[len("00:00:00 "):]
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return strings.Join(lines, "|")
}

func flicker(times int) (events []session.Event) {
	for i := range times {
		events = append(events, session.Waiting{Reason: "it cannot be played: it has holes"},
			session.Waiting{Reason: fmt.Sprint(i, " cells move")}, session.Waiting{Reason: "it cannot be played: it is dimmed"})
	}
	return append(events, session.Waiting{})
}

func TestAWaitSaysEachCauseOnce(t *testing.T) {
	if got, want := printed(t, false, flicker(14)...), "waiting: it cannot be played: it has holes|waiting: 0 cells move|resuming"; got != want {
		t.Errorf("got %s", got)
	}
	if got := printed(t, true, append(flicker(14), flicker(1)...)...); strings.Count(got, `"waiting"`) != 6 || strings.Count(got, `""`) != 2 {
		t.Errorf("got %s", got)
	}
}

func TestShortWaitsThatRecurAreSparedButALongOneIsNot(t *testing.T) {
	var events []session.Event
	for range 20 {
		events = append(events, session.Waiting{Reason: "covered"}, session.Waiting{}, session.Clicked{Button: "ok.png"})
	}
	events = append(events, session.Waiting{Reason: "covered"})
	for range 2 * longWait / time.Second {
		events = append(events, session.Saw{})
	}
	if got := printed(t, false, events...); got != "waiting: covered|resuming|clicked ok.png|waiting: covered" {
		t.Errorf("got %s", got)
	}
}

func TestMissesAndStatusesInARowGetOneLine(t *testing.T) {
	var events []session.Event
	for i := range 5 {
		events = append(events, session.Counted{Misses: 1, Total: session.Counts{Misses: i + 1}},
			session.Shown{View: sdk.View{Status: fmt.Sprint(i, " are unknown")}}, session.Shown{View: sdk.View{Status: "stuck"}})
	}
	events = append(events, session.Counted{Moves: 1, Total: session.Counts{Moves: 1, Misses: 5}},
		session.GameOver{Game: session.Game{Number: 1, Result: sdk.Won, Moves: 1, Misses: 5, Took: time.Minute, Readouts: map[string]sdk.Readout{"score": {Value: 30}}}})
	if got := printed(t, false, events...); got != "miss 1|0 are unknown|stuck|move 1, after 5 misses|game 1 won: 1 move, 5 misses in 1m0s; score 30" {
		t.Errorf("got %s", got)
	}
}
