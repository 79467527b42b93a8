package monitor_test

import (
	"fmt"
	"net"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

// colours is a script that counts the different colours on a canvas, roughly.
func colours(id string) string {
	return fmt.Sprintf(`(c => new Set(new Uint32Array(c.getContext("2d").getImageData(0, 0, c.width, c.height).data.buffer)
		.filter((_, i) => i %% 7 == 0)).size)(document.getElementById(%q))`, id)
}

func TestWatchAndSteer(t *testing.T) {
	t.Parallel()
	const markup = "<img src=x onerror=alert(1)>"
	config := testrig.WriteFile(t, "game.yaml", practice+practiceBoard)
	finish(t, 0, "calibrate", config, "--yes")
	named := strings.Replace(content(t, config), "red:", strconv.Quote(markup)+":", 1)
	p := start(t, "run", testrig.WriteFile(t, "named.yaml", strings.Replace(named, "game.looks.json", strings.TrimSuffix(config, "yaml")+"looks.json", 1)), "--json")
	page := open(t, p, browser.Options{Width: 1440, Height: 860, Dark: true})

	page.Until(`Number(moves.textContent) >= 3`)
	page.Until(colours("board") + " > 2000")
	page.Until(colours("pace") + " > 3 && " + colours("time") + " > 3")
	page.Expect("#solver", "classic")
	page.Expect("#choices thead", "pairs")
	page.Expect("#choices tr.chosen", "↔")
	page.Expect("#time-legend", "solving")
	page.Expect("#score", "level")
	page.Expect("#legend", markup)
	if n := page.Count("#legend img"); n > 0 {
		t.Error("a kind's name was taken for markup")
	}

	// The move on show is the one that is held once the game has counted all that went before.
	page.Click("#pause")
	page.Expect("#phase", "paused")
	page.Screenshot("monitor-desktop")
	before := browser.Eval[int](page, `Number(moves.textContent)`)
	for range 2 {
		made := browser.Eval[int](page, `Number(moves.textContent)`)
		page.Click("#step")
		page.Until(fmt.Sprintf(`Number(moves.textContent) > %d`, made))
	}
	elapsed := page.Text("#elapsed")
	page.Until(fmt.Sprintf(`elapsed.textContent != %q`, elapsed))
	if after := browser.Eval[int](page, `Number(moves.textContent)`); after > before+3 {
		t.Errorf("two steps, and at most one move under way, led from move %d to %d", before, after)
	}
	page.Expect("#phase", "paused")

	page.Do(phoneWidth, reload) // a page that opens on a paused run still gets a picture
	page.Until(colours("board") + " > 2000")
	page.Until(`document.documentElement.scrollWidth <= innerWidth`)
	page.Screenshot("monitor-phone")
	page.Expect("#pause", "Resume")
	page.Click("#pause")
	page.Until(fmt.Sprintf(`Number(moves.textContent) > %d`, before+3))

	page.Click("#stop")
	page.Expect("#ended", "The run has ended: stopped from the monitor page")
	var summary struct{ End string }
	if status := p.Wait(); status != 0 {
		t.Errorf("a stop from the page gave the status %d", status)
	}
	if p.LastJSON(&summary); summary.End != "stopped" {
		t.Errorf("the run ended with %q", summary.End)
	}
}

func TestGameWithoutAScreen(t *testing.T) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", "game: gomoku\nsolver: classic\nseed: 1\ndelays: {think: 100ms}\ngomoku: {player: solver, opponent: classic, games: 1000}\n")
	p := start(t, "run", config)
	page := open(t, p, browser.Options{})
	page.Until(`Number(moves.textContent) >= 8`)
	page.Click("#pause")
	page.Expect("#phase", "paused")
	page.Expect("#legend", "black")
	page.Expect("#solver", "classic")
	page.Until(colours("board") + " > 10 && choices.rows.length > 1 && tabs.hidden")
	page.Screenshot("monitor-gomoku")
	p.Kill()
	page.Expect("#ended", "does not answer")
}

func TestLearnANewKind(t *testing.T) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", practice+practiceBoard)
	finish(t, 0, "calibrate", config, "--yes", "--set", "display.kinds=6")
	p := start(t, "run", config)
	page := open(t, p, browser.Options{})
	page.Expect("#offers", "“white”")
	page.Screenshot("monitor-offer")
	page.Click("#offers button")
	page.Expect("#legend", "white")
	page.Until(`offers.childElementCount == 0`)
	wantIn(t, content(t, config), "# my own words", "white:")
}

func TestAddress(t *testing.T) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", practice+practiceBoard)
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	wantIn(t, finish(t, 1, "run", config, "--monitor", taken.Addr().String()).Stderr(), "the monitor page cannot be served", "hint: choose another port")
	wantIn(t, finish(t, 2, "run", config, "--monitor", "0.0.0.0:0").Stderr(), "is not loopback")
	if p := finish(t, 0, "run", config, "--monitor", "OFF", "--set", "limits.moves=1"); strings.Contains(p.Stdout(), "monitor") {
		t.Errorf("an address is printed though the page is off:\n%s", p.Stdout())
	}

	url := address(start(t, "run", config, "--monitor", "localhost:0"))
	root := url[:strings.LastIndex(strings.TrimSuffix(url, "/"), "/")+1]
	for _, c := range []struct {
		url, origin, body string
		want              int
	}{
		{url + "pause", "", "{}", http.StatusOK},
		{root + "stop", "", "{}", http.StatusForbidden},
		{url + "stop", "http://games.example", "{}", http.StatusForbidden},
		{url + "stop", "", "{", http.StatusBadRequest},
		{url + "learn", "", `{"name": "mauve"}`, http.StatusBadRequest},
		{url + "draft/save", "", "{}", http.StatusBadRequest},
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, c.url, strings.NewReader(c.body))
		if c.origin != "" {
			request.Header.Set("Origin", c.origin)
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%+v got %s", c, response.Status)
		}
	}
}
