package loop

import (
	"context"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// An eye waits for boards that are at rest by the rules, and not only in their pixels.
//
// It measures patience in the host's time-outs where it can, since those leave out the time in
// which the person has the mouse.
type eye struct {
	host     sdk.Host
	patience time.Duration
	// glimpse is told of a board that will be the next one unless it moves again.
	glimpse func(context.Context, sdk.Grid)
	// last is the latest board that was taken to be at rest.
	last sdk.Grid
}

// look returns the next board at rest, or the board as it is when the time is up.
func (e *eye) look(ctx context.Context, timeout time.Duration) (sdk.Board, error) {
	return e.await(ctx, sdk.Wait{Timeout: timeout})
}

// await is the host's Await, but for boards that a game shows between the steps of a cascade.
func (e *eye) await(ctx context.Context, wait sdk.Wait) (sdk.Board, error) {
	board, err := e.host.Await(ctx, wait)
	for glitter := 0; err == nil && board.State == sdk.AtRest; {
		doubt := e.doubt(board.Grid)
		if doubt == 0 || glitter == maxGlitter {
			break
		}
		e.glimpse(ctx, board.Grid)
		first := board.Grid
		board, err = e.host.Await(ctx, sdk.Wait{Unlike: first, Expect: wait.Expect, Timeout: doubt})
		if board.Grid.Equal(first) {
			break
		}
		if differences(first, board.Grid) == 0 {
			glitter++
		}
	}
	if err == nil && board.State == sdk.AtRest {
		e.last = board.Grid
	}
	return board, err
}

// maxGlitter bounds the waits for cells that only come and go, which they may do for ever.
const maxGlitter = 3

// doubt returns how long a still board must stay as it is to be believed. A run is about to
// vanish, and a cell that has become unknown may be a hole about to be filled. Whatever has
// stood that long once is a feature of the game, and raises no doubt again.
func (e *eye) doubt(g sdk.Grid) time.Duration {
	old := rules.Runs(e.last)
	for _, run := range rules.Runs(g) {
		if !slices.ContainsFunc(old, func(r rules.Run) bool { return slices.Equal(r, run) }) {
			return 2 * e.patience
		}
	}
	if g.Count(sdk.Unknown)+g.Count(sdk.Empty) > e.last.Count(sdk.Unknown)+e.last.Count(sdk.Empty) {
		return e.patience / 4
	}
	return 0
}

// watch waits for a move to be played on before, and reports whether one was. The patience
// runs only while the board stands still.
func (e *eye) watch(ctx context.Context, before, expect sdk.Grid, patience time.Duration) (sdk.Board, bool, error) {
	wait := sdk.Wait{Unlike: before, Expect: expect, Timeout: patience}
	for glitter := 0; ; {
		board, err := e.await(ctx, wait)
		switch {
		case err != nil:
			return board, false, err
		case board.State == sdk.Moving:
			continue
		case board.State != sdk.AtRest || played(before, board.Grid, expect):
			return board, true, nil // a wipe or a dialog is the game's answer too
		case board.Grid.Equal(wait.Unlike) || glitter == maxGlitter:
			return board, false, nil
		}
		glitter++
		wait.Unlike = board.Grid
	}
}

// awaitMove waits for a board other than old that has a legal swap, and reports whether one came.
func (e *eye) awaitMove(ctx context.Context, old sdk.Grid, patience time.Duration) (sdk.Board, bool, error) {
	wait := sdk.Wait{Unlike: old, Timeout: patience}
	for {
		start := time.Now()
		board, err := e.await(ctx, wait)
		if err != nil {
			return board, false, err
		}
		if board.State == sdk.AtRest && !board.Grid.Equal(old) && len(rules.Swaps(board.Grid)) > 0 {
			return board, true, nil
		}
		if board.State == sdk.Moving {
			continue
		}
		wait.Unlike = board.Grid
		if wait.Timeout -= time.Since(start); wait.Timeout <= 0 || board.State != sdk.AtRest {
			return board, false, nil
		}
	}
}

// predict returns what the rules say of the board after a swap. New pieces are unknown.
func predict(g sdk.Grid, swap rules.Swap) sdk.Grid {
	after, _ := rules.Play(g, swap, nil)
	for i, p := range after.Pieces {
		if p == sdk.Empty {
			after.Pieces[i] = sdk.Unknown
		}
	}
	return after
}

// played reports whether after is more than before with a selection on it, which may make one
// cell read as another kind. A move can change a single cell too, but then as the rules expect.
func played(before, after, expect sdk.Grid) bool {
	n := differences(before, after)
	return n > 1 || n == 1 && differences(expect, after) == 0
}

// differences counts the cells that are known on both boards and differ.
func differences(a, b sdk.Grid) int {
	if a.Cols != b.Cols || a.Rows != b.Rows {
		return len(b.Pieces)
	}
	n := 0
	for i, p := range a.Pieces {
		if q := b.Pieces[i]; p != q && p != sdk.Unknown && q != sdk.Unknown {
			n++
		}
	}
	return n
}
