// Package loop plays match-3 on a screen: see, ask, swap, check.
//
// The host says when pixels are at rest. This package adds what only the rules can tell: that
// a still board is in mid-cascade, that a swap was not taken, and that a game is over.
package loop

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxMisses is how many swaps in a row may fail: every technique, on more than one move.
const maxMisses = 10

// An outcomeError ends the run with an outcome, from any depth of the loop.
type outcomeError struct{ sdk.Outcome }

func (e outcomeError) Error() string { return e.Reason }

func end(how sdk.End, format string, args ...any) error {
	return outcomeError{sdk.Outcome{End: how, Reason: fmt.Sprintf(format, args...)}}
}

type player struct {
	Settings
	host    sdk.Host
	setup   sdk.Setup
	rand    *rand.Rand
	watcher watcher
	swapper swapper
	solver  backgroundSolver
	goals   goals
	// stored is what the host has been given to remember.
	stored memory

	played     bool // the game has taken a move since it was last restarted
	overtime   bool // the game has gone on though its counters are spent
	idleStarts int  // restarts since the game last took a move
}

// Run plays until the game is over or ctx ends. modern says that the game has the modern rules.
func Run(ctx context.Context, host sdk.Host, settings Settings, modern bool) (sdk.Outcome, error) {
	setup, err := host.Setup(ctx)
	if err != nil {
		return sdk.Outcome{}, err
	}
	solver, err := host.OpenSolver(ctx, sdk.SolverSection{}, sdk.StandIn)
	if err != nil {
		return sdk.Outcome{}, err
	}
	defer solver.Close()

	p := &player{
		Settings: settings, host: host, setup: setup,
		rand:    rand.New(rand.NewPCG(setup.Seed, uint64(setup.Restarts))),
		swapper: newSwapper(recall(setup.Memory, settings.Swap), setup.Restarts > 0),
		goals:   newGoals(settings.Prefer),
		solver:  backgroundSolver{host: host, engine: solver, seed: setup.Seed, setup: setup, setupAt: time.Now()},
	}
	defer p.solver.cancel()
	p.stored = p.swapper.lasting()
	p.watcher = watcher{host: host, modern: modern, timeout: settings.Confirm, onGlimpse: p.think}

	board, err := p.watcher.next(ctx)
	for err == nil {
		board, err = p.turn(ctx, board)
	}
	if over, ok := errors.AsType[outcomeError](err); ok {
		return over.Outcome, nil
	}
	return sdk.Outcome{}, err
}

// think starts the solver on a board, with its goal and the cells that have proved fixed.
func (p *player) think(ctx context.Context, board sdk.Board) {
	level := p.watcher.level(board)
	level.Goal = p.goals.goal(board, level)
	p.solver.start(ctx, p.swapper.withFixed(level))
}

// turn handles one board, and returns the next.
func (p *player) turn(ctx context.Context, board sdk.Board) (sdk.Board, error) {
	switch board.State {
	case sdk.Dialog:
		return p.onDialog(ctx)
	case sdk.Unreadable:
		return p.onOverlay(ctx)
	}
	if !p.goals.spent(board) {
		p.overtime = false
	} else if !p.overtime {
		return p.onSpent(ctx, board)
	}
	level := p.watcher.level(board)
	legal := level.Swaps()
	if len(legal) == 0 {
		return p.onNoMove(ctx, board)
	}
	if !slices.ContainsFunc(legal, func(swap rules.Swap) bool { return p.swapper.doubt(level, swap) == 0 }) && p.swapper.Pacer.proven {
		if next, moved, err := p.probe(ctx, board); moved || err != nil {
			return next, err
		}
	}

	seen := time.Now()
	p.think(ctx, board)
	moves, setup, err := p.solver.result()
	if err != nil {
		return board, err
	}
	p.setup = setup
	swap, moves := p.swapper.choose(level, moves, legal)
	view := sdk.View{Grid: board.Grid, Layers: board.Layers, Moves: moves, Status: "swapping " + swap.String()}
	if p.setup.DryRun {
		view.Status = "would swap " + swap.String()
	}
	if err := p.host.Show(ctx, view); err != nil {
		return board, err
	}
	if p.setup.Think != nil {
		select {
		case <-ctx.Done():
			return board, ctx.Err()
		case <-time.After(p.setup.Think.Pick(p.rand) - time.Since(seen)):
		}
	}
	if p.setup.DryRun {
		return p.follow(ctx, board)
	}
	if level.Combines(swap) && moves[0].Cells[0] == swap.B { // a combination goes off around its second cell
		swap = swap.Reversed()
	}
	return p.swap(ctx, board, swap)
}

// swap makes a move, counts it as a move or a miss, and returns the next board.
func (p *player) swap(ctx context.Context, before sdk.Board, swap rules.Swap) (sdk.Board, error) {
	level := p.watcher.level(before)
	if err := p.host.Act(ctx, p.swapper.gesture(level, p.swapper.Pacer.next(), swap.A, swap.B)); errors.Is(err, sdk.ErrInterrupted) {
		return p.watcher.next(ctx)
	} else if err != nil {
		return sdk.Board{}, err
	}
	expect := predict(level, swap)
	board, changed, err := p.watcher.awaitChange(ctx, before, expect, p.Confirm)
	switch {
	case err != nil:
		return board, err
	case changed:
		p.swapper.taken(level, swap, p.watcher.level(board), explains(before.Grid, board.Grid, expect.Grid))
		p.goals.observe(before, level, swap, board)
		return board, p.moved(ctx)
	}

	slog.Info("the game did not take a swap", "swap", swap.String(), "manner", p.swapper.Pacer.next().String())
	p.swapper.missed(level, swap)
	if err := p.count(ctx, sdk.Tally{Misses: 1}); err != nil || p.swapper.Pacer.misses < maxMisses {
		return board, err
	}
	why := fmt.Sprintf("the game took none of %d swaps in a row, dragged or clicked, fast or slow", maxMisses)
	if p.mayRestart() && (p.played || p.Stuck == stuckRestart) { // some games just freeze at their end
		return p.gameOver(ctx, why)
	}
	if p.played && !p.setup.CanRestart {
		return board, end(sdk.LostBoard, "%s; if it has frozen, \"restart\" steps would start it anew", why)
	}
	return board, end(sdk.LostBoard, "%s; see with \"gridpilot read\" whether the board is read rightly", why)
}

// moved counts a move that the game has taken.
func (p *player) moved(ctx context.Context) error {
	p.played, p.idleStarts = true, 0
	return p.count(ctx, sdk.Tally{Moves: 1})
}

// follow counts the move that a dry run has shown, and waits for someone else to play.
func (p *player) follow(ctx context.Context, shown sdk.Board) (sdk.Board, error) {
	if err := p.host.Count(ctx, sdk.Tally{Moves: 1}); err != nil {
		return sdk.Board{}, err
	}
	still := 3 * p.Confirm
	board, changed, err := p.watcher.awaitChange(ctx, shown, sdk.Board{}, still)
	if err == nil && !changed {
		err = end(sdk.Finished, "dry run: the board has not changed for %v", still)
	}
	return board, err
}
