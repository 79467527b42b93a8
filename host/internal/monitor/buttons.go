package monitor

import (
	"context"
	"image/png"
	"net/http"
	"path/filepath"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/sdk"
)

// Buttons are no part of the draft, since a picture with one seldom shows the board. Each change
// to them is saved at once.

type buttonView struct {
	Name  string     `json:"name"`
	Means sdk.Result `json:"means"`

	path string
}

func (e *editor) addButton(_ context.Context, r request) error {
	_, err := e.monitor.write(func(cfg *config.Config) (string, error) {
		return e.current().Shot.SaveButton(cfg, strings.TrimSpace(r.Name), r.Means, r.Region.Rect())
	})
	return err
}

func (e *editor) removeButton(_ context.Context, r request) error {
	_, err := e.monitor.write(func(cfg *config.Config) (string, error) { return "", board.RemoveButton(cfg, r.Name) })
	return err
}

// buttons lists those of the file as it is now. One that cannot be loaded has none.
func (m *Monitor) buttons() []buttonView {
	views := []buttonView{}
	if cfg := m.file.current(); cfg != nil {
		for _, b := range cfg.Buttons {
			views = append(views, buttonView{filepath.Base(string(b.Picture)), b.Means, string(b.Picture)})
		}
	}
	return views
}

// serveButton serves the picture of the config's button with the name in the query.
func (m *Monitor) serveButton(w http.ResponseWriter, r *http.Request) {
	for _, b := range m.buttons() {
		if b.Name != r.URL.Query().Get("name") {
			continue
		}
		if picture, err := display.OpenPicture(b.path); err == nil {
			w.Header().Set("Content-Type", "image/png")
			_ = png.Encode(w, picture.Image) // fails only if the page has gone
			return
		}
	}
	http.NotFound(w, r)
}
