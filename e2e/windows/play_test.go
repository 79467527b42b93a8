//go:build linux

package windows

import (
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/jezek/xgb/xproto"
	"github.com/jezek/xgb/xtest"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
)

type summary struct {
	End   string
	Moves int
	Games []struct {
		Result string
		Moves  any // a list in gomoku, and else a count
	}
}

func finish(t *testing.T, p *testrig.Process) (s summary) {
	t.Helper()
	if status := p.Wait(); status != 0 {
		t.Fatalf("%v ended with status %d", p.Cmd.Args, status)
	}
	p.LastJSON(&s)
	return s
}

// config writes a config as Notepad would, and returns its Windows path.
func (w wine) config(text string) string {
	path := testrig.WriteFile(w.t, "my game.yaml", "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	return "Z:" + strings.ReplaceAll(path, "/", `\`)
}

func TestDemoAndDoctor(t *testing.T) {
	w := startWine(t)
	for _, game := range []string{"match3", "gomoku"} {
		if s := finish(t, w.start("gridpilot", "demo", game, "--json")); s.Moves == 0 {
			t.Errorf("the %s demo: %+v", game, s)
		}
	}
	if status := w.start("gridpilot", "doctor").Wait(); status != 0 {
		t.Errorf("doctor ended with status %d", status)
	}
}

func TestGomokuAgainstLinux(t *testing.T) {
	w := startWine(t)
	const config = "game: gomoku\nsolver: classic\ngomoku: {mode: %s, address: %q, player: solver}\n"
	server := w.start("gridpilot", "run", w.config(fmt.Sprintf(config, "server", "127.0.0.1:0")), "--json")
	address := server.Expect(`connects to (127\.0\.0\.1:\d+)\D`)[1]
	client := testrig.Start(t, testrig.Gridpilot(t, "run", testrig.WriteFile(t, "client.yaml", fmt.Sprintf(config, "client", address)), "--json"))
	onLinux, onWindows := finish(t, client), finish(t, server)
	if len(onWindows.Games) != 1 || len(onWindows.Games[0].Moves.([]any)) < 9 || !reflect.DeepEqual(onWindows.Games, onLinux.Games) {
		t.Errorf("Windows saw %+v, and Linux %+v", onWindows, onLinux)
	}
}

// relayButton passes the button on to Linux windows. Wine lets a Windows program see their
// pixels and move the real pointer over them, but keeps its presses for Windows programs.
func (w wine) relayButton() {
	relay := w.command("wine", filepath.Join(w.tools, "bin", "relay.exe"))
	signs, err := relay.StdoutPipe()
	if err := errors.Join(err, relay.Start()); err != nil {
		w.t.Fatal(err)
	}
	pass := func() error {
		sign, event := make([]byte, 1), byte(xproto.ButtonRelease)
		if _, err := signs.Read(sign); err != nil {
			return err
		} else if sign[0] == 'v' {
			event = xproto.ButtonPress
		}
		return xtest.FakeInputChecked(w.Conn, event, 1, xproto.TimeCurrentTime, w.Root, 0, 0, 0).Check()
	}
	w.t.Cleanup(func() {
		_ = relay.Process.Kill() // it may have ended already
		_ = relay.Wait()
	})
	if err := pass(); err != nil {
		w.t.Fatal(err)
	}
	go func() {
		for err := error(nil); err == nil; {
			err = pass()
		}
	}()
}

func TestScoresInKDiamond(t *testing.T) {
	w := startWine(t)
	game := kdiamond.Start(t, w.Server, kdiamond.Options{Level: "Medium", Untimed: true, Content: image.Rect(100, 60, 900, 960)})
	spy := w.StartSpy()
	w.relayButton()
	// The relay needs time, and Wine will not move the pointer while a Linux window has a button down.
	config := w.config("game: match3\nsolver: classic\nlimits: {moves: 10}\ndelays: {press: 200ms}\nmatch3: {swap: click}\n")
	if status := w.start("gridpilot", "calibrate", config, "--yes").Wait(); status != 0 {
		t.Fatalf("calibrate ended with status %d", status)
	}
	s := finish(t, w.start("gridpilot", "run", config, "--json"))
	if points := game.Points(); s.Moves != 10 || points < s.Moves {
		t.Errorf("the summary is %+v, and the game shows %d points", s, points)
	}
	inputs, _ := spy.Take()
	for _, input := range inputs {
		if input.Kind == xproto.ButtonPress && !input.At.In(game.Board()) {
			t.Errorf("a click at %v, outside the board", input.At)
		}
	}
}

// plugins counts the plugins that run in our prefix. Wine does not make them the host's children.
func (w wine) plugins() (n int) {
	processes, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is sound
	ours := strings.ReplaceAll(filepath.Join(w.tools, "bin", "gridpilot-"), "/", `\`)
	for _, path := range processes {
		if line, err := os.ReadFile(path); err == nil && strings.Contains(string(line), ours) {
			n++
		}
	}
	return n
}

func TestPluginsDieWithTheHost(t *testing.T) {
	w := startWine(t)
	host := w.start("gridpilot", "run", w.config("game: match3\ndisplay: practice\n"))
	testrig.Eventually(t, "the game, the solver and the display to run", func() bool { return w.plugins() >= 3 || host.Exited() })
	if host.Exited() {
		t.Fatal("the run ended by itself")
	}
	host.Kill()
	testrig.Eventually(t, "the plugins to end", func() bool { return w.plugins() == 0 })
}
