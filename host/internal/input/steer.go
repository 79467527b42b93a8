package input

import (
	"context"
	"image"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// steerPace makes the person's gestures slow enough for any menu.
	steerPace = 2
	// typedAtOnce is how many characters go in one call, so that no call of a slow screen takes long.
	typedAtOnce = 16
)

// A Steering is what the person does from afar on an [sdk.Steerable] screen. It has one of a
// chord, a text and a path, which may come with notches.
type Steering struct {
	// Chord is in its canonical form.
	Chord, Text string
	// Path is a click if it has one point, and else a drag.
	Path []image.Point
	// Notches turns the wheel at the path's first point instead.
	Notches int
}

// Steer passes the person's input on, with none of the guards. It cuts any gesture of play short, and
// afterwards it is as if they had just used the mouse.
func (p *Pointer) Steer(ctx context.Context, screen sdk.Steerable, do Steering) error {
	p.mu.Lock()
	p.yield()
	p.mu.Unlock()
	p.gesturing.Lock()
	defer p.gesturing.Unlock()
	p.setTouched(time.Time{})
	defer func() { p.setTouched(time.Now()) }()

	anywhere := func(context.Context, image.Point) error { return nil }
	return p.do(ctx, steerPace, func(s *Stroke) {
		switch {
		case do.Chord != "":
			s.Key(do.Chord)
		case len(do.Path) == 0:
			for part := range slices.Chunk([]rune(do.Text), typedAtOnce) {
				s.act(func(ctx context.Context) error { return screen.Type(ctx, string(part)) })
			}
		case do.Notches != 0:
			s.Move(do.Path[0])
			s.act(func(ctx context.Context) error { return screen.Scroll(ctx, do.Notches) })
		case len(do.Path) == 1:
			s.Click(anywhere, do.Path...)
		default:
			s.Drag(anywhere, do.Path...)
		}
	})
}

// setTouched notes when the person last used the mouse, in a way that makes no corner stop the run.
func (p *Pointer) setTouched(at time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.touched, p.checked = at, at
}
