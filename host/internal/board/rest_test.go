package board

import (
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

func row(pieces string) sdk.Grid {
	return sdk.Grid{Cols: len(pieces), Rows: 1, Pieces: []sdk.Piece(pieces)}
}

func reading(grid sdk.Grid, motion float64) policy.Reading {
	return policy.Reading{Reading: vision.Reading{Grid: grid, Motion: motion}}
}

// marked returns a still row of three with a cover over its middle.
func marked(cover byte) policy.Reading {
	r := reading(row("ABC"), 0)
	r.Layers = sdk.Layers{sdk.Cover: row("." + string(cover) + ".")}
	return r
}

func TestWhenABoardComesToRest(t *testing.T) {
	const tick, settle = 10 * time.Millisecond, 60 * time.Millisecond
	steady := func(r policy.Reading) func(int) policy.Reading { return func(int) policy.Reading { return r } }
	for name, c := range map[string]struct {
		frame func(n int) policy.Reading
		wait  sdk.Wait
		want  sdk.BoardState
		after time.Duration
	}{
		"still":          {frame: steady(reading(row("ABC"), 0)), after: settle},
		"as predicted":   {frame: steady(reading(row("ABC"), 0)), wait: sdk.Wait{Expect: row("?BC")}, after: tick},
		"not as thought": {frame: steady(reading(row("ABC"), 0)), wait: sdk.Wait{Expect: row("?CC")}, after: settle},
		"with a hole":    {frame: steady(reading(row("?BC"), 0)), wait: sdk.Wait{Expect: row("?BC")}, after: stallTime},
		"glittering":     {frame: steady(reading(row("ABC"), 0.1)), after: glitterTime},
		"flickering": {
			frame: func(n int) policy.Reading { return reading(row([]string{"ABC", "A?C"}[n%2]), 0.1) },
			after: flickerTime,
		},
		"ice that breaks late": {frame: func(n int) policy.Reading { return marked("21"[min(n/5, 1)]) }, after: 4*tick + settle + tick},
		"a flickering mark":    {frame: func(n int) policy.Reading { return marked("1."[n%2]) }, after: flickerTime},
		"churning marks":       {frame: func(n int) policy.Reading { return marked("12"[n%2]) }, want: sdk.Moving, after: 1000 * tick},
		"only a layer changed": {
			frame: steady(marked('1')), after: tick,
			wait: sdk.Wait{Unlike: row("ABC"), Expect: row("?BC"), ByLayers: true, UnlikeLayers: marked('2').Layers},
		},
		"no layer changed": {
			frame: steady(marked('2')), after: settle,
			wait: sdk.Wait{Unlike: row("ABC"), Expect: row("?BC"), ByLayers: true, UnlikeLayers: marked('2').Layers},
		},
		"overlaid": {frame: steady(policy.Reading{Reading: vision.Reading{Grid: row("???")}, Refusal: "covered"}), want: sdk.Unreadable, after: stallTime},
		"churning": {
			frame: func(n int) policy.Reading { return reading(row([]string{"ABC", "BCA"}[n%2]), 1) },
			want:  sdk.Moving, after: 1000 * tick,
		},
	} {
		var detector restDetector
		var previous sdk.Grid
		state, n := sdk.Moving, -1
		for state == sdk.Moving && n < 1000 {
			n++
			s := sample{Reading: c.frame(n), at: time.Unix(1, 0).Add(time.Duration(n) * tick), previous: previous, settle: settle, wait: c.wait}
			state, previous = detector.observe(s).state(), s.Grid
		}
		if after := time.Duration(n) * tick; state != c.want || after != c.after {
			t.Errorf("%s: state %d after %v, want %d after %v", name, state, after, c.want, c.after)
		}
	}
}

func TestASlowGameIsNotAtRestBetweenTwoOfItsFrames(t *testing.T) {
	const tick, settle = 10 * time.Millisecond, 60 * time.Millisecond
	// Six frames of a fall cannot be played on. In the next three the pieces bounce, but can be named.
	for frame, want := range map[time.Duration]time.Duration{tick: settle, 2 * tick: settle, 15 * tick: 30 * tick} {
		var detector restDetector
		var previous sdk.Grid
		for at := time.Duration(0); ; at += tick {
			r := reading(row("ABC"), 0)
			if at%frame == 0 && at <= 8*frame {
				r.Motion = 0.3
			}
			if at < 6*frame {
				r.Grid, r.Refusal = row("??C"), "pieces are on the move"
			}
			s := sample{Reading: r, at: time.Unix(1, 0).Add(at), previous: previous, settle: settle}
			if previous = r.Grid; detector.observe(s).state() == sdk.AtRest {
				if still := at - 8*frame; still != want {
					t.Errorf("with a frame each %v, it is at rest %v after the last; want %v", frame, still, want)
				}
				break
			}
		}
	}
}

func TestASlowFadeIsMotion(t *testing.T) {
	var detector restDetector
	for n := range 40 {
		s := sample{Reading: reading(row("ABC"), 0), at: time.Unix(1, 0).Add(time.Duration(n) * quickPoll), previous: row("ABC"), settle: 60 * time.Millisecond}
		s.Brightness = 10_000 - 50*n
		if detector.observe(s).state() == sdk.AtRest {
			t.Fatalf("it is at rest in frame %d", n)
		}
	}
}

func TestASlowScreenWaitsForFramesAndNotForTime(t *testing.T) {
	const pace = 400 * time.Millisecond
	for name, c := range map[string]struct {
		policy.Reading
		frames int
	}{
		"still":       {reading(row("ABC"), 0), 2},
		"with a hole": {reading(row("?BC"), 0), 3},
		"glittering":  {reading(row("ABC"), 0.1), 4},
		"overlaid":    {policy.Reading{Reading: vision.Reading{Grid: row("???")}, Refusal: "covered"}, 3},
	} {
		var detector restDetector
		s, n := sample{Reading: c.Reading, at: time.Unix(1, 0), pace: pace, settle: 60 * time.Millisecond}, 1
		for ; detector.observe(s).state() == sdk.Moving && n < 100; n++ {
			s.at, s.previous = s.at.Add(pace), s.Grid
		}
		if n != c.frames {
			t.Errorf("%s: it stops moving in frame %d, want %d", name, n, c.frames)
		}
	}
}
