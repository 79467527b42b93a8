//go:build windows

package win32

import (
	"cmp"
	"errors"
	"image"
	"slices"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

var (
	getCursorPos          = user32.NewProc("GetCursorPos")
	setCursorPos          = user32.NewProc("SetCursorPos")
	sendInput             = user32.NewProc("SendInput")
	postMessage           = user32.NewProc("PostMessageW")
	registerWindowMessage = user32.NewProc("RegisterWindowMessageW")
	vkKeyScan             = user32.NewProc("VkKeyScanW")
	mapVirtualKey         = user32.NewProc("MapVirtualKeyW")
)

// Constants and structures of WinUser.h.
const (
	smSwapButton     = 23
	smXVirtualScreen = 76 // then Y, width and height

	mouseMove        = 0x0001
	mouseLeftDown    = 0x0002
	mouseRightDown   = 0x0008
	mouseVirtualDesk = 0x4000
	mouseAbsolute    = 0x8000

	keyExtended = 0x1
	keyUp       = 0x2
)

type point struct{ x, y int32 }

// An input is an INPUT, whose union is as large as its MOUSEINPUT.
type input struct {
	kind  uint32
	mouse mouseInput
}

type mouseInput struct {
	point
	data, flags, time uint32
	extra             uintptr
}

type keyboardInput struct {
	key         virtualKey
	scan        uint16
	flags, time uint32
	extra       uintptr
}

const errBlocked = driver.AwayError("Windows blocks gridpilot's input while a program that runs as administrator is in front; " +
	"switch away from it, or start the game without those rights")

// probeMessage means nothing to any program.
var probeMessage = sync.OnceValue(func() uintptr {
	message, _, _ := registerWindowMessage.Call(uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("gridpilot input check"))))
	return message
})

