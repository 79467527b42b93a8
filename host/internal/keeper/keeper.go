// Package keeper keeps a solver answering: it has each answer judged, restarts a solver that
// fails, and lets another stand in meanwhile.
package keeper

import (
	"context"
	"errors"
	"hash/fnv"
	"log/slog"
	"math/rand/v2"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/child"
	"github.com/gridpilot/gridpilot/host/internal/parts"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// How long a solver may overrun: briefly while a game is waiting, longer when it would forfeit.
	livePatience   = 1500 * time.Millisecond
	strictPatience = 5 * time.Second
	// steadyAnswers in a row show that a solver has recovered.
	steadyAnswers = 3
	// maxSeen bounds the memory of positions that seeds are varied by.
	maxSeen = 4096
)

// A Starter starts a solver.
type Starter func(context.Context) (*parts.Solver, error)

// Options are what a [Keeper] works with.
type Options struct {
	// Standby starts the stand-in. With nil, a fault is an error.
	Standby Starter
	// Judge refuses an illegal answer with a [*problem.Error].
	Judge func(context.Context, sdk.Position, []sdk.Move) error
	Seed  uint64
	Log   *slog.Logger
}

// An Answer is a solver's moves, and who gave them.
type Answer struct {
	Moves  []sdk.Move
	Solver string
	// Seed is the one that the solver was given.
	Seed uint64
	// StoodIn says that the standby answered.
	StoodIn bool
}

// A Keeper answers positions, one at a time.
type Keeper struct {
	options Options
	life    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	turn    sync.Mutex // held for a whole Solve, and guards the next block
	current *parts.Solver
	standby *parts.Solver
	streak  int
	seen    map[uint64]uint64
	epoch   uint64

	mu      sync.Mutex
	start   Starter
	next    *parts.Solver // takes over at the next position
	swaps   int           // times that Swap was called
	backoff child.Backoff
}

// New starts a solver and keeps it.
func New(ctx context.Context, start Starter, options Options) (*Keeper, sdk.SolverInfo, error) {
	solver, err := start(ctx)
	if err != nil {
		return nil, sdk.SolverInfo{}, err
	}
	k := &Keeper{options: options, start: start, current: solver, seen: map[uint64]uint64{}}
	k.life, k.end = context.WithCancel(context.Background())
	return k, solver.Info, nil
}

// Swap starts another solver, which takes over at the next position. If it cannot be started,
// the old one stays.
func (k *Keeper) Swap(ctx context.Context, start Starter) error {
	solver, err := start(ctx)
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.start = start
	k.swaps++
	k.backoff.Reset()
	k.offer(solver)
	return nil
}

// offer makes a solver the next. The caller holds mu.
func (k *Keeper) offer(solver *parts.Solver) {
	k.next, solver = solver, k.next
	if k.life.Err() != nil {
		k.next, solver = nil, k.next // Close has been here already
	}
	discard(solver)
}

// discard ends a solver without waiting for it to clean up.
func discard(solver *parts.Solver) {
	if solver != nil {
		ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
		defer cancel()
		solver.Close(ctx)
	}
}

