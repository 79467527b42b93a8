package browser

import (
	"context"
	"image"
	"sync"
	"time"

	"github.com/chromedp/cdproto/input"
)

// A pointer is a tab's mouse or finger. The browser answers an event only with the page's next
// frame, so events wait in a queue, and of the moves that pile up there only the last two are sent.
type pointer struct {
	tab  *tab
	wake chan struct{}
	// late is how long the last press waited in the queue. Only drain uses it.
	late time.Duration

	mu    sync.Mutex
	queue []event
	down  bool // as of the end of the queue
}

// An event is a change of the pointer's place, in a frame's pixels, or of its button.
type event struct {
	kind input.DispatchMouseEventType
	at   image.Point
	down bool
	// right says that the change is the right button's.
	right bool
	// inPlay says that it must be dropped if the tab is off limits by the time that it is sent.
	inPlay bool
	// queued is when it came, and sent is closed once the page has had it.
	queued time.Time
	sent   chan struct{}
}

func newPointer(t *tab) *pointer {
	p := &pointer{tab: t, wake: make(chan struct{}, 1)}
	go func() {
		for {
			select {
			case <-t.ctx.Done():
				return
			case <-p.wake:
				p.drain()
			}
		}
	}()
	return p
}

func (p *pointer) move(to image.Point) {
	p.mu.Lock()
	defer p.mu.Unlock()
	// A drag begins only at a move after its press, and takes effect only at one more.
	if n := len(p.queue); n >= 2 && p.queue[n-1].kind == input.DispatchMouseEventTypeMouseMoved && p.queue[n-2].kind == p.queue[n-1].kind {
		p.queue[n-2].at, p.queue[n-1].at = p.queue[n-1].at, to
		return
	}
	p.push(event{kind: input.DispatchMouseEventTypeMouseMoved, at: to})
}

// button returns a channel that is closed once the page has had the change, or nil if there is none.
func (p *pointer) button(at image.Point, down, right, inPlay bool) <-chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	if down == p.down {
		return nil
	}
	p.down = down
	e := event{kind: input.DispatchMouseEventTypeMouseReleased, at: at, right: right, inPlay: inPlay}
	if down {
		e.kind = input.DispatchMouseEventTypeMousePressed
	}
	return p.push(e)
}

// push adds an event to the queue. The caller holds mu.
func (p *pointer) push(e event) <-chan struct{} {
	e.down, e.queued, e.sent = p.down, time.Now(), make(chan struct{})
	p.queue = append(p.queue, e)
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return e.sent
}

func (p *pointer) pop() (e event, ok bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if ok = len(p.queue) > 0; ok {
		e, p.queue = p.queue[0], p.queue[1:]
	}
	return e, ok
}

func (p *pointer) drain() {
	for e, ok := p.pop(); ok; e, ok = p.pop() {
		switch e.kind { // a press that was held up is still held for as long, since a game may ignore a short one
		case input.DispatchMouseEventTypeMousePressed:
			p.late = time.Since(e.queued)
		case input.DispatchMouseEventTypeMouseReleased:
			sleep(p.tab.ctx, time.Until(e.queued.Add(p.late)))
		}
		if !e.inPlay || p.tab.offLimits() == nil {
			ctx, cancel := context.WithTimeout(p.tab.ctx, callTime)
			if err := p.send(ctx, e); err != nil {
				logDebug("the page did not take a pointer event: %v", err) // which play will see as a miss
			}
			cancel()
		}
		close(e.sent)
	}
}

// place returns the middle of a frame's pixel in the page's CSS pixels.
func (p *pointer) place(ctx context.Context, at image.Point) (x, y float64, err error) {
	frame, err := p.tab.frames.latest(ctx)
	if err != nil {
		return 0, 0, err
	}
	scale := frame.density * p.tab.page().zoom
	return (float64(at.X) + 0.5) / scale, (float64(at.Y) + 0.5) / scale, nil
}

func (p *pointer) send(ctx context.Context, e event) error {
	x, y, err := p.place(ctx, e.at)
	if err != nil {
		return err
	}
	moves := e.kind == input.DispatchMouseEventTypeMouseMoved
	if !p.tab.session.Touch {
		mouse := input.DispatchMouseEventParams{Type: e.kind, X: x, Y: y}
		button, bit := input.MouseButtonLeft, int64(1)
		if e.right {
			button, bit = input.MouseButtonRight, 2
		}
		if e.down {
			mouse.Button, mouse.Buttons, mouse.Force = button, bit, 0.5
		}
		if !moves {
			mouse.Button, mouse.ClickCount = button, 1
		}
		return do(ctx, p.tab, input.DispatchMouseEvent, mouse)
	}
	touch := input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchStart, TouchPoints: []*input.TouchPoint{{X: x, Y: y}}}
	switch {
	case moves && !e.down:
		return nil // a finger does not hover
	case moves:
		touch.Type = input.DispatchTouchEventTypeTouchMove
	case !e.down:
		touch.Type, touch.TouchPoints = input.DispatchTouchEventTypeTouchEnd, []*input.TouchPoint{}
	}
	return do(ctx, p.tab, input.DispatchTouchEvent, touch)
}

// notch is how far one notch of a wheel scrolls, in CSS pixels.
const notch = 100

func (p *pointer) scroll(ctx context.Context, at image.Point, notches int) error {
	x, y, err := p.place(ctx, at)
	if err != nil {
		return err
	}
	// The browser wants both deltas, and cdproto would leave out the one that is zero.
	wheel := map[string]any{"type": input.DispatchMouseEventTypeMouseWheel, "x": x, "y": y, "deltaX": 0, "deltaY": notch * notches}
	return p.tab.Call(ctx, input.DispatchMouseEvent.Method, wheel, nil)
}
