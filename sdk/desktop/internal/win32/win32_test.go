//go:build windows

package win32

import (
	"errors"
	"image"
	"os"
	"runtime"
	"slices"
	"testing"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

var frame = image.Rect(100, 100, 500, 500)

// start keeps the test on one thread, which owns its windows.
func start(t *testing.T) *system {
	t.Helper()
	if os.Getenv("TEST_GRIDPILOT_DESKTOP") == "" {
		t.Skip("this test opens windows; set TEST_GRIDPILOT_DESKTOP=1 to allow that")
	}
	runtime.LockOSThread()
	s, err := Connect()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s.(*system)
}

func openWindow(t *testing.T, class string, exStyle uintptr) uintptr {
	t.Helper()
	const visiblePopup, topmost = 0x90000000, 0x8
	window, _, err := createWindowEx.Call(exStyle|topmost, uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(class))), 0, visiblePopup,
		uintptr(frame.Min.X), uintptr(frame.Min.Y), uintptr(frame.Dx()), uintptr(frame.Dy()), 0, 0, 0, 0)
	if window == 0 {
		t.Fatal(err)
	}
	t.Cleanup(func() { value(user32.NewProc("DestroyWindow"), window) })
	return window
}

func find(t *testing.T, s *system, window uintptr) sdk.Window {
	t.Helper()
	list, err := s.Windows()
	i := slices.IndexFunc(list, func(w sdk.Window) bool { return w.ID == uint64(window) })
	if i < 0 {
		t.Fatalf("window %d is not among %+v: %v", window, list, err)
	}
	return list[i]
}

func TestRegionWindowCoversOnlyItsRegion(t *testing.T) {
	s := start(t)
	game, ring := openWindow(t, "LISTBOX", 0), openWindow(t, "LISTBOX", 0)
	const difference = 4
	outer, inner := value(createRectRgn, 0, 0, 400, 400), value(createRectRgn, 4, 4, 396, 396)
	value(gdi32.NewProc("CombineRgn"), outer, outer, inner, difference)
	value(user32.NewProc("SetWindowRgn"), ring, outer, 1)
	if w := find(t, s, ring); w.Frame != frame || w.Shape == nil || len(w.Shape.Parts) != 4 || slices.ContainsFunc(w.Shape.Parts, frame.Inset(4).Overlaps) {
		t.Errorf("the ring is %+v, with the shape %v", w, w.Shape)
	}
	if w := find(t, s, game); w.Frame != frame || w.Shape != nil {
		t.Errorf("the game is %+v", w)
	}
	for p, want := range map[image.Point]uintptr{{300, 102}: ring, {300, 110}: game} {
		if got, err := s.WindowAt(p); got != uint64(want) || err != nil {
			t.Errorf("the window at %v is %d, %v; want %d", p, got, err, want)
		}
	}
}

// Wine's hit test ignores transparent pixels. A static control stands in for them, since it lets
// the hit tests of its own thread through.
func TestLayeredWindowCoversOnlyIfItTakesClicks(t *testing.T) {
	s := start(t)
	const colourKey = 1
	game, overlay := openWindow(t, "LISTBOX", wsExLayered), openWindow(t, "STATIC", wsExLayered)
	for _, window := range []uintptr{game, overlay} {
		value(user32.NewProc("SetLayeredWindowAttributes"), window, 0xff00ff, 0, colourKey)
	}
	if w := find(t, s, overlay); w.Shape == nil || len(w.Shape.Parts) > 0 {
		t.Errorf("the overlay is %+v", w)
	}
	if w := find(t, s, game); w.Shape != nil {
		t.Errorf("the game is %+v", w)
	}
}

// Wine has no integrity levels, so the test supplies the answer of the probe.
func TestBlockedInputWaits(t *testing.T) {
	s := start(t)
	value(setForegroundWindow, openWindow(t, "LISTBOX", 0))
	if err := s.checkForeground(); err != nil || s.foreground == 0 {
		t.Fatalf("with our own window %d in front: %v", s.foreground, err)
	}
	s.blocked = true
	_, errWindows := s.Windows()
	for _, err := range []error{errWindows, s.MoveTo(frame.Min), s.Button(true), s.Press(chord.Chord{Key: "a"}), s.refusal()} {
		if !errors.Is(err, sdk.ErrAway) {
			t.Errorf("while blocked: %v", err)
		}
	}
	value(setForegroundWindow, openWindow(t, "LISTBOX", 0))
	if err := s.MoveTo(frame.Min); err != nil {
		t.Errorf("with another window in front: %v", err)
	}
}
