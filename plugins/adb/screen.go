package adb

import (
	"context"
	"image"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

const (
	// A notch of the wheel swipes over one in notchesPerScreen of the screen's height, slowly enough
	// not to fling.
	notchesPerScreen = 10
	scrollTime       = 400 * time.Millisecond
)

// A screen is a device's. It has no pointer, so that is wherever it was last put, and a touch is
// sent whole when the button is released.
type screen struct {
	Settings settings `yaml:",inline"`

	camera camera

	mu      sync.Mutex
	at      image.Point
	path    []image.Point // since the button was pressed; nil while it is up
	pressed time.Time
}

// Start implements [sdk.Starter].
func (s *screen) Start(ctx context.Context, _ uint64) (err error) {
	if s.camera.device, err = findDevice(ctx, s.Settings); err != nil {
		return err
	}
	return s.camera.capture(ctx, &image.RGBA{})
}

func (s *screen) Bounds(context.Context) (image.Rectangle, error) { return s.camera.size(), nil }

func (s *screen) Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error) {
	picture := image.NewRGBA(r)
	return picture, s.camera.capture(ctx, picture)
}

// CaptureInto implements [sdk.BufferCapturer].
func (s *screen) CaptureInto(ctx context.Context, dst *image.RGBA) error {
	return s.camera.capture(ctx, dst)
}

// Windows returns one that fills the screen, so that the host takes a rotation for its resizing.
func (s *screen) Windows(context.Context) ([]sdk.Window, error) {
	all := s.camera.size()
	return []sdk.Window{{ID: 1, Content: all, Frame: all, Focused: true}}, nil
}

func (s *screen) Pointer(context.Context) (image.Point, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.at, nil
}

func (s *screen) MoveTo(_ context.Context, p image.Point) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.at = p
	if s.path != nil {
		s.path = append(s.path, p)
	}
	return nil
}

func (s *screen) Button(ctx context.Context, down bool) error {
	s.mu.Lock()
	path, length := s.path, time.Since(s.pressed)
	s.path = nil
	if down {
		s.path, s.pressed = []image.Point{s.at}, time.Now()
	}
	s.mu.Unlock()
	if down || path == nil {
		return nil
	}
	return s.input(ctx, touch(path, length)...)
}

func (s *screen) Press(ctx context.Context, text string) error {
	c, err := chord.Parse(text)
	if err != nil {
		return err
	}
	call, err := keys(c)
	if err != nil {
		return err
	}
	return s.input(ctx, call)
}

// Type implements [sdk.Steerable].
func (s *screen) Type(ctx context.Context, text string) error {
	calls, err := typing(text)
	if len(calls) == 0 {
		return err
	}
	return s.input(ctx, calls...)
}

// Scroll implements [sdk.Steerable], with a swipe.
func (s *screen) Scroll(ctx context.Context, notches int) error {
	from, _ := s.Pointer(ctx)
	height := s.camera.size().Dy()
	to := image.Pt(from.X, min(max(from.Y-notches*height/notchesPerScreen, 0), height-1))
	if max(to.Y-from.Y, from.Y-to.Y) < height/notchesPerScreen/2 {
		return nil // it would be a tap
	}
	return s.input(ctx, touch([]image.Point{from, to}, scrollTime)...)
}

func (s *screen) input(ctx context.Context, calls ...string) error {
	defer s.camera.touched()
	return s.camera.device.input(ctx, calls...)
}