// Solve answers a position. It fills in a zero budget time or seed.
func (k *Keeper) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget) (Answer, error) {
	k.turn.Lock()
	defer k.turn.Unlock()
	if err := errors.Join(ctx.Err(), k.life.Err()); err != nil {
		return Answer{}, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(k.life, cancel)()
	if budget.Seed == 0 {
		budget.Seed = k.seedFor(pos)
	}

	k.mu.Lock()
	start, next := k.start, k.next
	k.next = nil
	k.mu.Unlock()
	if next != nil {
		discard(k.current)
		k.current, k.streak = next, 0
	}
	if k.options.Standby == nil {
		return k.ask(ctx, &k.current, start, pos, budget)
	}
	if k.current != nil {
		answer, err := k.ask(ctx, &k.current, start, pos, budget)
		if k.current != nil {
			k.noteAnswer()
			return answer, err
		}
		k.options.Log.Warn("restarting after a failure: " + err.Error())
		k.revive()
	}
	return k.standIn(ctx, pos, budget)
}

// standIn gives the standby two tries, since what killed the solver may have killed it too.
func (k *Keeper) standIn(ctx context.Context, pos sdk.Position, budget sdk.Budget) (Answer, error) {
	budget.Time = 0
	answer, err := k.ask(ctx, &k.standby, k.options.Standby, pos, budget)
	if k.standby == nil && ctx.Err() == nil {
		answer, err = k.ask(ctx, &k.standby, k.options.Standby, pos, budget)
	}
	answer.StoodIn = true
	return answer, err
}

// ask puts a position to the solver in a slot, starting it if need be. If the solver is at
// fault, it is ended and the slot is left empty.
func (k *Keeper) ask(ctx context.Context, slot **parts.Solver, start Starter, pos sdk.Position, budget sdk.Budget) (Answer, error) {
	if *slot == nil {
		solver, err := start(ctx)
		if err != nil {
			return Answer{}, err
		}
		*slot = solver
	}
	solver, patience := *slot, livePatience
	if k.options.Standby == nil {
		patience = strictPatience
	}
	moves, err := solver.Solve(ctx, pos, budget, patience)
	if err == nil {
		err = k.options.Judge(ctx, pos, moves)
		verdict, isIllegal := errors.AsType[*problem.Error](err)
		if !isIllegal {
			return Answer{Moves: moves, Solver: solver.Info.Name, Seed: budget.Seed}, err // no fault of the solver's
		}
		err = problem.New(verdict.Hint, "%v gave an illegal answer: %v", solver, verdict)
	}
	if ctx.Err() == nil {
		discard(solver)
		*slot = nil
	}
	return Answer{}, err
}

func (k *Keeper) noteAnswer() {
	if k.streak++; k.streak == steadyAnswers {
		k.mu.Lock()
		defer k.mu.Unlock()
		k.backoff.Reset()
	}
}

// revive starts the solver again in the background, until that works or it is swapped.
func (k *Keeper) revive() {
	k.mu.Lock()
	defer k.mu.Unlock()
	start, swaps, pause := k.start, k.swaps, k.backoff.Fail()
	k.working.Go(func() {
		select {
		case <-k.life.Done():
			return
		case <-time.After(pause):
		}
		solver, err := start(k.life)
		k.mu.Lock()
		swapped := k.swaps != swaps
		if err == nil && !swapped {
			k.offer(solver)
			solver = nil
		}
		k.mu.Unlock()
		discard(solver)
		if err != nil && !swapped && k.life.Err() == nil {
			k.options.Log.Warn("the solver does not start: " + err.Error())
			k.revive()
		}
	})
}

// Seed returns the seed for a position in a run. It does not depend on what else was asked.
func Seed(run uint64, pos sdk.Position) uint64 {
	h := fnv.New64a()
	h.Write([]byte(pos.String()))
	return rand.NewPCG(run, h.Sum64()).Uint64() | 1
}

// seedFor varies the seed when a position comes again, so that the games of a series differ.
func (k *Keeper) seedFor(pos sdk.Position) uint64 {
	if len(k.seen) >= maxSeen {
		clear(k.seen)
		k.epoch++
	}
	seed := Seed(k.options.Seed, pos)
	k.seen[seed]++
	return rand.NewPCG(seed+k.epoch, k.seen[seed]).Uint64() | 1
}

// Close ends the solvers, which may clean up until ctx ends.
func (k *Keeper) Close(ctx context.Context) {
	k.end()
	k.turn.Lock()
	defer k.turn.Unlock()
	k.working.Wait()
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, slot := range []**parts.Solver{&k.current, &k.standby, &k.next} {
		if *slot != nil {
			(*slot).Close(ctx)
			*slot = nil
		}
	}
}
