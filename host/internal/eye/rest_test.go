package eye

import (
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

func row(pieces string) sdk.Grid {
	return sdk.Grid{Cols: len(pieces), Rows: 1, Pieces: []sdk.Piece(pieces)}
}

func TestWhenABoardComesToRest(t *testing.T) {
	const tick, settle = 10 * time.Millisecond, 60 * time.Millisecond
	steady := func(r vision.Reading) func(int) vision.Reading { return func(int) vision.Reading { return r } }
	for name, c := range map[string]struct {
		frame func(n int) vision.Reading
		wait  sdk.Wait
		want  sdk.BoardState
		after time.Duration
	}{
		"still":          {frame: steady(vision.Reading{Grid: row("ABC")}), after: settle},
		"as predicted":   {frame: steady(vision.Reading{Grid: row("ABC")}), wait: sdk.Wait{Expect: row("?BC")}, after: tick},
		"not as thought": {frame: steady(vision.Reading{Grid: row("ABC")}), wait: sdk.Wait{Expect: row("?CC")}, after: settle},
		"with a hole":    {frame: steady(vision.Reading{Grid: row("?BC")}), wait: sdk.Wait{Expect: row("?BC")}, after: wary},
		"glittering":     {frame: steady(vision.Reading{Grid: row("ABC"), Motion: 0.1}), after: glitterTime},
		"flickering": {
			frame: func(n int) vision.Reading { return vision.Reading{Grid: row([]string{"ABC", "A?C"}[n%2]), Motion: 0.1} },
			after: flickerTime,
		},
		"overlaid": {frame: steady(vision.Reading{Grid: row("???"), Unsettled: "covered"}), want: sdk.Unreadable, after: wary},
		"churning": {
			frame: func(n int) vision.Reading { return vision.Reading{Grid: row([]string{"ABC", "BCA"}[n%2]), Motion: 1} },
			want:  sdk.Moving, after: 1000 * tick,
		},
	} {
		var tracker restTracker
		state, n := sdk.Moving, -1
		for state == sdk.Moving && n < 1000 {
			n++
			state = tracker.observe(time.Unix(1, 0).Add(time.Duration(n)*tick), c.frame(n), settle, c.wait)
		}
		if after := time.Duration(n) * tick; state != c.want || after != c.after {
			t.Errorf("%s: state %d after %v, want %d after %v", name, state, after, c.want, c.after)
		}
	}
}
