package monitor_test

import (
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

var (
	phoneWidth = chromedp.EmulateViewport(390, 800)
	reload     = chromedp.Reload()
)

// A sheet is the calibration page, showing a picture of some size.
type sheet struct {
	*browser.Page
	size image.Point
}

// settle waits for the host's answer to the last change.
func (s sheet) settle() { s.Until(`calibrating.ariaBusy == "false"`) }

// at returns where a pixel of the picture is in the viewport. The picture fills its canvas, but for a margin.
func (s sheet) at(p image.Point) (x, y float64) {
	const margin = 10
	s.settle()
	left, top := s.Point("#sheet", 0, 0)
	right, bottom := s.Point("#sheet", 1, 1)
	scale := min((right-left-2*margin)/float64(s.size.X), (bottom-top-2*margin)/float64(s.size.Y))
	return (left+right)/2 + scale*float64(2*p.X-s.size.X)/2, (top+bottom)/2 + scale*float64(2*p.Y-s.size.Y)/2
}

func (s sheet) drag(from, to image.Point) {
	x1, y1 := s.at(from)
	x2, y2 := s.at(to)
	s.Do(chromedp.DragAndDropXY(x1, y1, x2, y2))
	s.settle()
}

func (s sheet) change(selector, value string) {
	s.Set(selector, value)
	s.settle()
}

func (s sheet) press(selector string) {
	s.Click(selector)
	s.settle()
}

// near waits for the region to be within two pixels of r.
func (s sheet) near(r image.Rectangle) {
	s.Until(fmt.Sprintf(`[x.value - %d, y.value - %d, +x.value + +width.value - %d, +y.value + +height.value - %d].every(d => Math.abs(d) <= 2)`,
		r.Min.X, r.Min.Y, r.Max.X, r.Max.Y))
}

func nameOf(kind string) string { return fmt.Sprintf(`#kinds input[aria-label="Name of %s"]`, kind) }

func TestCalibrateByHand(t *testing.T) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", "# my own words\ngame: match3 # and these\n")
	picture := drawScreen(t, drawnRows)
	p := start(t, "calibrate", config, "--by-hand", "--image", picture)
	s := sheet{open(t, p, browser.Options{Width: 1440, Height: 860}), drawnScreen.Size()}
	s.settle()

	// A rough box snaps to the grid.
	s.press("#clear")
	s.Expect("#verdict", "Drag a box")
	s.drag(drawnBoard.Min.Add(image.Pt(-14, 9)), drawnBoard.Max.Add(image.Pt(11, -12)))
	s.near(drawnBoard)
	s.Until(`cols.value == 7 && rows.value == 6`)

	// Without snapping, everything is as the person puts it.
	s.press("#clear")
	s.Click("#snap")
	s.drag(drawnBoard.Min, drawnBoard.Max.Sub(image.Pt(60, 0)))
	s.Expect("#verdict", "Give the number of rows and columns")
	s.drag(drawnBoard.Max.Sub(image.Pt(60, 150)), drawnBoard.Max.Sub(image.Pt(0, 150)))
	s.near(drawnBoard)
	s.change("#cols", "99")
	s.Expect("#fault", "not 99")
	s.change("#cols", "7")
	s.change("#rows", "6")
	s.Expect("#verdict", "41 of 42 cells are named")

	s.Do(chromedp.MouseClickXY(s.at(drawnBoard.Min.Add(image.Pt(3*50+25, 2*50+25)))))
	s.Expect("#teach-cell", "Cell 3,2 reads as unknown")
	s.Screenshot("calibrate-desktop")
	s.Click("#teach-name")
	s.Keys("pearl" + kb.Enter)
	s.Expect("#verdict", "42 of 42 cells are named")

	s.change(nameOf("red"), "green")
	s.Expect("#fault", `already a kind "green"`)
	s.change(nameOf("red"), "ruby: <b>")
	s.change(`#kinds select[aria-label="Merge yellow into"]`, "green")
	s.press("#undo")
	s.change(`#kinds select[aria-label="Merge purple into"]`, "blue")

	s.Do(phoneWidth, reload) // which loses nothing
	s.Point(nameOf("pearl"), 0, 0)
	s.Until(`document.documentElement.scrollWidth <= innerWidth`)
	s.Click("#zoom")
	s.Screenshot("calibrate-phone")
	s.press("#save")
	s.Expect("#save-note", "Saved in")
	s.Click("#done")
	s.Expect("#ended", "Done")
	if status := p.Wait(); status != 0 {
		t.Fatalf("calibrate ended with %d", status)
	}

	wantIn(t, content(t, config), "# my own words", "# and these")
	var read struct{ Cells [][]string }
	finish(t, 0, "read", config, "--image", picture, "--json").LastJSON(&read)
	names := map[rune]string{'r': "ruby: <b>", 'g': "green", 'b': "blue", 'y': "yellow", 'p': "blue", 'w': "pearl"}
	for y, row := range strings.Fields(drawnRows) {
		for x, letter := range row {
			if got := read.Cells[y][x]; got != names[letter] {
				t.Errorf("cell %d,%d reads as %q, want %q", x, y, got, names[letter])
			}
		}
	}
}

func TestCalibrateDuringARun(t *testing.T) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", practice)
	p := start(t, "run", config)
	s := sheet{Page: open(t, p, browser.Options{Dark: true})}
	s.Expect("#legend", "red")
	s.press("#tab-calibrate")
	s.Expect("#phase", "paused")
	s.near(image.Rect(32, 96, 416, 480))
	s.change(nameOf("red"), "ruby")
	s.press("#retake")
	s.press("#save")
	s.Expect("#save-note", "Saved in")
	s.Screenshot("calibrate-run")
	p.Expect("reloaded")

	s.Click("#tab-run")
	made := s.Text("#moves")
	s.Click("#pause")
	s.Expect("#legend", "ruby")
	s.Until(`Number(moves.textContent) > 1 + ` + made)
	wantIn(t, content(t, config), "# my own words", "ruby:", "rows: 8", `window: "^Practice$"`)
}

func TestTheDemoCannotSave(t *testing.T) {
	t.Parallel()
	p := start(t, "demo", "--set", "limits.time=0s", "--set", "limits.moves=0", "--set", "solver=classic", "--set", "display.clock=1h")
	s := sheet{Page: open(t, p, browser.Options{})}
	s.Expect("#legend", "red")
	s.press("#tab-calibrate")
	s.Expect("#save-note", "The demo has no file to save to")
	s.Until(`save.disabled`)
}
