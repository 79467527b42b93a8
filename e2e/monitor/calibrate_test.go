package monitor_test

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

const canvas = "#calibrating .canvas canvas"

var (
	phoneWidth = chromedp.EmulateViewport(390, 800)
	reload     = chromedp.Reload()
)

// An editor is the calibration page, showing a picture of some size.
type editor struct {
	*browser.Page
	size image.Point
}

// settle waits for the host's answer to the last change.
func (s editor) settle() { s.Until(`calibrating.ariaBusy == "false"`) }

// at returns where a pixel of the picture is in the viewport. The picture fills its canvas, but for a margin.
func (s editor) at(p image.Point) (x, y float64) {
	const margin = 10
	s.settle()
	left, top := s.Point(canvas, 0, 0)
	right, bottom := s.Point(canvas, 1, 1)
	scale := min((right-left-2*margin)/float64(s.size.X), (bottom-top-2*margin)/float64(s.size.Y))
	return (left+right)/2 + scale*float64(2*p.X-s.size.X)/2, (top+bottom)/2 + scale*float64(2*p.Y-s.size.Y)/2
}

func (s editor) drag(from, to image.Point) {
	x1, y1 := s.at(from)
	x2, y2 := s.at(to)
	s.Do(chromedp.DragAndDropXY(x1, y1, x2, y2))
	s.settle()
}

func (s editor) change(selector, value string) {
	s.Set(selector, value)
	s.settle()
}

func (s editor) press(selector string) {
	s.Click(selector)
	s.settle()
}

// near waits for the region to be within two pixels of r.
func (s editor) near(r image.Rectangle) {
	s.Until(fmt.Sprintf(`[x.value - %d, y.value - %d, +x.value + +width.value - %d, +y.value + +height.value - %d].every(d => Math.abs(d) <= 2)`,
		r.Min.X, r.Min.Y, r.Max.X, r.Max.Y))
}

// retype types over a field's text, and leaves the focus there.
func (s editor) retype(selector, text string) {
	s.Click(selector)
	browser.Eval[chromedp.Void](s.Page, `document.activeElement.select()`)
	s.Keys(text)
}

func (s editor) merge(from, into string) {
	for list, name := range map[string]string{"#merge-from": from, "#merge-into": into} {
		s.Set(list, browser.Eval[string](s.Page, fmt.Sprintf(`[...document.querySelector(%q).options].find(o => o.text == %q).value`, list, name)))
	}
	s.press("#merge")
}

// byHand calibrates a config by hand on a picture of drawnRows, in a new tab of the browser.
func byHand(t *testing.T, b *browser.Page, options browser.Options, config string) (editor, *testrig.Process) {
	t.Helper()
	p := start(t, "calibrate", config, "--by-hand", "--image", drawScreen(t, drawnRows))
	s := editor{b.Tab(t, address(p), options), drawnScreen.Size()}
	s.settle()
	return s, p
}

func bareConfig(t *testing.T) string {
	t.Helper()
	return testrig.WriteFile(t, "game.yaml", "# my own words\ngame: match3 # and these\n")
}

// whiteCell is the middle of the one cell that no kind fits.
var whiteCell = drawnBoard.Min.Add(image.Pt(3*50+25, 2*50+25))

func nameOf(kind string) string { return fmt.Sprintf(`#kinds input[aria-label="Name of %s"]`, kind) }

// inTabs runs each check in tabs of one Chromium.
func inTabs(t *testing.T, options browser.Options, checks map[string]func(*testing.T, *browser.Page)) {
	t.Helper()
	b := browser.Open(t, "about:blank", options)
	for name, check := range checks {
		t.Run(name, func(t *testing.T) { check(t, b) })
	}
}

func TestCalibrateByHand(t *testing.T) {
	t.Parallel()
	inTabs(t, browser.Options{}, map[string]func(*testing.T, *browser.Page){
		"start to finish": markTeachAndSave, "second tab": secondTab, "done": doneAsks, "wrong grid": wrongGrid, "one kind": oneKind,
		"window": windowAndPicture, "rename": renameAndGoOn, "arrow keys": arrowKeys, "error": errorText,
		"correction on a phone": phoneCorrection, "swipe": phoneSwipe, "narrow": narrowList,
	})
}

