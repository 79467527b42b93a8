package monitor_test

import (
	"fmt"
	"image"
	"path/filepath"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

func TestTeachTheButtonOfAnUnknownScreen(t *testing.T) {
	t.Parallel()
	screen, gotIt := image.Pt(496, 560), image.Rect(102, 377, 242, 427)
	config := testrig.WriteFile(t, "game.yaml", fmt.Sprintf(`game: match3
solver: classic
display: {use: practice, window: "^Practice$", mode: levels}
buttons:
  - {picture: %q, means: won} # my own words
`, filepath.Join(testrig.Root(), "plugins", "match3", "demo", "next.png")))
	p := start(t, "run", config)
	s := editor{open(t, p, browser.Options{Width: 1440, Height: 1000}), screen}
	s.Until(`!stranded.hidden`)
	s.Screenshot("unknown-screen")
	s.Click("#stranded-teach")
	s.Expect("#buttons", "next.png · won")

	s.drag(image.Pt(100, 236), image.Pt(140, 256)) // bare paper
	s.Keys("got it" + kb.Enter)
	s.Expect("#fault", "cannot name a button")
	s.retype("#button-name", "got-it"+kb.Enter)
	s.Expect("#fault", "no text or sign")
	s.drag(gotIt.Min, gotIt.Max)
	s.Screenshot("button-marked")
	s.Keys(kb.Enter)
	s.Expect("#button-help", "Saved as game.got-it.png")
	s.Until(`[...document.querySelectorAll("#buttons img")].filter(img => img.naturalWidth > 0).length == 2`)
	wantIn(t, content(t, config), "# my own words\n  - {picture: game.got-it.png}\n")

	s.Do(phoneWidth)
	s.Until(`document.documentElement.scrollWidth <= innerWidth`)
	s.Screenshot("buttons-phone")
	s.Click("#tab-run")
	s.Click("#pause")
	s.Until(`Number(moves.textContent) >= 1 && stranded.hidden`)

	s.openCalibrate()
	s.press(`#buttons button[aria-label="Remove next.png"]`)
	s.Until(`buttons.children.length == 1`)
	wantIn(t, content(t, config), "buttons:\n  - {picture: game.got-it.png}\n")
}
