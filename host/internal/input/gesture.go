package input

import (
	"context"
	"image"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// dragSteps is the number of steps from one point of a drag to the next.
	dragSteps = 4
	// frozenTime is how long the pointer may take to obey a move.
	frozenTime = time.Second
)

// A check is made just before each press at a point, and stops the gesture with an error.
type check func(ctx context.Context, p image.Point) error

// A Stroke is one gesture in progress. Its first failure ends it: later calls do nothing.
type Stroke struct {
	pointer     *Pointer
	ctx         context.Context
	fail        context.CancelCauseFunc
	press, step time.Duration
}

// Do makes a gesture at a pace, as in [sdk.Gesture]. It returns [sdk.ErrInterrupted] if the
// person has the mouse or takes it. However it ends, the button is up afterwards.
func (p *Pointer) Do(ctx context.Context, pace float64, gesture func(*Stroke)) error {
	p.gesturing.Lock()
	defer p.gesturing.Unlock()
	return p.do(ctx, pace, gesture)
}

// Try makes a gesture that does not matter much, unless another is in progress.
func (p *Pointer) Try(ctx context.Context, gesture func(*Stroke)) {
	if p.gesturing.TryLock() {
		defer p.gesturing.Unlock()
		_ = p.do(ctx, 1, gesture)
	}
}

// Finish waits for the gesture in progress, whose context must have ended. None starts after it.
func (p *Pointer) Finish() {
	p.gesturing.Lock()
	defer p.gesturing.Unlock()
	p.finished = true
}

func (p *Pointer) do(ctx context.Context, pace float64, gesture func(*Stroke)) error {
	if p.finished {
		return sdk.ErrInterrupted
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	delays := p.config().Delays
	s := &Stroke{pointer: p, ctx: ctx, fail: fail, press: time.Duration(pace * float64(delays.Press)), step: time.Duration(pace * float64(delays.Step))}

	p.mu.Lock()
	if err := p.notice(ctx); err != nil {
		fail(err)
	} else if p.taken() {
		fail(sdk.ErrInterrupted)
	}
	p.abort = fail
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.abort = nil
		if p.down {
			p.release()
		}
	}()
	gesture(s)
	return context.Cause(ctx)
}

// act calls the screen, if the pointer is still where it was left.
func (s *Stroke) act(call func(context.Context) error) {
	s.pointer.mu.Lock()
	defer s.pointer.mu.Unlock()
	if s.ctx.Err() != nil {
		return
	}
	if err := s.pointer.notice(s.ctx); err != nil {
		s.fail(err)
	}
	if s.ctx.Err() != nil {
		return
	}
	if err := call(s.ctx); err != nil {
		s.pointer.known = false
		s.fail(err)
	}
}

// Move puts the pointer at p, and waits for it to leave where it was. A window manager freezes
// it after a press until it has passed that on, which must not be taken for the person's doing.
func (s *Stroke) Move(p image.Point) {
	s.act(func(ctx context.Context) error {
		from := s.pointer.at
		s.pointer.at = p
		err := s.pointer.screen.MoveTo(ctx, p)
		for began := time.Now(); err == nil && !near(from, p) && ctx.Err() == nil && time.Since(began) < frozenTime; s.Pause(time.Millisecond) {
			var now image.Point
			if now, err = s.pointer.screen.Pointer(ctx); !near(now, from) {
				break
			}
		}
		return err
	})
}

// Key types a chord, and pauses.
func (s *Stroke) Key(chord string) {
	s.act(func(ctx context.Context) error { return s.pointer.screen.Press(ctx, chord) })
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

// Check ends the gesture if the test fails.
func (s *Stroke) Check(test func(context.Context) error) {
	if s.ctx.Err() == nil {
		if err := test(s.ctx); err != nil {
			s.fail(err)
		}
	}
}

// pressAt rests on p for a moment first, since many games take note of hovering before a press.
func (s *Stroke) pressAt(allowed check, p image.Point) {
	s.Move(p)
	s.Pause(s.step)
	s.Check(func(ctx context.Context) error { return allowed(ctx, p) })
	s.act(func(ctx context.Context) error {
		s.pointer.down = true
		return s.pointer.screen.Button(ctx, true)
	})
	s.Pause(s.press)
}

func (s *Stroke) letGo() {
	s.act(func(ctx context.Context) error {
		err := s.pointer.screen.Button(ctx, false)
		s.pointer.down = err != nil
		return err
	})
	s.Pause(s.press)
}

// Click clicks the points one after the other.
func (s *Stroke) Click(allowed check, points ...image.Point) {
	for _, p := range points {
		s.pressAt(allowed, p)
		s.letGo()
	}
}

// RightClick is [Stroke.Click] with the right button. A screen without one gets no press at all.
func (s *Stroke) RightClick(allowed check, points ...image.Point) {
	for _, p := range points {
		s.Move(p)
		s.Pause(s.step)
		s.Check(func(ctx context.Context) error { return allowed(ctx, p) })
		s.act(func(ctx context.Context) error { return display.RightClick(ctx, s.pointer.screen) })
		s.Pause(s.press)
	}
}

// Drag holds the button down from the first point, through the others, to the last.
func (s *Stroke) Drag(allowed check, points ...image.Point) {
	s.pressAt(allowed, points[0])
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
