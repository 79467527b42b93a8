//go:build windows

package win32

import (
	"fmt"
	"runtime"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gridpilot/gridpilot/sdk/chord"
)

var (
	createWindowEx          = user32.NewProc("CreateWindowExW")
	registerRawInputDevices = user32.NewProc("RegisterRawInputDevices")
	getRawInputData         = user32.NewProc("GetRawInputData")
	getMessage              = user32.NewProc("GetMessageW")
	dispatchMessage         = user32.NewProc("DispatchMessageW")
	getAsyncKeyState        = user32.NewProc("GetAsyncKeyState")
)

// message is a MSG.
type message struct {
	window         windows.HWND
	kind           uint32
	wParam, lParam uintptr
	time           uint32
	at             point
	_              uint32
}

// rawKeyboard is a RAWINPUT that holds a RAWKEYBOARD.
type rawKeyboard struct {
	header struct {
		kind, size     uint32
		device, wParam uintptr
	}
	scan, flags, _ uint16
	key            virtualKey
	_              [4]uint32
}

// listeners holds the connections that watch a key.
var listeners sync.Map

// WatchKey uses raw input. Unlike a hot key it can be shared with other programs, and unlike a
// keyboard hook it never holds up the person's typing, nor is it dropped for being slow.
func (s *system) WatchKey(c chord.Chord, pressed func()) error {
	key, _, err := resolve(c.Key)
	if err != nil {
		return err
	}
	s.watches.Add(c.Modifiers, key, pressed)
	listeners.Store(s, nil)
	return startListening()
}

// startListening runs once, since a process can have only one window for raw keyboard input.
var startListening = sync.OnceValue(func() error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread() // messages come to the thread that made the window
		err := registerKeyboard()
		started <- err
		if err == nil {
			listen()
		}
	}()
	return <-started
})

func registerKeyboard() error {
	const messageOnly = ^uintptr(2) // HWND_MESSAGE, -3
	class := windows.StringToUTF16Ptr("STATIC")
	window, _, err := createWindowEx.Call(0, uintptr(unsafe.Pointer(class)), 0, 0, 0, 0, 0, 0, messageOnly, 0, 0, 0)
	if window == 0 {
		return fmt.Errorf("cannot make a window for the stop key: %w", err)
	}
	const genericDesktop, keyboard, inBackground = 1, 6, 0x100
	device := struct {
		page, usage uint16
		flags       uint32
		target      uintptr
	}{genericDesktop, keyboard, inBackground, window}
	if ok, _, err := registerRawInputDevices.Call(uintptr(unsafe.Pointer(&device)), 1, unsafe.Sizeof(device)); ok == 0 {
		return fmt.Errorf("cannot watch the keyboard: %w", err)
	}
	return nil
}

func listen() {
	const wmInput, wholeInput, released = 0x00ff, 0x10000003, 1
	downSince := map[virtualKey]time.Time{}
	for {
		var m message
		if more, _, _ := getMessage.Call(uintptr(unsafe.Pointer(&m)), 0, 0, 0); int32(more) <= 0 {
			return
		}
		if m.kind == wmInput {
			var raw rawKeyboard
			size := uint32(unsafe.Sizeof(raw))
			read, _, _ := getRawInputData.Call(m.lParam, wholeInput, uintptr(unsafe.Pointer(&raw)), uintptr(unsafe.Pointer(&size)), unsafe.Sizeof(raw.header))
			switch {
			case int32(read) <= 0:
			case raw.flags&released != 0:
				delete(downSince, raw.key)
			default:
				downSince[raw.key] = time.Now()
				for s := range listeners.Range {
					s.(*system).watches.KeyDown(heldModifiers(downSince), raw.key)
				}
			}
		}
		_, _, _ = dispatchMessage.Call(uintptr(unsafe.Pointer(&m))) // which frees the input
	}
}

// heldModifiers needs both sources. A quick tap is over before we can ask the system, and the
// events lack a release that happened on the lock screen.
func heldModifiers(downSince map[virtualKey]time.Time) (held chord.Modifiers) {
	for modifier, keys := range modifierKeys {
		for _, key := range keys {
			if time.Since(downSince[key]) < time.Second || int16(value(getAsyncKeyState, uintptr(key))) < 0 {
				held |= modifier
			}
		}
	}
	return held
}
