package virtual

import (
	"context"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"sync"
	"time"
	"unicode"

	"github.com/gridpilot/gridpilot/sdk"
)

// The pause before a game is started again doubles from the first to the last, until one has run
// for longer than that.
const (
	firstPause = 250 * time.Millisecond
	lastPause  = 10 * time.Second
)

// A screen is the desktop of the current server. While there is none, it is [sdk.ErrAway].
type screen struct {
	Settings settings `yaml:",inline"`

	dir        string
	stop       context.CancelFunc
	supervisor sync.WaitGroup

	mu     sync.Mutex
	server *server
	lost   error // why there is no game
}

// Start implements [sdk.Starter].
func (s *screen) Start(ctx context.Context, _ uint64) (err error) {
	if s.dir, err = sdk.TempDir(); err != nil {
		return err
	}
	first, err := s.bringUp(ctx)
	if err != nil {
		return err
	}
	ctx, s.stop = context.WithCancel(context.Background())
	s.supervisor.Go(func() { s.supervise(ctx, first) })
	return nil
}

// bringUp starts the game, and first a server if none is running. ctx bounds only the call.
func (s *screen) bringUp(ctx context.Context) (g *game, err error) {
	current := s.server // no other goroutine changes it
	if current != nil && current.ctx.Err() != nil {
		current.close()
		current = nil
	}
	if current == nil {
		current, err = openServer(context.WithoutCancel(ctx), s.Settings, s.dir)
	}
	if err == nil {
		g, err = launch(ctx, current, s.Settings.Launch)
	}
	s.set(current, err)
	return g, err
}

func (s *screen) set(current *server, lost error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.server, s.lost = current, lost
}

// supervise starts the game again whenever it or its server has gone, until ctx ends.
func (s *screen) supervise(ctx context.Context, g *game) {
	for pause := firstPause; ; {
		began := time.Now()
		err := g.wait(ctx)
		s.set(s.server, err)
		g.close()
		if time.Since(began) > lastPause {
			pause = firstPause
		}
		for ; err != nil; pause = min(2*pause, lastPause) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			slog.Warn(err.Error() + "; starting the game again")
			g, err = s.bringUp(ctx)
		}
	}
}

// Close implements [io.Closer].
func (s *screen) Close() error {
	if s.stop != nil {
		s.stop()
		s.supervisor.Wait()
	}
	if s.server != nil {
		s.server.close()
	}
	return nil
}

// do calls use with the server, if it has the game on it.
func (s *screen) do(use func(*server) error) error {
	s.mu.Lock()
	current, err := s.server, s.lost
	s.mu.Unlock()
	if err != nil {
		return fmt.Errorf("%w: %w", sdk.ErrAway, err)
	}
	err = use(current)
	// The desktop holds back a press if a window has just opened, which must not end the run.
	temporary := current.ctx.Err() != nil || errors.Is(err, sdk.ErrInterrupted)
	if err != nil && temporary && !errors.Is(err, sdk.ErrAway) {
		return fmt.Errorf("%w: %w", sdk.ErrAway, err)
	}
	return err
}

// query is do for a call with a result.
func query[T any](s *screen, use func(*server) (T, error)) (result T, err error) {
	err = s.do(func(on *server) (err error) {
		result, err = use(on)
		return err
	})
	return result, err
}

func (s *screen) Bounds(context.Context) (image.Rectangle, error) {
	return image.Rect(0, 0, s.Settings.Width, s.Settings.Height), nil
}

func (s *screen) Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error) {
	return query(s, func(on *server) (*image.RGBA, error) { return on.Capture(ctx, r) })
}

// CaptureInto implements [sdk.BufferCapturer].
func (s *screen) CaptureInto(ctx context.Context, dst *image.RGBA) error {
	return s.do(func(on *server) error { return on.CaptureInto(ctx, dst) })
}

func (s *screen) Windows(ctx context.Context) ([]sdk.Window, error) {
	return query(s, func(on *server) ([]sdk.Window, error) { return on.Windows(ctx) })
}

// WindowAt implements [sdk.HitTester].
func (s *screen) WindowAt(ctx context.Context, p image.Point) (uint64, error) {
	return query(s, func(on *server) (uint64, error) { return on.WindowAt(ctx, p) })
}

// Focus implements [sdk.Focuser].
func (s *screen) Focus(ctx context.Context, window uint64) error {
	return s.do(func(on *server) error { return on.Focus(ctx, window) })
}

func (s *screen) Pointer(ctx context.Context) (image.Point, error) {
	return query(s, func(on *server) (image.Point, error) { return on.Pointer(ctx) })
}

func (s *screen) MoveTo(ctx context.Context, p image.Point) error {
	return s.do(func(on *server) error { return on.MoveTo(ctx, p) })
}

func (s *screen) Button(ctx context.Context, down bool) error {
	return s.do(func(on *server) error { return on.Button(ctx, down) })
}

// RightClick implements [sdk.RightClicker].
func (s *screen) RightClick(ctx context.Context) error {
	return s.do(func(on *server) error { return on.RightClick(ctx) })
}

func (s *screen) Press(ctx context.Context, chord string) error {
	return s.do(func(on *server) error { return on.Press(ctx, chord) })
}

// Type implements [sdk.Steerable], for the characters of the server's American keyboard.
func (s *screen) Type(ctx context.Context, text string) error {
	var chords []string
	for _, r := range text {
		switch {
		case r < ' ' || r > '~':
			return &sdk.Error{Message: fmt.Sprintf("the virtual screen's keyboard has no %q", r), Hint: "it types only ASCII"}
		case r == ' ':
			chords = append(chords, "space")
		case unicode.IsUpper(r):
			chords = append(chords, "shift+"+string(unicode.ToLower(r)))
		default:
			chords = append(chords, string(r))
		}
	}
	for _, chord := range chords {
		if err := s.Press(ctx, chord); err != nil {
			return err
		}
	}
	return nil
}

// Scroll implements [sdk.Steerable].
func (s *screen) Scroll(_ context.Context, notches int) error {
	return s.do(func(on *server) error { return on.manager.scroll(notches) })
}
