package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	chrome "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// openTime bounds the start of a browser and its page, and closeTime its end.
	openTime  = 50 * time.Second
	closeTime = 4 * time.Second
	// playTime is how long after a press of play a new page or tab counts as its doing, and not
	// as the person's.
	playTime = 10 * time.Second
)

// A session is one connection to a browser, with the game's tab and the tabs that that has opened.
type session struct {
	settings
	browser *chromedp.Browser
	// ctx ends, with the cause, when the session is of no more use.
	ctx  context.Context
	fail context.CancelCauseFunc
	// root is chromedp's context of the browser. release ends it, and a browser that was launched.
	root    context.Context
	release context.CancelFunc
	// played is when play last pressed, in Unix milliseconds.
	played atomic.Int64

	mu   sync.Mutex
	tabs []*tab // the game's first, and the one on show last
}

// openSession starts a browser, or with a nil launcher attaches to one, and returns once the
// game's page is on show. ctx bounds only the call.
func openSession(ctx context.Context, with settings, l *launcher) (*session, error) {
	s := &session{settings: with}
	var allocator context.Context
	if l != nil {
		allocator, s.release = l.allocator(context.Background())
	} else {
		address, _ := debuggingAddress(s.Attach) // Validate has checked it
		allocator, s.release = remote.NewAllocator(context.Background(), "http://"+address)
	}
	s.root, _ = chromedp.NewContext(allocator, chromedp.WithRuntimeDisabled(), chromedp.WithErrorf(logDebug), chromedp.WithLogf(logDebug)) // it ends with the allocator
	s.ctx, s.fail = context.WithCancelCause(s.root)

	ctx, cancel := context.WithTimeout(ctx, openTime)
	defer cancel()
	defer context.AfterFunc(ctx, s.release)()
	if err := s.open(); err != nil {
		s.close()
		if ctx.Err() != nil {
			err = fmt.Errorf("the browser had shown no page after %v", openTime)
		}
		return nil, err
	}
	return s, nil
}

func logDebug(format string, args ...any) { slog.Debug(fmt.Sprintf(format, args...)) }

func (s *session) open() error {
	pages, err := chromedp.Targets(s.root)
	if err != nil && s.Attach != "" {
		return &sdk.Error{
			Message: fmt.Sprintf("no browser answers at %s: %v", s.Attach, err),
			Hint:    "start one with --remote-debugging-port and a --user-data-dir of its own",
		}
	} else if err != nil {
		return &sdk.Error{Message: fmt.Sprintf("the browser did not start: %v", err), Hint: "close any browser that has its profile open"}
	}
	s.browser = chromedp.FromContext(s.root).Browser
	id, showsGame, err := s.chooseTab(pages)
	if err != nil {
		return err
	}
	game, err := s.openTab(id)
	if err != nil {
		return err
	}
	s.tabs = []*tab{game}
	go game.poll()
	context.AfterFunc(game.ctx, func() { s.fail(context.Cause(game.ctx)) })
	if s.Attach == "" {
		s.resize(id)
	}
	if err := s.watchTabs(); err != nil {
		return err
	}
	if !showsGame {
		if err := game.load(s.URL); err != nil {
			return err
		}
	}
	_, err = game.frames.latest(game.ctx)
	return err
}

