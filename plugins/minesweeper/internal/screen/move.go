package screen

import (
	"context"
	"fmt"
	"image/color"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// kinds names the pieces that are no numbers.
var kinds = []sdk.Kind{
	{Piece: rules.Closed, Name: "closed", Color: color.RGBA{R: 0x80, G: 0x80, B: 0x80, A: 0xff}},
	{Piece: rules.Flagged, Name: "flag", Color: color.RGBA{R: 0xe0, G: 0x40, B: 0x40, A: 0xff}},
}

// choose returns the next turn, and shows it.
func (p *player) choose(ctx context.Context, field sight) (*turn, error) {
	closed := unflagged(field.Field)
	moves, err := p.solver.Solve(ctx, closed.Position(), sdk.Budget{})
	if err != nil {
		return nil, err
	}
	t, risks := &turn{sight: field}, odds.Risks(closed, odds.Work(checkTime))
	t.cells, t.safe = rules.Turn(moves)
	t.shorten(risks)
	status := fmt.Sprintf("%d safe, %d to go", len(t.cells), t.left())
	if !t.safe {
		status = fmt.Sprintf("a guess at a risk of %.1f%%, %d to go", 100*risks[t.cells[0]], t.left())
	}

	// A flag in the way must go first.
	flags := slices.DeleteFunc(slices.Clone(t.cells), func(c sdk.Cell) bool { return field.At(c) != rules.Flagged })
	for i, piece := range field.Pieces {
		if c := field.Cell(i); p.Flags && risks[c] == 1 && piece == rules.Closed && !p.flagged[c] && len(flags) < maxClicks {
			flags, p.flagged[c] = append(flags, c), true
		}
	}
	if len(flags) > 0 {
		t, status = &turn{sight: field, cells: flags, flags: true}, "flags"
	}
	shown := append([]sdk.Move{{Cells: t.cells, Score: moves[0].Score, Terms: moves[0].Terms}}, moves[1:]...)
	if t.safe || t.flags {
		shown = shown[:1]
	}
	return t, p.host.Show(ctx, sdk.View{Grid: field.Grid, Kinds: kinds, Moves: shown, Chances: risks, Status: status})
}

// check waits to see what a turn did. It returns the field to play on, and what to count. With a
// result there, the game is over.
func (p *player) check(ctx context.Context, t *turn) (field sight, tally sdk.Tally, err error) {
	wait, doubt := sdk.Wait{Timeout: waitTime}, errHidden
	if t.made {
		wait.Unlike = t.reading
	}
	for waits := 1; waits <= patientWaits; waits++ {
		board, err := p.host.Await(ctx, wait)
		if err != nil {
			return field, tally, err
		}
		wait.Unlike = board.Grid
		switch field, tally.Result, doubt = t.outcome(board); {
		case tally.Result != "":
			return field, sdk.Tally{Moves: 1, Result: tally.Result}, p.noteBlunder(ctx, t, tally.Result)
		case doubt == nil && !t.made:
			return field, tally, nil
		case doubt == nil && (!field.Equal(t.Grid) || t.flags && !board.Grid.Equal(t.reading)):
			return field, sdk.Tally{Moves: 1}, nil
		case doubt == nil && waits >= missWaits:
			return field, sdk.Tally{Misses: 1}, nil
		case doubt == nil, board.State == sdk.Moving:
		case t.certain() != "" && (t.safe || board.State == sdk.Dialog):
			return field, sdk.Tally{Moves: 1, Result: t.certain()}, nil
		case board.State != sdk.AtRest && !t.mayEnd():
			waits = 0 // the game is paused, or the like; the host's "limits.lost" bounds that
		case board.State == sdk.Dialog:
			_ = p.host.Press(ctx, "escape") // to see the field; the next wait tells if it failed
		default:
			_ = p.host.Show(ctx, sdk.View{Status: "waiting: " + doubt.Error()})
		}
	}
	tally = sdk.Tally{Moves: 1, Result: sdk.Ended}
	if !t.inSight(wait.Unlike) {
		tally.Result = t.likely()
	}
	if tally.Result == sdk.Ended {
		err = p.host.Say(ctx, fmt.Sprintf(`The game is given up: %v. "gridpilot read" shows what is seen.`, doubt))
	}
	return field, tally, err
}

func (p *player) noteBlunder(ctx context.Context, t *turn, result sdk.Result) error {
	if result != sdk.Lost || !t.safe {
		return nil
	}
	p.Blunders++
	return p.host.Say(ctx, fmt.Sprintf("A cell that was called safe held a mine. Does the field have %d mines?", t.Mines))
}