func markTeachAndSave(t *testing.T, b *browser.Page) {
	config := bareConfig(t)
	s, p := byHand(t, b, browser.Options{Width: 1440, Height: 860}, config)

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

	s.Do(chromedp.MouseClickXY(s.at(whiteCell)))
	s.Expect("#teach-cell", "Cell 3,2 reads as unknown")
	s.Screenshot("calibrate-desktop")
	s.Click("#teach-name")
	s.Keys("pearl" + kb.Enter)
	s.Expect("#verdict", "42 of 42 cells are named")

	s.change(nameOf("red"), "green")
	s.Expect("#fault", `already a kind "green"`)
	s.change(nameOf("red"), "ruby: <b>")
	s.merge("yellow", "green")
	s.press("#undo")
	s.merge("purple", "blue")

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
	finish(t, 0, "read", config, "--image", drawScreen(t, drawnRows), "--json").LastJSON(&read)
	names := map[rune]string{'r': "ruby: <b>", 'g': "green", 'b': "blue", 'y': "yellow", 'p': "blue", 'w': "pearl"}
	for y, row := range strings.Fields(drawnRows) {
		for x, letter := range row {
			if got := read.Cells[y][x]; got != names[letter] {
				t.Errorf("cell %d,%d reads as %q, want %q", x, y, got, names[letter])
			}
		}
	}
}

func secondTab(t *testing.T, b *browser.Page) {
	config := bareConfig(t)
	first, p := byHand(t, b, browser.Options{}, config)
	second := editor{Page: b.Tab(t, address(p), browser.Options{})}
	second.settle()
	first.change(nameOf("red"), "ruby")
	second.Point(nameOf("ruby"), 0, 0)

	// A tab that has missed a change cannot save.
	before := content(t, config)
	answer := browser.Eval[string](second.Page, `fetch("draft/save", {method: "POST", body: '{"revision": 1}'}).then(r => r.text())`)
	if !strings.Contains(answer, "changed in another tab") || content(t, config) != before {
		t.Errorf("a stale save is answered with %q, and leaves:\n%s", answer, content(t, config))
	}
	second.press("#save")
	first.Expect("#save-note", "Saved in")
	second.Click("#done")
	first.Expect("#ended", "Done")
}

func doneAsks(t *testing.T, b *browser.Page) {
	s, p := byHand(t, b, browser.Options{}, bareConfig(t))
	wantIn(t, s.Answer("#done", false), "not saved") // the board was found, and nothing edited
	s.press("#save")
	s.retype(nameOf("red"), "ruby")
	s.Answer("#done", true) // the name was never entered
	if status := p.Wait(); status != 0 {
		t.Errorf("calibrate ended with %d", status)
	}
}

func wrongGrid(t *testing.T, b *browser.Page) {
	config := bareConfig(t)
	s, _ := byHand(t, b, browser.Options{}, config)
	s.change("#height", "200")
	s.change("#rows", "4")
	wantIn(t, s.Answer("#save", false), "6 rows and 7 columns, not 4 and 7")
	s.settle()
	if strings.Contains(content(t, config), "rows") {
		t.Error("the grid was saved against the answer")
	}
	s.Answer("#save", true)
	s.Expect("#save-note.warn", "Saved in game.yaml. But the board seems")
	s.Screenshot("calibrate-doubt")
}

func oneKind(t *testing.T, b *browser.Page) {
	s, _ := byHand(t, b, browser.Options{}, bareConfig(t))
	for _, name := range []string{"green", "blue", "yellow", "purple"} {
		s.merge(name, "red")
	}
	s.Expect("#save-note.bad", "at least 3 kinds, not 1")
	s.Until(`save.disabled`)
}

func windowAndPicture(t *testing.T, b *browser.Page) {
	const region = "region: {x: 20, y: 30, width: 350, height: 300}"
	config := testrig.WriteFile(t, "game.yaml", "game: match3\ndisplay: {window: Gems}\nboard:\n  "+region+"\n")
	s, _ := byHand(t, b, browser.Options{}, config)
	s.near(drawnBoard)
	s.Point("#region-note", 0, 0)
	s.press("#save")
	s.Expect("#save-note.warn", "The region is not saved")
	s.Screenshot("calibrate-window")
	wantIn(t, content(t, config), region, "rows: 6", "cols: 7", "red:", "looks:")
}

