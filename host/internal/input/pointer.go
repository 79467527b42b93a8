// Package input works the pointer and the keys. A [Pointer] makes gestures, and gives way whenever
// the person takes the mouse. A [Guard] decides where they may go: only to the board or a spot
// that the config names, and only in the game's own uncovered window.
package input

import (
	"context"
	"errors"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// pollEvery is how often the pointer is checked while it is idle or pausing.
	pollEvery = 15 * time.Millisecond
	// slack is how far, in pixels, the pointer may be from where it was put. Scaled displays round.
	slack = 2
	// releaseTime bounds the release of the button, which must be tried even on the way out.
	releaseTime = time.Second
)

// ErrCorner is what [Pointer.Watch] returns when the person has moved the pointer into a corner.
var ErrCorner = errors.New("the pointer is in a corner of the screen")

// A Pointer is the only thing that moves the screen's pointer or presses its button.
type Pointer struct {
	screen sdk.Screen
	config func() *config.Config

	gesturing sync.Mutex // held for a whole gesture
	finished  bool

	mu      sync.Mutex // held for each single call to the screen
	at      image.Point
	known   bool // whether at is known
	down    bool
	touched time.Time // when the person last moved the pointer
	checked time.Time // the value of touched when the corners were last checked
	abort   context.CancelCauseFunc
}

// NewPointer returns a pointer that takes its delays from the current config.
func NewPointer(screen sdk.Screen, current func() *config.Config) *Pointer {
	return &Pointer{screen: screen, config: current}
}

// Watch looks out for the person until ctx ends, or until they stop the run with [ErrCorner].
func (p *Pointer) Watch(ctx context.Context) error {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		if p.poll(ctx) && p.config().Stop.Corner {
			return ErrCorner
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-ticker.C:
		}
	}
}

// poll reports whether the person has just put the pointer into a corner. A pointer that
// merely starts there stops nothing.
func (p *Pointer) poll(ctx context.Context) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.notice(ctx) != nil {
		return false // the tracker reports a failing screen
	}
	if p.down && p.abort == nil {
		p.release() // an earlier release did not get through
	}
	if p.touched.Equal(p.checked) {
		return false
	}
	p.checked = p.touched
	monitors, err := display.Monitors(ctx, p.screen)
	return err == nil && inCorner(monitors, p.at)
}

// notice checks that the pointer is where it was left. If not, it lets go of everything.
func (p *Pointer) notice(ctx context.Context) error {
	at, err := p.screen.Pointer(ctx)
	if err != nil {
		p.known = p.known && !errors.Is(err, sdk.ErrAway)
		return err
	}
	if p.known && near(at, p.at) {
		return nil
	}
	if p.known {
		p.touched = time.Now()
	}
	p.at, p.known = at, true
	p.yield()
	return nil
}

func (p *Pointer) yield() {
	if p.abort != nil {
		p.abort(sdk.ErrInterrupted)
	}
	if p.down {
		p.release()
	}
}

func near(a, b image.Point) bool {
	d := a.Sub(b)
	return max(d.X, -d.X, d.Y, -d.Y) <= slack
}

func (p *Pointer) release() {
	ctx, cancel := context.WithTimeout(context.Background(), releaseTime)
	defer cancel()
	p.down = p.screen.Button(ctx, false) != nil
}

// Release lets go of the button, whoever pressed it: a run that was killed leaves it down.
func (p *Pointer) Release() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.release()
}

// Suspend cuts any gesture short, and keeps the button up while stop runs. Afterwards it is as if
// the person had just used the mouse.
func (p *Pointer) Suspend(stop func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.yield()
	stop()
	p.touched, p.known = time.Now(), false
	p.checked = p.touched
}

// Taken reports whether the person has used the mouse within "delays.resume".
func (p *Pointer) Taken() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.taken()
}

func (p *Pointer) taken() bool { return time.Since(p.touched) < p.config().Delays.Resume }

// In reports whether the pointer was last seen within r.
func (p *Pointer) In(r image.Rectangle) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.known && p.at.In(r)
}

// inCorner reports whether the pointer is boxed in along both axes. Where monitors meet, it is not.
func inCorner(monitors []image.Rectangle, p image.Point) bool {
	const reach = 3
	off := func(dx, dy int) bool { return !slices.ContainsFunc(monitors, p.Add(image.Pt(dx, dy)).In) }
	return (off(-reach, 0) || off(reach, 0)) && (off(0, -reach) || off(0, reach))
}
