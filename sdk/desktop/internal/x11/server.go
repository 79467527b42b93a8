//go:build linux

// Package x11 drives an X server through one kept connection: MIT-SHM for capture, XTEST for
// the pointer and keys, and XInput's raw events for the stop key.
package x11

import (
	"errors"
	"fmt"
	"image"
	"io"
	"log"
	"os"
	"strings"
	"sync/atomic"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/randr"
	"github.com/jezek/xgb/xinerama"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/desktop/internal/driver"
)

// xgb reports through a global logger what it also returns as errors, and more.
func init() { xgb.Logger = log.New(io.Discard, "", 0) }

// A server is one connection to an X server.
type server struct {
	display   string
	transport *transport
	conn      *xgb.Conn
	root      xproto.Window
	atoms     atoms

	pixels  pixels
	listing listing
	// changes counts the events after which the windows may be different, and rearrangements those
	// after which a click may go to another.
	changes, rearrangements atomic.Uint64
	// keys receives keyboard events once a key is watched.
	keys atomic.Pointer[keyWatcher]
}

// Connect opens the display that DISPLAY names.
func Connect(portable bool) (driver.Conn, error) {
	display := os.Getenv("DISPLAY")
	socket, err := dial(display)
	if err != nil {
		return nil, noDisplay(display, err)
	}
	s := &server{display: display}
	s.transport = newTransport(socket, s.onEvent)
	if s.conn, err = xgb.NewConnNet(s.transport); err != nil {
		s.Abort()
		return nil, &sdk.Error{
			Message: fmt.Sprintf("the X display %q did not let gridpilot in: %s", display, strings.TrimSpace(err.Error())),
			Hint:    "run it as the user who is logged in there, or set XAUTHORITY to that user's file",
		}
	}
	if err := s.prepare(socket, portable); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *server) prepare(socket *socket, portable bool) error {
	setup := xproto.Setup(s.conn)
	if socket.screen >= len(setup.Roots) {
		return noDisplay(s.display, fmt.Errorf("it has no screen %d", socket.screen))
	}
	screen := setup.Roots[socket.screen]
	s.root = screen.Root
	if err := s.findExtensions(); err != nil {
		return s.failure("list the X extensions", err)
	}
	if s.isXwayland() {
		return errWayland
	}
	if !s.has("XTEST") {
		return &sdk.Error{
			Message: fmt.Sprintf("the X display %q lacks the XTEST extension, so nothing can move its pointer", s.display),
			Hint:    `start the X server with "+extension XTEST"; over ssh, use -Y instead of -X`,
		}
	}
	if err := s.preparePixels(setup, screen, socket.local, portable); err != nil {
		return err
	}
	return s.failure("watch the windows", s.prepareListing())
}

// findExtensions takes the place of the extensions' Init functions, which write to maps that
// all connections read without a lock. Only events and errors need those maps: see [transport].
func (s *server) findExtensions() error {
	s.conn.ExtLock.Lock()
	defer s.conn.ExtLock.Unlock()
	for _, name := range []string{"XTEST", "MIT-SHM", "SHAPE", "XINERAMA", "RANDR", xinput, xkb, "XWAYLAND"} {
		reply, err := xproto.QueryExtension(s.conn, uint16(len(name)), name).Reply()
		if err != nil {
			return err
		}
		if reply.Present {
			s.conn.Extensions[name] = reply.MajorOpcode
		}
	}
	return nil
}

func (s *server) has(extension string) bool { return s.conn.Extensions[extension] != 0 }

// request sends a request of an extension that xgb lacks.
func (s *server) request(extension string, opcode byte, hasReply bool, words ...uint32) *xgb.Cookie {
	request := make([]byte, 4+4*len(words))
	request[0], request[1] = s.conn.Extensions[extension], opcode
	xgb.Put16(request[2:], uint16(1+len(words)))
	for i, word := range words {
		xgb.Put32(request[4+4*i:], word)
	}
	cookie := s.conn.NewCookie(true, hasReply)
	s.conn.NewRequest(request, cookie)
	return cookie
}

