package browser

import (
	"context"
	"errors"
	"image"
	"log/slog"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

const (
	// callTime is how long the browser may take over a call before the run is told to wait.
	callTime = 5 * time.Second
	// The pause between attempts to get a browser back doubles from the first to the last.
	firstPause = 250 * time.Millisecond
	lastPause  = 10 * time.Second
)

// The screen has the page as its one window, and above that any dialog of the page's.
const (
	pageWindow = iota + 1
	dialogWindow
)

// A screen shows the tab that is in front in its session, and opens another session when that fails.
type screen struct {
	Settings settings `yaml:",inline"`

	launcher   *launcher // nil for a browser that runs already
	stop       context.CancelFunc
	supervisor sync.WaitGroup

	mu      sync.Mutex
	session *session
	lost    error // why there is no session
	at      image.Point
	inPlay  bool // the press that is to come, or is under way, is one of play
}

// Validate implements [sdk.Validator].
func (s *screen) Validate() error { return s.Settings.Validate() }

// Start implements [sdk.Starter].
func (s *screen) Start(ctx context.Context, _ uint64) (err error) {
	if s.Settings.Attach == "" {
		if s.launcher, err = newLauncher(s.Settings); err != nil {
			return err
		}
	}
	if s.session, err = openSession(ctx, s.Settings, s.launcher); err != nil {
		return err
	}
	ctx, s.stop = context.WithCancel(context.Background())
	s.supervisor.Go(func() { s.supervise(ctx, s.session) })
	return nil
}

// supervise replaces each session that fails, until ctx ends.
func (s *screen) supervise(ctx context.Context, current *session) {
	for {
		select {
		case <-ctx.Done():
			current.close()
			return
		case <-current.ctx.Done():
		}
		err, with := current.cause(), current.settings
		slog.Warn(err.Error() + "; opening the game again")
		s.replace(nil, err)
		current.close()
		for pause := firstPause; err != nil; pause = min(2*pause, lastPause) {
			if !sleep(ctx, pause) {
				return
			}
			current, err = openSession(ctx, with, s.launcher)
			s.replace(current, err)
		}
	}
}

func (s *screen) replace(next *session, lost error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session, s.lost = next, lost
}

// Close implements [io.Closer].
func (s *screen) Close() error {
	if s.stop != nil {
		s.stop()
		s.supervisor.Wait()
	}
	if s.launcher != nil {
		return s.launcher.lock.Close()
	}
	return nil
}

// inFront calls use with the tab on show. Whatever keeps the browser from answering is an [sdk.ErrAway].
func (s *screen) inFront(ctx context.Context, use func(context.Context, *tab) error) error {
	s.mu.Lock()
	current, lost := s.session, s.lost
	s.mu.Unlock()
	if current == nil {
		return away("%v", lost)
	}
	t, _ := current.front()
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	defer context.AfterFunc(t.ctx, cancel)()
	err := use(ctx, t)
	switch {
	case t.ctx.Err() != nil:
		return away("the tab has closed")
	case err == nil, errors.Is(err, sdk.ErrAway), errors.As(err, new(*sdk.Error)):
		return err
	}
	return away("the browser does not answer: %v", err)
}

func (s *screen) Bounds(ctx context.Context) (bounds image.Rectangle, err error) {
	err = s.inFront(ctx, func(ctx context.Context, t *tab) error {
		frame, err := t.frames.latest(ctx)
		if err == nil {
			bounds.Max = frame.size
		}
		return err
	})
	return bounds, err
}

func (s *screen) Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error) {
	picture := image.NewRGBA(r)
	return picture, s.CaptureInto(ctx, picture)
}

// CaptureInto implements [sdk.BufferCapturer].
func (s *screen) CaptureInto(ctx context.Context, dst *image.RGBA) error {
	return s.inFront(ctx, func(ctx context.Context, t *tab) error {
		frame, err := t.frames.fresh(ctx)
		if err != nil {
			return err
		}
		return frame.copyTo(dst)
	})
}

// Windows fails with [sdk.ErrAway] while the game's site is not on show, which holds play.
func (s *screen) Windows(ctx context.Context) (windows []sdk.Window, err error) {
	bounds, err := s.Bounds(ctx)
	if err != nil {
		return nil, err
	}
	err = s.inFront(ctx, func(_ context.Context, t *tab) error {
		p := t.page()
		if p.dialog != nil {
			windows = append(windows, sdk.Window{ID: dialogWindow, Owner: pageWindow, Title: p.dialog.Message, Content: bounds, Frame: bounds, Focused: true})
		}
		windows = append(windows, sdk.Window{ID: pageWindow, Title: p.title, Content: bounds, Frame: bounds, Focused: p.dialog == nil})
		return t.offLimits()
	})
	return windows, err
}

// WindowAt implements [sdk.HitTester]. It also tells the presses of play from the person's.
func (s *screen) WindowAt(ctx context.Context, _ image.Point) (uint64, error) {
	windows, err := s.Windows(ctx)
	if err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.inPlay = true
	return windows[0].ID, nil
}

func (s *screen) Pointer(context.Context) (image.Point, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.at, nil
}

func (s *screen) MoveTo(ctx context.Context, p image.Point) error {
	return s.inFront(ctx, func(_ context.Context, t *tab) error {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.at = p
		t.pointer.move(p)
		return nil
	})
}

func (s *screen) Button(ctx context.Context, down bool) error { return s.button(ctx, down, false) }

// RightClick implements [sdk.RightClicker], unless the pointer is a finger.
func (s *screen) RightClick(ctx context.Context) error {
	if s.Settings.Touch {
		return errors.ErrUnsupported
	}
	if err := s.button(ctx, true, true); err != nil {
		return err
	}
	return s.button(context.WithoutCancel(ctx), false, true)
}

// button returns from a release only when the page has had the whole gesture.
func (s *screen) button(ctx context.Context, down, right bool) error {
	s.mu.Lock()
	at, inPlay := s.at, s.inPlay
	s.inPlay = inPlay && down
	s.mu.Unlock()
	return s.inFront(ctx, func(ctx context.Context, t *tab) error {
		if down && inPlay {
			t.session.played.Store(time.Now().UnixMilli())
		} else if down {
			t.session.played.Store(0)
		}
		sent := t.pointer.button(at, down, right, inPlay)
		for !down && sent != nil && t.page().dialog == nil { // a dialog holds up the page's answer
			select {
			case <-sent:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(frameTime):
			}
		}
		return nil
	})
}

func (s *screen) Press(ctx context.Context, text string) error {
	c, err := chord.Parse(text)
	if err != nil {
		return err
	}
	return s.inFront(ctx, func(ctx context.Context, t *tab) error { return t.press(ctx, c) })
}

// Type implements [sdk.Steerable].
func (s *screen) Type(ctx context.Context, text string) error {
	return s.inFront(ctx, func(ctx context.Context, t *tab) error { return t.typeText(ctx, text) })
}

// Scroll implements [sdk.Steerable].
func (s *screen) Scroll(ctx context.Context, notches int) error {
	at, _ := s.Pointer(ctx)
	return s.inFront(ctx, func(ctx context.Context, t *tab) error { return t.pointer.scroll(ctx, at, notches) })
}
