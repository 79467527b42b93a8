// Package screen plays minesweeper on a screen: it names what the host sees, asks the solver,
// clicks, and checks what came of it.
package screen

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Settings are the keys of the "minesweeper" section that bear on play.
type Settings struct {
	Mines   int  `yaml:"mines" min:"0" max:"9999" doc:"The number of mines. By default that of the readout called mines, or else the usual one for the field's size."`
	Opening bool `yaml:"opening" doc:"Whether the game's first click always opens an area. It is then made further from the corner."`
	Flags   bool `yaml:"flags" doc:"Whether to flag the mines, with the right button. It only costs time."`
	Games   int  `yaml:"games" min:"0" doc:"The run ends after this many games. 0 plays on."`
}

const (
	// Each wait lasts up to waitTime. A turn is missed after missWaits, and a field that cannot be
	// played is given up after patientWaits, which outlast a message that fades.
	waitTime                = 400 * time.Millisecond
	missWaits, patientWaits = 5, 20
	// maxMisses in a row end a game, and so many failed restarts end the run.
	maxMisses = 3
)

// details is what the game adds to the run's summary.
type details struct {
	// Blunders counts the mines that were opened as safe. Played counts the games.
	Blunders int `json:"blunders"`
	Played   int `json:"played"`
}

type player struct {
	Settings
	details
	host   sdk.Host
	solver sdk.SolverClient
	setup  sdk.Setup
	random *rand.Rand

	// flagged holds the cells of this game that have had their right click, and misses counts in a row.
	flagged map[sdk.Cell]bool
	misses  int
}

// Run plays game after game.
func Run(ctx context.Context, host sdk.Host, s Settings) (sdk.Outcome, error) {
	p := &player{Settings: s, host: host}
	err := p.start(ctx)
	if err != nil {
		return sdk.Outcome{}, err
	}
	defer p.solver.Close()
	field, err := p.awaitField(ctx, patientWaits, false)
	for restarts := 0; err == nil; restarts++ {
		if field != nil {
			if err = p.playGame(ctx, *field); errors.Is(err, errWatched) {
				return sdk.Outcome{Reason: err.Error()}, nil
			} else if err != nil {
				break
			}
			if p.Games > 0 && p.Played >= p.Games {
				return sdk.Outcome{Reason: "the games are played"}, nil
			} else if p.misses < maxMisses {
				restarts = 0
			}
		}
		if p.setup, err = host.Setup(ctx); err != nil {
			break
		}
		switch canRestart := p.setup.CanRestart || p.setup.Buttons; {
		case !canRestart && restarts == 0 && field != nil && p.misses < maxMisses:
			return sdk.Outcome{Reason: `the game is over; "restart" steps or a button would start the next`}, nil
		case (!canRestart || restarts >= maxMisses) && field != nil:
			return sdk.Outcome{End: sdk.LostBoard, Reason: "the game takes no clicks"}, nil
		case !canRestart || restarts >= maxMisses:
			return sdk.Outcome{End: sdk.LostBoard, Reason: "no field that can be played is in sight"}, nil
		}
		field, err = p.restart(ctx)
	}
	return sdk.Outcome{}, err
}

// start opens the solver, and takes up the counts of a process that crashed.
func (p *player) start(ctx context.Context) (err error) {
	if p.setup, err = p.host.Setup(ctx); err != nil {
		return err
	}
	_ = json.Unmarshal(p.setup.Details, &p.details) // there are none at first
	p.random = rand.New(rand.NewPCG(p.setup.Seed, 0))
	p.solver, err = p.host.OpenSolver(ctx, sdk.SolverSection{}, sdk.StandIn)
	return err
}

