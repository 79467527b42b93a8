package virtual

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"html"
	mathrand "math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"

	"github.com/gridpilot/gridpilot/sdk/desktop"
)

const (
	// The display's number is drawn from far above those of desktops and of ssh.
	firstNumber, numbers = 1000, 30000
	// numberTries is how many are tried, in case one is taken.
	numberTries = 3
)

// A server is a running X server, with all that a game needs around it.
type server struct {
	desktop.Desktop
	number  string // of its display
	manager *manager
	// ctx ends when the X server or its bus has, or is told to.
	ctx       context.Context
	stop      context.CancelCauseFunc
	processes []*process
}

// openServer starts a server, and points this process's environment at it. dir is a private folder.
func openServer(ctx context.Context, with settings, dir string) (_ *server, err error) {
	s := &server{}
	s.ctx, s.stop = context.WithCancelCause(ctx)
	defer func() {
		if err != nil {
			s.close()
		}
	}()
	if err := errors.Join(leaveSession(), s.startX(with, dir)); err != nil {
		return nil, err
	}
	if err := s.startBus(dir); err != nil {
		return nil, err
	}
	if s.manager, err = newManager(s.number); err != nil {
		return nil, err
	}
	s.Desktop, err = desktop.Open(ctx, desktop.Options{})
	return s, err
}

// leaveSession changes the variables that would take a game to the user's own desktop.
func leaveSession() (err error) {
	for _, name := range []string{"WAYLAND_DISPLAY", "WAYLAND_SOCKET", "SESSION_MANAGER", "XDG_ACTIVATION_TOKEN", "DESKTOP_STARTUP_ID"} {
		err = errors.Join(err, os.Unsetenv(name))
	}
	for name, value := range map[string]string{
		"XDG_SESSION_TYPE": "x11", "QT_QPA_PLATFORM": "xcb", "GDK_BACKEND": "x11", "CLUTTER_BACKEND": "x11",
		"SDL_VIDEODRIVER": "x11", "SDL_VIDEO_DRIVER": "x11", "ELECTRON_OZONE_PLATFORM_HINT": "x11", "MOZ_ENABLE_WAYLAND": "0",
	} {
		err = errors.Join(err, os.Setenv(name, value))
	}
	return err
}

// startX starts a server that takes only clients with its cookie. It listens on an abstract
// socket alone, and with -displayfd it makes no lock file, so it leaves nothing even if it is killed.
func (s *server) startX(with settings, dir string) error {
	xvfb, err := findXvfb()
	if err != nil {
		return err
	}
	authority := filepath.Join(dir, "Xauthority")
	if err := os.WriteFile(authority, newAuthority(), 0o600); err != nil {
		return err
	}
	for range numberTries {
		s.number = strconv.Itoa(firstNumber + mathrand.IntN(numbers))
		var x *process
		x, _, err = startServer(s.ctx, xvfb, ":"+s.number, "-displayfd", "3", "-auth", authority, "-nolisten", "tcp", "-nolisten", "unix",
			"-noreset", "-s", "0", "-screen", "0", fmt.Sprintf("%dx%dx24", with.Width, with.Height))
		if err == nil {
			s.depend(x)
			return errors.Join(os.Setenv("DISPLAY", ":"+s.number), os.Setenv("XAUTHORITY", authority))
		}
	}
	return err
}

// newAuthority returns an authority file with a new cookie for any display of this machine.
func newAuthority() []byte {
	const familyLocal = 256
	host, _ := os.Hostname() // clients then go without one too
	cookie := make([]byte, 16)
	_, _ = rand.Read(cookie) // it never fails
	file := binary.BigEndian.AppendUint16(nil, familyLocal)
	for _, field := range []string{host, "", "MIT-MAGIC-COOKIE-1", string(cookie)} {
		file = append(binary.BigEndian.AppendUint16(file, uint16(len(field))), field...)
	}
	return file
}

// busConfig is that of a session bus which starts no services.
const busConfig = `<busconfig><type>session</type><listen>unix:dir=%s</listen><auth>EXTERNAL</auth>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`

// startBus gives the game a session bus of its own, if dbus-daemon is installed. Many games need one,
// and on the user's they would hand over to a copy of themselves that is open there.
func (s *server) startBus(dir string) error {
	daemon, err := exec.LookPath("dbus-daemon")
	if err != nil {
		return nil //nolint:nilerr // the game is left with the user's bus, if there is one
	}
	config := filepath.Join(dir, "bus.conf")
	if err := os.WriteFile(config, fmt.Appendf(nil, busConfig, html.EscapeString(dir)), 0o600); err != nil {
		return err
	}
	bus, address, err := startServer(s.ctx, daemon, "--config-file="+config, "--nofork", "--print-address=3")
	if err != nil {
		return err
	}
	s.depend(bus)
	return os.Setenv("DBUS_SESSION_BUS_ADDRESS", address)
}

// depend ends the server when a process does.
func (s *server) depend(p *process) {
	s.processes = append(s.processes, p)
	go func() {
		<-p.done
		s.stop(p.exit())
	}()
}

func (s *server) close() {
	s.stop(nil)
	for _, p := range s.processes {
		<-p.done
	}
	if s.Desktop != nil {
		_ = s.Close() // there is no button left to release
	}
}
