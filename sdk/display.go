package sdk

import (
	"context"
	"image"
)

// A Display is the part that has pixels and a pointer: a desktop, a device, or a game drawn
// in memory. Only the host calls it, and only after its guards have passed a click or a key.
type Display struct {
	// Name is what a config writes after "display:".
	Name string
	// About is one line for "gridpilot plugins".
	About string
	// New returns a pointer to a struct whose tagged fields are the display's settings, set
	// to their defaults. The keys "use", "path", "args" and "window" belong to the host.
	New func() Screen
}

// A Screen is one opened display. Capture and pointer share one coordinate system, in pixels.
// Its methods must be safe for concurrent use. It may also be a [Validator], a [Starter], a
// [Scorekeeper] or an [io.Closer].
type Screen interface {
	// Bounds returns the rectangle that can be captured. It may reach below zero.
	Bounds(ctx context.Context) (image.Rectangle, error)
	// Capture returns a picture whose bounds are r, which lies within Bounds. The caller keeps it.
	Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error)
	// Windows lists the windows, topmost first. A display without windows returns none.
	Windows(ctx context.Context) ([]Window, error)
	// Pointer returns where the pointer is. Anywhere but where MoveTo put it means that the
	// person has moved it.
	Pointer(ctx context.Context) (image.Point, error)
	// MoveTo moves the pointer.
	MoveTo(ctx context.Context, p image.Point) error
	// Button presses or releases the main button. Releasing it twice does no harm.
	Button(ctx context.Context, down bool) error
	// Press types a chord in lower case: any of "ctrl+", "alt+", "shift+" and "super+", in
	// that order, then a key such as "n", "f2" or "enter".
	Press(ctx context.Context, chord string) error
}

// A Window is one top-level window of a [Screen].
type Window struct {
	// ID is not zero, and stays the same while the window is open.
	ID uint64
	// Owner is the ID of the window whose dialog this is, or zero.
	Owner uint64
	// Title is what a config's "display.window" is matched against.
	Title string
	// Content is the inside of the window, and Frame all that it covers.
	Content, Frame image.Rectangle
	// Hidden says that it is minimised or on another desktop.
	Hidden bool
	// Focused says that keys go to it.
	Focused bool
}

// A Scorekeeper is a [Screen] that is a game itself, and so knows the true score.
type Scorekeeper interface {
	// Score returns figures such as "score" and "level", for the terminal and the summary.
	Score(ctx context.Context) (map[string]int, error)
}
