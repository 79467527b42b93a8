package desktop

import (
	"errors"
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/jezek/xgb/shape"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
	"github.com/gridpilot/gridpilot/sdk"
)

func list(t *testing.T, d Desktop, titles ...string) []sdk.Window {
	t.Helper()
	windows, err := d.Windows(t.Context())
	must(t, err)
	if !slices.EqualFunc(windows, titles, func(w sdk.Window, title string) bool { return w.Title == title }) {
		t.Fatalf("windows %+v, want the titles %q", windows, titles)
	}
	return windows
}

func TestWindows(t *testing.T) {
	for _, bare := range []bool{false, true} {
		t.Run(fmt.Sprint("bare=", bare), func(t *testing.T) {
			x, d := start(t, xvfb.Options{Bare: bare}, Options{})
			list(t, d)
			content := image.Rect(100, 120, 400, 420)
			game := x.OpenPane(xvfb.PaneOptions{Title: "五子棋 — é", Content: content})
			x.OpenPane(xvfb.PaneOptions{Title: "other", Content: content.Add(image.Pt(50, 50))})
			if w := list(t, d, "other", "五子棋 — é")[1]; w.ID != uint64(game.ID) || w.Content != content ||
				!content.In(w.Frame) || (w.Frame == content) != bare || w.Hidden || w.Owner != 0 {
				t.Errorf("the game is %+v", w)
			}

			wantWindowAt(t, d, content.Min, game.Window)
			wantWindowAt(t, d, image.Pt(900, 900), xvfb.Window{})

			game.SetTitle("game")
			list(t, d, "other", "game")
			must(t, d.Focus(t.Context(), uint64(game.ID)))
			if w := list(t, d, "game", "other"); !w[0].Focused || w[1].Focused {
				t.Errorf("after Focus: %+v", w)
			}

			x.OpenPane(xvfb.PaneOptions{Title: "dialog", Content: content.Inset(50), Owner: game.ID})
			menu := x.OpenPane(xvfb.PaneOptions{Title: "menu", Content: content.Inset(90), Popup: true, Owner: game.ID})
			if w := list(t, d, "menu", "dialog", "game", "other"); w[0].Frame != content.Inset(90) || w[0].Owner != 0 || w[1].Owner != uint64(game.ID) {
				t.Errorf("with a dialog and a menu: %+v", w)
			}

			menu.SetShape(shape.SkInput)
			list(t, d, "dialog", "game", "other") // it now lets clicks through
		})
	}
}

func wantWindowAt(t *testing.T, d Desktop, p image.Point, want xvfb.Window) {
	t.Helper()
	if got, err := d.WindowAt(t.Context(), p); got != uint64(want.ID) || err != nil {
		t.Errorf("the window at %v is %d, %v; want %v", p, got, err, want)
	}
}

func TestShapedWindowCoversOnlyItsShape(t *testing.T) {
	x, d := start(t, xvfb.Options{}, Options{})
	board, around := image.Rect(100, 100, 300, 300), image.Rect(20, 20, 420, 420)
	game := x.OpenPane(xvfb.PaneOptions{Title: "game", Content: board})
	frame := x.OpenPane(xvfb.PaneOptions{Title: "sharing", Content: around, Popup: true})
	list(t, d, "sharing", "game")
	edges := []image.Rectangle{image.Rect(0, 0, 400, 4), image.Rect(0, 4, 4, 396), image.Rect(396, 4, 400, 396), image.Rect(0, 396, 400, 400)}
	frame.SetShape(shape.SkBounding, edges...)
	windows := list(t, d, "sharing", "game")
	for i := range edges {
		edges[i] = edges[i].Add(around.Min)
	}
	if w := windows[0]; w.Frame != around || w.Shape == nil || !slices.Equal(w.Shape.Parts, edges) || windows[1].Shape != nil {
		t.Errorf("the windows are %+v, and the frame's shape is %v", windows, w.Shape)
	}
	wantWindowAt(t, d, board.Min, game.Window)
	wantWindowAt(t, d, around.Min, frame.Window)
}

