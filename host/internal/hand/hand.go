// Package hand works the pointer, and gives it up whenever the person takes the mouse.
package hand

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
	// pollEvery is how often the pointer is checked while the hand is idle or pausing.
	pollEvery = 15 * time.Millisecond
	// slack is how far, in pixels, the pointer may be from where it was put. Scaled displays round.
	slack = 2
	// releaseTime bounds the release of the button, which must be tried even on the way out.
	releaseTime = time.Second
)

// ErrCorner is what [Hand.Watch] returns when the person has moved the pointer into a corner.
var ErrCorner = errors.New("the pointer is in a corner of the screen")

// A Hand is the only thing that moves the pointer or presses the button.
type Hand struct {
	screen sdk.Screen
	config func() *config.Config

	gesturing sync.Mutex // held for a whole gesture
	finished  bool

	mu      sync.Mutex // held for each single call to the screen
	at      image.Point
	known   bool // whether at is
	down    bool
	touched time.Time // when the person last moved the pointer
	checked time.Time // the value of touched when the corners were last checked
	abort   context.CancelCauseFunc
}

// New returns a hand that takes its delays from the current config.
func New(screen sdk.Screen, current func() *config.Config) *Hand {
	return &Hand{screen: screen, config: current}
}

// Watch looks out for the person until ctx ends, or until they stop the run with [ErrCorner].
func (h *Hand) Watch(ctx context.Context) error {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		if h.poll(ctx) && h.config().Stop.Corner {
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
func (h *Hand) poll(ctx context.Context) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.notice(ctx) != nil {
		return false // the eye reports a failing screen
	}
	if h.down && h.abort == nil {
		h.release() // an earlier release did not get through
	}
	if h.touched.Equal(h.checked) {
		return false
	}
	h.checked = h.touched
	monitors, err := display.Monitors(ctx, h.screen)
	return err == nil && inCorner(monitors, h.at)
}

// notice checks that the pointer is where it was left. If not, it lets go of everything.
func (h *Hand) notice(ctx context.Context) error {
	p, err := h.screen.Pointer(ctx)
	if err != nil {
		h.known = h.known && !display.Away(err)
		return err
	}
	if h.known && near(p, h.at) {
		return nil
	}
	if h.known {
		h.touched = time.Now()
	}
	h.at, h.known = p, true
	if h.abort != nil {
		h.abort(sdk.ErrInterrupted)
	}
	if h.down {
		h.release()
	}
	return nil
}

func near(a, b image.Point) bool {
	d := a.Sub(b)
	return max(d.X, -d.X, d.Y, -d.Y) <= slack
}

func (h *Hand) release() {
	ctx, cancel := context.WithTimeout(context.Background(), releaseTime)
	defer cancel()
	h.down = h.screen.Button(ctx, false) != nil
}

// Release lets go of the button, whoever pressed it: a run that was killed leaves it down.
func (h *Hand) Release() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.release()
}

// Taken reports whether the person has used the mouse within "delays.resume".
func (h *Hand) Taken() bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.taken()
}

func (h *Hand) taken() bool { return time.Since(h.touched) < h.config().Delays.Resume }

// In reports whether the pointer was last seen within r.
func (h *Hand) In(r image.Rectangle) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.known && h.at.In(r)
}

// inCorner reports whether the pointer is boxed in along both axes. Where monitors meet, it is not.
func inCorner(monitors []image.Rectangle, p image.Point) bool {
	const reach = 3
	off := func(dx, dy int) bool { return !slices.ContainsFunc(monitors, p.Add(image.Pt(dx, dy)).In) }
	return (off(-reach, 0) || off(reach, 0)) && (off(0, -reach) || off(0, reach))
}
