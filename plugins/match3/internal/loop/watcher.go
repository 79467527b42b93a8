package loop

import (
	"context"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxFlickers bounds the waits for cells that only flicker between known and unknown, which they
// may do for ever.
const maxFlickers = 3

// A watcher waits for boards that are at rest by the rules, and not only in their pixels. It never
// returns one that is [sdk.Moving]: the host bounds how long that may go on. It counts time by the
// host's time-outs where it can, as those leave out the time in which the person has the mouse.
type watcher struct {
	host    sdk.Host
	modern  bool
	timeout time.Duration
	// onGlimpse is called with a moving board that is likely to come to rest as it is.
	onGlimpse func(context.Context, sdk.Board)
	// last is the latest board that was taken to be at rest.
	last sdk.Board
}

func (w *watcher) level(board sdk.Board) rules.Level { return levelOf(board, w.modern) }

// unlike returns the wait, passing over boards with the pieces and the marks of this one.
func unlike(wait sdk.Wait, board sdk.Board) sdk.Wait {
	wait.Unlike, wait.UnlikeLayers, wait.ByLayers = board.Grid, board.Layers, true
	return wait
}

// next returns the next board at rest, or after the timeout whatever else is there.
func (w *watcher) next(ctx context.Context) (sdk.Board, error) {
	return w.await(ctx, sdk.Wait{Timeout: w.timeout})
}

// await is awaitStill, but skips the boards that a game shows between the steps of a cascade.
func (w *watcher) await(ctx context.Context, wait sdk.Wait) (sdk.Board, error) {
	board, err := w.awaitStill(ctx, wait)
	for flickers := 0; err == nil && board.State == sdk.AtRest && w.hasNewRun(board.Grid) && flickers < maxFlickers; {
		next := unlike(sdk.Wait{Expect: wait.Expect, Timeout: 2 * w.timeout}, board)
		board, err = w.awaitStill(ctx, next)
		if next.Skips(board.Grid, board.Layers) {
			break
		}
		if differences(next.Unlike, board.Grid) == 0 {
			flickers++
		}
	}
	if err == nil && board.State == sdk.AtRest {
		w.last = board
	}
	return board, err
}

// hasNewRun reports whether g has a run that is about to vanish. A run that was on the last board
// at rest is not: it is a quirk of the game, or of the palette.
func (w *watcher) hasNewRun(g sdk.Grid) bool {
	old := rules.Runs(w.last.Grid)
	return slices.ContainsFunc(rules.Runs(g), func(run rules.Run) bool {
		return !slices.ContainsFunc(old, func(r rules.Run) bool { return slices.Equal(r, run) })
	})
}

// awaitStill repeats the host's Await until the board is not moving. It calls onGlimpse with
// falling boards that look final.
func (w *watcher) awaitStill(ctx context.Context, wait sdk.Wait) (sdk.Board, error) {
	for wait.Glimpse = true; ; {
		board, err := w.host.Await(ctx, wait)
		if err != nil || board.State != sdk.Moving {
			return board, err
		}
		if !board.Grid.Equal(wait.Unlike) && w.looksFinal(w.level(board)) {
			w.onGlimpse(ctx, board)
		}
	}
}

func (w *watcher) looksFinal(level rules.Level) bool {
	return level.Grid.Count(sdk.Unknown) <= w.last.Grid.Count(sdk.Unknown) && !w.hasNewRun(level.Grid) && len(level.Swaps()) > 0
}

// awaitChange waits for a move to be played on before, and reports whether one was.
func (w *watcher) awaitChange(ctx context.Context, before, expect sdk.Board, timeout time.Duration) (sdk.Board, bool, error) {
	wait := unlike(sdk.Wait{Expect: expect.Grid, Timeout: timeout}, before)
	for flickers := 0; ; {
		board, err := w.await(ctx, wait)
		switch {
		case err != nil:
			return board, false, err
		case board.State == sdk.Unreadable && unmoved(before.Grid, board.Grid):
			return board, false, nil
		case board.State != sdk.AtRest || played(before, board, expect):
			return board, true, nil // a wipe or a dialog is the game's answer too
		case wait.Skips(board.Grid, board.Layers) || flickers == maxFlickers:
			return board, false, nil
		}
		flickers++
		wait = unlike(wait, board)
	}
}

// awaitPlayable waits for a board other than old that has a legal swap, and reports whether one came.
func (w *watcher) awaitPlayable(ctx context.Context, old sdk.Board, timeout time.Duration) (sdk.Board, bool, error) {
	first := unlike(sdk.Wait{Timeout: timeout}, old)
	for wait := first; ; {
		start := time.Now()
		board, err := w.await(ctx, wait)
		if err != nil {
			return board, false, err
		}
		if board.State == sdk.AtRest && !first.Skips(board.Grid, board.Layers) && len(w.level(board).Swaps()) > 0 {
			return board, true, nil
		}
		wait = unlike(wait, board)
		wait.Timeout -= time.Since(start)
		if wait.Timeout <= 0 || board.State != sdk.AtRest {
			return board, false, nil
		}
	}
}
