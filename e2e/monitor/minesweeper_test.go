package monitor_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

func TestChancesAreWrittenOnTheBoard(t *testing.T) {
	t.Parallel()
	p := start(t, "run", filepath.Join(testrig.Root(), "configs", "minesweeper.yaml"), "--json", "--set", "seed=1", "--set", "minesweeper.games=0", "--set", "delays.think=200ms")
	page := open(t, p, browser.Options{Width: 1440, Height: 860, Dark: true})
	browser.Eval[bool](page, `(window.written = new Set(), (fill => CanvasRenderingContext2D.prototype.fillText = function (text, x, y) {
		if (this.canvas.id == "board") written.add(text);
		fill.call(this, text, x, y);
	})(CanvasRenderingContext2D.prototype.fillText), true)`)
	page.Until(`written.has("0") && written.has("100") && [...written].some(text => text > 9 && text < 100)`)
	page.Expect("#choices thead", "risk")
	page.Screenshot("monitor-chances")
}

func TestAGameThatNamesItsCellsSavesOnlyItsPlace(t *testing.T) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", "game: minesweeper\ndisplay: {use: minefield, cols: 9, rows: 9}\n")
	s := editor{Page: open(t, start(t, "calibrate", config, "--by-hand"), browser.Options{Width: 1440, Height: 860})}
	s.settle()
	s.press("#save")
	s.Screenshot("calibrate-faces")
	saved := content(t, config)
	wantIn(t, saved, "region: {x: 24, y: 72, width: 216, height: 216}", "rows: 9")
	if strings.Contains(saved, "palette") || strings.Contains(saved, "looks") {
		t.Errorf("saved:\n%s", saved)
	}
}
