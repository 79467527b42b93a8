package monitor_test

import (
	"image"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

// Two levels of one game. The first has a striped red piece at 2,2, and the second has others.
const (
	firstLevel  = "#gbypr# byprgby prRbypr gbcccgb yprgbyp #rbgpy#"
	secondLevel = "rgb#prg byp#gBy prgbypr cbYprgc cprgbyc rrbgpyb"
)

func TestTeachASpecialPieceAndABlocker(t *testing.T) {
	t.Parallel()
	config := bareConfig(t)
	p := start(t, "calibrate", config, "--by-hand", "--image", drawScreen(t, firstLevel))
	s := editor{open(t, p, browser.Options{Width: 1440, Height: 1000}), drawnScreen.Size()}
	s.near(drawnBoard)
	s.Expect("#verdict", "35 of 38 cells are named")

	s.Click(`#unknown-groups button[aria-label^="3 unknown"]`)
	s.Expect("#teach-cell", "reads as unknown, with 2 like it")
	s.Set("#teach-other", "2")
	s.Screenshot("teach-blocker")
	s.press("#teach-apply")
	s.Expect("#verdict", "38 of 38 cells are named")
	s.Until(`unknown.hidden`)

	striped := drawnBoard.Min.Add(image.Pt(2*50+25, 2*50+25))
	s.Do(chromedp.MouseClickXY(s.at(striped)))
	s.Expect("#teach-cell", "Cell 2,2 reads as red")
	s.Set("#teach-special", "-")
	s.press("#teach-apply")
	s.Do(chromedp.MouseClickXY(s.at(striped)))
	s.Until(`document.getElementById("teach-special").value == "-"`)
	s.Screenshot("teach-special")
	s.press("#save")
	s.Expect("#save-note", "Saved in")
	s.Do(phoneWidth)
	s.Until(`document.documentElement.scrollWidth <= innerWidth`)
	s.Screenshot("teach-phone")
	s.Click("#done")
	p.Wait()

	var read struct{ Position string }
	finish(t, 0, "read", config, "--image", drawScreen(t, secondLevel), "--json").LastJSON(&read)
	const want = "special: ......./.....-./......./..-..../......./.......\nACD#EAC\nDBE#CDB\nEACDBEA\n2DBEAC2\n2EACDB2\nAADCEBD\n"
	if read.Position != want {
		t.Errorf("read\n%swant\n%s", read.Position, want)
	}
}
