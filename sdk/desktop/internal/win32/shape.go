//go:build windows

package win32

import (
	"image"
	"math/bits"
	"slices"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

var (
	gdi32 = windows.NewLazySystemDLL("gdi32.dll")

	createRectRgn   = gdi32.NewProc("CreateRectRgn")
	getRegionData   = gdi32.NewProc("GetRegionData")
	deleteObject    = gdi32.NewProc("DeleteObject")
	getWindowRgn    = user32.NewProc("GetWindowRgn")
	windowFromPoint = user32.NewProc("WindowFromPoint")
	getAncestor     = user32.NewProc("GetAncestor")
)

func (s *system) WindowAt(p image.Point) (uint64, error) { return uint64(windowAt(p)), nil }

// windowAt returns the top-level window that takes clicks at p, or zero.
func windowAt(p image.Point) windows.HWND {
	const gaRoot = 2
	words := []uintptr{uintptr(p.X), uintptr(p.Y)} // a POINT goes by value
	if bits.UintSize == 64 {
		words = []uintptr{uintptr(uint64(uint32(p.X)) | uint64(p.Y)<<32)}
	}
	if window := windows.HWND(value(getAncestor, value(windowFromPoint, words...), gaRoot)); window != windows.GetDesktopWindow() {
		return window
	}
	return 0
}

// trim narrows a window from its whole rectangle to what it covers.
func trim(w *sdk.Window, layered bool, below []windows.HWND) {
	window, corner := windows.HWND(w.ID), w.Frame.Min
	var visible windows.Rect // without the invisible border for resizing
	if windows.DwmGetWindowAttribute(window, windows.DWMWA_EXTENDED_FRAME_BOUNDS, unsafe.Pointer(&visible), uint32(unsafe.Sizeof(visible))) == nil {
		w.Frame = rect(visible)
	}
	if parts, ok := region(window); ok {
		driver.Clip(w, parts, corner)
	}
	if layered && w.Shape == nil && seeThrough(w.Frame, below) {
		w.Shape = &sdk.Shape{}
	}
}

// region returns the rectangles of a window's region, counted from its corner, if it has one.
func region(window windows.HWND) (parts []image.Rectangle, ok bool) {
	handle := value(createRectRgn, 0, 0, 0, 0)
	defer value(deleteObject, handle)
	if value(getWindowRgn, uintptr(window), handle) == 0 {
		return nil, false
	}
	const header = 2 // an RGNDATAHEADER is as long as two RECTs
	size := value(getRegionData, handle, 0, 0)
	data := make([]windows.Rect, max(header, size/unsafe.Sizeof(windows.Rect{})))
	read, _, _ := getRegionData.Call(handle, size, uintptr(unsafe.Pointer(&data[0])))
	for _, r := range data[header:] {
		parts = append(parts, rect(r))
	}
	return parts, read != 0
}

// seeThrough reports whether a click at any of nine points in a layered window would reach one
// below it. Windows does not tell which pixels are colour-keyed or have no alpha, and many
// layered windows, games among them, have none.
func seeThrough(frame image.Rectangle, below []windows.HWND) bool {
	for i := range 9 {
		if slices.Contains(below, windowAt(frame.Min.Add(image.Pt(frame.Dx()*(1+i%3)/4, frame.Dy()*(1+i/3)/4)))) {
			return true
		}
	}
	return false
}
