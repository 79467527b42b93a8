//go:build linux

package x11

import (
	"errors"
	"image"
	"slices"
	"time"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

func (s *server) Pointer() (image.Point, error) {
	reply, err := xproto.QueryPointer(s.conn, s.root).Reply()
	if err != nil {
		return image.Point{}, s.failure("find the pointer", err)
	}
	return image.Pt(int(reply.RootX), int(reply.RootY)), nil
}

// fake sends one input event, and returns when the server has dealt with it.
func (s *server) fake(event, detail byte, at image.Point) error {
	return xtest.FakeInputChecked(s.conn, event, detail, xproto.TimeCurrentTime, s.root, int16(at.X), int16(at.Y), 0).Check()
}

func (s *server) MoveTo(p image.Point) error {
	const absolute = 0
	s.listing.handedOut = false
	return s.failure("move the pointer", s.fake(xproto.MotionNotify, absolute, p))
}

func (s *server) Button(down bool) error { return s.button(xproto.ButtonIndex1, down) }

func (s *server) RightClick() error {
	if err := s.button(xproto.ButtonIndex3, true); err != nil {
		return err
	}
	time.Sleep(driver.KeyHold)
	return s.button(xproto.ButtonIndex3, false)
}

func (s *server) button(logical byte, down bool) error {
	event := byte(xproto.ButtonRelease)
	if down {
		event = xproto.ButtonPress
	}
	// XTEST presses physical buttons, which a left-handed mapping swaps.
	mapping, err := xproto.GetPointerMapping(s.conn).Reply()
	stale := s.listing.handedOut && s.listing.rearrangements != s.rearrangements.Load() // as of that round trip
	s.listing.handedOut = false
	if down && stale {
		return sdk.ErrInterrupted
	}
	if err == nil {
		physical := byte(1 + slices.Index(mapping.Map, logical))
		if physical == 0 && logical != xproto.ButtonIndex1 {
			return errors.ErrUnsupported
		}
		err = s.fake(event, max(physical, 1), image.Point{})
	}
	return s.failure("work the mouse button", err)
}

func (s *server) Press(c chord.Chord) error {
	layout, err := s.keymap()
	if err != nil {
		return s.failure("read the keyboard layout", err)
	}
	codes, err := layout.keycodes(c)
	if err != nil {
		return err
	}
	for _, code := range codes {
		err = errors.Join(err, s.fake(xproto.KeyPress, byte(code), image.Point{}))
	}
	time.Sleep(driver.KeyHold)
	for _, code := range slices.Backward(codes) {
		err = errors.Join(err, s.fake(xproto.KeyRelease, byte(code), image.Point{}))
	}
	return s.failure("press "+c.String(), err)
}
