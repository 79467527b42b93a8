//go:build linux

// Package kdiamond plays the real KDiamond with the real binaries. Its witnesses are the game's
// own score and the X server's record of input.
package kdiamond

import (
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

// usual is a window whose board is 704×704 on Medium.
var usual = image.Rect(100, 60, 900, 960)

const classicConfig = `game: match3
solver: classic
display: {use: desktop, window: "^KDiamond$"}
`

// A table is a desktop with a game on it, and gridpilot once it plays.
type table struct {
	*testing.T
	x    *xvfb.Server
	game *kdiamond.Game
	spy  *xvfb.Spy
	bot  *testrig.Process
	// config is the file that play runs.
	config string
}

type summary struct {
	End           string
	Moves, Misses int
}

func newTable(t *testing.T, options kdiamond.Options) *table {
	t.Helper()
	x := xvfb.Start(t, xvfb.Options{})
	tb := &table{T: t, x: x, game: kdiamond.Start(t, x, options), spy: x.StartSpy()}
	t.Cleanup(func() {
		if t.Failed() {
			tb.keepScreenshot()
		}
	})
	return tb
}

// newCalibratedTable has a game on Medium, and a config that calibration has filled in. The
// short tests leave the clock out, which a slow machine could run down.
func newCalibratedTable(t *testing.T, options kdiamond.Options) *table {
	t.Helper()
	options.Level, options.Content = "Medium", usual
	tb := newTable(t, options)
	tb.calibrate(classicConfig)
	return tb
}

// calibrate writes the table's config, and has calibration fill it in.
func (tb *table) calibrate(config string) {
	tb.Helper()
	tb.config = testrig.WriteFile(tb, "game.yaml", config)
	if status := testrig.Start(tb, tb.x.Gridpilot("calibrate", tb.config, "--yes")).Wait(); status != 0 {
		tb.Fatalf("calibrate ended with status %d", status)
	}
}

// useShippedConfig takes a copy, so that nothing is written into the checkout.
func (tb *table) useShippedConfig() {
	tb.Helper()
	dir := tb.TempDir()
	tb.must(os.CopyFS(dir, os.DirFS(filepath.Join(testrig.Root(), "configs"))))
	tb.config = filepath.Join(dir, "kdiamond.yaml")
}

func (tb *table) must(err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// keepScreenshot saves the screen where "go test -artifacts" keeps it.
func (tb *table) keepScreenshot() {
	file, err := os.Create(filepath.Join(tb.ArtifactDir(), "screen.png"))
	tb.must(err)
	defer file.Close()
	tb.must(png.Encode(file, tb.x.Screenshot()))
}

// play starts gridpilot. Each of sets is a key=value.
func (tb *table) play(sets ...string) {
	tb.Helper()
	args := []string{"run", tb.config, "--json", "--verbose"}
	for _, set := range sets {
		args = append(args, "--set", set)
	}
	tb.bot = testrig.Start(tb, tb.x.Gridpilot(args...))
}

// finish waits for the run to end well and in the way given, with the button up.
func (tb *table) finish(end string) (s summary) {
	tb.Helper()
	status := tb.bot.Wait()
	if tb.bot.LastJSON(&s); status != 0 || s.End != end {
		tb.Fatalf("the run ended with status %d and %+v, want 0 and %q", status, s, end)
	}
	if _, down := tb.x.Pointer(); down {
		tb.Error("the button was left down")
	}
	return s
}

// await waits for a condition, which a run that has ended cannot meet.
func (tb *table) await(what string, condition func() bool) {
	tb.Helper()
	testrig.Eventually(tb, what, func() bool {
		exited := tb.bot.Exited()
		met := condition()
		if exited && !met {
			tb.Fatalf("gridpilot ended while we waited for %s", what)
		}
		return met
	})
}

func (tb *table) awaitPoints() {
	tb.Helper()
	before := tb.game.Points()
	tb.await(fmt.Sprint("a score above ", before), func() bool { return tb.game.Points() > before })
}

// awaitDrag returns while the button is down.
func (tb *table) awaitDrag() {
	tb.Helper()
	tb.await("a drag", func() bool { _, down := tb.x.Pointer(); return down })
}

// audit takes the presses since the last audit, and fails for one in none of the places.
func (tb *table) audit(places ...image.Rectangle) (presses []xvfb.Input, now time.Duration) {
	tb.Helper()
	inputs, now := tb.spy.Take()
	for _, input := range inputs {
		if input.Kind == xproto.ButtonPress {
			presses = append(presses, input)
			if !slices.ContainsFunc(places, input.At.In) {
				tb.Errorf("a click at %v, %v ago, which is in none of %v", input.At, now-input.Time, places)
			}
		}
	}
	return presses, now
}
