package xvfb

import (
	"image"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// PaneOptions describes a [Pane].
type PaneOptions struct {
	Title string
	// Content is where its inside goes on the screen.
	Content image.Rectangle
	// Pixel is its colour: 0xRRGGBB on a 24-bit desktop.
	Pixel uint32
	// Popup bypasses the window manager, as menus and tooltips do.
	Popup bool
	// Owner makes it a dialog of that window.
	Owner xproto.Window
}

// A Pane is a window of one colour that records the clicks and keys that it gets.
type Pane struct {
	Window

	mu      sync.Mutex
	clicks  []Click
	keys    []Key
	motions []time.Time
}

// A Click is a press of a button, at a point on the screen.
type Click struct {
	At     image.Point
	Button int
}

// A Key is a press of a key, with the mask of the modifiers that were down.
type Key struct {
	Code  xproto.Keycode
	State uint16
}

// OpenPane opens a pane on top, and waits until it is shown.
func (s *Server) OpenPane(o PaneOptions) *Pane {
	s.t.Helper()
	conn := s.connect() // its own, so that it gets only its own events
	id, err := xproto.NewWindowId(conn)
	s.must(err)
	var popup uint32
	if o.Popup {
		popup = 1
	}
	r := o.Content
	s.must(xproto.CreateWindowChecked(conn, xproto.WindowClassCopyFromParent, id, s.Root,
		int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), 0, xproto.WindowClassInputOutput, 0,
		xproto.CwBackPixel|xproto.CwOverrideRedirect|xproto.CwEventMask,
		[]uint32{o.Pixel, popup, xproto.EventMaskButtonPress | xproto.EventMaskKeyPress | xproto.EventMaskPointerMotion}).Check())
	p := &Pane{Window: Window{ID: id, s: s}}
	p.SetTitle(o.Title)
	const userPlaced, withGravity = 1 | 2, 1 << 9
	p.setWords(xproto.AtomWmNormalHints, xproto.AtomWmSizeHints, []uint32{0: userPlaced | withGravity, 17: xproto.GravityStatic})
	if o.Owner != 0 {
		p.setWords(xproto.AtomWmTransientFor, xproto.AtomWindow, []uint32{uint32(o.Owner)})
	}
	s.must(xproto.MapWindowChecked(conn, id).Check())
	go p.record(conn)
	testrig.Eventually(s.t, "the pane to be shown", p.Shown)
	return p
}

func (p *Pane) setWords(property, kind xproto.Atom, words []uint32) {
	data := make([]byte, 4*len(words))
	for i, word := range words {
		xgb.Put32(data[4*i:], word)
	}
	p.s.must(xproto.ChangePropertyChecked(p.s.Conn, xproto.PropModeReplace, p.ID, property, kind, 32, uint32(len(words)), data).Check())
}

// SetTitle renames the pane.
func (p *Pane) SetTitle(title string) {
	name, utf8 := p.s.atom("_NET_WM_NAME"), p.s.atom("UTF8_STRING")
	p.s.must(xproto.ChangePropertyChecked(p.s.Conn, xproto.PropModeReplace, p.ID, name, utf8, 8, uint32(len(title)), []byte(title)).Check())
}

func (p *Pane) record(conn *xgb.Conn) {
	for {
		event, err := conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		p.mu.Lock()
		switch e := event.(type) {
		case xproto.ButtonPressEvent:
			p.clicks = append(p.clicks, Click{At: image.Pt(int(e.RootX), int(e.RootY)), Button: int(e.Detail)})
		case xproto.MotionNotifyEvent:
			p.motions = append(p.motions, time.Now())
		case xproto.KeyPressEvent:
			p.keys = append(p.keys, Key{Code: e.Detail, State: e.State})
		}
		p.mu.Unlock()
	}
}

// Clicks returns the clicks so far.
func (p *Pane) Clicks() []Click {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.clicks)
}

// Motions returns when each move of the pointer over the pane arrived.
func (p *Pane) Motions() []time.Time {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.motions)
}

// Keys returns the keys so far, modifiers included.
func (p *Pane) Keys() []Key {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.keys)
}

// Close closes the pane.
func (p *Pane) Close() {
	p.s.t.Helper()
	p.s.must(xproto.DestroyWindowChecked(p.s.Conn, p.ID).Check())
}
