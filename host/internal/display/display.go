// Package display is the host's side of a screen, whether that is the desktop, a picture or a
// plugin. It asks a screen for its abilities, never for what it is, and makes up for those that
// it lacks. A screen may also decline an ability with [errors.ErrUnsupported].
package display

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/gridpilot/gridpilot/sdk"
)

// A Screen is an open display.
type Screen interface {
	sdk.Screen
	io.Closer
}

// IsStill reports whether a screen shows one picture for good, so that waiting changes nothing
// and input has no effect.
func IsStill(screen sdk.Screen) bool {
	_, still := screen.(interface{ Still() })
	return still
}

// IsSteerable reports whether the person may need the monitor page to see a screen and work it.
func IsSteerable(screen sdk.Screen) bool {
	_, steerable := screen.(sdk.Steerable)
	return steerable
}

// Monitors returns the rectangles that can be captured.
func Monitors(ctx context.Context, screen sdk.Screen) ([]image.Rectangle, error) {
	if lister, ok := screen.(sdk.MonitorLister); ok {
		if monitors, err := lister.Monitors(ctx); !errors.Is(err, errors.ErrUnsupported) {
			return monitors, err
		}
	}
	bounds, err := screen.Bounds(ctx)
	return []image.Rectangle{bounds}, err
}

// Recapture captures r, into the previous picture if there is one and the screen can.
func Recapture(ctx context.Context, screen sdk.Screen, previous *image.RGBA, r image.Rectangle) (*image.RGBA, error) {
	if capturer, ok := screen.(sdk.BufferCapturer); ok && previous != nil && previous.Rect == r {
		if err := capturer.CaptureInto(ctx, previous); !errors.Is(err, errors.ErrUnsupported) {
			return previous, err
		}
	}
	return screen.Capture(ctx, r)
}

// WindowAt returns the ID of the window that a press at p would go to, with the pointer there.
// It takes the screen's word over that of its list of windows.
func WindowAt(ctx context.Context, screen sdk.Screen, windows Stack, p image.Point) (uint64, error) {
	if tester, ok := screen.(sdk.HitTester); ok {
		if id, err := tester.WindowAt(ctx, p); !errors.Is(err, errors.ErrUnsupported) {
			return id, err
		}
	}
	return windows.At(p).ID, nil
}

// RightClick clicks the right button, or fails with [errors.ErrUnsupported].
func RightClick(ctx context.Context, screen sdk.Screen) error {
	err := errors.ErrUnsupported
	if clicker, ok := screen.(sdk.RightClicker); ok {
		err = clicker.RightClick(ctx)
	}
	if errors.Is(err, errors.ErrUnsupported) {
		return fmt.Errorf("this display has no right button: %w", errors.ErrUnsupported)
	}
	return err
}

// Shown returns the parts of r that lie on monitors.
func Shown(monitors []image.Rectangle, r image.Rectangle) []image.Rectangle {
	var parts []image.Rectangle
	area := 0
	for _, m := range monitors {
		if part := m.Intersect(r); part == r {
			return []image.Rectangle{r}
		} else if !part.Empty() {
			parts = append(parts, part)
			area += part.Dx() * part.Dy()
		}
	}
	if area == r.Dx()*r.Dy() && area > 0 {
		return []image.Rectangle{r} // it spans monitors that meet
	}
	return parts
}

// Whole reports whether all of r lies on monitors.
func Whole(monitors []image.Rectangle, r image.Rectangle) bool {
	parts := Shown(monitors, r)
	return len(parts) == 1 && parts[0] == r
}
