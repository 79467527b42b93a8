package table

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/sdk"
)

// ownSection is the key of the config's own solver.
const ownSection = "solver"

// A Choice is a solver that the page can offer.
type Choice struct {
	// Seat has the level that the solver plays at unless another is chosen.
	Seat   match.Seat `json:"seat"`
	Levels []string   `json:"levels,omitempty"`
}

// A bench holds the opened solvers, one process a seat.
type bench struct {
	host   sdk.Host
	levels map[string][]string
	// installed is set before the first match.
	installed []string

	mu       sync.Mutex
	sections map[match.Seat]sdk.SolverSection
	open     map[match.Seat]sdk.SolverClient
	choices  []Choice
}

// configured returns the seat that a section of the config stands for, and opens its solver.
func (b *bench) configured(ctx context.Context, key string, section sdk.SolverSection) (match.Seat, error) {
	switch section.Name() {
	case Human:
		return match.Seat{}, nil
	case ownSection:
		key, section = ownSection, sdk.SolverSection{}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for seat := range b.sections {
		if seat.Section == key {
			return seat, nil
		}
	}
	solver, err := b.host.OpenSolver(ctx, section, sdk.StandIn)
	if err != nil {
		return match.Seat{}, err
	}
	seat := match.Seat{Solver: solver.Info().Name, Section: key}
	b.sections[seat], b.open[seat] = section, solver
	choice := Choice{Seat: seat, Levels: b.levels[seat.Solver]}
	var settings struct{ Level string }
	if choice.Levels != nil && json.Unmarshal(solver.Info().Settings, &settings) == nil {
		choice.Seat.Level = settings.Level
	}
	b.choices = append(slices.Clip(b.choices), choice)
	return seat, nil
}

// offer lists the configured solvers, and then the installed ones that have other names.
func (b *bench) offer() []Choice {
	b.mu.Lock()
	defer b.mu.Unlock()
	choices := slices.Clone(b.choices)
	for _, name := range b.installed {
		if !slices.ContainsFunc(choices, func(c Choice) bool { return c.Seat.Solver == name }) {
			choices = append(choices, Choice{Seat: match.Seat{Solver: name}, Levels: b.levels[name]})
		}
	}
	return choices
}

// solver returns the solver of a seat, and opens it if need be. A seat whose section this
// config lacks, as one from an autosave may, gets the solver's defaults.
func (b *bench) solver(ctx context.Context, seat match.Seat) (sdk.SolverClient, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if solver := b.open[seat]; solver != nil {
		return solver, nil
	}
	section, ok := b.sections[match.Seat{Solver: seat.Solver, Section: seat.Section}]
	if !ok {
		section = sdk.UseSolver(seat.Solver)
	}
	if seat.Level != "" {
		section = section.With("level", seat.Level)
	}
	solver, err := b.host.OpenSolver(ctx, section, sdk.StandIn)
	if err != nil {
		return nil, fmt.Errorf("opening %v: %w", seat, err)
	}
	b.open[seat] = solver
	return solver, nil
}

// keep closes the solvers that were opened for earlier choices of the page.
func (b *bench) keep(seats ...match.Seat) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for seat, solver := range b.open {
		if _, configured := b.sections[seat]; !configured && !slices.Contains(seats, seat) {
			_ = solver.Close() // nothing depends on it any more
			delete(b.open, seat)
		}
	}
}
