package virtual

import (
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// A manager does the one job of a window manager that a game cannot do without: it gives the
// keyboard to the newest window. It ends with its server.
type manager struct {
	conn *xgb.Conn
	root xproto.Window

	mu     sync.Mutex
	shown  []xproto.Window // the newest last
	opened int             // how many have ever been shown
}

func newManager(number string) (*manager, error) {
	socket, err := net.Dial("unix", "@/tmp/.X11-unix/X"+number) // xgb would look for a file
	if err != nil {
		return nil, err
	}
	conn, err := xgb.NewConnNet(socket)
	if err != nil {
		socket.Close()
		return nil, fmt.Errorf("connecting to the private X server: %w", err)
	}
	m := &manager{conn: conn, root: xproto.Setup(conn).DefaultScreen(conn).Root}
	// xtest.Init would do this, but also writes to maps that other connections read without a lock.
	extension, err := xproto.QueryExtension(conn, uint16(len("XTEST")), "XTEST").Reply()
	if err == nil {
		conn.Extensions["XTEST"] = extension.MajorOpcode
		err = xproto.ChangeWindowAttributesChecked(conn, m.root, xproto.CwEventMask, []uint32{xproto.EventMaskSubstructureNotify}).Check()
	}
	if err != nil {
		conn.Close()
		return nil, err
	}
	go m.run()
	return m, nil
}

func (m *manager) run() {
	for {
		event, err := m.conn.WaitForEvent() // an error is of a window that has just closed
		switch e := event.(type) {
		case nil:
			if err == nil {
				return
			}
		case xproto.MapNotifyEvent:
			if !e.OverrideRedirect { // menus take the keys for themselves
				m.note(e.Window, true)
			}
		case xproto.UnmapNotifyEvent:
			m.note(e.Window, false)
		}
	}
}

func (m *manager) note(w xproto.Window, shown bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	switch i := slices.Index(m.shown, w); {
	case shown:
		m.shown = append(m.shown, w)
		m.opened++
	case i >= 0:
		m.shown = slices.Delete(m.shown, i, i+1)
	default:
		return
	}
	if len(m.shown) > 0 {
		xproto.SetInputFocus(m.conn, xproto.InputFocusPointerRoot, m.shown[len(m.shown)-1], xproto.TimeCurrentTime)
	}
}

// count returns how many windows are shown, and how many ever were.
func (m *manager) count() (shown, opened int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.shown), m.opened
}

// scroll turns the wheel, which X has as two buttons.
func (m *manager) scroll(notches int) error {
	button := byte(xproto.ButtonIndex5)
	if notches < 0 {
		button, notches = xproto.ButtonIndex4, -notches
	}
	for range notches {
		xtest.FakeInput(m.conn, xproto.ButtonPress, button, xproto.TimeCurrentTime, m.root, 0, 0, 0)
		if err := xtest.FakeInputChecked(m.conn, xproto.ButtonRelease, button, xproto.TimeCurrentTime, m.root, 0, 0, 0).Check(); err != nil {
			return err
		}
	}
	return nil
}
