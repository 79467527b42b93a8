package browser

import (
	"bytes"
	"context"
	"errors"
	"image"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
)

const (
	jpegQuality = 95
	// frameTime is the least time between two frames. It leaves the processor to the game.
	frameTime = 25 * time.Millisecond
	// maxLag bounds the wait for a frame that may be on its way.
	maxLag = 300 * time.Millisecond
	// quietTime after the browser has stopped drawing, the frame is asked for once more.
	// One that does not know sendLastFrame drops frames while it is busy, even an animation's last.
	quietTime = 300 * time.Millisecond
)

// frames is the stream of a tab's pictures. The browser sends one whenever it has drawn.
type frames struct {
	tab *tab
	// due calls restart.
	due        *time.Timer
	restarting sync.Mutex

	mu      sync.Mutex
	last    *frame        // nil until the first
	next    time.Time     // when another will have arrived, if the page is still changing
	changed chan struct{} // closed at each arrival
	asked   bool          // the next to arrive is the answer to a restart
}

func newFrames(t *tab) *frames {
	f := &frames{tab: t, changed: make(chan struct{})}
	f.due = time.AfterFunc(time.Hour, f.restart)
	var ready time.Time
	on(t.ctx, t, page.ScreencastFrame, func(e page.EventScreencastFrame) {
		f.receive(e)
		sleep(t.ctx, time.Until(ready))
		ready = time.Now().Add(frameTime)
		go func() {
			_ = do(t.ctx, t, page.ScreencastFrameAck, page.ScreencastFrameAckParams{SessionID: e.SessionID}) // poll notices a failing tab
		}()
	})
	return f
}

// restart makes the browser send a frame, and then one for each change. If it cannot now, as
// between two pages, it tries again.
func (f *frames) restart() {
	f.restarting.Lock()
	defer f.restarting.Unlock()
	f.mu.Lock()
	f.asked = true
	f.mu.Unlock()
	params := page.StartScreencastParams{Format: page.StartScreencastFormatJpeg, Quality: new(int64(jpegQuality)), MaxFramesInFlight: 1, SendLastFrame: new(true)}
	if f.tab.session.Lossless {
		params.Format = page.StartScreencastFormatPng
	}
	err := errors.Join(do(f.tab.ctx, f.tab, page.StopScreencast, cdp.Empty{}), do(f.tab.ctx, f.tab, page.StartScreencast, params))
	if err != nil && f.tab.ctx.Err() == nil {
		f.due.Reset(quietTime)
	}
}

func (f *frames) receive(e page.EventScreencastFrame) {
	size, _, err := image.DecodeConfig(bytes.NewReader(e.Data))
	if err != nil || e.Metadata == nil || e.Metadata.DeviceWidth <= 0 {
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.next = time.Time{} // the same picture twice shows that the page stands still
	if f.last == nil || !bytes.Equal(e.Data, f.last.data) {
		lag := time.Since(time.UnixMilli(int64(1000 * e.Metadata.Timestamp)))
		f.last = &frame{data: e.Data, size: image.Pt(size.Width, size.Height), density: float64(size.Width) / e.Metadata.DeviceWidth}
		f.next = time.Now().Add(min(max(lag, frameTime), maxLag))
		f.asked = false
	}
	if !f.asked {
		f.due.Reset(quietTime)
	}
	f.asked = false
	close(f.changed)
	f.changed = make(chan struct{})
}

func (f *frames) state() (last *frame, next time.Time, changed <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.last, f.next, f.changed
}

// latest returns the last frame, and waits only for the first of all.
func (f *frames) latest(ctx context.Context) (*frame, error) {
	for {
		last, _, changed := f.state()
		if last != nil {
			return last, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-changed:
		}
	}
}

// fresh is latest, but gives a frame a second time only if no other is on its way. A page that is
// in motion so never seems to stand still.
func (f *frames) fresh(ctx context.Context) (*frame, error) {
	if last, next, changed := f.state(); time.Now().Before(next) && last.seen() {
		select {
		case <-ctx.Done():
		case <-changed:
		case <-time.After(time.Until(next)):
		}
	}
	return f.latest(ctx)
}
