package browser

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// pollTime is how often a tab's title and zoom are asked for.
	pollTime = 250 * time.Millisecond
	// hangTime is how long a page may leave that unanswered.
	hangTime = 20 * time.Second
	// loadTime bounds the wait for the pictures and scripts of a page that is on show.
	loadTime = 10 * time.Second
	// returnTime is how long a page that has failed, or that play has led astray, is left before
	// the game's is opened again.
	returnTime = 2 * time.Second
)

// A tab is one page of the browser.
type tab struct {
	*chromedp.Target
	session *session
	// ctx ends, with the cause, when the tab has closed or hung.
	ctx  context.Context
	fail context.CancelCauseFunc

	frames  *frames
	pointer *pointer

	mu    sync.Mutex
	state pageState
}

// A pageState is what a tab shows.
type pageState struct {
	url, title string
	// fault says why there is no page, as after a crash.
	fault string
	// dialog is the page's open alert, confirm or prompt, or nil.
	dialog *page.EventJavascriptDialogOpening
	// zoom is the size of a CSS pixel in the browser's own, which may each be several of a frame's.
	zoom float64
	// since is when the page came, and byPlay says that play was going on then.
	since  time.Time
	byPlay bool
}

func (s *session) openTab(id target.ID) (*tab, error) {
	t := &tab{session: s, state: pageState{zoom: 1}}
	t.ctx, t.fail = context.WithCancelCause(s.ctx)
	ctx, _ := chromedp.NewContext(t.ctx, chromedp.WithTargetID(id), chromedp.WithDetachOnCancel(), chromedp.WithRuntimeDisabled()) // it ends with t.ctx
	hung := time.AfterFunc(hangTime, func() { t.fail(errHung) })
	defer hung.Stop()
	err := chromedp.Do(ctx)
	if err == nil {
		t.Target = chromedp.FromContext(ctx).Target
		err = t.prepare()
	}
	if err != nil {
		t.fail(err)
		return nil, fmt.Errorf("taking over the tab: %w", context.Cause(t.ctx))
	}
	return t, nil
}

var errHung = errors.New("the page does not answer")

// do sends a command whose answer does not matter.
func do[P, R any](ctx context.Context, t *tab, command cdp.Command[P, R], params P) error {
	_, err := cdp.Call(ctx, t, command, params)
	return err
}

func (t *tab) prepare() error {
	// chromedp has turned these on. They would tell of the page's inside, and keep it all night.
	for _, domain := range []string{"Network", "CSS", "DOM", "Log"} {
		if err := t.Call(t.ctx, domain+".disable", cdp.Empty{}, nil); err != nil {
			return err
		}
	}
	on(t.ctx, t, page.FrameNavigated, func(e page.EventFrameNavigated) { t.navigated(e.Frame) })
	on(t.ctx, t, page.JavascriptDialogOpening, func(e page.EventJavascriptDialogOpening) {
		if e.Type == page.DialogTypeBeforeunload {
			_ = t.answer(t.ctx, true) // the person may have
		} else {
			t.update(func(p *pageState) { p.dialog = &e })
		}
	})
	on(t.ctx, t, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) { t.update(func(p *pageState) { p.dialog = nil }) })
	tree, err := cdp.Call(t.ctx, t, page.GetFrameTree, cdp.Empty{})
	if err != nil {
		return err
	}
	t.navigated(tree.FrameTree.Frame)
	t.frames, t.pointer = newFrames(t), newPointer(t)
	if t.session.Touch {
		err = do(t.ctx, t, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	}
	defer t.frames.restart()
	// A page without the focus gets no keys, and one that is out of sight is not drawn.
	return errors.Join(err, do(t.ctx, t, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}))
}

func (t *tab) update(change func(*pageState)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	change(&t.state)
}

func (t *tab) page() pageState {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.state
}

func (t *tab) navigated(frame *cdp.Frame) {
	if frame.ParentID != "" {
		return
	}
	t.update(func(p *pageState) {
		p.url, p.fault, p.dialog, p.since, p.byPlay = frame.URL, "", nil, time.Now(), t.session.playing()
		if frame.UnreachableURL != "" {
			p.url, p.fault = frame.UnreachableURL, siteOf(frame.UnreachableURL)+" cannot be reached"
		}
	})
}

func (t *tab) crashed() {
	slog.Warn("the tab has crashed, and is loaded again")
	t.update(func(p *pageState) { p.fault, p.dialog, p.since = "the tab has crashed", nil, time.Now() })
}

// load opens a page, and waits a while for all of it.
func (t *tab) load(address string) error {
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	loaded := cdp.Events(ctx, t, page.LoadEventFired)
	result, err := cdp.Call(ctx, t, page.Navigate, page.NavigateParams{URL: address})
	if err != nil {
		return err
	} else if result.ErrorText != "" {
		return &sdk.Error{Message: fmt.Sprintf("%.200s cannot be opened: %s", address, result.ErrorText), Hint: "check display.url in a browser of your own"}
	}
	defer time.AfterFunc(loadTime, cancel).Stop()
	for _, err := range loaded {
		if err == nil {
			break
		}
	}
	t.measure()
	t.frames.restart()
	return nil
}

// poll keeps the title and the zoom up to date, and brings the game's page back when it is lost.
func (t *tab) poll() {
	for ok := true; ok; ok = sleep(t.ctx, pollTime) {
		p := t.page()
		front, isGame := t.session.front()
		lost := p.fault != "" || p.byPlay && siteOf(p.url) != siteOf(t.session.URL)
		switch {
		case lost && isGame && front == t && time.Since(p.since) > returnTime:
			t.update(func(p *pageState) { p.since = time.Now() })
			if t.load(t.session.URL) != nil {
				sleep(t.ctx, returnTime) // the page that says so is now on show
			}
		case p.fault == "" && p.dialog == nil:
			t.measure()
		}
	}
}

// measure asks for the title and the zoom, and gives up on a page that hangs.
func (t *tab) measure() {
	ctx, cancel := context.WithTimeout(t.ctx, hangTime)
	defer cancel()
	if info, err := cdp.Call(ctx, t.session.browser, target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.TargetID}); err == nil {
		t.update(func(p *pageState) { p.title = info.TargetInfo.Title })
	}
	metrics, err := cdp.Call(ctx, t, page.GetLayoutMetrics, cdp.Empty{})
	if view := metrics.CSSVisualViewport; err == nil && view != nil && view.Zoom*view.Scale > 0 {
		t.update(func(p *pageState) { p.zoom = view.Zoom * view.Scale })
	} else if p := t.page(); errors.Is(ctx.Err(), context.DeadlineExceeded) && p.dialog == nil && p.fault == "" {
		t.fail(errHung)
	}
}

// answer closes the page's dialog.
func (t *tab) answer(ctx context.Context, accept bool) error {
	return do(ctx, t, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept})
}

// offLimits says why the tab may not be played in now, or returns nil.
func (t *tab) offLimits() error {
	p := t.page()
	switch front, isGame := t.session.front(); {
	case front != t || !isGame:
		return away("the page has opened another tab, and play waits until that is closed")
	case p.fault != "":
		return away("%s", p.fault)
	case siteOf(p.url) != siteOf(t.session.URL):
		return away("the tab has gone to %.100s, and only %s is played on", siteOf(p.url), siteOf(t.session.URL))
	}
	return nil
}
