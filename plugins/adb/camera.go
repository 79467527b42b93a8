package adb

import (
	"context"
	"fmt"
	"image"
	"slices"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// shareTime is how long a frame may serve for parts of it that nobody has had, such as the
	// numbers beside a board.
	shareTime = 200 * time.Millisecond
	// retryTime is how long a failure stands before the device is tried again.
	retryTime = 500 * time.Millisecond
)

// A camera takes a device's frames, which are slow. Callers share one where they can.
type camera struct {
	device device

	mu     sync.Mutex
	last   *shot           // nil after a touch
	bounds image.Rectangle // of the last frame
}

// A shot is one run of screencap. Its other fields are set before done is closed.
type shot struct {
	done  chan struct{}
	frame frame
	err   error
	ended time.Time
	// given holds the parts that have been handed out. The camera's lock guards it.
	given []image.Rectangle
}

// capture fills dst from a frame whose pixels there the caller has not had before.
func (c *camera) capture(ctx context.Context, dst *image.RGBA) error {
	s := c.shotFor(dst.Rect)
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-s.done:
	}
	if s.err != nil {
		return s.err
	}
	if !dst.Rect.In(s.frame.bounds) {
		return fmt.Errorf("%w: its screen has turned", sdk.ErrAway)
	}
	s.frame.copyTo(dst)
	return nil
}

func (c *camera) shotFor(r image.Rectangle) *shot {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.last == nil || !c.last.serves(r) {
		c.last = &shot{done: make(chan struct{})}
		go c.take(c.last)
	}
	c.last.given = append(c.last.given, r)
	return c.last
}

func (s *shot) serves(r image.Rectangle) bool {
	select {
	case <-s.done:
	default:
		return true
	}
	if s.err != nil {
		return time.Since(s.ended) < retryTime
	}
	return time.Since(s.ended) < shareTime && !slices.ContainsFunc(s.given, r.Overlaps)
}

func (c *camera) take(s *shot) {
	defer close(s.done)
	// exec-out would mix a warning, as of a second display, into the pixels.
	raw, err := c.device.command(context.Background(), "exec-out", "screencap 2>/dev/null", "")
	if err == nil {
		if s.frame, err = parseFrame(raw); err != nil {
			err = c.device.away(context.Background(), err) // a cable that is pulled cuts the frame short
		}
	}
	s.err, s.ended = err, time.Now()
	if err == nil {
		c.mu.Lock()
		defer c.mu.Unlock()
		c.bounds = s.frame.bounds
	}
}

// touched says that frames so far are out of date.
func (c *camera) touched() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.last = nil
}

// size returns the bounds of the last frame.
func (c *camera) size() image.Rectangle {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.bounds
}