func renameAndGoOn(t *testing.T, b *browser.Page) {
	config := bareConfig(t)
	s, _ := byHand(t, b, browser.Options{}, config)
	s.retype(nameOf("red"), "ruby"+kb.Tab)
	s.Point(nameOf("ruby"), 0, 0)
	s.Keys("gold" + kb.Enter)
	s.Point(nameOf("gold"), 0, 0)

	// The answer to a renaming arrives in the middle of the next click.
	s.Do(chromedp.MouseClickXY(s.at(whiteCell)))
	s.retype(nameOf("green"), "jade")
	x, y := s.Point(`#teach-kinds :nth-child(3)`, 0.3, 0.5)
	s.Do(chromedp.MouseEvent(chromedp.MousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	s.Until(`performance.getEntriesByType("resource").filter(r => r.name.endsWith("draft/rename")).length == 3`)
	s.Do(chromedp.MouseEvent(chromedp.MouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
	s.Expect("#verdict", "42 of 42")

	s.press("#save")
	s.retype(nameOf("blue"), "sky")
	s.press("#save")
	wantIn(t, content(t, config), "ruby:", "gold:", "jade:", "sky:")
}

func arrowKeys(t *testing.T, b *browser.Page) {
	s, _ := byHand(t, b, browser.Options{}, bareConfig(t))
	browser.Eval[chromedp.Void](s.Page, `document.getElementById("merge-from").focus()`)
	s.Keys(kb.ArrowDown + kb.Tab + kb.ArrowDown + kb.ArrowDown)
	s.settle()
	if n := s.Count("#kinds li"); n != 5 {
		t.Fatalf("going through a list leaves %d kinds of 5", n)
	}
	s.Keys(kb.Tab + kb.Enter)
	s.Until(`kinds.children.length == 4`)

	browser.Eval[chromedp.Void](s.Page, `picture.focus()`)
	s.Keys(strings.Repeat(kb.ArrowRight, 4) + kb.ArrowDown + kb.ArrowDown)
	s.Expect("#teach-cell", "Cell 3,2 reads as unknown")
	s.Keys(kb.Enter + kb.Enter)
	s.Expect("#verdict", "42 of 42")
}

func errorText(t *testing.T, b *browser.Page) {
	config := bareConfig(t)
	cmd := testrig.Gridpilot(t, "calibrate", "game.yaml", "--by-hand", "--image", drawScreen(t, drawnRows))
	cmd.Dir = filepath.Dir(config)
	s := editor{Page: b.Tab(t, address(testrig.Start(t, cmd)), browser.Options{})}
	s.settle()
	if err := os.Remove(config); err != nil {
		t.Fatal(err)
	}
	s.press("#save")
	wantIn(t, s.Text("#fault"), "game.yaml: no such file")
}

var smallPhone = browser.Options{Width: 320, Height: 568, Phone: true}

func phoneCorrection(t *testing.T, b *browser.Page) {
	s, _ := byHand(t, b, smallPhone, bareConfig(t))
	s.Do(chromedp.TapXY(s.at(whiteCell)))
	s.Expect("#teach-cell", "Cell 3,2")
	s.Until(`(r => r.height > 0 && r.top >= 0 && r.bottom <= innerHeight)(teach.getBoundingClientRect())`)
	s.Screenshot("calibrate-correction")
	s.Tap("#teach-kinds button")
	s.Expect("#verdict", "42 of 42")
}

func phoneSwipe(t *testing.T, b *browser.Page) {
	s, _ := byHand(t, b, browser.Options{Width: 390, Height: 700, Phone: true}, bareConfig(t))
	s.press("#clear")
	s.Tap("#touch-marks")
	x1, y1 := s.at(drawnBoard.Min)
	x2, y2 := s.at(drawnBoard.Max)
	s.Swipe(x1, y1, x2, y2)
	s.near(drawnBoard)

	s.Tap("#touch-marks")
	s.Until(`!document.getElementById("touch-marks").checked`)
	x, y := s.at(whiteCell)
	before := browser.Eval[float64](s.Page, `scrollY`)
	s.Swipe(x, y, x, y-90)
	s.Until(fmt.Sprintf(`scrollY > %v + 40`, before))
	s.near(drawnBoard)
}

func narrowList(t *testing.T, b *browser.Page) {
	s, _ := byHand(t, b, smallPhone, bareConfig(t))
	s.change(nameOf("red"), "striped cherry")
	s.Screenshot("calibrate-narrow")
	if !browser.Eval[bool](s.Page, `[...kinds.querySelectorAll("input")].every(e => e.scrollWidth <= e.clientWidth) && document.documentElement.scrollWidth <= 320`) {
		t.Error("a name is cut off, or the page is too wide")
	}
	if lines := browser.Eval[int](s.Page, `(tally => {
		tally.textContent = "×2170";
		const text = new Range();
		text.selectNodeContents(tally);
		return text.getClientRects().length;
	})(kinds.querySelector(".faint"))`); lines != 1 {
		t.Errorf("a count takes %d lines", lines)
	}
}
