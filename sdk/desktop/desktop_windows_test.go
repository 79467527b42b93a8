package desktop

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

var user32 = windows.NewLazySystemDLL("user32.dll")

const (
	wmKeyDown, wmLeftDown = 0x100, 0x201
	ordinary, popup       = 0x10cf0000, 0x90000000 // visible, with and without a title bar
)

// message is a MSG.
type message struct {
	window         uintptr
	kind           uint32
	wParam, lParam uintptr
	_              [4]uint32
}

func start(t *testing.T) Desktop {
	t.Helper()
	if os.Getenv("TEST_GRIDPILOT_DESKTOP") == "" {
		t.Skip("this test takes the real pointer; set TEST_GRIDPILOT_DESKTOP=1 to allow that")
	}
	return mustOpen(t, Options{})
}

// openWindow opens a white window until the test ends, and returns its clicks and keys.
func openWindow(t *testing.T, title string, style uintptr, frame image.Rectangle, owner uint64) (uint64, <-chan message) {
	t.Helper()
	opened, closed, input := make(chan uintptr), make(chan struct{}), make(chan message, 64)
	go func() {
		defer close(closed)
		runtime.LockOSThread()
		window, _, _ := user32.NewProc("CreateWindowExW").Call(0,
			uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("LISTBOX"))), uintptr(unsafe.Pointer(windows.StringToUTF16Ptr(title))),
			style, uintptr(frame.Min.X), uintptr(frame.Min.Y), uintptr(frame.Dx()), uintptr(frame.Dy()), uintptr(owner), 0, 0, 0)
		opened <- window
		peek, dispatch := user32.NewProc("PeekMessageW"), user32.NewProc("DispatchMessageW")
		for t.Context().Err() == nil {
			var m message
			if got, _, _ := peek.Call(uintptr(unsafe.Pointer(&m)), 0, 0, 0, 1); got == 0 {
				time.Sleep(time.Millisecond)
			} else if m.kind == wmKeyDown || m.kind == wmLeftDown {
				input <- m
			} else {
				_, _, _ = dispatch.Call(uintptr(unsafe.Pointer(&m)))
			}
		}
		_, _, _ = user32.NewProc("DestroyWindow").Call(window)
	}()
	t.Cleanup(func() { <-closed })
	return uint64(<-opened), input
}

func find(t *testing.T, d Desktop, id uint64) (sdk.Window, int) {
	t.Helper()
	list, err := d.Windows(t.Context())
	must(t, err)
	i := slices.IndexFunc(list, func(w sdk.Window) bool { return w.ID == id })
	if i < 0 {
		t.Fatalf("window %d is not among %+v", id, list)
	}
	return list[i], i
}

func TestCaptureAndClickAgreeOnEveryMonitor(t *testing.T) {
	d := start(t)
	monitors, err := d.Monitors(t.Context())
	must(t, err)
	fmt.Println("monitors:", monitors) // for e2e/windows, which knows what they should be
	for _, monitor := range monitors {
		id, input := openWindow(t, "game", ordinary, image.Rect(60, 70, 360, 370).Add(monitor.Min), 0)
		var w sdk.Window
		testrig.Eventually(t, "a white window", func() bool {
			w, _ = find(t, d, id)
			picture, err := d.Capture(t.Context(), w.Frame)
			must(t, err)
			white, inside := color.RGBA{255, 255, 255, 255}, w.Content.Inset(2)
			return picture.RGBAAt(inside.Min.X, inside.Min.Y) == white && picture.RGBAAt(inside.Max.X, inside.Max.Y) == white
		})
		if got, err := d.WindowAt(t.Context(), w.Content.Min.Add(image.Pt(9, 9))); got != id || err != nil {
			t.Errorf("the window on the monitor %v is %d, %v; want %d", monitor, got, err, id)
		}
		for _, inside := range []image.Point{{3, 3}, {101, 57}, {200, 199}} {
			// Under Wine, late news from the X server can put the pointer or a new window back.
			testrig.Eventually(t, fmt.Sprint("a click to arrive at ", inside), func() bool {
				w, _ = find(t, d, id)
				must(t, d.MoveTo(t.Context(), w.Content.Min.Add(inside)))
				must(t, d.Button(t.Context(), true))
				must(t, d.Button(t.Context(), false))
				select {
				case m := <-input:
					return image.Pt(int(int16(m.lParam)), int(int16(m.lParam>>16))) == inside
				case <-time.After(time.Second):
					return false
				}
			})
		}
	}
	if err := d.MoveTo(t.Context(), union(monitors).Min.Sub(image.Pt(1, 0))); !errors.Is(err, sdk.ErrAway) {
		t.Errorf("a move off the screen gave %v", err)
	}
}

func TestWindows(t *testing.T) {
	d := start(t)
	frame := image.Rect(50, 50, 350, 350)
	game, _ := openWindow(t, "五子棋 — é", ordinary, frame, 0)
	other, _ := openWindow(t, "other", ordinary, frame, 0)
	for _, pair := range [][2]uint64{{game, other}, {other, game}} {
		testrig.Eventually(t, "the focused window to be on top", func() bool {
			must(t, d.Focus(t.Context(), pair[0])) // again, in case a window that was still opening took the keys back
			front, above := find(t, d, pair[0])
			back, below := find(t, d, pair[1])
			return above < below && front.Focused && !back.Focused
		})
	}
	if w, _ := find(t, d, game); w.Title != "五子棋 — é" || !w.Content.In(w.Frame) || w.Content == w.Frame || w.Hidden {
		t.Errorf("the game is %+v", w)
	}
	for style, want := range map[uintptr]uint64{ordinary: game, popup: 0} {
		owned, _ := openWindow(t, "owned", style, frame.Inset(40), game)
		if w, _ := find(t, d, owned); w.Owner != want {
			t.Errorf("an owned window of style %#x is %+v", style, w)
		}
	}
	_, _, _ = user32.NewProc("ShowWindowAsync").Call(uintptr(other), windows.SW_MINIMIZE)
	testrig.Eventually(t, "the window to be hidden", func() bool { w, _ := find(t, d, other); return w.Hidden })
}

func TestKeys(t *testing.T) {
	d := start(t)
	id, input := openWindow(t, "keys", ordinary, image.Rect(50, 50, 350, 350), 0)
	must(t, d.Focus(t.Context(), id))
	first, err := d.WatchKey(t.Context(), "ctrl+q")
	must(t, err)
	second, err := mustOpen(t, Options{}).WatchKey(t.Context(), "ctrl+q")
	must(t, err)
	marker, err := d.WatchKey(t.Context(), "left")
	must(t, err)
	must(t, d.Press(t.Context(), "q"))
	must(t, d.Press(t.Context(), "left"))
	if receive(t, marker); len(first) > 0 {
		t.Error("q alone was taken for ctrl+q")
	}
	must(t, d.Press(t.Context(), "ctrl+q"))
	receive(t, first)
	receive(t, second)
	for _, want := range []uintptr{'Q', windows.VK_LEFT, windows.VK_CONTROL, 'Q'} {
		if m := receive(t, input); m.wParam != want {
			t.Errorf("the window got the key %#x, want %#x", m.wParam, want)
		}
	}
}
