// Package screen plays gomoku on another program's board: it reads the stones, works out
// whose turn it is and which are ours, clicks, and sees the stone appear.
package screen

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Waits are counted in ticks, each a wait of the host that ran out. So the time in which the
// person has the mouse, or the board is out of sight, counts toward none of them.
const (
	tick = time.Second
	// joinTicks lets the other side move first before we take a still board for our turn. The run's
	// first click always waits so long: a program that plays itself often picks the point that we would.
	joinTicks = 2
	// clickTicks is how long a stone may take to show. Where it may not have been our turn,
	// probeTicks leaves the other side time to finish thinking.
	clickTicks, probeTicks = 5, 15
	// coverTicks is how long a dialog or an overlay stays before it is taken for the end of a game.
	coverTicks = 2
	// restartTicks is how long a new game may take to begin.
	restartTicks = 10
	// giveUpTicks is how long a cover that the game does not explain, or stones that make no
	// game, are waited out.
	giveUpTicks = 60
)

const (
	// maxTries is how many clicks, or restarts, may fail in a row.
	maxTries = 5
	// demoChanges is how often the board may change before our first move, and still be a game for us.
	demoChanges = 10
)

// Config holds the settings of the mode.
type Config struct {
	Solver sdk.SolverSection
	Rule   rules.Rule
	// Side is ours in the first game, or None to work it out.
	Side rules.Stone
	// Games is the number to play. Zero is no limit.
	Games int
	Store autosave.Store
}

// An outcomeError ends the run with an outcome, from any depth of the loop.
type outcomeError struct{ sdk.Outcome }

func (e outcomeError) Error() string { return e.Reason }

func lostBoard(format string, args ...any) error {
	return outcomeError{sdk.Outcome{End: sdk.LostBoard, Reason: fmt.Sprintf(format, args...)}}
}

type player struct {
	Config
	host   sdk.Host
	setup  sdk.Setup
	solver sdk.SolverClient
	random *rand.Rand
	save   *autosave.Save
	games  []match.Played

	// moved says that the game has taken a move of ours, and changes counts the board's changes.
	moved   bool
	changes int

	reading sdk.Grid
	// stillTicks is how long the reading has stood, and obscuredTicks how long there has been no usable one.
	stillTicks, obscuredTicks int
	game                      *tracker
	// closed says that nothing more will be played in game, and restarts counts our tries to leave it.
	closed   bool
	restarts int
	pending  *click
	misses   int
	pace     float64
	// probedAt is the number of stones at which we clicked to test whether the last was theirs.
	probedAt int
}

// Run plays until the games are played, the board is lost or ctx ends.
func Run(ctx context.Context, host sdk.Host, cfg Config) (sdk.Outcome, error) {
	p := &player{Config: cfg, host: host, pace: 1, save: cfg.Store.New(match.Spec{Mode: match.Screen})}
	defer p.save.Release()
	err := p.begin(ctx)
	for err == nil {
		err = p.step(ctx)
	}
	if end, ok := errors.AsType[outcomeError](err); ok {
		return end.Outcome, nil
	}
	return sdk.Outcome{}, err
}

func (p *player) begin(ctx context.Context) (err error) {
	if p.setup, err = p.host.Setup(ctx); err != nil {
		return err
	}
	if len(p.setup.Details) > 0 {
		var before report.Details
		if err := json.Unmarshal(p.setup.Details, &before); err != nil {
			return fmt.Errorf("reading the summary so far: %w", err)
		}
		p.games, p.Side = before.Games, rules.None
	}
	p.random = rand.New(rand.NewPCG(p.setup.Seed, 0))
	if err := p.host.Count(ctx, sdk.Tally{Details: report.NewDetails(p.games, "")}); err != nil {
		return err
	}
	if p.solver, err = p.host.OpenSolver(ctx, p.Solver, sdk.StandIn); err != nil {
		return err
	}
	return p.host.Say(ctx, fmt.Sprintf("%v on the screen, with %s", p.Rule, p.solver.Info().Name))
}

// step reads the board once, and acts on it.
func (p *player) step(ctx context.Context) error {
	board, err := p.host.Await(ctx, sdk.Wait{Unlike: p.reading, Timeout: tick})
	if err != nil {
		return err
	}
	if board.State == sdk.Moving || board.State == sdk.AtRest && !board.Grid.Equal(p.reading) {
		if err := p.stopDemo(ctx); err != nil {
			return err
		}
	}
	if board.State != sdk.AtRest {
		return p.onObscured(ctx, board.State)
	}
	if _, err := rules.NewBoard(p.Rule, board.Grid.Cols, board.Grid.Rows); err != nil {
		return &sdk.Error{Message: err.Error(), Hint: "correct board.rows and board.cols"}
	}
	p.stillTicks++
	if !board.Grid.Equal(p.reading) {
		p.reading, p.stillTicks = board.Grid, 0
	}
	if p.game != nil && !p.game.continues(p.reading) {
		if p.stillTicks == 0 && !p.closed {
			return nil // look again, so that one bad frame does not end a game
		}
		if err := p.leaveGame(ctx); err != nil {
			return err
		}
	}
	if p.game == nil {
		p.game, p.Side = join(p.reading, p.Rule, p.Side), rules.None
		p.closed, p.restarts, p.pending, p.misses, p.probedAt = p.game.struckThrough(p.reading), 0, nil, 0, 0
	}
	if p.closed {
		return p.awaitNewGame(ctx)
	}
	if err := p.observe(ctx); err != nil {
		return err
	}
	return p.act(ctx)
}

