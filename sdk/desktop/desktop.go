// Package desktop is the display that people sit at: X11, Windows or macOS.
//
// [Open] returns a [Desktop]. It is the host's "desktop" display, and a display plugin can build on
// it: one that has an X server of its own sets DISPLAY and XAUTHORITY first.
//
// This package has what is the same everywhere: checks on coordinates, time limits, and
// reconnection. Its internal packages talk to the systems.
package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

const errOffScreen = driver.AwayError("off the screen")

// Options says how to open a desktop.
type Options struct {
	// Portable captures through kbinani/screenshot instead of the kept connection.
	Portable bool
}

// A Desktop is an [sdk.Screen] with real monitors and a keyboard. Every call has a time limit.
// Releasing the button works even under a cancelled context, and Close releases it. A watched
// key still reaches the focused window, and its watch outlasts a reconnection.
//
// An error wraps [sdk.ErrAway] if no monitor shows the point or the region, or if the display is
// dead or frozen. Later calls reconnect.
//
// On X11, a press after MoveTo and Windows fails with [sdk.ErrInterrupted] if any window has
// since opened, closed or moved: a busy machine can put a long pause between check and press.
type Desktop interface {
	sdk.Screen
	sdk.MonitorLister
	sdk.BufferCapturer
	sdk.HitTester
	sdk.Focuser
	sdk.KeyWatcher
	sdk.RightClicker
	io.Closer
}

// Open connects to the desktop. Where there is none that can be used, the error is an
// [*sdk.Error] that says what to do. ctx bounds only the call.
func Open(ctx context.Context, options Options) (Desktop, error) {
	d, err := open(ctx, options.connect)
	if err != nil {
		return nil, err
	}
	return d, nil
}

func (d *desktop) Monitors(ctx context.Context) ([]image.Rectangle, error) {
	return query(ctx, d, driver.Conn.Monitors)
}

func (d *desktop) Bounds(ctx context.Context) (image.Rectangle, error) {
	monitors, err := d.Monitors(ctx)
	return union(monitors), err
}

func (d *desktop) Windows(ctx context.Context) ([]sdk.Window, error) {
	return query(ctx, d, driver.Conn.Windows)
}

func (d *desktop) WindowAt(ctx context.Context, p image.Point) (uint64, error) {
	return query(ctx, d, func(conn driver.Conn) (uint64, error) { return conn.WindowAt(p) })
}

func (d *desktop) Pointer(ctx context.Context) (image.Point, error) {
	return query(ctx, d, driver.Conn.Pointer)
}

func (d *desktop) Capture(ctx context.Context, r image.Rectangle) (picture *image.RGBA, err error) {
	err = d.capture(ctx, r, func(frame driver.Frame) {
		picture = image.NewRGBA(r)
		frame.CopyTo(picture)
	})
	return picture, err
}

func (d *desktop) CaptureInto(ctx context.Context, dst *image.RGBA) error {
	return d.capture(ctx, dst.Rect, func(frame driver.Frame) { frame.CopyTo(dst) })
}

// capture calls use in the caller's goroutine, so that a call given up on writes to nothing.
func (d *desktop) capture(ctx context.Context, r image.Rectangle, use func(driver.Frame)) error {
	return d.withLock(ctx, func() error {
		var frame driver.Frame
		err := d.call(ctx, func(conn driver.Conn) (err error) {
			err = checkOnScreen(conn, r, "the region "+describeRect(r))
			if err == nil {
				frame, err = conn.Capture(r)
			}
			return err
		})
		if err == nil {
			use(frame)
		}
		return err
	})
}

func (d *desktop) MoveTo(ctx context.Context, p image.Point) error {
	return d.do(ctx, func(conn driver.Conn) error {
		pixel := image.Rectangle{Min: p, Max: p.Add(image.Pt(1, 1))}
		if err := checkOnScreen(conn, pixel, fmt.Sprintf("the point %d,%d", p.X, p.Y)); err != nil {
			return err
		}
		return conn.MoveTo(p)
	})
}

func (d *desktop) Button(ctx context.Context, down bool) error {
	if !down {
		ctx = context.WithoutCancel(ctx)
	}
	return d.withLock(ctx, func() error {
		err := d.call(ctx, func(conn driver.Conn) error { return conn.Button(down) })
		d.mayBeDown = down || err != nil
		if !down && errors.Is(err, sdk.ErrAway) {
			d.disconnect() // reconnecting is tried until it has released the button
		}
		return err
	})
}

func (d *desktop) RightClick(ctx context.Context) error { return d.do(ctx, driver.Conn.RightClick) }

func (d *desktop) Press(ctx context.Context, text string) error {
	c, err := chord.Parse(text)
	if err != nil {
		return err
	}
	return d.do(ctx, func(conn driver.Conn) error { return conn.Press(c) })
}

// Focus repeats its request, since a window that has just opened can take the keys back.
func (d *desktop) Focus(ctx context.Context, id uint64) error {
	const askEvery = 500 * time.Millisecond
	var asked time.Time
	for deadline := time.Now().Add(callTimeout); ; time.Sleep(10 * time.Millisecond) {
		windows, err := d.Windows(ctx)
		switch {
		case err != nil:
			return err
		case !slices.ContainsFunc(windows, func(w sdk.Window) bool { return w.ID == id }):
			return errors.New("the window to focus has closed")
		case !asked.IsZero() && slices.ContainsFunc(windows, func(w sdk.Window) bool { return w.Focused && !w.Hidden && (w.ID == id || w.Owner == id) }):
			return nil
		case time.Now().After(deadline):
			return &sdk.Error{Message: "the desktop did not give the keyboard to the game's window", Hint: "click on its title bar"}
		case time.Since(asked) > askEvery:
			if err := d.do(ctx, func(conn driver.Conn) error { return conn.Focus(id) }); err != nil {
				return err
			}
			asked = time.Now()
		}
	}
}

func (d *desktop) WatchKey(ctx context.Context, text string) (<-chan struct{}, error) {
	c, err := chord.Parse(text)
	if err != nil {
		return nil, err
	}
	w := watch{chord: c, pressed: make(chan struct{}, 1)}
	err = d.withLock(ctx, func() error {
		if err := d.call(ctx, w.start); err != nil {
			return err
		}
		d.watches = append(d.watches, w)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return w.pressed, nil
}

// checkOnScreen stands in for the systems, which clamp the pointer and paint black without a
// word. A region may take in the gaps between unequal monitors, since Bounds does.
func checkOnScreen(conn driver.Conn, r image.Rectangle, what string) error {
	monitors, err := conn.Monitors()
	if err != nil {
		return err
	}
	if all := union(monitors); !r.In(all) || !slices.ContainsFunc(monitors, r.Overlaps) {
		return fmt.Errorf("%s is %w, which is %s", what, errOffScreen, describeRect(all))
	}
	return nil
}

func union(monitors []image.Rectangle) (all image.Rectangle) {
	for _, m := range monitors {
		all = all.Union(m)
	}
	return all
}

func describeRect(r image.Rectangle) string {
	return fmt.Sprintf("%d×%d at %d,%d", r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
}
