// Package browser drives a page in headless Chromium for tests, with real input events.
//
// Selectors are CSS. Every method fails the test if it cannot do its work, and those that take
// a selector first wait for the element. An uncaught exception or a breach of the page's
// content security policy fails the test too.
package browser

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// Options describes the user's device. The zero value is an English desktop, 1280 by 800.
type Options struct {
	Width, Height int
	// Phone adds a touch screen and a mobile viewport.
	Phone bool
	// Language is a tag such as "zh-TW".
	Language string
	// Dark makes the user prefer a dark colour scheme.
	Dark bool
}

// A Page is a tab that lives until its test ends.
type Page struct {
	t   testing.TB
	ctx context.Context
}

// Open starts Chromium and loads url.
func Open(t testing.TB, url string, opts Options) *Page {
	t.Helper()
	temp, remove, err := shortTempDir() // a killed Chromium leaves its socket in TMPDIR
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(remove)
	flags := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(testrig.Need(t, "chromium")),
		chromedp.WSURLReadTimeout(testrig.Patience),
		chromedp.DisableGPU,
		chromedp.Env("TMPDIR="+temp),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // it will not start as root otherwise
		chromedp.Flag("accept-lang", cmp.Or(opts.Language, "en-US")),
		chromedp.Flag("force-dark-mode", opts.Dark),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), flags...)
	t.Cleanup(stopAllocator)
	ctx, closeTab := chromedp.NewContext(allocator, chromedp.WithErrorf(func(string, ...any) {}))
	return load(ctx, closeTab, t, url, opts)
}

// shortTempDir makes a temporary folder. Unlike a test's own, its path leaves room for a socket's.
func shortTempDir() (dir string, remove func(), err error) {
	dir, err = os.MkdirTemp("", "")
	return dir, func() { _ = os.RemoveAll(dir) }, err // a process that is still ending may add a file
}

// Tab loads url in another window of the same Chromium, which is far quicker than [Open]. The
// language and the colour scheme stay those of the first.
func (p *Page) Tab(t testing.TB, url string, opts Options) *Page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(p.ctx)
	return load(ctx, closeTab, t, url, opts)
}

func load(ctx context.Context, closeTab func(), t testing.TB, url string, opts Options) *Page {
	t.Helper()
	t.Cleanup(closeTab)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatalf("opening a tab of Chromium: %v", err)
	}
	p := &Page{t: t, ctx: ctx}
	p.watchConsole()
	var device []chromedp.EmulateViewportOption
	if opts.Phone {
		device = append(device, chromedp.EmulateMobile, chromedp.EmulateTouch, chromedp.EmulateScale(2))
	}
	p.Do(chromedp.EmulateViewport(int64(cmp.Or(opts.Width, 1280)), int64(cmp.Or(opts.Height, 800)), device...), chromedp.Navigate(url))
	return p
}

func (p *Page) watchConsole() {
	ctx, stop := context.WithCancel(p.ctx)
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || strings.Contains(m.String(), "Content Security Policy") {
				p.t.Errorf("the page's console says: %v", m)
			}
		}
	}()
	p.t.Cleanup(func() {
		stop()
		<-done
	})
}

func run[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, testrig.Patience)
	defer cancel()
	value, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
	return value
}

// Do runs actions that have no method here, such as [chromedp.DragAndDropXY] or [chromedp.Reload].
func (p *Page) Do(actions ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, "driving the page", chromedp.Steps(actions...))
}

// Eval returns the value of a JavaScript expression, and waits for it if it is a promise.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return run(p, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Until waits for a JavaScript expression to be truthy.
func (p *Page) Until(expression string) {
	p.t.Helper()
	testrig.Eventually(p.t, expression, func() bool { return Eval[bool](p, "Boolean("+expression+")") })
}

func find(selector string) string { return fmt.Sprintf("document.querySelector(%q)", selector) }

// Count returns the number of elements that match now.
func (p *Page) Count(selector string) int {
	p.t.Helper()
	return Eval[int](p, fmt.Sprintf("document.querySelectorAll(%q).length", selector))
}

// Text returns an element's text.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	p.Until(find(selector))
	return Eval[string](p, find(selector)+".textContent")
}

// Expect waits for an element's text to contain want.
func (p *Page) Expect(selector, want string) {
	p.t.Helper()
	p.Until(fmt.Sprintf("%s?.textContent.includes(%q)", find(selector), want))
}

