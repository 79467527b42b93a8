package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"image"
	"image/color"
	"net"
	"time"
)

// A Host is what gridpilot offers a running game. Its methods are safe for concurrent use.
//
// Later releases may add methods, so embed a Host to wrap one. Package sdktest has a fake.
type Host interface {
	// Setup returns the run's general settings as they are now: saving the config changes them.
	Setup(ctx context.Context) (Setup, error)

	// Await waits for the board to come to rest, and reads it. While the person uses the
	// mouse, or the board is covered or out of sight, it waits on and tells the user why.
	Await(ctx context.Context, wait Wait) (Board, error)
	// Capture returns the board's pixels as they are now.
	Capture(ctx context.Context) (*image.RGBA, error)
	// Act makes a gesture on the board that Await last returned, and then moves the pointer
	// off the board. It may return [ErrInterrupted].
	Act(ctx context.Context, gesture Gesture) error
	// Press types a chord such as "ctrl+z" into the game's window. It may return [ErrInterrupted].
	Press(ctx context.Context, chord string) error
	// Restart takes the config's "restart" steps. It may return [ErrInterrupted].
	Restart(ctx context.Context) error

	// Listen listens on a TCP address. An address with no host, such as ":7015", is loopback.
	// ctx bounds only the call. Connections have a CloseWrite method.
	Listen(ctx context.Context, address string) (net.Listener, error)
	// Dial connects to a TCP address. ctx bounds only the call.
	Dial(ctx context.Context, address string) (net.Conn, error)

	// Solvers names the installed solvers of this game that run without settings, for a game
	// that lets people choose one. It has to start each of them, so call it once.
	Solvers(ctx context.Context) ([]string, error)
	// OpenSolver starts a solver of this game, in a process of its own.
	OpenSolver(ctx context.Context, section SolverSection, onFault FaultPolicy) (SolverClient, error)

	// Show replaces what the user sees of the game, in the terminal and on the monitor page.
	Show(ctx context.Context, view View) error
	// Say prints text that stays on the user's terminal, such as an address or a result.
	// Like Count, it still works after ctx has ended.
	Say(ctx context.Context, text string) error
	// Count adds to the run's summary. It returns an error once the run has reached a limit.
	Count(ctx context.Context, tally Tally) error
	// Remember keeps v, as up to 64 KiB of JSON, for [Setup.Memory] in this run and in later runs
	// of the same config file. It replaces what was kept before, and nil forgets that. A change
	// is written to disk, so call it when something was learnt. It still works after ctx has ended.
	Remember(ctx context.Context, v any) error
}

// ErrInterrupted says that a gesture was not made, or not finished, because the person took
// the mouse or the board was covered, moved or changed. It is no miss: await the board again.
var ErrInterrupted = errors.New("the gesture was interrupted")

// Setup holds the settings of a run that are not the game's own.
type Setup struct {
	// Seed is the source of all the game's randomness.
	Seed uint64
	// DryRun says that gestures and keys will do nothing.
	DryRun bool
	// Think is "delays.think", the pause before a move, or nil if the config has none.
	Think *Span
	// CanRestart says that the config has "restart" steps.
	CanRestart bool
	// Buttons says that the config has "buttons", which the host clicks during Await.
	Buttons bool
	// Restarts counts the times that the host has had to start this game anew in this run.
	Restarts int
	// Details is the last [Tally.Details] of this run as JSON, for a restarted game to build on.
	Details json.RawMessage
	// Memory is what the game last gave to [Host.Remember], or nil. It may be from an older
	// release of the game, so check it before use. A dry run or a demo leaves none for later runs.
	Memory json.RawMessage
}

// A Wait says what [Host.Await] waits for. The zero value takes any board at rest.
type Wait struct {
	// Unlike, if set, passes over boards equal to it until the time is up.
	Unlike Grid
	// ByLayers says that a board must also have the marks of UnlikeLayers to be passed over, so
	// that one on which only a layer has changed ends the wait.
	ByLayers     bool
	UnlikeLayers Layers
	// Expect, if set, is what the rules predict, with [Unknown] where they cannot. A still
	// board that fits is at rest at once, without the settling delay.
	Expect Grid
	// Timeout is when Await returns the board in whatever state it is. Zero is never. Time
	// in which the person has the mouse, or the board is out of sight, does not count.
	Timeout time.Duration
	// Glimpse also returns a [Moving] board that may come to rest as it reads now, so that the
	// game can think while the pieces land. Each such board is returned once.
	Glimpse bool
}