// chooseTab returns the tab to play in, and whether it has the game's page already. In a browser
// of the user's it takes no tab of another site, and sets the URL if there is none.
func (s *session) chooseTab(pages []*target.Info) (id target.ID, showsGame bool, err error) {
	pages = slices.DeleteFunc(pages, func(p *target.Info) bool { return p.Type != "page" || p.Subtype != "" })
	if s.URL == "" {
		var open []string
		for _, p := range pages {
			if strings.HasPrefix(p.URL, "http") || strings.HasPrefix(p.URL, "file:") {
				open = append(open, p.URL)
			}
		}
		if len(open) != 1 {
			return "", false, &sdk.Error{Key: "url", Message: fmt.Sprintf("is needed, since the browser has %d pages open: %.100q", len(open), open), Hint: "give the game's"}
		}
		s.URL = open[0]
	}
	for _, fits := range []func(*target.Info) bool{
		func(p *target.Info) bool { return p.URL == s.URL },
		func(p *target.Info) bool { return strings.HasPrefix(p.URL, s.URL) && siteOf(p.URL) == siteOf(s.URL) },
	} {
		if i := slices.IndexFunc(pages, fits); i >= 0 && s.Attach != "" {
			return pages[i].TargetID, true, nil
		}
	}
	if s.Attach != "" {
		created, err := cdp.Call(s.ctx, s.browser, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", NewWindow: new(true)})
		return created.TargetID, false, err
	}
	if len(pages) > 0 {
		return pages[0].TargetID, false, nil
	}
	sleep(s.ctx, pollTime/10) // a browser answers before it has opened its first tab
	if pages, err = chromedp.Targets(s.root); err != nil {
		return "", false, err
	}
	return s.chooseTab(pages)
}

// resize makes the page as large as the settings say. An older browser cannot, and keeps a whole
// window of that size.
func (s *session) resize(id target.ID) {
	if window, err := cdp.Call(s.ctx, s.browser, chrome.GetWindowForTarget, chrome.GetWindowForTargetParams{TargetID: id}); err == nil {
		_, _ = cdp.Call(s.ctx, s.browser, chrome.SetContentsSize, chrome.SetContentsSizeParams{WindowID: window.WindowID, Width: int64(s.Width), Height: int64(s.Height)})
	}
}

// watchTabs follows the tabs that open, crash and close from now on.
func (s *session) watchTabs() error {
	on(s.ctx, s.browser, target.TargetCreated, func(e target.EventTargetCreated) {
		if e.TargetInfo.Type == "page" && s.find(e.TargetInfo.OpenerID) != nil && s.find(e.TargetInfo.TargetID) == nil {
			s.popUp(e.TargetInfo.TargetID)
		}
	})
	on(s.ctx, s.browser, target.TargetDestroyed, func(e target.EventTargetDestroyed) {
		if t := s.find(e.TargetID); t != nil {
			t.fail(errors.New("the game's tab was closed"))
		}
	})
	on(s.ctx, s.browser, target.TargetCrashed, func(e target.EventTargetCrashed) {
		if t := s.find(e.TargetID); t != nil {
			t.crashed()
		}
	})
	_, err := cdp.Call(s.ctx, s.browser, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true})
	return err
}

// on calls handle with each event, one at a time, until ctx ends.
func on[E any](ctx context.Context, from cdp.Session, event cdp.Event[E], handle func(E)) {
	events := cdp.Events(ctx, from, event)
	go func() {
		for e, err := range events {
			if err == nil {
				handle(e)
			}
		}
	}()
}

// popUp closes a tab that play has opened, such as an advertisement. One that the person has
// opened, as to log in, is shown until it closes.
func (s *session) popUp(id target.ID) {
	if s.playing() {
		slog.Info("closing a tab that the page opened")
		_, _ = cdp.Call(s.ctx, s.browser, target.CloseTarget, target.CloseTargetParams{TargetID: id}) // it may be gone
		return
	}
	t, err := s.openTab(id)
	if err != nil {
		return // it has closed again
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tabs = append(s.tabs, t)
	go t.poll()
	context.AfterFunc(t.ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.tabs = slices.DeleteFunc(s.tabs, func(other *tab) bool { return other == t })
	})
}

func (s *session) playing() bool { return time.Since(time.UnixMilli(s.played.Load())) < playTime }

func (s *session) find(id target.ID) *tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.IndexFunc(s.tabs, func(t *tab) bool { return t.TargetID == id }); i >= 0 {
		return s.tabs[i]
	}
	return nil
}

// front returns the tab that is on show, and whether that is the game's.
func (s *session) front() (t *tab, isGame bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.tabs[len(s.tabs)-1], len(s.tabs) == 1
}

// cause says why the session has ended.
func (s *session) cause() error {
	if err := context.Cause(s.ctx); s.root.Err() == nil {
		return cmp.Or(err, errors.New("it is closed"))
	}
	return errors.New("the browser has closed")
}

// close lets a browser that was launched save its profile and quit. One of the user's stays as it is.
func (s *session) close() {
	s.fail(nil)
	if s.Attach == "" && s.browser != nil && s.root.Err() == nil {
		ctx, cancel := context.WithTimeout(s.root, closeTime)
		defer cancel()
		defer context.AfterFunc(ctx, s.release)()
		_ = chromedp.Cancel(ctx) // release kills it if need be
	}
	s.release()
}
