// Package replay runs a config over a recording, and finds where it reads or plays differently.
//
// A recording cannot answer a move that was not made, so each board and each position is judged
// by itself: one difference does not carry over to the next.
package replay

import (
	"context"
	"iter"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Difference is a place where today's config does otherwise. One of its pointers is set.
type Difference struct {
	// Seconds counts from the start of the run, and Move from 1.
	Seconds float64  `json:"seconds"`
	Move    int      `json:"move"`
	Read    *Reading `json:"read,omitempty"`
	Play    *Play    `json:"play,omitempty"`
}

// A Change is what something was in the recording, and what it is today.
type Change[T any] struct {
	Was T `json:"was"`
	Now T `json:"now"`
}

// A Reading lists what differs on one board.
type Reading struct {
	// Size is columns and rows. If it differs, no cells are listed.
	Size *Change[[2]int] `json:"size,omitempty"`
	// Refusal is why the board is not played on, or empty if it is.
	Refusal *Change[string] `json:"refusal,omitempty"`
	Cells   []Cell          `json:"cells,omitempty"`
}

// A Cell is one that has another piece: a kind's name, the character of a piece of no kind, or
// nothing if it is unknown. With a Layer, it has another mark there, or none.
type Cell struct {
	Cell  sdk.Cell  `json:"cell"`
	Layer sdk.Layer `json:"layer,omitempty"`
	Change[string]
}

// A Play is the best move for one position, where that differs.
type Play = Change[Choice]

// A Choice is a solver's best move. It has no cells if there was none.
type Choice struct {
	Solver string     `json:"solver"`
	Cells  []sdk.Cell `json:"cells"`
	Score  float64    `json:"score"`
}

// A Summary counts what was compared.
type Summary struct {
	Game            string `json:"game"`
	Frames          int    `json:"frames"`
	Boards          int    `json:"boards"`
	ReadDifferences int    `json:"read_differences"`
	Positions       int    `json:"positions"`
	PlayDifferences int    `json:"play_differences"`
	// Renamed gives today's name for each recorded kind that has another.
	Renamed map[string]string `json:"renamed,omitempty"`
	// Ended is how the recorded run ended, if the entries say.
	Ended *record.Ended `json:"recorded,omitempty"`
}

// Run compares the entries of a recording with what a config makes of them, and reports each
// difference as it is found.
func Run(ctx context.Context, loader *plugin.Loader, header record.Header, entries iter.Seq2[record.Entry, error], report func(Difference) error) (Summary, error) {
	sum := Summary{Game: header.Game}
	if header.Game != loader.Game.Name {
		return sum, loader.Config.Fault(problem.Under("game", problem.New("use a config of that game", "is %s, but the recording is of %.40s", loader.Game.Name, header.Game)))
	}
	known, err := board.Load(loader.Config)
	if err != nil {
		return sum, err
	}
	boards, err := newRereader(known, loader.Game.Looks, header)
	if err != nil {
		return sum, err
	}
	game, err := loader.OpenGame(ctx)
	if err != nil {
		return sum, err
	}
	defer game.Kill()
	c := comparison{boards: boards, solvers: solvers{loader: loader, game: game, seed: header.Seed}, report: report, sum: sum}
	defer c.solvers.close(ctx)
	for entry, err := range entries {
		if err == nil {
			err = c.take(ctx, entry)
		}
		if err != nil {
			return c.sum, err
		}
	}
	err = c.play(ctx)
	c.sum.Renamed = boards.names.changes()
	return c.sum, err
}

// A comparison is a replay under way.
type comparison struct {
	boards  *rereader
	solvers solvers
	report  func(Difference) error
	sum     Summary

	// uncounted is 1 from a gesture until its move is counted, which is after the next board is read.
	uncounted int
	// A game may solve a board before it is at rest, so a position is held until its frame has been read.
	held  *record.Solved
	where Difference
}

func (c *comparison) take(ctx context.Context, entry record.Entry) error {
	here := Difference{Seconds: entry.At().Seconds(), Move: entry.Moves + c.uncounted + 1}
	switch {
	case entry.Acted != nil:
		c.uncounted = 1
	case entry.Counted != nil:
		c.uncounted = 0
	case entry.Ended != nil:
		c.sum.Ended = entry.Ended
	case entry.Shown != nil:
		return c.play(ctx)
	case entry.Solved != nil:
		err := c.play(ctx)
		c.held, c.where = entry.Solved, here
		return err
	case entry.Frame != nil:
		c.sum.Frames++
		if entry.Frame.State == record.Moving {
			break
		}
		c.sum.Boards++
		here.Read = c.boards.compare(entry.Frame)
		if here.Read != nil {
			c.sum.ReadDifferences++
			return c.report(here)
		}
	}
	return nil
}

// play compares the position that is held, if there is one.
func (c *comparison) play(ctx context.Context) (err error) {
	if c.held == nil {
		return nil
	}
	c.sum.Positions++
	c.where.Play, err = c.solvers.compare(ctx, c.held, c.boards.reread)
	c.held = nil
	if c.where.Play == nil {
		return err
	}
	c.sum.PlayDifferences++
	return c.report(c.where)
}