// Skips reports whether the wait passes over a board with these pieces and marks.
func (w Wait) Skips(grid Grid, layers Layers) bool {
	return grid.Equal(w.Unlike) && (!w.ByLayers || layers.Equal(w.UnlikeLayers))
}

// A Board is one reading of the screen.
type Board struct {
	// Grid has the palette's kinds as 'A', 'B' and so on, with [Empty], [Wall] and [Unknown]. Any
	// other character is a piece of no kind that the user has taught, such as match-3's crates.
	Grid Grid
	// Layers holds what the cells have beside their pieces.
	Layers Layers
	// Readouts holds the config's numbers by name. One that cannot be read for certain is absent.
	Readouts map[string]Readout
	// Kinds says what the letters stand for.
	Kinds []Kind
	// State is [AtRest], unless the wait timed out or this is a glimpse.
	State BoardState
}

// Position returns the board as a solver may be given it: its layers and readouts are options.
func (b Board) Position() Position {
	pos := Position{Grid: b.Grid}
	for name, number := range b.Readouts {
		pos.setOption(name, number.String())
	}
	for layer, marks := range b.Layers {
		pos.SetLayer(layer, marks)
	}
	return pos
}

// A BoardState says whether a [Board] can be played on.
type BoardState int

const (
	// AtRest is a board that stands still and can be read.
	AtRest BoardState = iota
	// Moving is a board that has not come to rest.
	Moving
	// Unreadable is a still picture that is not a board to play on: paused, wiped or overlaid.
	Unreadable
	// Dialog means that the game has opened a dialog window, as many do when they end.
	Dialog
)

// A Kind is one entry of a palette.
type Kind struct {
	// Piece stands for the kind in a [Grid].
	Piece Piece
	// Name is its key in the config's palette, which the user may change.
	Name string
	// Color is what the terminal and the monitor page draw it in.
	Color color.RGBA
}

// A Gesture is a move made with the pointer.
type Gesture struct {
	// Cells are clicked one after the other.
	Cells []Cell
	// Drag holds the button down from the first cell to the last instead.
	Drag bool
	// Right clicks the cells with the right button, and rules out Drag. On a display that is no
	// [RightClicker], Act clicks nothing and returns an error that wraps [errors.ErrUnsupported].
	Right bool
	// Pace multiplies the config's pointer delays: 3 is three times as slow. Zero means 1.
	Pace float64
}

// A FaultPolicy says what follows when a solver crashes, hangs, fails or answers with a move
// that the game's [Referee] refuses. The host restarts it under either.
type FaultPolicy int

const (
	// StandIn lets the game's standby solver answer meanwhile. It suits live play.
	StandIn FaultPolicy = iota
	// Forfeit returns an error that names the solver and its fault. It suits contests.
	Forfeit
)

// A SolverClient is a game's end of an opened solver. In its Solve, the host fills in a zero
// budget time from the section and a zero seed from the run's. Calls take turns.
type SolverClient interface {
	Engine
	// Info describes the solver as it was opened.
	Info() SolverInfo
	// Close ends the solver's process. The host closes what a game leaves open.
	Close() error
}

// SolverInfo describes an opened solver.
type SolverInfo struct {
	// Name is that of its [Solver], also where the section gave only a path.
	Name string
	// Time is its budget for a move.
	Time time.Duration
	// Settings is a JSON object of its settings, defaults included.
	Settings json.RawMessage
}

// A View is what the user sees of a game.
type View struct {
	// Grid is the board, and Layers its marks. Both may be left out.
	Grid   Grid
	Layers Layers
	// Kinds names and colours the grid's pieces. Nil means the palette's.
	Kinds []Kind
	// Moves holds the chosen move, then the best alternatives.
	Moves []Move
	// Chances, from 0 to 1, are written on their cells of the monitor page, the high ones in red.
	Chances map[Cell]float64
	// Status is one line, such as "black to move".
	Status string
	// Done of Total is drawn as a progress bar, if Total is set.
	Done, Total int
}

// A Tally is an addition to the summary of a run.
type Tally struct {
	// Moves counts moves made, and Misses moves that the game did not take.
	Moves, Misses int
	// Details, if set, is a struct or map whose JSON keys join the summary, such as "games".
	// It replaces the details sent before.
	Details any
	// Result, if set, ends the present game on the screen, after Moves and Misses are added to it.
	// The next gesture or key begins a new one. Ending a game that has had neither does nothing.
	Result Result
}

// A Result says how one game, or one level, has ended.
type Result string

const (
	// Won is a game whose goal was reached.
	Won Result = "won"
	// Lost is a game whose goal was missed.
	Lost Result = "lost"
	// Ended is a game that was cut off, or that is over with no verdict.
	Ended Result = "ended"
)
