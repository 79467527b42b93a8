//go:build linux

package displays

import (
	"context"
	"fmt"
	"math"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

// offline keeps a browser from any host but the test's.
const offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"

// inBrowser returns the display section for a page, with further keys and flags.
func inBrowser(t *testing.T, page, keys string, flags ...string) string {
	return fmt.Sprintf("display: {use: browser, program: %q, url: %q, width: 640, height: 600, flags: [%q, %s], %s}\n",
		testrig.Need(t, "chromium"), page, offline, strings.Join(append(flags, "--disable-gpu"), ", "), keys)
}

// ownBrowser returns the arguments of a browser that the user starts.
func ownBrowser(profile string, more ...string) []string {
	args := []string{"--no-first-run", "--disable-background-networking", "--disable-component-update", offline, "--user-data-dir=" + profile}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	return append(args, more...)
}

// zoomed returns a profile in which pages are shown that much larger, as after Ctrl and +.
func zoomed(t *testing.T, factor float64) string {
	dir := t.TempDir()
	must(t, os.Mkdir(filepath.Join(dir, "Default"), 0o700))
	preferences := fmt.Appendf(nil, `{"partition": {"default_zoom_level": {"x": %v}}}`, math.Log(factor)/math.Log(1.2))
	must(t, os.WriteFile(filepath.Join(dir, "Default", "Preferences"), preferences, 0o600))
	return dir
}

func TestBrowserDragsAndDropsInAZoomedFrameOfAnotherSite(t *testing.T) {
	t.Parallel()
	outer, inner := newSite(t), newSite(t)
	frame := strings.Replace(inner.URL, "127.0.0.1", "localhost", 1) + "/game?by=drop"
	r := play(t, inBrowser(t, outer.URL+"/frame?src="+url.QueryEscape(frame), "profile: "+zoomed(t, 1.5)))
	r.Expect(`7 columns in 3[78]\d×`) // 252 pixels at 150%
	r.advance("by drag and drop", inner.swaps, 4)
	r.stop()
}

func TestBrowserTouchesOnADenseScreen(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	r := play(t, inBrowser(t, s.URL+"/game?by=touch", "touch: true, lossless: true", "--force-device-scale-factor=1.25"))
	r.Expect(`7 columns in 31\d×`)
	r.advance("by touch", s.swaps, 4)
	r.stop()
}

func TestBrowserPlaysOnWhateverHappens(t *testing.T) {
	t.Parallel()
	s, other, profile := newSite(t), newSite(t), t.TempDir()
	r := play(t, inBrowser(t, s.URL+"/game", "profile: "+profile)+"restart: [{key: enter}]\n", "TMPDIR=/tmp")
	r.advance("with the mouse", s.swaps, 2)
	if s.count("driven") == 0 {
		t.Error("the page cannot tell that it is driven")
	}
	if ports := r.ports(); len(ports) > 0 {
		t.Errorf("the browser listens on %v", ports)
	}
	for _, do := range []string{"reload", "alert", "open", "leave"} {
		s.have(r, do, other.URL+"/game")
		r.advance("after the page's "+do, s.swaps, 3)
	}
	if other.count("driven") == 0 || other.count("press") > 0 {
		t.Errorf("the other site was opened %d times, and pressed on %d times", other.count("driven"), other.count("press"))
	}
	r.killPart("tab", func(line string) bool { return strings.Contains(line, "--type=renderer") })
	r.advance("after a crash of the tab", s.swaps, 3)
	socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket"))
	must(t, err)
	r.killPart("browser", func(line string) bool {
		return strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type=")
	})
	r.advance("after a crash of the browser", s.swaps, 3)
	r.kill()
	if _, err := os.Lstat(filepath.Dir(socket)); err == nil {
		t.Errorf("the killed browser has left %s behind", filepath.Dir(socket))
	}
}

func TestLoggingInOnceThroughTheMonitorPage(t *testing.T) {
	t.Parallel()
	s, data := newSite(t), "XDG_DATA_HOME="+t.TempDir()
	config := inBrowser(t, s.URL+"/members", "")
	r := play(t, config, data)
	page := browser.Open(t, r.monitor(), browser.Options{})
	page.Click("#tab-screen")
	page.Until(`document.querySelector("#whole").dataset.size`)
	page.Expect("#screen-status", "no board is in sight")
	// The offer to teach a button comes a little later, and must not move the picture.
	page.Until(`!stranded.hidden && !stranded.checkVisibility() && document.querySelector("#screen-teach").checkVisibility()`)

	x, y := page.Point("#whole", 0.5, 0.5)
	page.Do(chromedp.Func(func(ctx context.Context, tab *chromedp.Target) error {
		_, err := cdp.Call(ctx, tab, input.DispatchMouseEvent, input.DispatchMouseEventParams{Type: input.DispatchMouseEventTypeMouseWheel, X: x, Y: y, DeltaX: 1, DeltaY: 1500})
		return err
	}))
	page.Expect("#phase", "paused")
	r.until("the scrolling", func() bool { return s.count("scrolled") > 0 })
	page.Click("#whole")
	typed, entered, _ := strings.Cut(password, "&")
	page.Keys(typed + "&x\b")
	page.Set("#screen-text", entered)
	page.Click("#screen-type")
	page.Screenshot("screen-tab")
	page.Click("#screen-type") // with no text, it is Enter
	r.until("the login", func() bool { return s.count("driven") > 0 })
	if n := s.count("press"); n > 0 {
		t.Errorf("%d presses were made during the pause", n)
	}
	page.Click("#pause")
	r.advance("after the login", s.swaps, 2)

	// A second run on the site gets a profile of its own.
	second := play(t, inBrowser(t, s.URL+"/game", ""), data)
	second.advance("beside the first run", second.moves, 2)
	r.advance("beside the second run", r.moves, 2)
	second.stop()
	r.stop()

	again := play(t, config, data)
	again.advance("with the login that was kept", s.swaps, 2)
	again.stop()
}

func TestBrowserAttachesToATabAndLeavesItOpen(t *testing.T) {
	t.Parallel()
	s, profile := newSite(t), t.TempDir()
	own := exec.Command(testrig.Need(t, "chromium"), ownBrowser(profile, "--headless", "--disable-gpu", "--window-size=640,600", "--remote-debugging-port=0", s.URL+"/game")...)
	mark := "TEST_GRIDPILOT_RUN=" + profile
	own.Env, own.SysProcAttr = append(os.Environ(), mark), &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	users := &run{Process: testrig.Start(t, own), t: t, mark: mark}
	t.Cleanup(users.kill)
	port := users.Expect(`DevTools listening on ws://127.0.0.1:(\d+)`)[1]
	loads := func() int { return s.count("load") + s.count("driven") }
	users.until("the page", func() bool { return loads() > 0 })

	for _, keys := range []string{"", fmt.Sprintf("url: %q", s.URL)} {
		r := play(t, fmt.Sprintf("display: {use: browser, attach: %s, %s}", port, keys))
		r.advance("in the user's tab", s.swaps, 2)
		r.stop()
	}
	if loads() != 1 {
		t.Errorf("the page was loaded %d times", loads())
	}
}
