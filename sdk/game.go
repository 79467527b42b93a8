package sdk

import (
	"context"
	"io/fs"
)

// A Game is the part that knows the rules and runs the loop: see, ask, move, check.
type Game struct {
	// Name is what a config writes after "game:", and the key of the game's own section.
	Name string
	// About is one line for "gridpilot plugins".
	About string
	// Solver names the solver to use when the config names none.
	Solver string
	// Standby names a quick solver that stands in while a failed one is restarted.
	Standby string
	// Looks tells calibration what a board of this game can look like.
	Looks Looks
	// Demo is a whole YAML config for "gridpilot demo". It needs no desktop and ends by itself.
	Demo string
	// DemoFiles, if set, has the looks file and the buttons that Demo names: up to 1 MiB, in no folder.
	DemoFiles fs.FS
	// New returns a pointer to a struct whose tagged fields are the game's settings, set to
	// their defaults.
	New func() Player
}

// Looks bounds the boards of a game.
type Looks struct {
	// MinSide and MaxSide bound the number of rows, and of columns.
	MinSide, MaxSide int
	// MinKinds and MaxKinds bound the number of kinds, the empty one included.
	MinKinds, MaxKinds int
	// Empty says that one kind is the bare board. It reads as [Empty].
	Empty bool
	// Faces says that cells are tiles that stay in place and turn over. They need no calibration,
	// and kinds and Policy do not apply. A tile with a digit reads as '0' to '9'. Any other gets a
	// letter for its look when that first shows: a small one if it is plain, and a capital if it
	// bears a picture. One thing may get several letters, and it is for the game to name them. So
	// that "gridpilot read" shows its names, [Referee.Prepare] is given the reading.
	Faces bool
	// Policy says which boards can be played on, and what counts as a new kind. By default it is
	// [PlacedPieces] with Empty, and [FallingPieces] without.
	Policy *Policy
}

// A Player is one opened game. It may also be a [Validator], a [Planner], a [Referee], a
// [Starter] or an [io.Closer].
type Player interface {
	// Run plays until the game ends, or until ctx does: at a limit, or because the user
	// stopped the run. It should then return at once; the host knows the reason, and ignores
	// what Run returns.
	Run(ctx context.Context, host Host) (Outcome, error)
}

// A Planner is a [Player] that says what it will need. Without one, a game is taken to play
// on the screen with the config's own solver.
type Planner interface {
	// Plan is called once, after the settings are validated.
	Plan() Plan
}

// A Plan lets the host check a whole config, and open only what a run needs.
type Plan struct {
	// Screen says that the game will look at the display and click on it.
	Screen bool
	// Restart says that it cannot do without the config's "restart" steps.
	Restart bool
	// Solvers lists the sections that it will open, beside the config's own.
	Solvers []SolverSection
}

// A Referee is a [Player] that checks what goes into a solver and what comes out. Its methods
// may be called while Run is running, and from several goroutines.
type Referee interface {
	// Prepare is called for each position typed into "gridpilot solve". It refuses one that
	// is not of this game, and fills in the side and options that the text left out.
	Prepare(pos Position) (Position, error)
	// Judge is called with each answer of a solver. An error makes it that solver's fault.
	Judge(pos Position, moves []Move) error
}

// An Outcome says why [Player.Run] returned.
type Outcome struct {
	// End is the "end" of the run's summary. Empty means [Finished].
	End End
	// Reason is a few words for the user, such as "no move left".
	Reason string
}

// An End is a way for a game to end its run. The host adds "limit" and "error".
type End string

const (
	// Finished means that all that was asked for has been played.
	Finished End = "finished"
	// Stopped means that a person ended the run.
	Stopped End = "stopped"
	// LostBoard means that the board can no longer be seen or played. The run fails.
	LostBoard End = "lost-board"
	// LostPeer means that the other end of a network game is gone. The run fails.
	LostPeer End = "lost-peer"
)