// restart returns the field of a new game, or nil if none came. A button gets the first turn.
func (p *player) restart(ctx context.Context) (field *sight, err error) {
	if p.setup.Buttons {
		if field, err = p.awaitField(ctx, missWaits, true); field != nil || err != nil {
			return field, err
		}
	}
	if p.setup.CanRestart {
		for err = sdk.ErrInterrupted; errors.Is(err, sdk.ErrInterrupted); {
			if err = p.host.Restart(ctx); errors.Is(err, sdk.ErrInterrupted) {
				_, _ = p.host.Await(ctx, sdk.Wait{Timeout: waitTime}) // what fails here fails the next call too
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return p.awaitField(ctx, patientWaits, true)
}

// awaitField returns a field that can be played, and with fresh only a new one, or nil after so many waits.
func (p *player) awaitField(ctx context.Context, waits int, fresh bool) (*sight, error) {
	var last sdk.Grid
	for range waits {
		board, err := p.host.Await(ctx, sdk.Wait{Unlike: last, Timeout: waitTime})
		if last = board.Grid; err != nil {
			return nil, err
		} else if board.State != sdk.AtRest || fresh && !untouched(last) {
			continue
		}
		mines, err := p.minesOf(board.Position())
		if err != nil {
			return nil, err
		}
		field, fault := name(board.Grid, rules.Field{Mines: mines, Opening: p.Opening}, nil)
		if fault == nil && !field.Cleared() {
			return &field, nil
		} else if fault == nil {
			return nil, nil
		} else if err := p.host.Show(ctx, sdk.View{Status: "waiting: " + fault.Error()}); err != nil {
			return nil, err
		}
	}
	return nil, nil
}

func untouched(reading sdk.Grid) bool {
	return !slices.ContainsFunc(reading.Pieces, func(p sdk.Piece) bool { return !isPlain(p) })
}

// playGame plays on from a field to the end of its game, and counts that.
func (p *player) playGame(ctx context.Context, field sight) error {
	p.flagged, p.misses = map[sdk.Cell]bool{}, 0
	var tally sdk.Tally
	for tally.Result == "" {
		t, err := p.choose(ctx, field)
		if err == nil {
			err = p.think(ctx)
		}
		if err != nil {
			return err
		}
		err = p.host.Act(ctx, sdk.Gesture{Cells: t.cells, Right: t.flags, Pace: float64(1 + 2*p.misses)})
		switch {
		case errors.Is(err, errors.ErrUnsupported) && p.Flags:
			p.Flags, err = false, p.host.Say(ctx, "This display has no right button, so no flags are set.")
		case errors.Is(err, errors.ErrUnsupported) && t.flags:
			err = &sdk.Error{
				Message: fmt.Sprintf("the flag at %v is in the way, and this display has no right button to remove it", t.cells[0]),
				Hint:    "remove the flags, or start a new game",
			}
		case p.setup.DryRun && err == nil:
			field, err = p.watch(ctx, field)
		case err == nil || errors.Is(err, sdk.ErrInterrupted):
			t.made = err == nil
			if field, tally, err = p.check(ctx, t); err == nil {
				err = p.count(ctx, &tally)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// count adds a turn to the summary. Too many misses end the game.
func (p *player) count(ctx context.Context, tally *sdk.Tally) error {
	if tally.Result != "" {
		p.Played++
	}
	p.misses += tally.Misses
	if tally.Moves > 0 {
		p.misses = 0
	} else if p.misses == maxMisses {
		tally.Result = sdk.Ended
	}
	tally.Details = p.details
	return p.host.Count(ctx, *tally)
}

// think waits for the config's "delays.think", if it has one.
func (p *player) think(ctx context.Context) (err error) {
	if p.setup, err = p.host.Setup(ctx); err != nil || p.setup.Think == nil {
		return err
	}
	// The host takes a game that is silent for long to be hung.
	for left := p.setup.Think.Pick(p.random); left > 0 && err == nil; left -= time.Second {
		select {
		case <-time.After(min(left, time.Second)):
		case <-ctx.Done():
		}
		_, err = p.host.Setup(ctx)
	}
	return err
}

// errWatched ends a dry run.
var errWatched = errors.New("dry run: the field has not changed, or its game is over")

// watch takes the place of check in a dry run, in which only the person changes the field.
func (p *player) watch(ctx context.Context, field sight) (sight, error) {
	err := p.host.Count(ctx, sdk.Tally{Moves: 1})
	if err == nil {
		_, err = p.host.Await(ctx, sdk.Wait{Unlike: field.reading, Timeout: patientWaits * waitTime})
	}
	if err != nil {
		return field, err
	}
	next, err := p.awaitField(ctx, patientWaits, false)
	if next == nil || next.reading.Equal(field.reading) {
		return field, cmp.Or(err, errWatched)
	}
	return *next, nil
}
