//go:build darwin

package quartz

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// Constants of CGWindow.h.
const (
	allWindows     = 0
	onScreenOnly   = 1 << 0
	withoutDesktop = 1 << 4
)

// list returns windows from front to back. The system tells nothing of title bars, so a
// window's content is all of it.
func list(which uint32) ([]window, error) {
	defer autoreleasePool()()
	array := api.CGWindowListCopyWindowInfo(which|withoutDesktop, 0)
	if array == 0 {
		return nil, fmt.Errorf("cannot list the windows: %w", driver.ErrLost)
	}
	defer api.CFRelease(array)
	var windows []window
	for i := range api.CFArrayGetCount(array) {
		info := api.CFArrayGetValueAtIndex(array, i)
		var bounds cgRect
		api.CGRectMakeWithDictionaryRepresentation(api.CFDictionaryGetValue(info, constant("kCGWindowBounds")), &bounds)
		w := window{level: int(info.number("kCGWindowLayer")), process: int32(info.number("kCGWindowOwnerPID"))}
		w.ID, w.Frame, w.Content = uint64(info.number("kCGWindowNumber")), bounds.rectangle(), bounds.rectangle()
		if w.takesClicks() && !w.Frame.Empty() && info.number("kCGWindowAlpha") > 0 {
			w.Title = info.text("kCGWindowName")
			windows = append(windows, w)
		}
	}
	return windows, nil
}

func (s *system) Windows() ([]sdk.Window, error) {
	shown, errShown := list(onScreenOnly)
	all, errAll := list(allWindows) // in no useful order
	return arrange(shown, all, activeProcess()), cmp.Or(errShown, errAll)
}

// activeProcess returns the ID of the process that has the keyboard, or zero. NSWorkspace would
// give its first answer for ever, since we have no main run loop.
func activeProcess() (pid int32) {
	defer autoreleasePool()()
	var serial [2]uint32
	if api.GetFrontProcess(&serial) != 0 || api.GetProcessPID(&serial, &pid) != 0 {
		return 0
	}
	return pid
}

// WindowAt asks AppKit, whose y counts up from the bottom of the main display. Since the desktop
// is a window too, zero means that AppKit cannot tell, and the window list decides.
func (s *system) WindowAt(p image.Point) (uint64, error) {
	defer autoreleasePool()()
	monitors, err := s.Monitors()
	if err != nil {
		return 0, err
	}
	at := cgPoint{float64(p.X), float64(monitors[0].Dy() - p.Y)}
	if id := send(class("NSWindow"), "windowNumberAtPoint:belowWindowWithWindowNumber:", at, 0); id != 0 {
		return uint64(id), nil
	}
	shown, err := list(onScreenOnly)
	if i := slices.IndexFunc(shown, func(w window) bool { return p.In(w.Frame) }); i >= 0 {
		return shown[i].ID, nil
	}
	return 0, err
}

// Focus activates the window's program, which brings its front window forward.
func (s *system) Focus(id uint64) error {
	defer autoreleasePool()()
	all, err := list(allWindows)
	i := slices.IndexFunc(all, func(w window) bool { return w.ID == id })
	if i < 0 {
		return cmp.Or(err, errors.New("the window to focus has closed"))
	}
	const ignoringOtherApps = uint(1 << 1)
	program := send(class("NSRunningApplication"), "runningApplicationWithProcessIdentifier:", all[i].process)
	send(program, "activateWithOptions:", ignoringOtherApps)
	return nil
}
