package monitor

import (
	"context"
	"embed"
	"encoding/json"
	"io/fs"
	"net"
	"net/http"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

//go:embed web
var assets embed.FS

// ParseAddress reads a port, or a loopback host with one. The page shows the user's screen, so
// no other host will do.
func ParseAddress(text string) (string, error) {
	const hint = "write a port such as 7016, an address such as 127.0.0.1:7016, or off"
	text = strings.TrimSpace(text)
	host, port, err := net.SplitHostPort(text)
	if err != nil {
		port = text
	}
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		return "", problem.New(hint, "%.60q has no port from 0 to 65535", text)
	}
	if host == "" || strings.EqualFold(host, "localhost") {
		host = "127.0.0.1"
	}
	if !net.ParseIP(host).IsLoopback() {
		return "", problem.New("from another machine, forward the port with ssh -L", "%.60q is not loopback, and the page shows your screen", host)
	}
	return net.JoinHostPort(host, port), nil
}

// A File is the config that the page saves into.
type File struct {
	// Load reads it as it is now. It is nil if there is no file.
	Load func() (*config.Config, error)
	// Saved, if set, is told of each save, with the path of the file written beside the config, if any.
	Saved func(beside string)
}

// current returns the config as it is now, or nil if there is none that can be loaded.
func (f File) current() (cfg *config.Config) {
	if f.Load != nil {
		cfg, _ = f.Load() // a save reports the fault
	}
	return cfg
}

// save is write for a calibration, which holds all of the run's kinds.
func (m *Monitor) save(write func(*config.Config) (looks string, err error)) (*saveResult, error) {
	saved, err := m.write(write)
	if err == nil {
		m.update(func() { m.now.offers = nil })
	}
	return saved, err
}

// write calls a function on the config as it is now, and has the run reload it.
func (m *Monitor) write(write func(*config.Config) (beside string, err error)) (*saveResult, error) {
	if m.file.Load == nil {
		return nil, problem.New(`write a config with "gridpilot init", and use "gridpilot run"`, "the demo has no file to save to")
	}
	cfg, err := m.file.Load()
	if err != nil {
		return nil, err
	}
	var before *plugin.Loader
	if m.run != nil {
		before = m.run.Loader()
	}
	beside, err := write(cfg)
	if err != nil {
		return nil, err
	}
	if m.file.Saved != nil {
		m.file.Saved(beside)
	}
	saved := &saveResult{Overrides: []string{}}
	for _, key := range []string{"display.window", "board.region", "board.rows", "board.cols", "palette", "looks", "readouts"} {
		if by := cfg.OverriddenBy(key); by != "" && !slices.Contains(saved.Overrides, by) {
			saved.Overrides = append(saved.Overrides, by)
		}
	}
	if m.run != nil {
		m.run.Reload()
		saved.Reloaded, saved.Late = m.run.Loader() != before, m.screen() == nil
	}
	return saved, nil
}

// ByHand serves the page with only its calibration, and no run, until ctx ends. The page's Done
// button calls done.
func ByHand(ctx context.Context, loader *plugin.Loader, capture Capture, file File, done func()) http.Handler {
	m := New()
	m.file = file
	context.AfterFunc(ctx, func() { m.End(session.Summary{}) })
	mux := m.newMux(loader, capture)
	handle(mux, "stop", func(context.Context, request) (any, error) {
		done()
		return nil, nil
	})
	return mux
}

// newMux serves what every page has: its files, its events and the editor.
func (m *Monitor) newMux(loader *plugin.Loader, capture Capture) *http.ServeMux {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /events", m.serveEvents)
	(&editor{monitor: m, capture: capture, looks: loader.Game.Looks}).serve(mux)
	static, _ := fs.Sub(assets, "web") // the name is valid
	files := http.FileServerFS(static)
	mux.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		if path.Ext(r.URL.Path) == ".js" { // the system's list of MIME types cannot be relied on for modules
			w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		}
		files.ServeHTTP(w, r)
	})
	handle(mux, "about", func(context.Context, request) (any, error) {
		return map[string]any{"game": loader.Game.Name, "config": filepath.Base(loader.Config.Name()), "canSave": m.file.Load != nil, "running": m.run != nil}, nil
	})
	return mux
}

// A request holds the arguments of any call. Each reads the few that it needs.
type request struct {
	Revision, Rows, Cols   int
	Source, Name, To, Text string
	Region                 *config.Region
	Cell                   sdk.Cell
	Snap                   bool
	Means                  sdk.Result
	// Piece and each of Marks is one character.
	Piece string
	Marks map[sdk.Layer]string
	// These and Text are a [session.Steering].
	Chord   string
	Path    [][2]int
	Notches int
}

// handle serves one call. It answers with JSON, or with the text of its error.
func handle(mux *http.ServeMux, name string, call func(context.Context, request) (any, error)) {
	mux.HandleFunc("POST /"+name, func(w http.ResponseWriter, r *http.Request) {
		var req request
		var answer any
		err := json.NewDecoder(r.Body).Decode(&req)
		if err == nil {
			answer, err = call(r.Context(), req)
		}
		if err != nil {
			http.Error(w, explain(err), http.StatusBadRequest)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(answer) // fails only if the page has gone
	})
}

// explain returns an error's message and hint as one line, or "" for nil.
func explain(err error) string {
	if err == nil {
		return ""
	}
	return strings.TrimSuffix(err.Error()+"; "+problem.From(err).Hint, "; ")
}
