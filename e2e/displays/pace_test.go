//go:build linux

package displays

import (
	"flag"
	"fmt"
	"hash/crc32"
	"image"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

// These tests measure the displays and the desktop on the same games: at once, or with -parallel 1 in turn.
var (
	pace     = flag.Duration("pace", 0, "play for this long on each display, and report moves a minute")
	gamePage = flag.String("page", "", "the HTML file of a match-3 game, for the browser's pace")
	moreKeys = flag.String("browser", "", "further keys of the browser display, for its pace")
)

func needPace(t *testing.T) {
	if *pace == 0 {
		t.Skip("give -pace")
	}
	t.Parallel()
}

// measure reports what a run does within -pace of its first move. It calls meanwhile often, and
// score, unless nil, for the game's own.
func measure(r *run, score func() int, meanwhile func()) {
	r.until("a first move", func() bool { return r.moves() > 0 })
	before := r.moves()
	for end := time.Now().Add(*pace); time.Now().Before(end); time.Sleep(20 * time.Millisecond) {
		meanwhile()
	}
	r.t.Logf("%.1f moves a minute", float64(r.moves()-before)/pace.Minutes())
	r.t.Logf("in all %+v, under a load of %.4s", r.stop(), procLoad())
	// Where the game is seeded, equal moves show equal readings.
	moves := regexp.MustCompile(`"cells":\S+?\]\],"event":"move"`).FindAllString(r.Stdout(), 20)
	r.t.Logf("the first %d moves have the checksum %08x", len(moves), crc32.ChecksumIEEE([]byte(strings.Join(moves, ""))))
	if score != nil {
		r.t.Logf("the game's score is %d", score())
	}
}

func procLoad() []byte {
	load, _ := os.ReadFile("/proc/loadavg") // it is only reported
	return load
}

func idle() {}

// servePage serves the folder of -page, with testdata/witness.js in that page.
func servePage(t *testing.T) (url string, score func() int) {
	if *gamePage == "" {
		t.Skip("give -page")
	}
	page, err := os.ReadFile(*gamePage)
	must(t, err)
	witness, err := os.ReadFile("testdata/witness.js")
	must(t, err)
	head := regexp.MustCompile(`(?i)<head>`).FindIndex(page)
	if head == nil {
		t.Fatal("the page has no <head>")
	}
	var last, earlier atomic.Int64
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServer(http.Dir(filepath.Dir(*gamePage))))
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%s<script>%s</script>%s", page[:head[1]], witness, page[head[1]:])
	})
	mux.HandleFunc("POST /score", func(_ http.ResponseWriter, r *http.Request) {
		n, _ := strconv.ParseInt(r.FormValue("is"), 10, 64) // the witness sends digits
		if was := last.Swap(n); n < was {                   // a new game has begun
			earlier.Add(was)
		}
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, func() int { return int(earlier.Load() + last.Load()) }
}

func TestPaceOfPageOnTheDesktop(t *testing.T) {
	needPace(t)
	url, score := servePage(t)
	x := xvfb.Start(t, xvfb.Options{Size: image.Pt(1280, 900)})
	x.Launch("chromium", ownBrowser(x.Home, "--kiosk", "--test-type", url)...)
	x.Find(` - Chromium$`)
	measure(play(t, "", x.Env()...), score, idle)
}

func TestPaceOfPageInTheBrowser(t *testing.T) {
	needPace(t)
	url, score := servePage(t)
	measure(play(t, fmt.Sprintf("display: {use: browser, url: %q, flags: [%q], %s}", url, offline, *moreKeys)), score, idle)
}

// KDiamond is untimed, on Medium, and in a window of this size.
var paceWindow = image.Rect(40, 40, 640, 740)

const playOn = "restart: [{key: enter}, {key: ctrl+n}]\nmatch3: {stuck: restart}\n"

func kdiamondOnDesktop(t *testing.T) (*xvfb.Server, *kdiamond.Game) {
	x := xvfb.Start(t, xvfb.Options{Size: image.Pt(1280, 900)})
	return x, kdiamond.Start(t, x, kdiamond.Options{Level: "Medium", Untimed: true, Content: paceWindow})
}

func kdiamondOnVirtual(t *testing.T, env []string) *run {
	config := fmt.Sprintf("display: {use: virtual, launch: [kdiamond, -qwindowgeometry, %dx%d]}", paceWindow.Dx(), paceWindow.Dy())
	return play(t, playOn+config, append(env, untimedKDiamond(t, "Medium"))...)
}

func TestPaceOfKDiamondOnTheDesktop(t *testing.T) {
	needPace(t)
	x, game := kdiamondOnDesktop(t)
	measure(play(t, playOn, x.Env()...), game.Points, idle)
}

func TestPaceOfKDiamondOnVirtualBesideABusyPointer(t *testing.T) {
	needPace(t)
	users := xvfb.Start(t, xvfb.Options{})
	at, _ := users.Pointer()
	measure(kdiamondOnVirtual(t, users.Env()), nil, func() {
		if now, down := users.Pointer(); now != at || down {
			t.Fatalf("the user's pointer was left at %v, and is at %v, pressed: %t", at, now, down)
		}
		at = image.Pt((at.X+17)%1200, (at.Y+11)%1000)
		users.MoveMouse(at)
	})
}

func TestPaceOfKDiamondOnVirtualUnderWayland(t *testing.T) {
	needPace(t)
	runtime := t.TempDir()
	must(t, os.Chmod(runtime, 0o700))
	weston := exec.Command(testrig.Need(t, "weston"), "--backend=headless-backend.so", "--socket=wayland-1", "--no-config")
	weston.Env = append(os.Environ(), "XDG_RUNTIME_DIR="+runtime)
	testrig.Start(t, weston).Expect("launching")
	session := []string{"XDG_RUNTIME_DIR=" + runtime, "WAYLAND_DISPLAY=wayland-1", "XDG_SESSION_TYPE=wayland", "QT_QPA_PLATFORM=wayland"}
	refused(t, command(t, "run", "", session...), `Wayland session.*\nhint: .*use: virtual`)
	measure(kdiamondOnVirtual(t, session), nil, idle)
}

func TestPaceOfKDiamondThroughADB(t *testing.T) {
	needPace(t)
	x, game := kdiamondOnDesktop(t)
	dir, env := installPhone(t)
	phone{States: map[string]string{"A1": "device"}, Display: x.Display, Screen: paceWindow}.save(t, dir)
	measure(play(t, "display: adb", env...), game.Points, idle)
}
