package loop

import (
	"context"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// setupLife is how long a Setup is used before the host is asked again, and so about how long a
// saved config may take to change the think delay.
const setupLife = time.Second

// A backgroundSolver runs the solver in the background, so that it can work on a board before the
// board is known to be at rest.
type backgroundSolver struct {
	host   sdk.Host
	engine sdk.Engine
	seed   uint64
	job    *job
	// setup is the host's, as of setupAt. Until a job is done, only that job may touch them.
	setup   sdk.Setup
	setupAt time.Time
}

type job struct {
	position string
	cancel   context.CancelFunc
	done     chan struct{}
	moves    []sdk.Move
	err      error
}

// start begins to solve a board, and cancels the work on any other.
func (s *backgroundSolver) start(ctx context.Context, level rules.Level) {
	pos := level.Position()
	text := pos.String()
	if s.job != nil && s.job.position == text {
		return
	}
	s.cancel()
	ctx, cancel := context.WithCancel(ctx)
	j := &job{position: text, cancel: cancel, done: make(chan struct{})}
	s.job = j
	go func() {
		defer close(j.done)
		j.moves, j.err = s.engine.Solve(ctx, pos, sdk.Budget{Seed: s.seedFor(level.Grid)})
		if j.err == nil {
			j.err = s.refreshSetup(ctx)
		}
	}()
}

// refreshSetup asks the host for its Setup, if the last is older than setupLife.
func (s *backgroundSolver) refreshSetup(ctx context.Context) error {
	if time.Since(s.setupAt) < setupLife {
		return nil
	}
	setup, err := s.host.Setup(ctx)
	if err == nil {
		s.setup, s.setupAt = setup, time.Now()
	}
	return err
}

// result waits for the moves on the board that start was last given. It also returns the Setup to
// play them under, which was fetched in the background.
func (s *backgroundSolver) result() ([]sdk.Move, sdk.Setup, error) {
	j := s.job
	<-j.done
	s.cancel()
	return j.moves, s.setup, j.err
}

// cancel stops the present job, if any, and waits for it.
func (s *backgroundSolver) cancel() {
	if s.job != nil {
		s.job.cancel()
		<-s.job.done
		s.job = nil
	}
}

// seedFor depends on the board alone, so that a seeded run repeats whatever was glimpsed on the way.
func (s *backgroundSolver) seedFor(grid sdk.Grid) uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, s.seed, grid)
	return h.Sum64()
}
