//go:build windows

package win32

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gridpilot/gridpilot/sdk"
)

var (
	getWindowInfo       = user32.NewProc("GetWindowInfo")
	getWindowText       = user32.NewProc("InternalGetWindowText") // never waits for a hung program
	getWindow           = user32.NewProc("GetWindow")
	isWindowEnabled     = user32.NewProc("IsWindowEnabled")
	isIconic            = user32.NewProc("IsIconic")
	showWindowAsync     = user32.NewProc("ShowWindowAsync")
	getLastActivePopup  = user32.NewProc("GetLastActivePopup")
	setWindowPos        = user32.NewProc("SetWindowPos")
	setForegroundWindow = user32.NewProc("SetForegroundWindow")
)

const (
	gwOwner         = 4
	wsCaption       = 0x00c00000
	wsMinimize      = 0x20000000
	wsExTransparent = 0x00000020
	wsExLayered     = 0x00080000
	// clickThrough marks overlays, such as those of graphics drivers and chat programs.
	clickThrough = wsExLayered | wsExTransparent
)

// windowInfo is a WINDOWINFO.
type windowInfo struct {
	size           uint32
	window, client windows.Rect
	style, exStyle uint32
	_              [4]uint32
}

var (
	windowsMu     sync.Mutex
	windowsFound  []windows.HWND
	collectWindow = windows.NewCallback(func(window windows.HWND, _ uintptr) uintptr {
		if windows.IsWindowVisible(window) {
			windowsFound = append(windowsFound, window)
		}
		return 1
	})
)

// Windows fails while input is blocked, so that a run waits before it plans a move.
func (s *system) Windows() ([]sdk.Window, error) {
	if err := s.checkForeground(); err != nil {
		return nil, err
	}
	windowsMu.Lock()
	defer windowsMu.Unlock()
	windowsFound = windowsFound[:0]
	if err := windows.EnumWindows(collectWindow, nil); err != nil { // which goes from the top down
		return nil, unavailable("list the windows", err)
	}
	var list []sdk.Window
	foreground := windows.GetForegroundWindow()
	for i, window := range windowsFound {
		if w, ok := describe(window, windowsFound[i+1:]); ok {
			w.Focused = window == foreground
			list = append(list, w)
		}
	}
	return list, nil
}

// describe reports false for a window that has closed or takes no clicks.
func describe(window windows.HWND, below []windows.HWND) (sdk.Window, bool) {
	info := windowInfo{size: uint32(unsafe.Sizeof(windowInfo{}))}
	if ok, _, _ := getWindowInfo.Call(uintptr(window), uintptr(unsafe.Pointer(&info))); ok == 0 || info.exStyle&clickThrough == clickThrough {
		return sdk.Window{}, false
	}
	var title [512]uint16
	_, _, _ = getWindowText.Call(uintptr(window), uintptr(unsafe.Pointer(&title)), uintptr(len(title)))
	w := sdk.Window{ID: uint64(window), Title: windows.UTF16ToString(title[:]), Content: rect(info.client), Frame: rect(info.window)}

	// A window on another virtual desktop is visible, but cloaked. If the call fails, it is not.
	var cloaked uint32
	_ = windows.DwmGetWindowAttribute(window, windows.DWMWA_CLOAKED, unsafe.Pointer(&cloaked), uint32(unsafe.Sizeof(cloaked)))
	w.Hidden = cloaked != 0 || info.style&wsMinimize != 0

	if !w.Hidden {
		trim(&w, info.exStyle&wsExLayered != 0, below)
	}

	// Tooltips and menus have owners too. A dialog has a title bar, or shuts its owner off.
	if owner := value(getWindow, uintptr(window), gwOwner); owner != 0 && (info.style&wsCaption == wsCaption || value(isWindowEnabled, owner) == 0) {
		w.Owner = uint64(owner)
	}
	return w, !w.Frame.Empty()
}

func (s *system) Focus(id uint64) error {
	window := uintptr(id)
	if value(isIconic, window) != 0 {
		value(showWindowAsync, window, windows.SW_RESTORE)
	}
	// Only the source of the latest input may change the foreground; an empty event counts.
	if err := s.send(input{}); err != nil {
		return err
	}
	window = value(getLastActivePopup, window)
	value(setForegroundWindow, window)
	// That does not raise a window which has the keys already.
	const top, noSize, noMove, async = 0, 0x1, 0x2, 0x4000
	value(setWindowPos, window, top, 0, 0, 0, 0, noSize|noMove|async)
	return nil
}
