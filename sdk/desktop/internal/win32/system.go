//go:build windows

// Package win32 drives the Windows desktop through user32, in true pixels on every monitor.
package win32

import (
	"fmt"
	"image"
	"slices"
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

var (
	user32 = windows.NewLazySystemDLL("user32.dll")

	enumDisplayMonitors           = user32.NewProc("EnumDisplayMonitors")
	getSystemMetrics              = user32.NewProc("GetSystemMetrics")
	setProcessDpiAwarenessContext = user32.NewProc("SetProcessDpiAwarenessContext")
	setProcessDpiAwareness        = windows.NewLazySystemDLL("shcore.dll").NewProc("SetProcessDpiAwareness")
	getProcessDpiAwareness        = windows.NewLazySystemDLL("shcore.dll").NewProc("GetProcessDpiAwareness")
)

type system struct {
	closed  chan struct{}
	watches driver.Watches[virtualKey]
	// foreground is the last window that was checked, and blocked whether it shuts our input out.
	foreground windows.HWND
	blocked    bool
}

// Connect checks that there is a desktop to use.
func Connect() (driver.Conn, error) {
	if !perMonitorAware() {
		return nil, &sdk.Error{
			Message: "Windows scales gridpilot's view of the screen, so its clicks would miss",
			Hint:    `in the properties of gridpilot.exe, under Compatibility, turn "Override high DPI scaling behavior" off`,
		}
	}
	s := &system{closed: make(chan struct{})}
	if _, err := s.Pointer(); err != nil {
		return nil, &sdk.Error{
			Message: "there is no desktop: Windows is locked, or gridpilot runs in a service or over ssh",
			Hint:    `start it from a terminal on the desktop that shows the game; "gridpilot demo" needs no desktop`,
		}
	}
	return s, nil
}

// perMonitorAware asks Windows not to scale our coordinates, and reports whether it agreed.
var perMonitorAware = sync.OnceValue(func() bool {
	const contextV2, perMonitor = ^uintptr(3), 2 // the first is -4
	// Only the first request of a process counts. What came of them is read back below.
	if setProcessDpiAwarenessContext.Find() == nil {
		_, _, _ = setProcessDpiAwarenessContext.Call(contextV2)
	}
	_, _, _ = setProcessDpiAwareness.Call(perMonitor)
	var awareness uint32
	_, _, _ = getProcessDpiAwareness.Call(0, uintptr(unsafe.Pointer(&awareness)))
	return awareness == perMonitor
})

// unavailable is for the calls that fail while the lock screen or an elevation prompt is up.
func unavailable(action string, cause error) error {
	return fmt.Errorf("cannot %s: %w, as when Windows is locked (%w)", action, driver.ErrLost, cause)
}

// value calls a function that has no way to fail, and takes no pointer.
func value(proc *windows.LazyProc, args ...uintptr) uintptr {
	result, _, _ := proc.Call(args...)
	return result
}

func rect(r windows.Rect) image.Rectangle {
	return image.Rect(int(r.Left), int(r.Top), int(r.Right), int(r.Bottom))
}

// Callbacks are never freed, so each is made once and hands its results over under a lock.
var (
	monitorsMu     sync.Mutex
	monitorsFound  []image.Rectangle
	collectMonitor = windows.NewCallback(func(_, _ uintptr, r *windows.Rect, _ uintptr) uintptr {
		monitorsFound = append(monitorsFound, rect(*r))
		return 1
	})
)

// Monitors counts from the primary's corner: those to its left or above it lie below zero.
func (s *system) Monitors() ([]image.Rectangle, error) {
	monitorsMu.Lock()
	defer monitorsMu.Unlock()
	monitorsFound = nil
	if _, _, err := enumDisplayMonitors.Call(0, 0, collectMonitor, 0); len(monitorsFound) == 0 {
		return nil, unavailable("find a monitor", err)
	}
	primary := max(0, slices.IndexFunc(monitorsFound, image.Point{}.In))
	monitorsFound[0], monitorsFound[primary] = monitorsFound[primary], monitorsFound[0]
	return monitorsFound, nil
}

func (s *system) Capture(r image.Rectangle) (driver.Frame, error) {
	frame, err := driver.CapturePortable(r, image.Point{})
	if err != nil {
		return frame, unavailable("capture the screen", err)
	}
	return frame, nil
}

func (s *system) Describe() string {
	v := windows.RtlGetVersion()
	return fmt.Sprintf("Windows %d.%d.%d, true pixels on every monitor", v.MajorVersion, v.MinorVersion, v.BuildNumber)
}

func (s *system) Lost() <-chan struct{} { return s.closed }

func (s *system) Abort() {}

func (s *system) Close() {
	listeners.Delete(s)
	close(s.closed)
}
