package monitor

import (
	"context"
	"encoding/json"
	"image"
	"image/jpeg"
	"net/http"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/problem"
)

// One call may have this many points of a drag, bytes of text, and notches of the wheel.
const (
	maxPath    = 64
	maxText    = 4096
	maxNotches = 20
)

// serveScreen adds the calls with which the person sees and steers a screen that is out of sight.
func (m *Monitor) serveScreen(mux *http.ServeMux) {
	mux.HandleFunc("GET /screen", m.serveWhole)
	handle(mux, "steer", func(ctx context.Context, r request) (any, error) {
		do := session.Steering{Chord: r.Chord, Text: r.Text, Notches: min(max(r.Notches, -maxNotches), maxNotches)}
		for _, p := range r.Path {
			do.Path = append(do.Path, image.Pt(p[0], p[1]))
		}
		if len(do.Path) > maxPath || len(do.Text) > maxText {
			return nil, problem.New("", "a drag may have %d points, and a text %d bytes", maxPath, maxText)
		}
		if m.steerable() {
			m.pause()
		}
		return nil, m.run.Steer(ctx, do)
	})
}

func (m *Monitor) steerable() bool { return display.IsSteerable(m.screen()) }

// serveWhole sends a picture of the whole screen, with its top left corner in the header Corner.
func (m *Monitor) serveWhole(w http.ResponseWriter, r *http.Request) {
	if !m.steerable() {
		http.Error(w, "this run has no screen to steer", http.StatusNotFound)
		return
	}
	var picture *image.RGBA
	bounds, err := m.screen().Bounds(r.Context())
	if err == nil {
		picture, err = m.screen().Capture(r.Context(), bounds)
	}
	if err != nil {
		http.Error(w, explain(err), http.StatusServiceUnavailable)
		return
	}
	corner, _ := json.Marshal([]int{bounds.Min.X, bounds.Min.Y}) // numbers cannot fail
	w.Header().Set("Corner", string(corner))
	w.Header().Set("Content-Type", "image/jpeg")
	_ = jpeg.Encode(w, picture, &jpeg.Options{Quality: 85}) // fails only if the page has gone
}
