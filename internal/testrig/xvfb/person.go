package xvfb

import (
	"image"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"
)

// MoveMouse moves the pointer as a person would. Unlike xdotool, it is quick enough to land in
// the middle of a drag.
func (s *Server) MoveMouse(to image.Point) {
	s.t.Helper()
	s.fake(xproto.MotionNotify, 0, to)
}

// Tap presses and releases a key.
func (s *Server) Tap(key xproto.Keycode) {
	s.t.Helper()
	s.fake(xproto.KeyPress, byte(key), image.Point{})
	s.fake(xproto.KeyRelease, byte(key), image.Point{})
}

func (s *Server) fake(event, detail byte, at image.Point) {
	s.t.Helper()
	s.must(xtest.FakeInputChecked(s.Conn, event, detail, xproto.TimeCurrentTime, s.Root, int16(at.X), int16(at.Y), 0).Check())
}
