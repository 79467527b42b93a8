package session_test

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// A run is a session that plays in the background, and what it has logged and said.
type run struct {
	*session.Session
	// wait returns its summary.
	wait func() session.Summary

	mu   sync.Mutex
	text strings.Builder
}

func (r *run) Write(p []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.text.Write(p)
}

func (r *run) Watch(event session.Event) {
	if waiting, ok := event.(session.Waiting); ok {
		fmt.Fprintln(r, "waiting:", waiting.Reason)
	}
}

func (r *run) count(text string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return strings.Count(r.text.String(), text)
}

// start plays the typist on the device. prepare, unless nil, is called before that begins.
func start(t *testing.T, lines string, prepare func(*run)) *run {
	t.Parallel()
	r := &run{}
	log := slog.New(slog.NewTextHandler(r, nil))
	text := fmt.Sprintf("game: {path: %q}\ndisplay: {use: device, window: Gems}\n%s", must(os.Executable()), lines)
	cfg := must(config.Parse("test.yaml", []byte(text), nil))
	r.Session = session.New(must(plugin.Load(t.Context(), cfg, log)), session.Options{Log: log, Watchers: []session.Watcher{r}})
	if prepare != nil {
		prepare(r)
	}
	ctx, cancel := context.WithTimeout(t.Context(), testrig.Patience)
	r.wait = sync.OnceValue(func() session.Summary { return r.Play(ctx) })
	go r.wait()
	t.Cleanup(func() {
		cancel()
		if r.wait(); t.Failed() {
			t.Log(r.text.String())
		}
	})
	return r
}

func (r *run) score() map[string]int {
	screen, _ := r.Screen()
	if screen == nil {
		return nil
	}
	return must(screen.(sdk.Scorekeeper).Score(context.Background()))
}

func TestARunStartsOnlyTheProcessesThatItUses(t *testing.T) {
	r := start(t, "limits: {moves: 2}", nil)
	if s := r.wait(); s.End != session.Limit || s.Moves != 2 || s.Score["presses"] != 2 || r.count("launched") != 3 {
		t.Errorf("%d launches for %+v", r.count("launched"), s)
	}
	if screen, _ := r.Screen(); screen != nil {
		t.Error("the screen is handed out after it was closed")
	}
}

func TestAPluginDisplayHasTheAbilitiesOfTheDesktop(t *testing.T) {
	r := start(t, "typist: {keys: [n, n, s]}", nil)
	if s := r.wait(); s.End != sdk.Stopped || !strings.Contains(s.Reason, "stop key") || s.Score["keys"] < 2 || s.Score["buffered"] == 0 {
		t.Errorf("%+v", s)
	}
}

func TestAPluginDisplayListsItsMonitors(t *testing.T) {
	r := start(t, "", nil)
	testrig.Eventually(t, "a move", func() bool { return r.Counts().Moves > 0 })
	screen, _ := r.Screen()
	if monitors := must(display.Monitors(t.Context(), screen)); len(monitors) != 2 {
		t.Errorf("the monitors are %v", monitors)
	}
}

func TestADisplayThatIsAwayPausesTheRun(t *testing.T) {
	r := start(t, "typist: {keys: [a]}\nlimits: {moves: 2}", nil)
	if s := r.wait(); s.End != session.Limit || r.count("waiting: the display is away") != 1 || r.count("launched") != 3 {
		t.Errorf("%+v", s)
	}
}

func TestTheStopKeyOutlastsARestartOfTheDisplay(t *testing.T) {
	r := start(t, "typist: {keys: [x, s]}", nil)
	if s := r.wait(); !strings.Contains(s.Reason, "stop key") || r.count("restarting after a failure") != 1 {
		t.Errorf("%+v", s)
	}
}

func TestAHoldPutsOffTheLimits(t *testing.T) {
	var release func()
	r := start(t, "limits: {moves: 1, time: 1ms}", func(r *run) { release = r.Hold() })
	testrig.Eventually(t, "play past the limits", func() bool { return r.Counts().Moves > 2 })
	release()
	if s := r.wait(); s.End != session.Limit {
		t.Errorf("%+v", s)
	}
}

func TestAStepMakesOneMove(t *testing.T) {
	r := start(t, "", func(r *run) { r.Step() })
	testrig.Eventually(t, "the step", func() bool { return r.Counts().Moves == 1 })
	r.Step()
	testrig.Eventually(t, "the next", func() bool { return r.Counts().Moves == 2 })
	r.Stop("enough")
	if s := r.wait(); s.End != sdk.Stopped || s.Reason != "enough" || s.Score["presses"] != 2 {
		t.Errorf("%+v", s)
	}
}

func TestTheButtonIsUpWhileARunIsSuspended(t *testing.T) {
	r := start(t, "delays: {press: 1s}", nil)
	testrig.Eventually(t, "a drag", func() bool { return r.score()["down"] == 1 })
	r.Suspend(func() {
		if r.score()["down"] == 1 {
			t.Error("the button is down")
		}
	})
}
