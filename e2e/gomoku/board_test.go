package gomoku_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
	"github.com/gridpilot/gridpilot/sdk"
)

// blackWins is a game of nine moves, on any board from 9 by 9.
const blackWins = "e5 e6 f5 f6 g5 g6 d5 d6 c5"

type board struct {
	*browser.Page
	t     *testing.T
	touch bool
}

func pageAddress(p *testrig.Process) string { return p.Expect(`the board is at (http://[\w.:/]+)`)[1] }

func openBoard(t *testing.T, p *testrig.Process, opts browser.Options) board {
	t.Helper()
	b := board{browser.Open(t, pageAddress(p), opts), t, opts.Phone}
	b.Until(`document.querySelector("#board").dataset.size`)
	return b
}

func (b board) size() int {
	return browser.Eval[int](b.Page, `+document.querySelector("#board").dataset.size`)
}

func (b board) stones(n int) {
	b.t.Helper()
	b.Until(fmt.Sprintf(`document.querySelector("#stones").children.length === %d`, n))
}

func (b board) place(c sdk.Cell) (x, y float64) {
	b.Point("#board", 0, 0)
	at := browser.Eval[struct{ X, Y float64 }](b.Page, fmt.Sprintf(
		`new DOMPoint(%d, %d).matrixTransform(document.querySelector("#board").getScreenCTM()).toJSON()`, c.X, c.Y))
	return at.X, at.Y
}

func (b board) press(name string) {
	b.t.Helper()
	if x, y := b.place(points(b.t, name, b.size())[0]); b.touch {
		b.Do(chromedp.TapXY(x, y))
	} else {
		b.Do(chromedp.MouseEvent("mouseMoved", x, y), chromedp.MouseClickXY(x, y))
	}
}

// play clicks or taps each point, and waits for its stone.
func (b board) play(names string) {
	b.t.Helper()
	for name := range strings.FieldsSeq(names) {
		before := b.Count("#stones > g")
		b.press(name)
		b.Until(fmt.Sprintf(`document.querySelector("#stones").children.length > %d`, before))
	}
}

// submit presses a dialog's button, and waits for the dialog to close.
func (b board) submit(button string) {
	b.t.Helper()
	b.Click(button)
	b.Until(`!document.querySelector("dialog[open]")`)
}

func (b board) newGame(choices map[string]string) {
	b.t.Helper()
	b.Click("#new")
	if mode, ok := choices["mode"]; ok {
		b.Set("#new-mode", mode)
	}
	for field, value := range choices {
		b.Set("#new-"+field, value)
	}
	b.Screenshot("new-game-" + browser.Eval[string](b.Page, "document.documentElement.lang"))
	b.submit("#new-start")
}

func (b board) paste(record string) {
	b.Click("#open")
	b.Set("#open-text", record)
	b.Click("#open-load")
}

func (b board) confirm(button string) {
	b.t.Helper()
	b.Click(button)
	b.Click("#ask-yes")
}

func (b board) frame() string {
	return browser.Eval[string](b.Page, `{const r = document.querySelector("#board").getBoundingClientRect(); [r.x + scrollX, r.y + scrollY, r.width, r.height].join()}`)
}

// follow goes to the page of another run.
func (b board) follow(p *testrig.Process) {
	b.t.Helper()
	b.Do(chromedp.Navigate(pageAddress(p)))
	b.Until(`document.querySelector("#board").dataset.size`)
}

// save returns the file that the Save dialog offers in a format.
func (b board) save(format string) string {
	b.t.Helper()
	b.Click("#save")
	text := browser.Eval[string](b.Page, `decodeURIComponent(document.querySelector("#save-`+format+`[download]").href.split(",")[1])`)
	b.submit("#save-dialog .cancel")
	return text
}

func (b board) openFile(text string) {
	b.t.Helper()
	b.Click("#open")
	b.Do(chromedp.SetUploadFiles(chromedp.CSS("#open-file"), []string{testrig.WriteFile(b.t, "game", text)}))
	b.Click("#open-load")
}

// answer presses the nth answer to a Swap2 choice or an offer.
func (b board) answer(n int, text string) {
	b.t.Helper()
	selector := fmt.Sprintf("#answers button:nth-child(%d)", n)
	b.Expect(selector, text)
	b.Click(selector)
}

func (b board) fitsItsWidth() {
	b.t.Helper()
	if !browser.Eval[bool](b.Page, `[document.documentElement, ...document.querySelectorAll(".heading, h1, aside button")].every(e => e.scrollWidth <= e.clientWidth + 1)`) {
		b.t.Error("something on the page is wider than its place")
	}
}
