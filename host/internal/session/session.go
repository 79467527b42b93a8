// Package session plays one run: it supervises the game's plugin, is the [sdk.Host] that the
// game calls, and enforces the limits.
package session

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/plugin/remote"
	"github.com/gridpilot/gridpilot/internal/vitals"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// How long plugins may clean up at the end of a run, and after the stop key or corner.
	graceTime  = 3 * time.Second
	urgentTime = 40 * time.Millisecond
	// stallTime is how long a game on the screen may go without calling the host, beyond delays.think.
	stallTime = 15 * time.Second
)

// Options are what a run needs beside its config.
type Options struct {
	DryRun   bool
	Log      *slog.Logger
	Watchers []Watcher
	// MemoryDir, if set, is the folder in which games' memories last from run to run.
	MemoryDir string
	// Reload, if set, reads the config anew. It is called when the file has been saved.
	Reload func(context.Context) (*plugin.Loader, error)
}

// A Session is one run.
type Session struct {
	options Options
	loader  atomic.Pointer[plugin.Loader]
	seed    uint64
	began   time.Time
	ctx     context.Context // ends with an *ending as its cause
	stop    context.CancelCauseFunc
	gate    gate
	holds   atomic.Int64
	reload  reloader
	games   gameList
	memory  memory
	screen  atomic.Pointer[screen] // nil unless the game plays on the screen
	closed  atomic.Bool            // whether the screen has been closed
	host    atomic.Pointer[host]   // of the game's current process
	// background holds the goroutines that end with the run.
	background sync.WaitGroup

	mu      sync.Mutex
	counts  Counts
	details json.RawMessage
	score   map[string]int
}

// New returns a session that is ready to [Session.Play].
func New(loader *plugin.Loader, options Options) *Session {
	s := &Session{options: options, seed: loader.Config.RunSeed()}
	s.loader.Store(loader)
	s.ctx, s.stop = context.WithCancelCause(context.Background())
	return s
}

// Loader returns the config that is in force, with its game.
func (s *Session) Loader() *plugin.Loader { return s.loader.Load() }

// Seed returns the source of the run's randomness.
func (s *Session) Seed() uint64 { return s.seed }

// Stop ends the run as the user's wish.
func (s *Session) Stop(reason string) { s.stop(&ending{end: sdk.Stopped, reason: reason}) }

// Play runs the game to its end, which the end of ctx also brings. The pointer's button is up
// and every plugin has ended when it returns.
func (s *Session) Play(ctx context.Context) Summary {
	s.began = time.Now()
	defer context.AfterFunc(ctx, func() { s.Stop(context.Cause(ctx).Error()) })()
	s.stop(s.play())
	s.background.Wait()
	if sc := s.screen.Load(); sc != nil {
		last := s.ctx // which has ended, so that an urgent stop takes no further look
		if !s.ending().urgent {
			last = context.WithoutCancel(s.ctx)
			s.noteScore(last)
		}
		sc.pointer.Finish()
		s.cutGame(last)
		s.closed.Store(true)
		sc.Close()
	}
	s.Loader().Close()

	end := s.ending()
	s.mu.Lock()
	defer s.mu.Unlock()
	summary := Summary{
		Game: s.Loader().Game.Name, End: end.end, Reason: end.reason, Err: end.err, Counts: s.counts,
		Seed: s.seed, DryRun: s.options.DryRun, Score: s.score, Took: time.Since(s.began),
	}
	if s.screen.Load() != nil {
		summary.Games, summary.Results = s.games.list()
	}
	_ = json.Unmarshal(s.details, &summary.Details) // Count has checked them, if there are any
	return summary
}

// ending returns why the run has ended, which it must have.
func (s *Session) ending() *ending {
	end, _ := errors.AsType[*ending](context.Cause(s.ctx))
	return end
}

// play returns why the run should end, which counts only if it has not ended already.
func (s *Session) play() *ending {
	s.reload.notice(s.config())
	plan, err := s.Loader().Check(s.ctx)
	if err == nil && plan.Screen {
		err = s.openScreen()
	}
	if err != nil {
		return failure(err)
	}
	s.memory.open(s.options, s.config().File(), s.Loader().Game.Name)
	s.background.Go(s.watchClock)
	s.background.Go(func() { vitals.Report(s.ctx, s.options.Log) })

	games, err := plugin.Supervise(s.ctx, func(ctx context.Context) (*plugin.Game, error) { return s.Loader().OpenGame(ctx) }, false, s.options.Log)
	if err != nil {
		return failure(err)
	}
	defer games.Close(s.ctx)
	for restarts := 0; ; restarts = 1 {
		game, err := games.Await(s.ctx)
		if err != nil {
			return failure(err)
		}
		began, before := time.Now(), s.add(Counts{Restarts: restarts})
		result, err := s.playOnce(game)
		if err == nil {
			return outcome(result)
		} else if s.ctx.Err() != nil || !errors.Is(err, remote.ErrDown) {
			return failure(err)
		}
		if s.Counts().Moves > before.Moves || time.Since(began) > plugin.SteadyTime && !errors.Is(err, remote.ErrStalled) {
			games.Worked()
		}
		games.Failed(game, err)
	}
}

// playOnce runs one process of the game, and then closes it and its solvers.
func (s *Session) playOnce(game *plugin.Game) (sdk.Outcome, error) {
	h := &host{s: s, game: game}
	s.host.Store(h)
	defer func() {
		ctx, cancel := s.grace()
		defer cancel()
		game.Close(ctx) // first, since it may still use its solvers as it stops
		h.solvers.close(ctx)
	}()
	if s.screen.Load() == nil {
		return game.Play(s.ctx, h, s.seed, nil)
	}
	return game.Play(s.ctx, h, s.seed, func() time.Duration {
		if think := s.config().Delays.Think; think != nil {
			return stallTime + think.Max
		}
		return stallTime
	})
}

// grace returns the time that plugins have to clean up.
func (s *Session) grace() (context.Context, context.CancelFunc) {
	if end := s.ending(); end != nil && end.urgent {
		return context.WithTimeout(context.Background(), urgentTime)
	}
	return context.WithTimeout(context.Background(), graceTime)
}