func TestCompositorOverlay(t *testing.T) {
	x, d := start(t, xvfb.Options{}, Options{})
	board := image.Rect(100, 100, 300, 300)
	game := x.OpenPane(xvfb.PaneOptions{Title: "game", Content: board})
	list(t, d, "game")
	overlay := x.OpenOverlay()
	overlay.SetShape(shape.SkInput, board)
	if w := list(t, d, "", "game")[0]; w.ID != uint64(overlay.ID) || w.Frame != board || w.Hidden {
		t.Errorf("the overlay is %+v", w)
	}
	wantWindowAt(t, d, board.Min, overlay)

	overlay.SetShape(shape.SkInput) // as a compositor keeps it
	list(t, d, "game")
	wantWindowAt(t, d, board.Min, game.Window)

	corner := image.Rect(280, 280, 300, 300)
	overlay.SetShape(shape.SkInput, corner)
	list(t, d, "game")
	wantWindowAt(t, d, corner.Min, overlay)
	list(t, d, "", "game")
}

func TestWindowsFollowTheWindowManager(t *testing.T) {
	x, d := start(t, xvfb.Options{}, Options{})
	game := x.OpenPane(xvfb.PaneOptions{Title: "game", Content: image.Rect(100, 100, 300, 300)})
	list(t, d, "game")
	moved := image.Rect(-40, 200, 500, 450)
	game.Place(moved)
	if w := list(t, d, "game")[0]; w.Content != moved {
		t.Errorf("after a move: %+v", w)
	}
	game.Minimise()
	if w := list(t, d, "game")[0]; !w.Hidden {
		t.Errorf("minimised: %+v", w)
	}
	must(t, d.Focus(t.Context(), uint64(game.ID)))
	some := func(is func(sdk.Window) bool) bool {
		windows, err := d.Windows(t.Context())
		must(t, err)
		return slices.ContainsFunc(windows, is)
	}
	x.Run("xdotool", "set_desktop", "1")
	testrig.Eventually(t, "the game to be on another desktop", func() bool {
		return some(func(w sdk.Window) bool { return w.Title == "game" && w.Hidden })
	})
	game.Close()
	testrig.Eventually(t, "the game to close", func() bool { return !some(func(w sdk.Window) bool { return w.ID == uint64(game.ID) }) })
	if err := d.Focus(t.Context(), uint64(game.ID)); err == nil {
		t.Error("a closed window took the focus")
	}
}

func TestNoPressOnAStaleListing(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true}, Options{})
	must(t, d.MoveTo(t.Context(), image.Pt(50, 50)))
	list(t, d)
	popup := x.OpenPane(xvfb.PaneOptions{Title: "popup", Content: image.Rect(0, 0, 99, 99), Popup: true})
	err := d.Button(t.Context(), true)
	if _, down := x.Pointer(); down || !errors.Is(err, sdk.ErrInterrupted) {
		t.Fatalf("the press gave %v; down: %t", err, down)
	}
	list(t, d, "popup")
	popup.SetTitle("a title moves nothing")
	must(t, d.Button(t.Context(), true))
}

func BenchmarkPolling(b *testing.B) {
	x, d := start(b, xvfb.Options{}, Options{})
	var pane *xvfb.Pane
	for i := range 20 {
		pane = x.OpenPane(xvfb.PaneOptions{Title: "pane", Content: image.Rect(50, 50, 200+i, 200)})
	}
	windows := func() error { _, err := d.Windows(b.Context()); return err }
	for _, c := range []struct {
		name string
		poll func() error
	}{
		{"Pointer", func() error { _, err := d.Pointer(b.Context()); return err }},
		{"20 windows", windows},
		{"20 windows after a change", func() error { pane.SetTitle("pane"); return windows() }},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(b, c.poll())
			}
		})
	}
}
