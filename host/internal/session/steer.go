package session

import (
	"context"

	"github.com/gridpilot/gridpilot/host/internal/input"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

// A Steering is a click, a drag, a key or a text of the person's.
type Steering = input.Steering

// Steer pauses the run, and passes what the person does on to a screen that is [sdk.Steerable].
// Until the run goes on, the game is shown nothing, so that it takes no menu for its end.
func (s *Session) Steer(ctx context.Context, do Steering) error {
	current, _ := s.Screen()
	steerable, ok := current.(sdk.Steerable)
	if !ok {
		return problem.New("", "this run has no screen to steer")
	}
	if do.Chord != "" {
		keys, err := chord.Parse(do.Chord)
		if err != nil {
			return err
		}
		do.Chord = keys.String()
	}
	return s.onScreen(ctx, func(ctx context.Context, sc *screen) error {
		bounds, err := sc.Bounds(ctx)
		if err != nil {
			return err
		}
		for _, p := range do.Path {
			if !p.In(bounds) {
				return problem.New("", "%v is off the screen", p)
			}
		}
		s.gate.steer()
		return sc.pointer.Steer(ctx, steerable, do)
	})
}
