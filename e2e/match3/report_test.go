package match3_test

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

// shortGames is a practice game that soon has no move left, and is then restarted.
func shortGames(t *testing.T, set ...string) []string {
	t.Helper()
	return runArgs(practice(t, 5, "mode: untimed"), append(set, "match3.stuck=restart", "restart=[{key: enter}, {key: ctrl+n}]")...)
}

func TestTheReportShowsTheGamesOfTheSummary(t *testing.T) {
	t.Parallel()
	var s struct {
		Report string
		Moves  int
		Games  []struct{ Moves int }
	}
	_, p := finish(t, testrig.Gridpilot(t, shortGames(t, "limits.moves=30")...), 0)
	p.LastJSON(&s)
	moves := 0
	for _, game := range s.Games {
		moves += game.Moves
	}
	if len(s.Games) < 2 || moves != s.Moves || p.Count(`"event":"game"`) != len(s.Games) {
		t.Fatalf("got %+v", s)
	}

	page := browser.Open(t, "file://"+s.Report, browser.Options{Width: 360, Height: 740, Phone: true, Dark: true})
	page.Expect("#ended", strconv.Itoa(len(s.Games)))
	page.Expect("#end", "the limit of 30 moves")
	page.Until(`(img => (img.scrollIntoView(), img.naturalWidth > 0))(document.querySelector("#games img"))`)
	if page.Count("#games img") != len(s.Games) || browser.Eval[int](page, "document.documentElement.scrollWidth") > 360 {
		t.Error("an ending has no picture, or the page is wider than a phone")
	}
	page.Screenshot("report")
}

func TestARunThatIsKilledLeavesAReport(t *testing.T) {
	t.Parallel()
	p := testrig.Start(t, testrig.Gridpilot(t, shortGames(t)...))
	holds := func(text string) bool {
		path := regexp.MustCompile(`report: (.*)\n`).FindStringSubmatch(p.Stderr())
		if path == nil {
			return false
		}
		page, _ := os.ReadFile(path[1])
		return strings.Contains(string(page), text)
	}
	testrig.Eventually(t, "the first game in the report", func() bool { return holds("Game 1 ended") })
	if p.Kill(); !holds("while the run went on") || !holds("</html>") {
		t.Error("the report is not whole")
	}
}