// isXwayland asks the server and not the environment, so that a real X server nested in a
// Wayland session works. Older versions have no extension, but name their outputs.
func (s *server) isXwayland() bool {
	if s.has("XWAYLAND") {
		return true
	}
	if !s.has("RANDR") {
		return false
	}
	resources, err := randr.GetScreenResourcesCurrent(s.conn, s.root).Reply()
	if err != nil || len(resources.Outputs) == 0 {
		return false
	}
	output, err := randr.GetOutputInfo(s.conn, resources.Outputs[0], resources.ConfigTimestamp).Reply()
	return err == nil && strings.HasPrefix(string(output.Name), "XWAYLAND")
}

var errWayland = &sdk.Error{
	Message: "this is a Wayland session, where a program can neither see other windows nor move the pointer",
	Hint: `give the game a screen of its own, with display: {use: virtual, launch: [PROGRAM]}, ` +
		`or play a web page with display: {use: browser, url: ADDRESS}`,
}

func noDisplay(display string, cause error) error {
	if os.Getenv("WAYLAND_DISPLAY") != "" || os.Getenv("XDG_SESSION_TYPE") == "wayland" {
		return errWayland
	}
	message := fmt.Sprintf("cannot open the X display %q: %v", display, cause)
	if display == "" {
		message = "there is no desktop: DISPLAY is not set"
	}
	return &sdk.Error{
		Message: message,
		Hint:    `run gridpilot in the desktop that shows the game, or set DISPLAY to it; the browser and virtual displays and "gridpilot demo" need none`,
	}
}

// failure names what failed. Any error but the server's own refusal means that the socket is gone.
func (s *server) failure(action string, err error) error {
	switch {
	case err == nil:
		return nil
	case refused(err):
		return fmt.Errorf("cannot %s: %w", action, err)
	}
	return fmt.Errorf("cannot %s: %w (%s)", action, driver.ErrLost, s.display)
}

func refused(err error) bool {
	_, ok := errors.AsType[xgb.Error](err)
	return ok
}

// onEvent runs in the connection's reader, so it must not wait for a reply.
func (s *server) onEvent(packet []byte) {
	switch packet[0] &^ sentByClient {
	case xproto.MappingNotify: // it moves no window
	case genericEvent:
		if keys := s.keys.Load(); keys != nil {
			keys.receive(packet)
		}
	case xproto.PropertyNotify:
		if s.atoms.describesWindow(xproto.Atom(xgb.Get32(packet[8:]))) {
			s.changes.Add(1)
		}
	default:
		s.changes.Add(1)
		s.rearrangements.Add(1)
	}
}

// Monitors counts from the root window's corner, as XTEST does.
func (s *server) Monitors() ([]image.Rectangle, error) {
	rootCookie := xproto.GetGeometry(s.conn, xproto.Drawable(s.root))
	var heads []xinerama.ScreenInfo
	if s.has("XINERAMA") {
		if reply, err := xinerama.QueryScreens(s.conn).Reply(); err == nil {
			heads = reply.ScreenInfo
		}
	}
	root, err := rootCookie.Reply()
	if err != nil {
		return nil, s.failure("measure the screen", err)
	}
	whole := rect(0, 0, root.Width, root.Height)
	var monitors []image.Rectangle
	for _, head := range heads {
		if r := rect(head.XOrg, head.YOrg, head.Width, head.Height).Intersect(whole); !r.Empty() {
			monitors = append(monitors, r)
		}
	}
	if len(monitors) == 0 {
		monitors = append(monitors, whole)
	}
	return monitors, nil
}

func rect(x, y int16, width, height uint16) image.Rectangle {
	return image.Rect(int(x), int(y), int(x)+int(width), int(y)+int(height))
}

func (s *server) Describe() string {
	return fmt.Sprintf("X11 display %s, %d-bit colour, %s", s.display, s.pixels.depth, s.pixels.method)
}

func (s *server) Lost() <-chan struct{} { return s.transport.closed }

// Abort closes the socket under xgb, whose own Close waits for the server.
func (s *server) Abort() { _ = s.transport.Close() }

func (s *server) Close() {
	s.Abort()
	s.pixels.segment.free()
}
