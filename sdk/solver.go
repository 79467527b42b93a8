package sdk

import (
	"context"
	"time"
)

// A Solver is the part that turns a position into ranked moves. It sees no screen and
// cannot call the host. Set Solve if it has neither settings nor state, and New otherwise.
type Solver struct {
	// Game is the name of the game that it solves.
	Game string
	// Name is what a config writes after "solver:".
	Name string
	// About is one line for "gridpilot plugins".
	About string
	// Time is the budget for a move when the config gives no "time". Zero means one second.
	Time time.Duration
	// Solve answers a position, as [Engine.Solve] does.
	Solve func(ctx context.Context, pos Position, budget Budget) ([]Move, error)
	// New returns a pointer to a struct whose tagged fields are the solver's settings, set
	// to their defaults. The keys "use", "path", "args" and "time" belong to the host.
	New func() Engine
}

// An Engine is one opened solver. It may also be a [Validator], a [Starter] or an [io.Closer].
type Engine interface {
	// Solve returns legal moves, best first, and none if there is none. It is never called
	// twice at once. It should return within the budget, and at once when ctx ends.
	Solve(ctx context.Context, pos Position, budget Budget) ([]Move, error)
}

// A Budget is what a solver may spend on one position.
type Budget struct {
	// Time is how long it may think. The host restarts a solver that far outstays it.
	Time time.Duration
	// Seed is the source of all its randomness for this position.
	Seed uint64
}