// Point waits for an element to be visible and enabled, scrolls it into view, and returns the
// place in the viewport that lies the given fractions across and down it.
func (p *Page) Point(selector string, across, down float64) (x, y float64) {
	p.t.Helper()
	p.Until(fmt.Sprintf("%s?.checkVisibility() && !%[1]s.disabled", find(selector)))
	box := Eval[struct{ X, Y, Width, Height float64 }](p, fmt.Sprintf(
		`(%s.scrollIntoView({block: "nearest", behavior: "instant"}), %[1]s.getBoundingClientRect().toJSON())`, find(selector)))
	return box.X + across*box.Width, box.Y + down*box.Height
}

// Click clicks the middle of an element.
func (p *Page) Click(selector string) {
	p.t.Helper()
	p.Do(chromedp.MouseClickXY(p.Point(selector, 0.5, 0.5)))
}

// Tap taps the middle of an element with a finger.
func (p *Page) Tap(selector string) {
	p.t.Helper()
	p.Do(chromedp.TapXY(p.Point(selector, 0.5, 0.5)))
}

// Swipe draws a finger from one place in the viewport to another, where it comes to rest.
func (p *Page) Swipe(x1, y1, x2, y2 float64) {
	p.t.Helper()
	const steps, step = 6, 20 * time.Millisecond
	touch := func(at time.Time, kind input.DispatchTouchEventType, points ...*input.TouchPoint) {
		p.Do(chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
			_, err := cdp.Call(ctx, t, input.DispatchTouchEvent, input.DispatchTouchEventParams{
				Type: kind, TouchPoints: append([]*input.TouchPoint{}, points...), Timestamp: input.TimeSinceEpoch(float64(at.UnixMilli()) / 1000),
			})
			return err
		}))
	}
	// A finger that lifts while it moves starts a fling, which swallows the next tap. So the
	// stroke is dated well before the lift.
	at := time.Now().Add(-time.Second)
	touch(at, input.DispatchTouchEventTypeTouchStart, &input.TouchPoint{X: x1, Y: y1})
	for i := range steps {
		share := float64(i+1) / steps
		at = at.Add(step)
		touch(at, input.DispatchTouchEventTypeTouchMove, &input.TouchPoint{X: x1 + share*(x2-x1), Y: y1 + share*(y2-y1)})
	}
	touch(time.Now(), input.DispatchTouchEventTypeTouchEnd)
}

// Answer clicks an element, waits for the page's question, answers yes or no, and returns the question.
func (p *Page) Answer(selector string, yes bool) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, testrig.Patience)
	defer cancel()
	dialogs, asked := chromedp.Events(ctx, page.JavascriptDialogOpening), make(chan string, 1)
	go func() { // the click does not return while the dialog is open
		defer close(asked)
		for dialog, err := range dialogs {
			if err == nil && chromedp.Do(ctx, chromedp.Func(func(ctx context.Context, t *chromedp.Target) error {
				_, err := cdp.Call(ctx, t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: yes})
				return err
			})) == nil {
				asked <- dialog.Message
			}
			break
		}
	}()
	p.Click(selector)
	question, ok := <-asked
	if !ok {
		p.t.Fatalf("a click on %s asks nothing", selector)
	}
	return question
}

// Keys types characters, or keys of package kb, into whatever has the focus.
func (p *Page) Keys(keys string) {
	p.t.Helper()
	p.Do(chromedp.KeyEvent(keys))
}

// Set gives a field or a list a value, with the events that an edit would send.
func (p *Page) Set(selector, value string) {
	p.t.Helper()
	p.Point(selector, 0, 0)
	Eval[chromedp.Void](p, fmt.Sprintf(`{
		const field = %s;
		field.value = %q;
		for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true}));
	}`, find(selector), value))
}

// Screenshot saves the page as NAME.png in the folder that TEST_GRIDPILOT_SHOTS names, if it names one.
func (p *Page) Screenshot(name string) {
	p.t.Helper()
	dir := os.Getenv("TEST_GRIDPILOT_SHOTS")
	if dir == "" {
		return
	}
	Eval[chromedp.Void](p, `document.getAnimations().filter(a => a.effect.getTiming().iterations < Infinity).forEach(a => a.finish())`)
	if err := os.WriteFile(filepath.Join(dir, name+".png"), run(p, "taking a screenshot", chromedp.FullScreenshot(100)), 0o600); err != nil {
		p.t.Fatal(err)
	}
}
