//go:build darwin

package quartz

import (
	"fmt"
	"image"
	"time"

	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// Constants of CGEventTypes.h.
const (
	leftMouseDown    = 1
	leftMouseUp      = 2
	rightMouseDown   = 3
	rightMouseUp     = 4
	mouseMoved       = 5
	leftMouseDragged = 6
	keyDown          = 10

	clickStateField = 1
	keyCodeField    = 9

	hidTap     = 0
	sessionTap = 1
	listenOnly = 1
)

var modifierFlags = map[chord.Modifiers]uint64{chord.Shift: 1 << 17, chord.Ctrl: 1 << 18, chord.Alt: 1 << 19, chord.Super: 1 << 20}

var errNoEvent = fmt.Errorf("cannot make an input event: %w", driver.ErrLost)

// post sends and releases an event that has just these modifiers.
func post(event ref, flags uint64) error {
	if event == 0 {
		return errNoEvent
	}
	defer autoreleasePool()()
	defer api.CFRelease(event)
	// Without the permission macOS drops events silently. Asking opens its prompt, only once.
	if !api.CGPreflightPostEventAccess() && !api.CGRequestPostEventAccess() {
		return notPermitted("Accessibility", "move the pointer and press keys")
	}
	api.CGEventSetFlags(event, flags)
	api.CGEventPost(hidTap, event)
	return nil
}

func (s *system) Pointer() (image.Point, error) {
	defer autoreleasePool()()
	event := api.CGEventCreate(0)
	if event == 0 {
		return image.Point{}, errNoEvent
	}
	defer api.CFRelease(event)
	return api.CGEventGetLocation(event).point(), nil
}

func postMouse(kind uint32, at image.Point) error {
	var button uint32 // CGMouseButton
	if kind == rightMouseDown || kind == rightMouseUp {
		button = 1
	}
	event := api.CGEventCreateMouseEvent(0, kind, cgPoint{float64(at.X), float64(at.Y)}, button)
	if event != 0 && kind != mouseMoved {
		api.CGEventSetIntegerValueField(event, clickStateField, 1)
	}
	return post(event, 0)
}

func (s *system) MoveTo(p image.Point) error {
	kind := uint32(mouseMoved)
	if s.dragging {
		kind = leftMouseDragged
	}
	if err := postMouse(kind, p); err != nil {
		return err
	}
	// Posting does not wait. The limit is for a person who moves the mouse at the same time.
	for deadline := time.Now().Add(50 * time.Millisecond); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if at, err := s.Pointer(); err != nil || at == p {
			return err
		}
	}
	return nil
}

func (s *system) Button(down bool) error {
	at, err := s.Pointer()
	if err != nil {
		return err
	}
	s.dragging = down
	if down {
		return postMouse(leftMouseDown, at)
	}
	return postMouse(leftMouseUp, at)
}

func (s *system) RightClick() error {
	at, err := s.Pointer()
	if err == nil {
		err = postMouse(rightMouseDown, at)
	}
	if err != nil {
		return err
	}
	time.Sleep(driver.KeyHold)
	return postMouse(rightMouseUp, at)
}

// typed is the [layout] that is in use.
func typed(code keyCode, held chord.Modifiers) (char uint16) {
	defer autoreleasePool()()
	if event := api.CGEventCreateKeyboardEvent(0, code, true); event != 0 {
		defer api.CFRelease(event)
		api.CGEventSetFlags(event, modifierFlags[held])
		var count uint
		api.CGEventKeyboardGetUnicodeString(event, 1, &count, &char)
	}
	return char
}

func (s *system) Press(c chord.Chord) error {
	code, needs, err := resolve(c.Key, typed)
	if err != nil {
		return err
	}
	var flags uint64
	for _, modifier := range (c.Modifiers | needs).Each() {
		flags |= modifierFlags[modifier]
	}
	if err := post(api.CGEventCreateKeyboardEvent(0, code, true), flags); err != nil {
		return err
	}
	time.Sleep(driver.KeyHold)
	return post(api.CGEventCreateKeyboardEvent(0, code, false), 0)
}