// checkForeground returns errBlocked if the foreground window has higher rights than ours.
// SendInput may then drop input and report success, but posting a message fails.
func (s *system) checkForeground() error {
	if window := windows.GetForegroundWindow(); window != 0 && window != s.foreground {
		posted, _, err := postMessage.Call(uintptr(window), probeMessage(), 0, 0)
		s.foreground, s.blocked = window, posted == 0 && errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	if s.blocked {
		return errBlocked
	}
	return nil
}

func (s *system) send(in input) error {
	if err := s.checkForeground(); err != nil {
		return err
	}
	if sent, _, _ := sendInput.Call(1, uintptr(unsafe.Pointer(&in)), unsafe.Sizeof(in)); sent == 1 {
		return nil
	}
	return s.refusal()
}

// refusal returns the error for input that Windows turned down: it is locked, or else blocks us.
func (s *system) refusal() error {
	_, err := s.Pointer()
	return cmp.Or[error](err, errBlocked)
}

func (s *system) Pointer() (image.Point, error) {
	var p point
	if ok, _, err := getCursorPos.Call(uintptr(unsafe.Pointer(&p))); ok == 0 {
		return image.Point{}, unavailable("find the pointer", err)
	}
	return image.Pt(int(p.x), int(p.y)), nil
}

// MoveTo sends a real input event, which games that read raw input need. Its position is a
// fraction of the whole screen, so SetCursorPos puts right what rounding may have done.
func (s *system) MoveTo(p image.Point) error {
	metric := func(i uintptr) int { return int(int32(value(getSystemMetrics, smXVirtualScreen+i))) }
	to := point{fraction(p.X-metric(0), metric(2)), fraction(p.Y-metric(1), metric(3))}
	if err := s.send(input{mouse: mouseInput{point: to, flags: mouseMove | mouseAbsolute | mouseVirtualDesk}}); err != nil {
		return err
	}
	if at, err := s.Pointer(); err != nil || at == p {
		return err
	}
	if value(setCursorPos, uintptr(p.X), uintptr(p.Y)) == 0 {
		return s.refusal()
	}
	return nil
}

// fraction returns the middle of a pixel in 65,536ths of the size.
func fraction(pixel, size int) int32 { return int32(int64(2*pixel+1) << 15 / int64(max(1, size))) }

func (s *system) Button(down bool) error { return s.button(false, down) }

func (s *system) RightClick() error {
	if err := s.button(true, true); err != nil {
		return err
	}
	time.Sleep(driver.KeyHold)
	return s.button(true, false)
}

func (s *system) button(second, down bool) error {
	flags := uint32(mouseLeftDown)
	if swapped := value(getSystemMetrics, smSwapButton) != 0; swapped != second { // SendInput presses physical buttons
		flags = mouseRightDown
	}
	if !down {
		flags <<= 1
	}
	return s.send(input{mouse: mouseInput{flags: flags}})
}

type virtualKey uint16

const (
	vkPageUp, vkDelete virtualKey = 0x21, 0x2e // the navigation keys lie between these
	vkLeftWin          virtualKey = 0x5b
	vkF1               virtualKey = 0x70
)

var (
	namedKeys = map[chord.Key]virtualKey{
		"enter": 0x0d, "escape": 0x1b, "space": 0x20, "tab": 0x09, "backspace": 0x08,
		"delete": vkDelete, "insert": 0x2d, "home": 0x24, "end": 0x23, "pageup": vkPageUp, "pagedown": 0x22,
		"left": 0x25, "up": 0x26, "right": 0x27, "down": 0x28, "pause": 0x13, "scrolllock": 0x91,
	}
	// modifierKeys has first the key to press, then the others that mean the same.
	modifierKeys = map[chord.Modifiers][]virtualKey{
		chord.Shift: {0x10, 0xa0, 0xa1}, chord.Ctrl: {0x11, 0xa2, 0xa3}, chord.Alt: {0x12, 0xa4, 0xa5}, chord.Super: {vkLeftWin, 0x5c},
	}
)

// resolve finds a key in the current layout, and the modifiers that it takes there.
func resolve(key chord.Key) (virtualKey, chord.Modifiers, error) {
	if n, ok := key.Function(); ok {
		return vkF1 + virtualKey(n-1), 0, nil
	}
	char, ok := key.Char()
	switch {
	case !ok:
		return namedKeys[key], 0, nil
	case char >= 'a' && char <= 'z': // shortcuts use these codes in every layout
		return virtualKey(char - 'a' + 'A'), 0, nil
	}
	found := int16(value(vkKeyScan, uintptr(char)))
	if found == -1 {
		return 0, 0, driver.NoSuchKey(key)
	}
	var needs chord.Modifiers
	for bit, modifier := range []chord.Modifiers{chord.Shift, chord.Ctrl, chord.Alt} {
		if found>>(8+bit)&1 == 1 {
			needs |= modifier
		}
	}
	return virtualKey(found & 0xff), needs, nil
}

func (s *system) Press(c chord.Chord) error {
	key, needs, err := resolve(c.Key)
	if err != nil {
		return err
	}
	var keys []virtualKey
	for _, modifier := range (c.Modifiers | needs).Each() {
		keys = append(keys, modifierKeys[modifier][0])
	}
	keys = append(keys, key)
	for _, key := range keys {
		err = cmp.Or(err, s.sendKey(key, 0))
	}
	time.Sleep(driver.KeyHold)
	for _, key := range slices.Backward(keys) {
		err = cmp.Or(err, s.sendKey(key, keyUp))
	}
	return err
}

// sendKey gives the scan code too, which is all that many games and browsers look at.
func (s *system) sendKey(key virtualKey, flags uint32) error {
	const keyboard, toScanCode = 1, 0
	if key >= vkPageUp && key <= vkDelete || key == vkLeftWin {
		flags |= keyExtended // or they would be the keys of the number pad
	}
	in := input{kind: keyboard}
	*(*keyboardInput)(unsafe.Pointer(&in.mouse)) = keyboardInput{key: key, scan: uint16(value(mapVirtualKey, uintptr(key), toScanCode)), flags: flags}
	return s.send(in)
}
