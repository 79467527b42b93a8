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

	played     bool // the game has taken a move since it was last restarted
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
		swapper: newSwapper(settings.Swap == swapDrag, setup.Restarts > 0),
		solver:  backgroundSolver{host: host, engine: solver, seed: setup.Seed, setup: setup, setupAt: time.Now()},
	}
	defer p.solver.cancel()
	p.watcher = watcher{host: host, modern: modern, timeout: settings.Confirm, onGlimpse: p.solver.start}

	board, err := p.watcher.next(ctx)
	for err == nil {
		board, err = p.turn(ctx, board)
	}
	if over, ok := errors.AsType[outcomeError](err); ok {
		return over.Outcome, nil
	}
	return sdk.Outcome{}, err
}

// turn handles one board, and returns the next.
func (p *player) turn(ctx context.Context, board sdk.Board) (sdk.Board, error) {
	switch board.State {
	case sdk.Dialog:
		return p.onDialog(ctx)
	case sdk.Unreadable:
		return p.onOverlay(ctx)
	}
	level := p.watcher.level(board)
	legal := level.Swaps()
	if len(legal) == 0 {
		return p.onNoMove(ctx, board)
	}

	seen := time.Now()
	p.solver.start(ctx, level)
	moves, setup, err := p.solver.result()
	if err != nil {
		return board, err
	}
	p.setup = setup
	swap, moves := p.swapper.choose(moves, legal)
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
	if err := p.host.Act(ctx, p.swapper.gesture(level, swap)); errors.Is(err, sdk.ErrInterrupted) {
		return p.watcher.next(ctx)
	} else if err != nil {
		return sdk.Board{}, err
	}
	board, changed, err := p.watcher.awaitChange(ctx, before, predict(level, swap), p.Confirm)
	switch {
	case err != nil:
		return board, err
	case changed:
		p.swapper.taken(before.Grid, board.Grid)
		p.played, p.idleStarts = true, 0
		return board, p.host.Count(ctx, sdk.Tally{Moves: 1})
	}

	slog.Info("the game did not take a swap", "swap", swap.String(), "manner", p.swapper.technique().String())
	p.swapper.missed(swap)
	if err := p.host.Count(ctx, sdk.Tally{Misses: 1}); err != nil || p.swapper.misses < maxMisses {
		return board, err
	}
	why := fmt.Sprintf("the game took none of %d swaps in a row, dragged or clicked, fast or slow", maxMisses)
	if p.mayRestart() && (p.played || p.Stuck == stuckRestart) { // some games just freeze at their end
		return p.gameOver(ctx, why)
	}
	return board, end(sdk.LostBoard, "%s; see with \"gridpilot read\" whether the board is read rightly", why)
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
