package xvfb

import (
	"image"
	"regexp"
	"slices"
	"strconv"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// A Window is a top-level window of any program. Its methods do what a person would, and
// return once that has happened.
type Window struct {
	ID xproto.Window
	s  *Server
}

// Find waits until the window manager shows a window whose title matches the pattern.
func (s *Server) Find(pattern string) Window {
	s.t.Helper()
	var w Window
	testrig.Eventually(s.t, "a window titled "+pattern, func() (ok bool) {
		w, ok = s.Look(pattern)
		return ok && w.Shown()
	})
	return w
}

// Look is Find without the waiting. It also finds a minimised window.
func (s *Server) Look(pattern string) (Window, bool) {
	title := regexp.MustCompile(pattern)
	for id := range slices.Chunk(s.property(s.Root, "_NET_CLIENT_LIST"), 4) {
		w := Window{ID: xproto.Window(xgb.Get32(id)), s: s}
		if title.Match(s.property(w.ID, "_NET_WM_VISIBLE_NAME")) {
			return w, true
		}
	}
	return Window{}, false
}

func (s *Server) atom(name string) xproto.Atom {
	s.t.Helper()
	reply, err := xproto.InternAtom(s.Conn, false, uint16(len(name)), name).Reply()
	s.must(err)
	return reply.Atom
}

func (s *Server) property(w xproto.Window, name string) []byte {
	reply, err := xproto.GetProperty(s.Conn, false, w, s.atom(name), xproto.GetPropertyTypeAny, 0, 1024).Reply()
	if err != nil {
		return nil // it has closed
	}
	return reply.Value
}

// Shown reports whether the window is open and not minimised.
func (w Window) Shown() bool {
	reply, err := xproto.GetWindowAttributes(w.s.Conn, w.ID).Reply()
	return err == nil && reply.MapState == xproto.MapStateViewable
}

// Content returns the inside of the window on the screen, or nothing if it has closed.
func (w Window) Content() image.Rectangle {
	size, errSize := xproto.GetGeometry(w.s.Conn, xproto.Drawable(w.ID)).Reply()
	corner, errCorner := xproto.TranslateCoordinates(w.s.Conn, w.ID, w.s.Root, 0, 0).Reply()
	if errSize != nil || errCorner != nil {
		return image.Rectangle{}
	}
	return image.Rect(0, 0, int(size.Width), int(size.Height)).Add(image.Pt(int(corner.DstX), int(corner.DstY)))
}

// Place moves and resizes the window so that its content is r. It needs the window manager.
func (w Window) Place(r image.Rectangle) {
	w.s.t.Helper()
	// A window's gravity says whether its position is that of its content or of its frame.
	const gravityAt, allFour, fromPager = 17 * 4, 0xf << 8, 2 << 12
	hints, frame := w.s.property(w.ID, "WM_NORMAL_HINTS"), w.s.property(w.ID, "_NET_FRAME_EXTENTS")
	at := r.Min
	if len(frame) == 16 && (len(hints) <= gravityAt || hints[gravityAt] != xproto.GravityStatic) {
		at = at.Sub(image.Pt(int(xgb.Get32(frame)), int(xgb.Get32(frame[8:]))))
	}
	w.ask("_NET_MOVERESIZE_WINDOW", allFour|fromPager, uint32(at.X), uint32(at.Y), uint32(r.Dx()), uint32(r.Dy()))
	testrig.Eventually(w.s.t, "the window to be at "+r.String(), func() bool { return w.Content() == r })
}

// Minimise puts the window away.
func (w Window) Minimise() {
	w.s.t.Helper()
	const iconic = 3
	w.ask("WM_CHANGE_STATE", iconic)
	testrig.Eventually(w.s.t, "the window to be minimised", func() bool { return !w.Shown() })
}

// Activate brings the window back, to the top, and gives it the keyboard.
func (w Window) Activate() {
	w.s.t.Helper()
	const fromPager = 2
	w.ask("_NET_ACTIVE_WINDOW", fromPager)
	testrig.Eventually(w.s.t, "the window to be active", func() bool {
		active := w.s.property(w.s.Root, "_NET_ACTIVE_WINDOW")
		return w.Shown() && len(active) == 4 && xproto.Window(xgb.Get32(active)) == w.ID
	})
}

// String returns the ID as xdotool takes it.
func (w Window) String() string { return strconv.Itoa(int(w.ID)) }

func (w Window) ask(message string, words ...uint32) {
	w.s.t.Helper()
	data := make([]uint32, 5)
	copy(data, words)
	event := xproto.ClientMessageEvent{Format: 32, Window: w.ID, Type: w.s.atom(message), Data: xproto.ClientMessageDataUnionData32New(data)}
	const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
	w.s.must(xproto.SendEventChecked(w.s.Conn, false, w.s.Root, toManager, string(event.Bytes())).Check())
}
