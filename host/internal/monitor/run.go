package monitor

import (
	"context"
	"net/http"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/monitor/draft"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// Handler serves the page of a run. It checks no credentials: package page does.
func (m *Monitor) Handler(run *session.Session, file File) http.Handler {
	m.run, m.lease.run, m.file = run, run, file
	m.lease.lapsed = func() {
		m.Watch(session.Said{Text: "Nobody is calibrating or steering, so the run no longer waits for that. Any draft is kept until the run ends."})
	}
	mux := m.newMux(run.Loader(), m.capture)
	for name, do := range map[string]func(){
		"pause": run.Pause, "step": run.Step, "resume": run.Resume,
		"stop": func() { run.Stop("stopped from the monitor page") },
	} {
		handle(mux, name, func(context.Context, request) (any, error) {
			now, _ := m.snapshot()
			m.lease.steer(do, now.draft != nil && now.draft.Unsaved)
			m.update(func() { m.now.stopped = m.now.stopped || name == "stop" })
			return nil, nil
		})
	}
	handle(mux, "learn", func(_ context.Context, r request) (any, error) { return nil, m.learn(r.Name) })
	m.serveScreen(mux)
	return mux
}

// Unsaved reports whether somebody is at work on a calibration that the page's end would lose.
func (m *Monitor) Unsaved() bool {
	now, _ := m.snapshot()
	_, held := m.lease.status()
	return held && m.file.Load != nil && now.draft != nil && now.draft.Unsaved && !now.stopped
}

// AwaitSave waits while [Monitor.Unsaved] holds, or until ctx ends. It is for a run that has ended.
func (m *Monitor) AwaitSave(ctx context.Context) {
	for _, changed := m.snapshot(); m.Unsaved(); _, changed = m.snapshot() {
		select {
		case <-ctx.Done():
			return
		case <-changed:
		}
	}
}

// pause pauses the run for a calibration or for steering, if it has a screen, and tells the pages.
func (m *Monitor) pause() {
	if m.screen() != nil {
		m.lease.pause()
		m.update(func() {})
	}
}

// screen returns the screen that the run plays on, or nil.
func (m *Monitor) screen() (screen sdk.Screen) {
	if m.run != nil {
		screen, _ = m.run.Screen()
	}
	return screen
}

// known returns what the run has found on its screen.
func (m *Monitor) known() board.Calibration {
	cfg := m.run.Loader().Config
	known := board.Typed(cfg)
	if _, tracker := m.run.Screen(); tracker != nil {
		known.Layout, known.Model = tracker.Calibration()
		known.Readouts = tracker.ReadoutRegions()
	}
	if known.Model != nil {
		known.Palette = known.Model.Palette()
	}
	return known
}

// capture is the [Capture] of a run.
func (m *Monitor) capture(ctx context.Context, source string) (draft.Shot, board.Calibration, error) {
	if m.screen() == nil {
		return draft.Shot{}, board.Calibration{}, problem.New("", "this run has no screen open, so there is nothing to take a picture of")
	}
	known := m.known()
	shot, err := draft.Take(ctx, m.screen(), source, known)
	return shot, known, err
}

// learn adds a kind that was offered to the config, and to the run.
func (m *Monitor) learn(name string) error {
	now, _ := m.snapshot()
	i := slices.IndexFunc(now.offers, func(n policy.Novelty) bool { return n.Name == name })
	if i < 0 {
		return problem.New("", "%.70q is not on offer", name)
	}
	_, err := m.save(func(cfg *config.Config) (string, error) {
		if by := cfg.OverriddenBy("palette"); by != "" {
			return "", problem.New("add the kind there", "%s overrides the file's palette", by)
		}
		known := m.known()
		if known.Model == nil {
			return "", problem.New("try again when the board is in sight", "the pieces are being learnt anew")
		}
		model, err := known.Model.Adopt(now.offers[i].Cluster)
		if err != nil {
			return "", err
		}
		return draft.Write(cfg, board.Findings{Model: model}, m.run.Loader().Game.Looks)
	})
	return err
}
