//go:build linux

package x11

import (
	"errors"
	"image"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/sdk"
)

// listingMaxAge bounds the harm of a change that sends no event we have asked for.
const listingMaxAge = time.Second

// A listing is the windows as last seen. It holds until an event says otherwise.
type listing struct {
	entries []entry
	changes uint64
	taken   time.Time
	// handedOut says that Windows was called since the pointer was last used, when the count
	// of rearrangements stood at this.
	handedOut      bool
	rearrangements uint64
	// lastHitTest is the point that WindowAt was last asked about.
	lastHitTest image.Point
}

type entry struct {
	sdk.Window
	// top is the child of the root: the window itself, or the frame around it.
	top xproto.Window
}

func (s *server) prepareListing() error {
	if err := s.atoms.intern(s.conn); err != nil {
		return err
	}
	return s.selectEvents(s.root, xproto.EventMaskSubstructureNotify|xproto.EventMaskPropertyChange).Check()
}

func (s *server) selectEvents(w xproto.Window, mask uint32) xproto.ChangeWindowAttributesCookie {
	return xproto.ChangeWindowAttributesChecked(s.conn, w, xproto.CwEventMask, []uint32{mask})
}

func (s *server) Windows() ([]sdk.Window, error) {
	focused, err := s.focusedTop() // a round trip, which brings in the events so far
	l := &s.listing
	l.handedOut, l.rearrangements = true, s.rearrangements.Load()
	if err == nil {
		err = s.refresh()
	}
	if err != nil {
		return nil, s.failure("list the windows", err)
	}
	windows := make([]sdk.Window, len(l.entries))
	for i, e := range l.entries {
		windows[i] = e.Window
		windows[i].Focused = e.top == focused
	}
	return windows, nil
}

// refresh scans the windows again if the listing may be out of date.
func (s *server) refresh() error {
	l, changes := &s.listing, s.changes.Load()
	if changes == l.changes && time.Since(l.taken) < listingMaxAge {
		return nil
	}
	entries, err := s.scan()
	if err == nil {
		l.entries, l.changes, l.taken = entries, changes, time.Now()
	}
	return err
}

func (s *server) WindowAt(p image.Point) (uint64, error) {
	s.listing.lastHitTest = p
	top, err := s.topAt(p)
	if err == nil {
		err = s.refresh()
	}
	if err != nil {
		return 0, s.failure("find the window under the pointer", err)
	}
	for _, e := range s.listing.entries {
		if e.top == top {
			return e.ID, nil
		}
	}
	if top != xproto.WindowNone {
		s.listing.taken = time.Time{} // the next scan looks for an overlay at p
	}
	return uint64(top), nil
}

// topAt returns the child of the root that takes input at p. The server goes by both shapes,
// and counts the windows that it leaves out of QueryTree.
func (s *server) topAt(p image.Point) (xproto.Window, error) {
	reply, err := xproto.TranslateCoordinates(s.conn, s.root, s.root, int16(p.X), int16(p.Y)).Reply()
	if err != nil {
		return 0, err
	}
	return reply.Child, nil
}

// focusedTop returns the child of the root within which keys arrive.
func (s *server) focusedTop() (xproto.Window, error) {
	focus, err := xproto.GetInputFocus(s.conn).Reply()
	if err != nil {
		return 0, err
	}
	w := focus.Focus
	if w == xproto.InputFocusPointerRoot || w == s.root {
		pointer, err := xproto.QueryPointer(s.conn, s.root).Reply()
		if err != nil {
			return 0, err
		}
		return pointer.Child, nil
	}
	for w != xproto.WindowNone {
		tree, err := xproto.QueryTree(s.conn, w).Reply()
		if err != nil || tree.Parent == s.root {
			return w, unlessRefused(err)
		}
		w = tree.Parent
	}
	return w, nil
}

// unlessRefused drops the error that comes of asking about a window that has just closed.
func unlessRefused(err error) error {
	if refused(err) {
		return nil
	}
	return err
}

func (s *server) Focus(id uint64) error {
	w := xproto.Window(id)
	if _, managed := s.property(s.root, s.atoms.get(netSupportingWM)).word(); managed {
		const fromPager = 2 // which window managers take for the user's own wish
		message := xproto.ClientMessageEvent{
			Format: 32, Window: w, Type: s.atoms.get(netActiveWindow),
			Data: xproto.ClientMessageDataUnionData32New([]uint32{fromPager, xproto.TimeCurrentTime, 0, 0, 0}),
		}
		const toManager = xproto.EventMaskSubstructureRedirect | xproto.EventMaskSubstructureNotify
		return s.failure("focus the window", xproto.SendEventChecked(s.conn, false, s.root, toManager, string(message.Bytes())).Check())
	}
	return s.failure("focus the window", errors.Join(
		xproto.ConfigureWindowChecked(s.conn, w, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove}).Check(),
		xproto.SetInputFocusChecked(s.conn, xproto.InputFocusPointerRoot, w, xproto.TimeCurrentTime).Check(),
	))
}