// stopDemo counts a change of the board. After demoChanges of them before our first move, it takes
// the restart steps: the program is playing itself, perhaps too fast to be followed.
func (p *player) stopDemo(ctx context.Context) error {
	p.changes++
	if p.moved || p.changes < demoChanges || !p.setup.CanRestart || p.setup.DryRun {
		return nil
	}
	p.changes, p.game = 0, nil
	if err := p.host.Restart(ctx); !errors.Is(err, sdk.ErrInterrupted) {
		return err
	}
	return nil
}

// observe brings the game up to date with the reading, and counts our click if it has become a
// stone.
func (p *player) observe(ctx context.Context) error {
	if fresh, _ := p.game.newCells(p.reading); p.setup.DryRun && p.pending != nil && len(fresh) == 1 {
		p.pending = &click{cell: fresh[0]} // the person made the move, there or elsewhere
	}
	before := slices.Clone(p.game.stones)
	landed := p.game.observe(p.reading, p.pending, p.stillTicks > 0)
	if !slices.Equal(p.game.stones, before) {
		p.pending, p.misses = nil, 0
		p.autosave()
	} else if p.pending != nil {
		p.pending.late = true
	}
	if landed && !p.setup.DryRun {
		return p.countMove(ctx)
	}
	return nil
}

func (p *player) countMove(ctx context.Context) error {
	p.moved = true
	tally := sdk.Tally{Moves: 1}
	if p.game.clicked() == 1 { // the autosave may have just got its folder
		tally.Details = report.NewDetails(p.games, p.save.Folder())
	}
	return p.host.Count(ctx, tally)
}

// act leaves a game that is over, waits out one that makes no sense, and plays in any other.
func (p *player) act(ctx context.Context) error {
	switch {
	case p.game.over() || p.game.playsItself() && p.setup.CanRestart && !p.setup.DryRun:
		if err := p.closeGame(ctx); err != nil {
			return err
		}
		return p.awaitNewGame(ctx)
	case !p.game.plausible(p.reading):
		p.obscuredTicks++
		if p.obscuredTicks > giveUpTicks {
			return lostBoard("the stones that can be read have made no gomoku game for %v", giveUpTicks*tick)
		}
		return p.show(ctx, "the stones that can be read make no gomoku game")
	}
	p.obscuredTicks = 0
	return p.takeTurn(ctx)
}

// takeTurn clicks if a move is due, and again if the last click has brought no stone in time.
func (p *player) takeTurn(ctx context.Context) error {
	switch unsure := p.game.side() == rules.None; {
	case p.stillTicks == probeTicks && !p.setup.DryRun && p.probedAt == 0 && !p.game.ourTurn() && p.game.sideRestsOnClicks():
		p.game.changeSides()
		p.probedAt = len(p.game.stones)
		return p.move(ctx)
	case !p.game.ourTurn():
		return p.show(ctx, "waiting for the other side")
	case p.pending == nil && (unsure || !p.moved && !p.setup.DryRun) && p.stillTicks < joinTicks:
		return p.show(ctx, "watching to see whose turn it is")
	case p.pending == nil || p.pending.interrupted && p.pending.late:
		return p.move(ctx)
	case p.setup.DryRun || p.stillTicks < clickTicks || unsure && p.stillTicks < probeTicks:
		return nil
	case p.probedAt == len(p.game.stones) && p.probedAt > 0:
		p.game.changeSides()
		p.pending = nil
		return nil
	}
	p.misses, p.pace = p.misses+1, min(2*p.pace, 8)
	if err := p.host.Count(ctx, sdk.Tally{Misses: 1}); err != nil {
		return err
	}
	if p.misses == maxTries {
		return lostBoard("the game took none of %d clicks, the last at %s", maxTries, rules.PointName(p.pending.cell, p.reading.Rows))
	}
	return p.move(ctx)
}

func (p *player) show(ctx context.Context, status string) error {
	return p.host.Show(ctx, report.View(p.game.position(), status))
}

// autosave keeps the game, if SGF can hold it.
func (p *player) autosave() {
	if !p.game.played() || p.reading.Cols != p.reading.Rows {
		return
	}
	if game, err := rules.NewGame(p.Rule, p.reading.Rows, p.game.moves()...); err == nil {
		spec := match.Spec{
			Mode: match.Screen, Terms: match.Terms{Rule: p.Rule, Size: game.Size()}, Side: p.game.side(),
			Player: match.Seat{Solver: p.solver.Info().Name}, Opponent: match.Seat{Solver: "screen"},
		}
		p.save.Write(match.Match{Spec: spec, Number: len(p.games) + 1, Before: match.ScoreOf(p.games), Game: game, Date: time.Now()})
	}
}
