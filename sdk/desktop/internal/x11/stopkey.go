//go:build linux

package x11

import (
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// XInput 2, which xgb lacks, as in X11/extensions/XI2.h and XI2proto.h.
const (
	xinput           = "XInputExtension"
	xiSelectEvents   = 46
	xiQueryVersion   = 47
	allMasterDevices = 1
	rawKeyPress      = 13
	rawKeyRelease    = 14
)

// A keyWatcher follows the keyboard through raw events. Unlike a grab, they reach any number
// of clients, whatever lock is on and whoever has grabbed the keyboard; unlike polling, they
// miss no tap. It keeps only which keys are down.
type keyWatcher struct {
	events  chan [packetSize]byte
	watches driver.Watches[xproto.Keysym]
}

func (s *server) WatchKey(c chord.Chord, pressed func()) error {
	layout, err := s.keymap()
	if err != nil {
		return s.failure("read the keyboard layout", err)
	}
	if _, err := layout.keycodes(c); err != nil {
		return err
	}
	w := s.keys.Load()
	if w == nil {
		if w, err = s.startKeyWatcher(); err != nil {
			return err
		}
	}
	w.watches.Add(c.Modifiers, keysym(c.Key), pressed)
	return nil
}

func (s *server) startKeyWatcher() (*keyWatcher, error) {
	if !s.has(xinput) {
		return nil, &sdk.Error{
			Message: "the X server lacks the XInput extension, which the stop key needs",
			Hint:    "stop with Ctrl-C, or by moving the pointer into a corner of the screen",
		}
	}
	w := &keyWatcher{events: make(chan [packetSize]byte, 1024)}
	s.keys.Store(w)
	// From version 2.1, raw events go on during another client's grab.
	const version = 2 | 2<<16
	_, err := s.request(xinput, xiQueryVersion, true, version).Reply()
	if err == nil {
		const oneMask, oneWord = 1, 1 << 16
		err = s.request(xinput, xiSelectEvents, false, uint32(s.root), oneMask, allMasterDevices|oneWord, 1<<rawKeyPress|1<<rawKeyRelease).Check()
	}
	var held *xproto.QueryKeymapReply
	if err == nil {
		held, err = xproto.QueryKeymap(s.conn).Reply()
	}
	if err != nil {
		s.keys.Store(nil)
		return nil, s.failure("watch the keyboard", err)
	}
	var down [256]bool
	for code := range down {
		down[code] = held.Keys[code/8]>>(code%8)&1 == 1
	}
	go w.run(s, &down)
	return w, nil
}

// receive never blocks, since run may be waiting for a reply that lies behind this event.
func (w *keyWatcher) receive(packet []byte) {
	select {
	case w.events <- [packetSize]byte(packet):
	default:
	}
}

// run reads the keymap at each press, since the layout may have changed.
func (w *keyWatcher) run(s *server, down *[256]bool) {
	for {
		select {
		case <-s.Lost():
			return
		case event := <-w.events:
			code := xproto.Keycode(xgb.Get32(event[16:]))
			down[code] = xgb.Get16(event[8:]) == rawKeyPress
			if !down[code] {
				continue
			}
			if layout, err := s.keymap(); err == nil {
				w.watches.KeyDown(layout.modifiers(down), slices.Concat(layout.keys[code]...)...)
			}
		}
	}
}
