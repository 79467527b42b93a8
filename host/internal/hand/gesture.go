package hand

import (
	"context"
	"image"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// dragSteps is the number of steps from one point of a drag to the next.
	dragSteps = 4
	// frozenTime is how long the pointer may take to obey a move.
	frozenTime = time.Second
)

// A Guard is asked just before each press at a point, and stops the gesture with an error.
type Guard func(ctx context.Context, p image.Point) error

// A Stroke is one gesture in progress. Its first failure ends it: later calls do nothing.
type Stroke struct {
	h           *Hand
	ctx         context.Context
	fail        context.CancelCauseFunc
	press, step time.Duration
}

// Do makes a gesture at a pace, as in [sdk.Gesture]. It returns [sdk.ErrInterrupted] if the
// person has the mouse or takes it. However it ends, the button is up afterwards.
func (h *Hand) Do(ctx context.Context, pace float64, gesture func(*Stroke)) error {
	h.gesturing.Lock()
	defer h.gesturing.Unlock()
	return h.do(ctx, pace, gesture)
}

// Try makes a gesture that does not matter much, unless another is in progress.
func (h *Hand) Try(ctx context.Context, gesture func(*Stroke)) {
	if h.gesturing.TryLock() {
		defer h.gesturing.Unlock()
		_ = h.do(ctx, 1, gesture)
	}
}

// Finish waits for the gesture in progress, whose context must have ended. None starts after it.
func (h *Hand) Finish() {
	h.gesturing.Lock()
	defer h.gesturing.Unlock()
	h.finished = true
}

func (h *Hand) do(ctx context.Context, pace float64, gesture func(*Stroke)) error {
	if h.finished {
		return sdk.ErrInterrupted
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	delays := h.config().Delays
	s := &Stroke{h: h, ctx: ctx, fail: fail, press: time.Duration(pace * float64(delays.Press)), step: time.Duration(pace * float64(delays.Step))}

	h.mu.Lock()
	if err := h.notice(ctx); err != nil {
		fail(err)
	} else if h.taken() {
		fail(sdk.ErrInterrupted)
	}
	h.abort = fail
	h.mu.Unlock()
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.abort = nil; h.down {
			h.release()
		}
	}()
	gesture(s)
	return context.Cause(ctx)
}

// act calls the screen, if the pointer is still where the hand left it.
func (s *Stroke) act(call func(context.Context) error) {
	s.h.mu.Lock()
	defer s.h.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	if err := s.h.notice(s.ctx); err != nil {
		s.fail(err)
	}
	if s.ctx.Err() != nil {
		return
	}
	if err := call(s.ctx); err != nil {
		s.h.known = false
		s.fail(err)
	}
}

// Move puts the pointer at p, and waits for it to leave where it was. A window manager freezes
// it after a press until it has passed that on, which must not be taken for the person's doing.
func (s *Stroke) Move(p image.Point) {
	s.act(func(ctx context.Context) error {
		from := s.h.at
		s.h.at = p
		err := s.h.screen.MoveTo(ctx, p)
		for began := time.Now(); err == nil && !near(from, p) && ctx.Err() == nil && time.Since(began) < frozenTime; s.Pause(time.Millisecond) {
			var now image.Point
			if now, err = s.h.screen.Pointer(ctx); !near(now, from) {
				break
			}
		}
		return err
	})
}

// Key types a chord, and pauses.
func (s *Stroke) Key(chord string) {
	s.act(func(ctx context.Context) error { return s.h.screen.Press(ctx, chord) })
	s.Pause(s.press)
}

// Pause waits, unless the gesture ends first.
func (s *Stroke) Pause(d time.Duration) {
	if d > 0 {
		select {
		case <-s.ctx.Done():
		case <-time.After(d):
		}
	}
}

// Check ends the gesture if check fails.
func (s *Stroke) Check(check func(context.Context) error) {
	if s.ctx.Err() == nil {
		if err := check(s.ctx); err != nil {
			s.fail(err)
		}
	}
}

// pressAt rests on p for a moment first, since many games take note of hovering before a press.
func (s *Stroke) pressAt(guard Guard, p image.Point) {
	s.Move(p)
	s.Pause(s.step)
	s.Check(func(ctx context.Context) error { return guard(ctx, p) })
	s.act(func(ctx context.Context) error {
		s.h.down = true
		return s.h.screen.Button(ctx, true)
	})
	s.Pause(s.press)
}

func (s *Stroke) letGo() {
	s.act(func(ctx context.Context) error {
		err := s.h.screen.Button(ctx, false)
		s.h.down = err != nil
		return err
	})
	s.Pause(s.press)
}

// Click clicks the points one after the other.
func (s *Stroke) Click(guard Guard, points ...image.Point) {
	for _, p := range points {
		s.pressAt(guard, p)
		s.letGo()
	}
}

// Drag holds the button down from the first point, through the others, to the last.
func (s *Stroke) Drag(guard Guard, points ...image.Point) {
	s.pressAt(guard, points[0])
	for i, to := range points[1:] {
		from := points[i]
		for n := 1; n <= dragSteps; n++ {
			s.Move(from.Add(to.Sub(from).Mul(n).Div(dragSteps)))
			s.Pause(s.step)
		}
	}
	s.Pause(s.press - s.step)
	s.letGo()
}
