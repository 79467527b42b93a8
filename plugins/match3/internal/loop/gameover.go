package loop

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

// maxIdleStarts is how often the restart steps may be taken with no move to show for it.
const maxIdleStarts = 3

func (p *player) mayRestart() bool {
	return p.setup.CanRestart && p.Stuck != stuckStop && !p.setup.DryRun
}

// onNoMove handles a board at rest that has no legal swap.
func (p *player) onNoMove(ctx context.Context, stuck sdk.Board) (sdk.Board, error) {
	why, timeout := "no move left", p.Confirm
	unknown := stuck.Grid.Count(sdk.Unknown)
	if unknown > 0 {
		// The last move may lie under a banner or a selection, so do not give the game up lightly.
		why, timeout = fmt.Sprintf("no move left, with %d of the cells unknown", unknown), p.Wait
		if gesture, ok := p.swapper.deselect(p.watcher.level(stuck)); ok {
			if err := p.host.Act(ctx, gesture); err != nil && !errors.Is(err, sdk.ErrInterrupted) {
				return sdk.Board{}, err
			}
		}
	}
	status := why
	if p.Stuck == stuckWait {
		status, timeout = fmt.Sprintf("%s; waiting up to %v for a reshuffle", why, p.Wait), p.Wait
		why = fmt.Sprintf("%s, and no reshuffle in %v", why, p.Wait)
	}
	if err := p.host.Show(ctx, sdk.View{Grid: stuck.Grid, Layers: stuck.Layers, Status: status}); err != nil {
		return sdk.Board{}, err
	}
	if _, untried := p.swapper.nextProbe(p.watcher.level(stuck)); untried && p.swapper.Taps.Taken+p.swapper.Pushes.Taken > 0 {
		// In this game such pieces have been moves before, so there is little to wait for.
		if board, ok, err := p.probeUnlessPlayable(ctx, stuck, p.Confirm); ok || err != nil {
			return board, err
		}
	}
	board, ok, err := p.probeUnlessPlayable(ctx, stuck, timeout)
	if err == nil && !ok && board.State == sdk.Unreadable && timeout < p.Wait {
		board, ok, err = p.watcher.awaitPlayable(ctx, stuck, p.Wait) // a wipe, or the game's last screen
	}
	if err != nil || ok {
		return board, err
	}
	return p.gameOver(ctx, why)
}

// probeUnlessPlayable waits for a board with a legal swap, and probes if none comes. It reports
// whether play goes on.
func (p *player) probeUnlessPlayable(ctx context.Context, stuck sdk.Board, timeout time.Duration) (sdk.Board, bool, error) {
	board, ok, err := p.watcher.awaitPlayable(ctx, stuck, timeout)
	if err != nil || ok || board.State != sdk.AtRest {
		return board, ok, err
	}
	return p.probe(ctx, board)
}

// onSpent handles a board whose counters say that the level is over. A game may then play by itself
// for a while, and a move would risk landing on the pop-up that follows.
func (p *player) onSpent(ctx context.Context, board sdk.Board) (sdk.Board, error) {
	if err := p.host.Show(ctx, sdk.View{Grid: board.Grid, Layers: board.Layers, Status: "the level seems to be over"}); err != nil {
		return board, err
	}
	board, changed, err := p.watcher.awaitChange(ctx, board, sdk.Board{}, 3*p.Confirm)
	p.overtime = !changed
	return board, err
}

// onDialog handles a dialog window, which is how many games say that they are over. One that
// the person opened gets a while to close.
func (p *player) onDialog(ctx context.Context) (sdk.Board, error) {
	timeout := p.Confirm
	if p.Stuck == stuckWait && !p.mayRestart() {
		timeout = p.Wait
	}
	return p.waitOut(ctx, sdk.Dialog, timeout, "the game opened a dialog, so it seems to be over")
}

// onOverlay handles a still picture that is no board.
func (p *player) onOverlay(ctx context.Context) (sdk.Board, error) {
	if p.Overlay == overlayPause {
		return p.watcher.next(ctx) // the host says why it waits, and bounds the wait
	}
	return p.waitOut(ctx, sdk.Unreadable, p.Wait, fmt.Sprintf("the board was unreadable for %v, so the game seems to be over", p.Wait))
}

// waitOut waits up to timeout for a state to pass, and otherwise treats the game as over.
func (p *player) waitOut(ctx context.Context, state sdk.BoardState, timeout time.Duration, why string) (sdk.Board, error) {
	for waited := time.Duration(0); waited < timeout; waited += p.Confirm {
		board, err := p.watcher.next(ctx)
		if err != nil || board.State != state {
			return board, err
		}
	}
	return p.gameOver(ctx, why)
}

// gameOver ends the run, or starts the next game.
func (p *player) gameOver(ctx context.Context, why string) (sdk.Board, error) {
	if !p.mayRestart() {
		return sdk.Board{}, end(sdk.Finished, "%s", why)
	}
	if p.idleStarts == maxIdleStarts {
		return sdk.Board{}, end(sdk.LostBoard, "%s, and the restart steps started no new game in %d tries", why, maxIdleStarts)
	}
	if err := p.host.Say(ctx, why+": restarting"); err != nil {
		return sdk.Board{}, err
	}
	if err := p.host.Restart(ctx); errors.Is(err, sdk.ErrInterrupted) {
		return p.watcher.next(ctx)
	} else if err != nil {
		return sdk.Board{}, err
	}
	p.played = false
	p.idleStarts++
	p.swapper.reset()
	board, _, err := p.watcher.awaitPlayable(ctx, p.watcher.last, p.Wait)
	return board, err
}
