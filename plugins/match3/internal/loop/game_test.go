package loop

import (
	"cmp"
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

// A frame is something that a game shows for a while.
type frame struct {
	grid   sdk.Grid
	state  sdk.BoardState
	length time.Duration
}

// A game is a match-3 game behind a fake host, on a fake clock.
type game struct {
	sdktest.Host
	Settings
	t      *testing.T
	host   sdk.Host // what the loop is given: Host, or a wrapper of it
	dealer *rules.Dealer

	board    sdk.Grid
	state    sdk.BoardState
	frames   []frame  // come before the board
	given    sdk.Grid // by the last await
	selected *sdk.Cell
	swaps    []rules.Swap // those taken
	// hastySolves counts the positions that the solver got while frames were showing.
	hastySolves int

	// takes, loses and disguise give the game its quirks.
	takes    func(sdk.Gesture, rules.Swap) bool
	loses    func(click int) bool
	disguise func(sdk.Grid)
	onSwap   func(steps []rules.Step)
	clicks   int
	// onUnknown, if set, gets the gestures that touch an unknown cell, which are otherwise a fault.
	onUnknown func(sdk.Gesture)
}

// play runs the loop on a game that change has set up, until it ends or has made so many moves.
func play(t *testing.T, moves int, change func(*game)) (g *game, outcome sdk.Outcome, took time.Duration) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		g = &game{
			Settings: Defaults(), t: t, dealer: rules.NewDealer(rules.Letters(5), 1),
			takes: func(sdk.Gesture, rules.Swap) bool { return true }, loses: func(int) bool { return false },
			disguise: func(sdk.Grid) {}, onSwap: func([]rules.Step) {},
		}
		g.board = g.dealer.Deal(8, 8)
		g.MaxMoves, g.OnAwait, g.OnAct = moves, g.await, g.act
		g.Installed = []sdk.Solver{{Name: "classic", Solve: func(ctx context.Context, pos sdk.Position, b sdk.Budget) ([]sdk.Move, error) {
			if len(g.frames) > 0 {
				g.hastySolves++
			}
			return classic.New().Solve(ctx, pos, b)
		}}}
		g.OnRestart = func() error {
			g.board, g.state = g.dealer.Deal(8, 8), sdk.AtRest
			return nil
		}
		g.host = &g.Host
		change(g)

		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		start := time.Now()
		var err error
		outcome, err = Run(ctx, g.host, g.Settings, false)
		if err != nil && !errors.Is(err, sdktest.ErrLimit) {
			t.Fatal(err)
		}
		took = time.Since(start)
	})
	return g, outcome, took
}

func (g *game) shown() sdk.Board {
	f := frame{grid: g.board, state: g.state}
	if len(g.frames) > 0 {
		f = g.frames[0]
	}
	grid := f.grid.Clone()
	g.disguise(grid)
	return sdk.Board{Grid: grid, State: f.state}
}

func (g *game) await(wait sdk.Wait) (sdk.Board, error) {
	const tick = 10 * time.Millisecond
	for left := cmp.Or(wait.Timeout, time.Hour); ; left -= tick {
		synctest.Wait() // for the solver, which looks at the frames
		time.Sleep(tick)
		if len(g.frames) > 0 {
			g.frames[0].length -= tick
			if g.frames[0].length < 0 {
				g.frames = g.frames[1:]
			}
		}
		board := g.shown()
		glimpse := wait.Glimpse && board.State == sdk.Moving && !board.Grid.Equal(g.given)
		if (board.State == sdk.AtRest || glimpse) && !board.Grid.Equal(wait.Unlike) || left <= tick {
			g.given = board.Grid
			return board, nil
		}
	}
}

func (g *game) act(gesture sdk.Gesture) error {
	shown := g.shown()
	if len(g.frames) > 0 || shown.State != sdk.AtRest {
		g.t.Errorf("%v was made on a board that was not ready", gesture)
	}
	for _, c := range gesture.Cells {
		if shown.Grid.At(c) == sdk.Unknown && g.onUnknown != nil {
			g.onUnknown(gesture)
			return nil
		} else if shown.Grid.At(c) == sdk.Unknown {
			g.t.Errorf("%v touches an unknown cell", gesture)
		}
	}
	if gesture.Drag {
		g.swap(gesture, gesture.Cells[0], gesture.Cells[1])
		return nil
	}
	for _, c := range gesture.Cells {
		g.clicks++
		switch {
		case g.loses(g.clicks):
		case g.selected == nil || rules.Distance(*g.selected, c) > 1:
			g.selected = &c
		case *g.selected == c:
			g.selected = nil
		default:
			g.swap(gesture, *g.selected, c)
		}
	}
	return nil
}

func (g *game) swap(gesture sdk.Gesture, a, b sdk.Cell) {
	swap, _ := rules.SwapOf(sdk.Move{Cells: []sdk.Cell{a, b}})
	if g.takes(gesture, swap) && swap.Legal(g.board) {
		var steps []rules.Step
		g.board, steps = rules.Play(g.board, swap, g.dealer)
		g.selected, g.swaps = nil, append(g.swaps, swap)
		g.onSwap(steps)
	}
}

// deadBoard has no legal swap.
func deadBoard() sdk.Grid {
	g := sdk.NewGrid(8, 8)
	for i := range g.Pieces {
		g.Pieces[i] = 'A' + sdk.Piece((i%8+2*(i/8))%5)
	}
	return g
}

// after runs f once the game has taken so many swaps.
func (g *game) after(swaps int, f func()) {
	g.onSwap = func([]rules.Step) {
		if len(g.swaps) == swaps {
			f()
		}
	}
}

// wantCounts checks the tally, and that it agrees with the game's.
func (g *game) wantCounts(t *testing.T, moves, misses int) {
	t.Helper()
	if r := g.Record(); r.Moves != moves || len(g.swaps) != moves || r.Misses != misses {
		t.Errorf("counted %d moves and %d misses, and the game took %d; want %d and %d", r.Moves, r.Misses, len(g.swaps), moves, misses)
	}
}
