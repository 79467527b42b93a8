package sdk

import (
	"context"
	"image"

	"github.com/gridpilot/gridpilot/internal/problem"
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
	// Probe, if set, tells "gridpilot doctor" whether this machine has what the display needs:
	// a few words on what it found, or an error that says what is missing. It changes nothing.
	Probe func(ctx context.Context) (found string, err error)
}

// A Screen is one opened display. Capture and pointer share one coordinate system, in pixels.
// Its methods must be safe for concurrent use. It may also be a [Validator], a [Starter] or an
// [io.Closer], and may have any of these abilities: [MonitorLister], [BufferCapturer],
// [HitTester], [Focuser], [KeyWatcher], [RightClicker], [Steerable] and [Scorekeeper].
//
// An error that wraps [ErrAway] pauses the run. Any other ends it.
type Screen interface {
	// Bounds returns the rectangle that can be captured. It may reach below zero.
	Bounds(ctx context.Context) (image.Rectangle, error)
	// Capture returns a picture whose bounds are r, which lies within Bounds. The caller keeps it.
	// The host takes two equal pictures for a screen that stands still, so a slow display waits
	// for a new frame rather than repeat an old one. The host's waits follow that pace.
	Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error)
	// Windows lists the windows, topmost first. A display without windows returns none.
	// The host calls it before each look and each press, so [ErrAway] from here alone holds play
	// while something other than the game is on show, and still lets the person see and steer.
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

// ErrAway says that a [Screen] is out of reach for now, as a device whose cable is pulled. Wrap
// it with the cause: the host shows that, and goes on calling until the screen answers again.
var ErrAway = problem.ErrAway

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
	// Shape, if set, narrows what a window that is no plain rectangle covers of its Frame.
	Shape *Shape
}

// A Shape is the part of the screen that a [Window] hides or takes clicks in.
type Shape struct {
	// Parts may be empty, for a see-through window whose outline the system does not tell.
	Parts []image.Rectangle
}

// A MonitorLister is a [Screen] whose Bounds are not all one monitor.
type MonitorLister interface {
	// Monitors returns the rectangles that show something, the primary first.
	Monitors(ctx context.Context) ([]image.Rectangle, error)
}

// A BufferCapturer is a [Screen] that can capture without allocating a picture for each frame.
type BufferCapturer interface {
	// CaptureInto fills dst with what the screen shows at dst's bounds. It must not keep dst.
	CaptureInto(ctx context.Context, dst *image.RGBA) error
}

// A HitTester is a [Screen] that can tell where a click would really go.
type HitTester interface {
	// WindowAt is called before each press of play, with the pointer at p, and never for a press
	// of the person's. It returns the ID of the window that would get the press, even one that
	// Windows does not list, or zero for none.
	WindowAt(ctx context.Context, p image.Point) (uint64, error)
}

// A Focuser is a [Screen] that can give a window the keyboard.
type Focuser interface {
	// Focus is called before a key is typed, if the game's window is not the focused one. It
	// returns once keys go to that window or to a dialog of its own.
	Focus(ctx context.Context, window uint64) error
}

// A KeyWatcher is a [Screen] that hears the person's keyboard, and so can offer the stop key.
type KeyWatcher interface {
	// WatchKey returns a channel that receives whenever the chord is typed, in any window and
	// whatever else is held down. ctx bounds only the call: the watch lasts until the screen closes.
	WatchKey(ctx context.Context, chord string) (<-chan struct{}, error)
}

// A RightClicker is a [Screen] whose pointer has a second button.
type RightClicker interface {
	// RightClick presses and releases it where the pointer is.
	RightClick(ctx context.Context) error
}

// A Steerable is a [Screen] that may be out of the person's sight or reach. The monitor page shows
// all of it, and passes on what the person does there, unguarded: clicks and drags through MoveTo
// and Button, keys through Press, and the rest through these methods. A run on it waits for the
// person to bring up a first board.
type Steerable interface {
	// Type enters text where the keyboard's focus is.
	Type(ctx context.Context, text string) error
	// Scroll scrolls what is under the pointer by notches of a wheel. Above zero is down.
	Scroll(ctx context.Context, notches int) error
}

// A Scorekeeper is a [Screen] that is a game itself, and so knows the true score.
type Scorekeeper interface {
	// Score returns figures such as "score" and "level", for the terminal and the summary.
	Score(ctx context.Context) (map[string]int, error)
}
