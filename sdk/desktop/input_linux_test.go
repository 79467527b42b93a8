package desktop

import (
	"context"
	"image"
	"slices"
	"testing"

	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

// click clicks, and waits until the pane has had the main button at that point.
func click(t *testing.T, d Desktop, pane *xvfb.Pane, p image.Point) {
	t.Helper()
	before := len(pane.Clicks())
	must(t, d.MoveTo(t.Context(), p))
	must(t, d.Button(t.Context(), true))
	must(t, d.Button(t.Context(), false))
	testrig.Eventually(t, "the click", func() bool { return len(pane.Clicks()) > before })
	if got := pane.Clicks()[before]; got != (xvfb.Click{At: p, Button: 1}) {
		t.Errorf("the pane got %+v for a click at %v", got, p)
	}
}

func TestPointerHasActedOnReturn(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true}, Options{})
	for i := range 100 {
		want, wantDown := image.Pt(12*i, 1023-i), i%2 == 1
		must(t, d.MoveTo(t.Context(), want))
		must(t, d.Button(t.Context(), wantDown))
		ours, err := d.Pointer(t.Context())
		must(t, err)
		if at, down := x.Pointer(); at != want || ours != want || down != wantDown {
			t.Fatalf("the pointer is at %v (we say %v), down: %t; want %v, %t", at, ours, down, want, wantDown)
		}
	}
}

func TestButtonIsReleased(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true}, Options{})
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, release := range []func() error{func() error { return d.Button(cancelled, false) }, d.Close} {
		must(t, d.Button(t.Context(), true))
		must(t, release())
		if _, down := x.Pointer(); down {
			t.Error("the button is still down")
		}
	}
}

func TestLeftHandedMouse(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true}, Options{})
	pane := x.OpenPane(xvfb.PaneOptions{Content: image.Rect(0, 0, 99, 99)})
	click(t, d, pane, image.Pt(4, 4))
	x.Run("xmodmap", "-e", "pointer = 3 2 1")
	click(t, d, pane, image.Pt(5, 5))
	click(t, d, pane, image.Pt(6, 6))
}

func TestRightClick(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true}, Options{})
	pane := x.OpenPane(xvfb.PaneOptions{Content: image.Rect(0, 0, 99, 99)})
	for i, mapping := range []string{"pointer = 1 2 3", "pointer = 3 2 1"} {
		must(t, d.MoveTo(t.Context(), image.Pt(4, 4)))
		x.Run("xmodmap", "-e", mapping)
		must(t, d.RightClick(t.Context()))
		testrig.Eventually(t, "the click", func() bool { return len(pane.Clicks()) > i })
		if got := pane.Clicks()[i]; got != (xvfb.Click{At: image.Pt(4, 4), Button: 3}) {
			t.Errorf("with %q the pane got %+v", mapping, got)
		}
	}
}

func TestPressFollowsTheLayout(t *testing.T) {
	x, d := start(t, xvfb.Options{}, Options{})
	pane := x.OpenPane(xvfb.PaneOptions{Title: "keys", Content: image.Rect(50, 50, 200, 200)})
	must(t, d.Focus(t.Context(), uint64(pane.ID)))
	for _, c := range []struct {
		layout, chord string
		want          xvfb.Key
	}{
		{"us", "ctrl+z", xvfb.Key{Code: 52, State: xproto.ModMaskControl}},
		{"us", "?", xvfb.Key{Code: 61, State: xproto.ModMaskShift}},
		{"us", "f2", xvfb.Key{Code: 68}},
		{"us", "enter", xvfb.Key{Code: 36}},
		{"de", "ctrl+z", xvfb.Key{Code: 29, State: xproto.ModMaskControl}},
		{"de", "@", xvfb.Key{Code: 24, State: xproto.ModMask5}},
		{"ru,us", "ctrl+n", xvfb.Key{Code: 57, State: xproto.ModMaskControl}},
		{"ru,ua,us", "ctrl+q", xvfb.Key{Code: 24, State: xproto.ModMaskControl}},
		{"ru,ua,gr,us", "ctrl+w", xvfb.Key{Code: 25, State: xproto.ModMaskControl}},
	} {
		x.Run("setxkbmap", c.layout)
		must(t, d.Press(t.Context(), c.chord))
		testrig.Eventually(t, c.chord+" in the layout "+c.layout, func() bool { return slices.Contains(pane.Keys(), c.want) })
	}
	held, err := xproto.QueryKeymap(x.Conn).Reply()
	must(t, err)
	if slices.Max(held.Keys) != 0 {
		t.Errorf("keys are still down: %v", held.Keys)
	}
}

func TestPressUsesTheActiveLayout(t *testing.T) {
	x, d := start(t, xvfb.Options{}, Options{})
	pane := x.OpenPane(xvfb.PaneOptions{Title: "keys", Content: image.Rect(50, 50, 200, 200)})
	must(t, d.Focus(t.Context(), uint64(pane.ID)))
	x.Run("setxkbmap", "-option", "grp:caps_toggle", "us,de")
	const capsLock, germanZ = 66, 29
	x.Tap(capsLock)
	must(t, d.Press(t.Context(), "z"))
	testrig.Eventually(t, "the German layout's z", func() bool {
		return slices.ContainsFunc(pane.Keys(), func(k xvfb.Key) bool { return k.Code == germanZ })
	})
}

func TestWatchKeyInTheThirdLayout(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true}, Options{})
	x.Run("setxkbmap", "ru,ua,us")
	key, err := d.WatchKey(t.Context(), "q")
	must(t, err)
	x.Tap(24)
	receive(t, key)
}

func TestWatchKey(t *testing.T) {
	x, first := start(t, xvfb.Options{}, Options{})
	pane := x.OpenPane(xvfb.PaneOptions{Title: "game", Content: image.Rect(50, 50, 200, 200)})
	var keys []<-chan struct{}
	for _, d := range []Desktop{first, mustOpen(t, Options{})} {
		key, err := d.WatchKey(t.Context(), "Ctrl+Alt+Q")
		must(t, err)
		keys = append(keys, key)
	}
	marker, err := first.WatchKey(t.Context(), "f9")
	must(t, err)
	x.Run("xdotool", "key", "q", "ctrl+q", "ctrl+alt+w", "F9")
	if receive(t, marker); len(keys[0]) > 0 {
		t.Fatal("other keys were taken for the chord")
	}
	for _, prepare := range []func(){
		func() {},
		func() { x.Run("xdotool", "key", "Num_Lock", "Caps_Lock") },
		func() { x.Run("setxkbmap", "fr") },
		func() { // in mid-drag
			must(t, first.MoveTo(t.Context(), image.Pt(99, 99)))
			must(t, first.Button(t.Context(), true))
		},
		func() { // as under an open menu
			_, err := xproto.GrabKeyboard(x.Conn, false, pane.ID, 0, xproto.GrabModeAsync, xproto.GrabModeAsync).Reply()
			must(t, err)
		},
	} {
		prepare()
		x.Run("xdotool", "key", "--delay", "0", "ctrl+alt+q")
		for _, key := range keys {
			receive(t, key)
		}
	}
}
