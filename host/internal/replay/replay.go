// Package replay runs a config over a recording, and finds where it reads or plays differently.
//
// A recording cannot answer a move that was not made, so each board and each position is judged
// by itself: one difference does not carry over to the next.
package replay

import (
	"context"
	"iter"
	"log/slog"

	"github.com/gridpilot/gridpilot/host/internal/calibration"
	"github.com/gridpilot/gridpilot/host/internal/parts"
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

// A Cell is one that has another kind's name. An unknown one has none.
type Cell struct {
	Cell sdk.Cell `json:"cell"`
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
func Run(ctx context.Context, kit *parts.Kit, header record.Header, entries iter.Seq2[record.Entry, error], log *slog.Logger, report func(Difference) error) (Summary, error) {
	sum := Summary{Game: header.Game}
	if header.Game != kit.Game.Name {
		return sum, kit.Config.Fault(problem.Under("game", problem.New("use a config of that game", "is %s, but the recording is of %.40s", kit.Game.Name, header.Game)))
	}
	known, err := calibration.Load(kit.Config)
	if err != nil {
		return sum, err
	}
	eye, err := newRereader(known, kit.Game.Looks, header)
	if err != nil {
		return sum, err
	}
	game, err := kit.OpenGame(ctx)
	if err != nil {
		return sum, err
	}
	defer game.Kill()
	solvers := &solvers{kit: kit, game: game, seed: header.Seed, log: log}
	defer solvers.close(ctx)

	uncounted := 0 // a move is counted only after the next board has been read
	for entry, err := range entries {
		d := Difference{Seconds: entry.At().Seconds(), Move: entry.Moves + uncounted + 1}
		switch {
		case entry.Acted != nil:
			uncounted = 1
		case entry.Counted != nil:
			uncounted = 0
		case entry.Frame != nil:
			if sum.Frames++; entry.Frame.State != record.Moving {
				sum.Boards++
				d.Read = eye.compare(entry.Frame)
			}
		case entry.Solved != nil:
			sum.Positions++
			d.Play, err = solvers.compare(ctx, entry.Solved, eye.reread)
		case entry.Ended != nil:
			sum.Ended = entry.Ended
		}
		if d.Read != nil {
			sum.ReadDifferences++
			err = report(d)
		} else if d.Play != nil {
			sum.PlayDifferences++
			err = report(d)
		}
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return sum, err
		}
	}
	sum.Renamed = eye.names.changes()
	return sum, nil
}
