// Package driver says what each operating system's driver does for package desktop, and holds
// the pixel conversion and the portable capture that they share.
package driver

import (
	"fmt"
	"image"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

// An AwayError is a cause of [sdk.ErrAway] whose message stands alone.
type AwayError string

func (e AwayError) Error() string { return string(e) }

func (AwayError) Unwrap() error { return sdk.ErrAway }

// ErrLost marks the errors of a connection that can do no more. Package desktop reconnects.
const ErrLost = AwayError("the connection to the display is lost")

// KeyHold is how long a chord stays down, so that a game that polls once a frame sees it.
const KeyHold = 40 * time.Millisecond

// A Conn is one connection to a desktop. Its methods are called one at a time, except for
// Abort and Lost, and with coordinates that lie on a monitor.
type Conn interface {
	// Monitors returns at least one monitor, the primary first.
	Monitors() ([]image.Rectangle, error)
	// Capture returns pixels that are valid until the next call.
	Capture(r image.Rectangle) (Frame, error)
	// Windows lists the windows, topmost first.
	Windows() ([]sdk.Window, error)
	// WindowAt is as in [sdk.HitTester].
	WindowAt(p image.Point) (uint64, error)
	// Focus asks for a window to get the keys, without waiting until it has them.
	Focus(window uint64) error
	Pointer() (image.Point, error)
	MoveTo(p image.Point) error
	Button(down bool) error
	// RightClick holds the second button down for [KeyHold].
	RightClick() error
	Press(c chord.Chord) error
	// WatchKey calls pressed, which does not block, whenever the chord is typed in any window.
	// Further modifiers may be down too: a stop key has to work for a clumsy hand.
	WatchKey(c chord.Chord, pressed func()) error
	// Describe returns a few words on the system and its capture, for "gridpilot doctor".
	Describe() string

	// Lost returns a channel that is closed when the connection ends.
	Lost() <-chan struct{}
	// Abort makes a call that is stuck return, where the system allows that.
	Abort()
	// Close frees what the connection holds.
	Close()
}

// A KeyChecker is a [Conn] whose system can keep keys from a watch without an error.
type KeyChecker interface {
	// CheckKey returns an error if the chord would not be heard now, and otherwise any advice
	// on how to type it.
	CheckKey(c chord.Chord) (advice string, err error)
}

// NoSuchKey is the error for a key that the keyboard layout lacks.
func NoSuchKey(key chord.Key) error {
	return &sdk.Error{
		Message: fmt.Sprintf("the keyboard layout has no key %q", key),
		Hint:    "choose another key, or add a layout that has it",
	}
}
