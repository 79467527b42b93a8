package desktop

import (
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
	"github.com/gridpilot/gridpilot/sdk"
)

func wantRefusal(t *testing.T, options Options, words string) {
	t.Helper()
	_, err := Open(t.Context(), options)
	if e, ok := errors.AsType[*sdk.Error](err); !ok || !strings.Contains(e.Message, words) || e.Hint == "" {
		t.Errorf("got %#v, want a hint and a message with %q", err, words)
	}
}

func TestNoUsableDesktop(t *testing.T) {
	t.Setenv("XDG_SESSION_TYPE", "")
	t.Setenv("WAYLAND_DISPLAY", "")
	t.Setenv("DISPLAY", "nonsense")
	wantRefusal(t, Options{}, `like ":0"`)
	t.Setenv("DISPLAY", "")
	wantRefusal(t, Options{}, "DISPLAY is not set")
	t.Setenv("WAYLAND_DISPLAY", "wayland-0")
	wantRefusal(t, Options{}, "Wayland")

	xvfb.Start(t, xvfb.Options{Bare: true, Depth: 8}).Enter()
	wantRefusal(t, Options{}, "depth of 8 bits")
	xvfb.Start(t, xvfb.Options{Bare: true, Depth: 16}).Enter()
	wantRefusal(t, Options{Portable: true}, "depth of 16 bits")
	xvfb.Start(t, xvfb.Options{Bare: true, Args: []string{"-extension", "XTEST"}}).Enter()
	wantRefusal(t, Options{}, "XTEST")
}

func TestAuthority(t *testing.T) {
	host, err := os.Hostname()
	must(t, err)
	entry := func(number, cookie string) string {
		text := "\x01\x00"
		for _, field := range []string{host, number, "MIT-MAGIC-COOKIE-1", cookie} {
			text += string([]byte{0, byte(len(field))}) + field
		}
		return text
	}
	const right, wrong = "0123456789abcdef", "fedcba9876543210"
	file := testrig.WriteFile(t, "server", entry("", right))
	t.Setenv("XAUTHORITY", file)
	x := xvfb.Start(t, xvfb.Options{Bare: true, Args: []string{"-auth", file}})
	x.Enter()
	t.Setenv("XAUTHORITY", testrig.WriteFile(t, "user", entry("9999", wrong)+entry(x.Display[1:], right)))
	mustOpen(t, Options{})
	t.Setenv("XAUTHORITY", testrig.WriteFile(t, "stranger", entry("9999", right)+"\x01\x00\x7f"))
	wantRefusal(t, Options{}, "did not let gridpilot in")
}

func TestReconnection(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true, Args: []string{fmt.Sprint(":", 1000+os.Getpid())}}, Options{})
	key, err := d.WatchKey(t.Context(), "f12")
	must(t, err)
	corner := image.Rect(0, 0, 9, 9)
	_, err = d.Capture(t.Context(), corner)
	must(t, err)
	x.Shutdown()
	for range 2 {
		if _, err := d.Capture(t.Context(), corner); !errors.Is(err, sdk.ErrAway) {
			t.Fatalf("with no server: %v", err)
		}
	}
	x.Boot()
	testrig.Eventually(t, "the key to be watched again, with no call", func() bool {
		x.Run("xdotool", "key", "F12")
		return len(key) > 0
	})
	_, err = d.Capture(t.Context(), corner)
	must(t, err)
}

func TestFrozenServer(t *testing.T) {
	x, d := start(t, xvfb.Options{Bare: true}, Options{})
	must(t, d.Button(t.Context(), true))
	must(t, x.Process.Cmd.Process.Signal(syscall.SIGSTOP))
	testrig.Eventually(t, "a call to give up with its context", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		_, err := d.Windows(ctx)
		return errors.Is(err, context.DeadlineExceeded)
	})
	if err := d.Button(t.Context(), false); !errors.Is(err, sdk.ErrAway) {
		t.Fatalf("a call with no deadline gave %v", err)
	}
	must(t, x.Process.Cmd.Process.Signal(syscall.SIGCONT))
	testrig.Eventually(t, "the release to be made up for", func() bool { _, down := x.Pointer(); return !down })
}

func TestConcurrentUseWhileWindowsComeAndGo(t *testing.T) {
	x, d := start(t, xvfb.Options{}, Options{})
	ctx, cancel := context.WithCancel(t.Context())
	var callers sync.WaitGroup
	defer callers.Wait()
	defer cancel()
	for _, call := range []func() error{
		func() error { _, err := d.Windows(ctx); return err },
		func() error { _, err := d.Capture(ctx, image.Rect(0, 0, 64, 64)); return err },
		func() error { return d.MoveTo(ctx, image.Pt(7, 7)) },
	} {
		callers.Go(func() {
			for ctx.Err() == nil {
				if err := call(); err != nil && ctx.Err() == nil {
					t.Error(err)
					return
				}
			}
		})
	}
	for i := range 20 {
		x.OpenPane(xvfb.PaneOptions{Content: image.Rect(50, 50, 99, 99), Popup: i%2 == 0}).Close()
	}
}

func TestDiagnose(t *testing.T) {
	x := xvfb.Start(t, xvfb.Options{Bare: true})
	x.Enter()
	report := fmt.Sprintf("%+v", Diagnose(t.Context(), "f8"))
	if strings.Contains(report, "OK:false") || !strings.Contains(report, "shared memory") || !strings.Contains(report, "1280×1024 at 0,0") {
		t.Errorf("on a sound desktop: %s", report)
	}
	x.Run("setxkbmap", "ru")
	for key, want := range map[string]string{"f9": "OK:true Detail:f9 can be heard", "": "OK:true Detail:turned off", "q": `OK:false Detail:the keyboard layout has no key "q"`} {
		if report := fmt.Sprintf("%+v", Diagnose(t.Context(), key)); !strings.Contains(report, want) {
			t.Errorf("with the stop key %q: %s", key, report)
		}
	}
	t.Setenv("DISPLAY", "")
	if got := Diagnose(t.Context(), "f8"); len(got) != 1 || got[0].OK || got[0].Hint == "" {
		t.Errorf("with no desktop: %+v", got)
	}
}
