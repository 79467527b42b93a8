//go:build linux

package displays

import (
	"flag"
	"fmt"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

// These tests measure a display against the desktop. Both play at once, and so under the same load.
var (
	pace     = flag.Duration("pace", 0, "play for this long on a display and on the desktop, and report moves a minute")
	gamePage = flag.String("page", "", "the HTML file of a match-3 game, for the browser's pace")
	moreKeys = flag.String("browser", "", "further keys of the browser display, for its pace")
)

func needPace(t *testing.T) {
	if *pace == 0 {
		t.Skip("give -pace")
	}
}

// A side is one of the runs that are compared. score gives the game's own, and may be nil.
type side struct {
	name string
	*run
	score func() int
}

// race reports what each side does within -pace, from when all have moved. It calls meanwhile often.
func race(t *testing.T, meanwhile func(), sides ...side) {
	before := make([]int, len(sides))
	for _, s := range sides {
		s.until("a first move", func() bool { return s.moves() > 0 })
	}
	for i, s := range sides {
		before[i] = s.moves()
	}
	for end := time.Now().Add(*pace); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		meanwhile()
	}
	for i, s := range sides {
		t.Logf("%s: %.1f moves a minute", s.name, float64(s.moves()-before[i])/pace.Minutes())
		_ = s.Cmd.Process.Signal(os.Interrupt) // one that has ended tells why below
	}
	for _, s := range sides {
		var all summary
		s.Wait()
		s.LastJSON(&all)
		t.Logf("%s: in all %+v", s.name, all)
		if s.score != nil {
			t.Logf("%s: the game's score is %d", s.name, s.score())
		}
		if all.End != "stopped" {
			t.Errorf("%s ended before its time", s.name)
		}
	}
}

// servePage serves the folder of -page, with testdata/witness.js in that page.
func servePage(t *testing.T) (url string, score func() int) {
	page, err := os.ReadFile(*gamePage)
	must(t, err)
	witness, err := os.ReadFile("testdata/witness.js")
	must(t, err)
	head := regexp.MustCompile(`(?i)<head>`).FindIndex(page)
	if head == nil {
		t.Fatal("the page has no <head>")
	}
	var last atomic.Int64
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir(filepath.Dir(*gamePage))))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%s<script>%s</script>%s", page[:head[1]], witness, page[head[1]:])
	})
	mux.HandleFunc("POST /score", func(_ http.ResponseWriter, r *http.Request) {
		n, _ := strconv.ParseInt(r.FormValue("is"), 10, 64) // the witness sends digits
		last.Store(n)
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, func() int { return int(last.Load()) }
}

func TestPaceOfBrowser(t *testing.T) {
	needPace(t)
	if *gamePage == "" {
		t.Skip("give -page")
	}
	theirs, theirScore := servePage(t)
	ours, ourScore := servePage(t)
	x := xvfb.Start(t, xvfb.Options{Size: image.Pt(1280, 900)})
	x.Launch("chromium", ownBrowser(x.Home, "--kiosk", "--test-type", theirs)...)
	x.Find(` - Chromium$`)
	config := fmt.Sprintf("display: {use: browser, url: %q, flags: [%q], %s}", ours, offline, *moreKeys)
	race(t, func() {}, side{"desktop", play(t, "", x.Env()...), theirScore}, side{"browser", play(t, config), ourScore})
}

// kdiamondPace races a run against one on the desktop, in an untimed game on Medium.
func kdiamondPace(t *testing.T, meanwhile func(), start func() side) {
	x := xvfb.Start(t, xvfb.Options{Size: image.Pt(1280, 900)})
	game := kdiamond.Start(t, x, kdiamond.Options{Level: "Medium", Untimed: true, Content: paceWindow})
	other := start()
	race(t, meanwhile, side{"desktop", play(t, playOn, x.Env()...), game.Points}, other)
}

const playOn = "restart: [{key: enter}, {key: ctrl+n}]\nmatch3: {stuck: restart}\n"

var paceWindow = image.Rect(40, 40, 640, 740)

func onVirtual(t *testing.T, env ...string) side {
	config := fmt.Sprintf("display: {use: virtual, launch: [kdiamond, -qwindowgeometry, %dx%d]}", paceWindow.Dx(), paceWindow.Dy())
	return side{name: "virtual", run: play(t, playOn+config, append(env, untimedKDiamond(t, "Medium"))...)}
}

func TestPaceOfVirtualBesideABusyPointer(t *testing.T) {
	needPace(t)
	users := xvfb.Start(t, xvfb.Options{})
	at, _ := users.Pointer()
	kdiamondPace(t, func() {
		if now, down := users.Pointer(); now != at || down {
			t.Fatalf("the user's pointer was left at %v, and is at %v, pressed: %t", at, now, down)
		}
		at = image.Pt((at.X+17)%1200, (at.Y+11)%1000)
		users.MoveMouse(at)
	}, func() side { return onVirtual(t, users.Env()...) })
}

func TestPaceOfVirtualUnderWayland(t *testing.T) {
	needPace(t)
	weston := exec.Command(testrig.Need(t, "weston"), "--backend=headless-backend.so", "--socket=wayland-1", "--no-config")
	runtime := t.TempDir()
	must(t, os.Chmod(runtime, 0o700))
	weston.Env = append(os.Environ(), "XDG_RUNTIME_DIR="+runtime)
	testrig.Start(t, weston).Expect("launching")
	session := []string{"XDG_RUNTIME_DIR=" + runtime, "WAYLAND_DISPLAY=wayland-1", "XDG_SESSION_TYPE=wayland", "QT_QPA_PLATFORM=wayland"}
	refused(t, command(t, "run", "", session...), `Wayland session.*\nhint: .*use: virtual`)
	kdiamondPace(t, func() {}, func() side { return onVirtual(t, session...) })
}

func TestPaceOfADB(t *testing.T) {
	needPace(t)
	kdiamondPace(t, func() {}, func() side {
		x := xvfb.Start(t, xvfb.Options{})
		game := kdiamond.Start(t, x, kdiamond.Options{Level: "Medium", Untimed: true, Content: paceWindow})
		dir, env := installPhone(t)
		phone{States: map[string]string{"A1": "device"}, Display: x.Display, Screen: paceWindow}.save(t, dir)
		return side{"adb", play(t, "display: adb", env...), game.Points}
	})
}
