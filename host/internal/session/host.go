package session

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/input"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/wire/socket"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/chord"
)

// A host is the [sdk.Host] of one process of the game.
type host struct {
	socket.TCP
	s       *Session
	game    *plugin.Game
	solvers solverSet
	kinds   atomic.Pointer[[]sdk.Kind] // of the last board
}

func (h *host) Setup(context.Context) (sdk.Setup, error) {
	s, cfg := h.s, h.s.config()
	s.mu.Lock()
	defer s.mu.Unlock()
	return sdk.Setup{
		Seed: s.seed, DryRun: s.options.DryRun, Think: cfg.Delays.Think, CanRestart: len(cfg.Restart) > 0, Buttons: len(cfg.Buttons) > 0,
		Restarts: s.counts.Restarts, Details: s.details, Memory: s.memory.get(),
	}, nil
}

func (h *host) Show(_ context.Context, view sdk.View) error {
	if kinds := h.kinds.Load(); view.Kinds == nil && kinds != nil {
		view.Kinds = *kinds
	}
	h.s.emit(Shown{view})
	return nil
}

func (h *host) Say(_ context.Context, text string) error {
	h.s.emit(Said{text})
	return nil
}

func (h *host) Count(ctx context.Context, tally sdk.Tally) error {
	if !slices.Contains([]sdk.Result{"", sdk.Won, sdk.Lost, sdk.Ended}, tally.Result) {
		return problem.New("this is a fault of the plugin", "a tally has the result %q, which is no sdk.Result", tally.Result)
	}
	if tally.Details != nil {
		details, err := json.Marshal(tally.Details)
		if err != nil || details[0] != '{' {
			return problem.New("give a struct or a map", "the details of a tally must be a JSON object")
		}
		h.s.mu.Lock()
		h.s.details = details
		h.s.mu.Unlock()
	}
	return h.s.count(ctx, tally)
}

func (h *host) Remember(_ context.Context, v any) error { return h.s.memory.set(v) }

func (h *host) Await(ctx context.Context, wait sdk.Wait) (got sdk.Board, err error) {
	began := time.Now()
	err = h.s.onScreen(ctx, func(ctx context.Context, sc *screen) (err error) {
		got, err = sc.await(ctx, wait)
		return err
	})
	if err != nil {
		return got, err
	}
	if got.Kinds != nil {
		h.kinds.Store(&got.Kinds)
	}
	h.s.games.see(got.Readouts)
	h.s.emit(Awaited{Board: got, Took: time.Since(began)})
	return got, nil
}

func (h *host) Capture(ctx context.Context) (picture *image.RGBA, err error) {
	err = h.s.onScreen(ctx, func(ctx context.Context, sc *screen) error {
		view, err := sc.tracker.View(ctx)
		if err == nil && view.Layout.Region.Empty() { // the board has yet to be found
			if _, err = sc.await(ctx, sdk.Wait{}); err == nil {
				view, err = sc.tracker.View(ctx)
			}
		}
		if err == nil {
			picture, err = sc.Capture(ctx, view.Layout.Region)
		}
		return err
	})
	return picture, err
}

// act works the pointer or the keys, once the user's pause allows. In a dry run it only waits.
func (h *host) act(ctx context.Context, do func(context.Context, *input.Guard) error) error {
	return h.s.onScreen(ctx, func(ctx context.Context, sc *screen) error {
		held := h.s.Paused()
		if held {
			h.s.emit(Held{true})
		}
		giveBack, err := h.s.gate.pass(ctx)
		if held {
			h.s.emit(Held{false})
		}
		if err != nil || sc.guard == nil {
			return err
		}
		if err = do(ctx, sc.guard); errors.Is(err, sdk.ErrInterrupted) || errors.Is(err, sdk.ErrAway) {
			giveBack()
			return sdk.ErrInterrupted
		}
		return err
	})
}

func (h *host) Act(ctx context.Context, gesture sdk.Gesture) error {
	return h.act(ctx, func(ctx context.Context, g *input.Guard) error {
		began := time.Now()
		err := g.Act(ctx, gesture)
		if err == nil {
			h.s.games.act(began)
			h.s.emit(Acted{Gesture: gesture, Took: time.Since(began)})
		}
		return err
	})
}

func (h *host) Press(ctx context.Context, text string) error {
	keys, err := chord.Parse(text)
	if err != nil {
		return err
	}
	return h.act(ctx, func(ctx context.Context, g *input.Guard) error {
		err := g.Press(ctx, keys.String())
		if err == nil {
			h.s.games.act(time.Now())
		}
		return err
	})
}

func (h *host) Restart(ctx context.Context) error {
	cfg := h.s.config()
	if len(cfg.Restart) == 0 {
		return cfg.Fault(problem.Under("restart", problem.New("add steps such as restart: [{key: ctrl+n}]", "is needed to start a new game")))
	}
	return h.act(ctx, func(ctx context.Context, g *input.Guard) error {
		h.s.cutGame(ctx)
		return g.Restart(ctx, cfg)
	})
}
