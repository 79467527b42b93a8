package monitor_test

import (
	"bytes"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
	"github.com/gridpilot/gridpilot/sdk"
)

// The boxes around the two numbers of drawNumbers.
var scoreBox, movesBox = image.Rect(25, 100, 235, 144), image.Rect(25, 200, 135, 244)

// drawNumbers writes a screenshot of drawnRows with two texts beside the board, and returns its path.
func drawNumbers(t *testing.T, score, moves string) string {
	t.Helper()
	board, err := png.Decode(strings.NewReader(content(t, drawScreen(t, drawnRows))))
	if err != nil {
		t.Fatal(err)
	}
	picture := image.NewRGBA(drawnScreen)
	draw.Draw(picture, drawnScreen, board, image.Point{}, draw.Src)
	parsed, err := opentype.Parse(gobold.TTF)
	if err != nil {
		t.Fatal(err)
	}
	face, err := opentype.NewFace(parsed, &opentype.FaceOptions{Size: 26, DPI: 72})
	if err != nil {
		t.Fatal(err)
	}
	for box, text := range map[image.Rectangle]string{scoreBox: score, movesBox: moves} {
		(&font.Drawer{Dst: picture, Src: image.White, Face: face, Dot: fixed.P(box.Min.X+15, box.Max.Y-13)}).DrawString(text)
	}
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return testrig.WriteFile(t, "numbers.png", data.String())
}

func valueOf(name string) string {
	return fmt.Sprintf(`#numbers input[aria-label="Value of %s"]`, name)
}

// addNumber drags a box, and types its name where the page puts the focus.
func (s editor) addNumber(box image.Rectangle, name string) {
	s.Click("#number-add")
	s.Expect("#number-help", "Now drag a box")
	s.drag(box.Min, box.Max)
	s.Until(`document.activeElement.matches("#numbers .name")`)
	s.Keys(name + kb.Tab)
	s.settle()
}

// cancelDrag drags a box, but presses Escape before it lets go.
func (s editor) cancelDrag(box image.Rectangle) {
	x1, y1 := s.at(box.Min)
	x2, y2 := s.at(box.Max)
	s.Do(chromedp.MouseEvent(chromedp.MousePressed, x1, y1, chromedp.ButtonLeft), chromedp.MouseEvent(chromedp.MouseMoved, x2, y2, chromedp.ButtonLeft))
	s.Keys(kb.Escape)
	s.Do(chromedp.MouseEvent(chromedp.MouseReleased, x2, y2, chromedp.ButtonLeft))
	s.settle()
}

func (s editor) shows(name, value string) {
	s.Until(fmt.Sprintf(`document.querySelector(%q)?.value === %q`, valueOf(name), value))
}

// The move counter has signs for digits, which only teaching can make a number: Σ is 2, and Ψ is 6.
func TestMarkAndTeachNumbers(t *testing.T) {
	t.Parallel()
	config := bareConfig(t)
	p := start(t, "calibrate", config, "--by-hand", "--image", drawNumbers(t, "Score: 12,345", "ΣΨ"))
	s := editor{open(t, p, browser.Options{Width: 1440, Height: 1000}), drawnScreen.Size()}
	s.near(drawnBoard)

	s.Click("#button-add")
	s.cancelDrag(scoreBox)
	if s.Count("#numbers li") > 0 {
		t.Fatal("a drag that Escape ended has added a number")
	}

	s.addNumber(scoreBox, "score")
	s.shows("score", "12345")
	s.addNumber(movesBox.Add(image.Pt(0, 120)), "Moves left")
	s.Expect("#fault", "cannot name a number")
	s.change(`#numbers input[aria-label="Name of the number number"]`, "moves_left")
	s.change(valueOf("moves_left"), "26")
	s.Expect("#fault", "cannot be made out")
	s.drag(image.Pt(80, 342), image.Pt(80, 222)) // the box was put beside its number
	s.shows("moves_left", "")
	s.Screenshot("numbers-unknown")
	s.retype(valueOf("moves_left"), "26"+kb.Enter)
	s.Point("#number-forget", 0, 0)
	s.press("#number-forget")
	s.shows("moves_left", "")
	s.press("#undo")
	s.shows("moves_left", "26")
	s.addNumber(image.Rect(650, 100, 750, 140), "spare")
	s.press(`#numbers button[aria-label="Remove spare"]`)
	s.press("#relearn") // which keeps the digits
	s.near(drawnBoard)
	s.Screenshot("numbers-desktop")

	s.Do(phoneWidth, reload)
	s.shows("moves_left", "26")
	s.Until(`document.documentElement.scrollWidth <= innerWidth`)
	s.press("#save")
	s.Expect("#save-note", "Saved in")
	s.Screenshot("numbers-phone")
	s.Click("#done")
	if status := p.Wait(); status != 0 {
		t.Fatalf("calibrate ended with %d", status)
	}

	var read struct {
		Position string
		Readouts map[string]*sdk.Readout
	}
	finish(t, 0, "read", config, "--image", drawNumbers(t, "Score: 98,760", "ΨΣΣ"), "--json").LastJSON(&read)
	if !strings.HasPrefix(read.Position, "moves_left: 622\nscore: 98760\n") || len(read.Readouts) != 2 {
		t.Errorf("read %+v with\n%s", read, content(t, config))
	}
	unreadable := drawNumbers(t, "Paused", "ΣΣ")
	wantIn(t, finish(t, 0, "read", config, "--image", unreadable).Stdout(), "moves_left: 22\nscore: unknown\n")
	wantIn(t, finish(t, 0, "read", config, "--image", unreadable, "--json").Stdout(), `"readouts":{"moves_left":{"value":22},"score":null}`)
}

func TestARunReadsItsNumbers(t *testing.T) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", practice+practiceBoard+"readouts:\n  points: {region: {x: 20, y: 20, width: 200, height: 36}}\n")
	p := start(t, "run", config)
	s := editor{Page: open(t, p, browser.Options{Width: 1440, Height: 1000})}
	s.Until(`Number(moves.textContent) >= 2`)
	s.Click("#pause")
	figure := func(name string) string {
		return fmt.Sprintf(`[...score.children].find(li => li.firstChild.data == %q)?.lastChild.textContent`, name)
	}
	s.Until(figure("points") + ` != "0" && ` + figure("points") + " == " + figure("score")) // the display's own

	// A level's pieces and marks each leave something on the canvas, with a picture and without.
	if got := browser.Eval[int](s.Page, `import("./board.js").then(({ sketch, drawReading }) => {
		const sheet = Object.assign(document.createElement("canvas"), { width: 560, height: 140 });
		document.body.prepend(sheet);
		const pen = sheet.getContext("2d"), seen = new Set(), kinds = [{ piece: "A", name: "red", color: "#d03030" }];
		const boards = [..."A#2*@"].map((pieces) => ({ pieces, layers: {} })).concat(["special", "cover", "under"].map((name) => ({ pieces: "A", layers: { [name]: "1" } })));
		[sketch, drawReading].forEach((draw, row) => boards.forEach((board, col) => {
			draw(pen, { x: 70 * col, y: 70 * row, width: 60, height: 60 }, { ...board, cols: 1, rows: 1, doubtful: [], kinds }, true);
			seen.add(pen.getImageData(70 * col, 70 * row, 60, 60).data.join());
		}));
		return seen.size;
	})`); got != 16 {
		t.Errorf("16 different cells are drawn in %d ways", got)
	}
	s.Screenshot("monitor-layers")

	s.Click("#tab-calibrate")
	s.Until(fmt.Sprintf(`Number(document.querySelector(%q)?.value) > 0`, valueOf("points")))
}
