package monitor

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"image"
	"image/jpeg"
	"net/http"
	"time"

	"golang.org/x/image/draw"
)

const (
	// plotTime is how often a page is sent the history.
	plotTime = time.Second
	// maxPicture is the longest side of a live picture, in pixels.
	maxPicture = 1000
)

// A stream sends one page the run and the draft as server-sent events. A slow page skips to the latest.
type stream struct {
	monitor *Monitor
	w       http.ResponseWriter
	// What the page was last sent.
	picture *image.RGBA
	draft   *draftView
}

func (m *Monitor) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	addPages := func(n int) {
		m.lease.addPages(n)
		m.update(func() { m.pages += n })
	}
	addPages(1)
	defer addPages(-1)
	s := stream{monitor: m, w: w}
	plots := time.NewTicker(plotTime)
	defer plots.Stop()
	for s.sendPlot(); ; {
		now, changed := m.snapshot()
		if now.summary != nil {
			s.sendPlot()
		}
		s.sendState(r.Context(), now)
		if now.summary != nil {
			return
		}
		time.Sleep(frameTime)
		for idle := true; idle; {
			select {
			case <-r.Context().Done():
				return
			case <-plots.C:
				s.sendPlot()
			case <-changed:
				idle = false
			}
		}
	}
}

func (s *stream) sendPlot() {
	s.monitor.mu.Lock()
	p := s.monitor.history.plot(time.Now())
	s.monitor.mu.Unlock()
	s.send("plot", p)
}

func (s *stream) sendState(ctx context.Context, now snapshot) {
	if now.draft != s.draft {
		s.draft = now.draft
		s.send("draft", now.draft)
	}
	state, picture := now.state(), now.frame.Picture
	state.Paused, state.Held = s.monitor.lease.status()
	state.Steerable = s.monitor.steerable()
	// A run that is paused or thinking takes no frames, so a new page would have none.
	if screen := s.monitor.screen(); screen != nil && picture == nil && s.picture == nil && state.OnScreen && now.summary == nil {
		picture, _ = screen.Capture(ctx, now.frame.Layout.Region) // the page draws the reading without one
	}
	if picture != nil && picture != s.picture {
		s.picture, state.Picture = picture, encode(picture)
	}
	s.send("state", state)
}

// send drops an event that holds a number which is not finite. A failed write ends the request's context.
func (s *stream) send(event string, v any) {
	if data, err := json.Marshal(v); err == nil {
		fmt.Fprintf(s.w, "event: %s\ndata: %s\n\n", event, data)
		_ = http.NewResponseController(s.w).Flush()
	}
}

func encode(picture *image.RGBA) []byte {
	size := picture.Rect.Size()
	if longer := max(size.X, size.Y); longer > maxPicture {
		small := image.NewRGBA(image.Rectangle{Max: size.Mul(maxPicture).Div(longer)})
		draw.ApproxBiLinear.Scale(small, small.Rect, picture, picture.Rect, draw.Src, nil)
		picture = small
	}
	var data bytes.Buffer
	_ = jpeg.Encode(&data, picture, &jpeg.Options{Quality: 88}) // only the writer could fail
	return data.Bytes()
}
