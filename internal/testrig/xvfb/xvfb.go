// Package xvfb gives a test a desktop of its own: an X server, a window manager, a home folder
// and, if it wants one, a session bus. All that is started there ends with the test.
//
//	x := xvfb.Start(t, xvfb.Options{})
//	x.StartBus()
//	x.Launch("/usr/games/bovo")
//	game := x.Find("^Bovo$")
//	bot := testrig.Start(t, x.Gridpilot("run", config))
package xvfb

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

func init() { xgb.Logger = log.New(io.Discard, "", 0) }

// Options describes a desktop. The zero value is 1280×1024 in 24-bit colour under openbox.
type Options struct {
	Size  image.Point
	Depth int
	// Bare leaves out the window manager.
	Bare bool
	// Args are further arguments for Xvfb.
	Args []string
}

// A Server is a running desktop.
type Server struct {
	// Display is its name, such as ":7".
	Display string
	// Home is the home folder of the programs on it.
	Home string
	// Process is the X server.
	Process *testrig.Process
	// Conn is the test's own connection, and Root the root window.
	Conn *xgb.Conn
	Root xproto.Window

	t       testing.TB
	options Options
	bus     string
}

// Start starts a desktop, or skips the test where there is no Xvfb.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("this test needs Linux")
	}
	// Not t.TempDir: sockets go here, and their paths must be short.
	home, err := os.MkdirTemp("", "xvfb") //nolint:usetesting // see above
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	s := &Server{t: t, Home: home, options: options}
	s.Boot()
	return s
}

// Boot starts the server and the window manager. After [Server.Shutdown] it uses the same name
// again, so such a test should get a name that no other takes meanwhile from [Options.Args].
func (s *Server) Boot() {
	s.t.Helper()
	size := cmp.Or(s.options.Size, image.Pt(1280, 1024))
	args := append([]string{
		"-displayfd", "1", "-noreset", "-nolisten", "tcp",
		"-screen", "0", fmt.Sprintf("%dx%dx%d", size.X, size.Y, cmp.Or(s.options.Depth, 24)),
	}, s.options.Args...)
	s.Process = s.Launch("Xvfb", args...)
	s.Display = ":" + s.Process.Expect(`^(\d+)\n`)[1]
	s.Conn = s.connect()
	s.Root = xproto.Setup(s.Conn).DefaultScreen(s.Conn).Root
	s.UseExtension("XTEST")
	if !s.options.Bare {
		// Openbox runs its start-up command once it is ready to manage windows.
		s.Launch("openbox", "--sm-disable", "--startup", "echo ready").Expect("ready")
	}
}

// Shutdown ends the server, and with it the programs that are connected.
func (s *Server) Shutdown() { stop(s.Process) }

func (s *Server) connect() *xgb.Conn {
	s.t.Helper()
	conn, err := xgb.NewConnDisplay(s.Display)
	s.must(err)
	s.t.Cleanup(conn.Close)
	return conn
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// Env returns the variables that put a program on this desktop. Append them to its own.
func (s *Server) Env() []string {
	return []string{"DISPLAY=" + s.Display, "WAYLAND_DISPLAY=", "XDG_SESSION_TYPE=x11"}
}

// Enter puts the test's own process on this desktop.
func (s *Server) Enter() {
	for _, variable := range s.Env() {
		name, value, _ := strings.Cut(variable, "=")
		s.t.Setenv(name, value)
	}
}

// Gridpilot is [testrig.Gridpilot] on this desktop.
func (s *Server) Gridpilot(args ...string) *exec.Cmd {
	s.t.Helper()
	cmd := testrig.Gridpilot(s.t, args...)
	cmd.Env = append(cmd.Env, s.Env()...)
	return cmd
}

// Command prepares a program that sees nothing of the user's own settings or session.
func (s *Server) Command(program string, args ...string) *exec.Cmd {
	s.t.Helper()
	cmd := exec.Command(testrig.Need(s.t, program), args...)
	cmd.Dir = s.Home
	cmd.Env = append(s.Env(), "PATH="+os.Getenv("PATH"), "HOME="+s.Home, "XDG_RUNTIME_DIR="+s.Home, "LC_ALL=C.UTF-8",
		"DBUS_SESSION_BUS_ADDRESS="+cmp.Or(s.bus, "disabled:"), "QT_LINUX_ACCESSIBILITY_ALWAYS_ON=1")
	return cmd
}

// Launch starts a program. It and its children are ended with the test.
func (s *Server) Launch(program string, args ...string) *testrig.Process {
	s.t.Helper()
	return s.LaunchCommand(s.Command(program, args...))
}

// LaunchCommand is Launch for a command that the caller has prepared.
func (s *Server) LaunchCommand(cmd *exec.Cmd) *testrig.Process {
	s.t.Helper()
	isolate(cmd)
	p := testrig.Start(s.t, cmd)
	s.t.Cleanup(func() { stop(p) })
	return p
}

// Run runs a program, such as xdotool, to its end and returns its output.
func (s *Server) Run(program string, args ...string) string {
	s.t.Helper()
	out, err := s.Command(program, args...).CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s %q: %v\n%s", program, args, err, out)
	}
	return strings.TrimSpace(string(out))
}

// StartBus gives the programs that start after it a session bus, which KDE's games need.
func (s *Server) StartBus() {
	s.t.Helper()
	if s.bus == "" {
		daemon := s.Launch("dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:path="+filepath.Join(s.Home, "bus"))
		s.bus = daemon.Expect(`(unix:\S+)\n`)[1]
	}
}

// WriteConfig writes a file in the programs' ~/.config.
func (s *Server) WriteConfig(name, text string) {
	s.t.Helper()
	path := filepath.Join(s.Home, ".config", name)
	s.must(os.MkdirAll(filepath.Dir(path), 0o750))
	s.must(os.WriteFile(path, []byte(text), 0o600))
}

// Screenshot returns the whole screen of a 24-bit desktop.
func (s *Server) Screenshot() *image.RGBA {
	s.t.Helper()
	screen := xproto.Setup(s.Conn).DefaultScreen(s.Conn)
	return s.Capture(image.Rect(0, 0, int(screen.WidthInPixels), int(screen.HeightInPixels)))
}

// Capture returns part of a 24-bit desktop.
func (s *Server) Capture(r image.Rectangle) *image.RGBA {
	s.t.Helper()
	reply, err := xproto.GetImage(s.Conn, xproto.ImageFormatZPixmap, xproto.Drawable(s.Root), int16(r.Min.X), int16(r.Min.Y), uint16(r.Dx()), uint16(r.Dy()), 0xffffffff).Reply()
	s.must(err)
	pixels := reply.Data
	for i := 0; i < len(pixels); i += 4 {
		pixels[i], pixels[i+2], pixels[i+3] = pixels[i+2], pixels[i], 0xff
	}
	return &image.RGBA{Pix: pixels, Stride: 4 * r.Dx(), Rect: r}
}

// Pointer returns where the pointer is, and whether the main button is down.
func (s *Server) Pointer() (at image.Point, down bool) {
	s.t.Helper()
	reply, err := xproto.QueryPointer(s.Conn, s.Root).Reply()
	s.must(err)
	return image.Pt(int(reply.RootX), int(reply.RootY)), reply.Mask&xproto.KeyButMaskButton1 != 0
}
