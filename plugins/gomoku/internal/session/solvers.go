package session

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

// A SolverChoice is a solver that the page can offer.
type SolverChoice struct {
	// Seat has the level that the solver plays at unless another is chosen.
	Seat   match.Seat `json:"seat"`
	Levels []string   `json:"levels,omitempty"`
}

// A solverPool holds the opened solvers, one process a seat. It is safe for concurrent use.
type solverPool struct {
	host   sdk.Host
	levels map[string][]string
	// installed is set before the first match.
	installed []string

	mu sync.Mutex
	// configured lists the solvers of the config, whose sections are kept by their keys.
	configured []SolverChoice
	sections   map[string]sdk.SolverSection
	open       map[match.Seat]sdk.SolverClient
	analyst    sdk.SolverClient
}

// openConfigured returns the seat that a section of the config stands for, and opens its solver.
func (p *solverPool) openConfigured(ctx context.Context, key string, section sdk.SolverSection) (match.Seat, error) {
	switch section.Name() {
	case match.Human:
		return match.Seat{}, nil
	case ownSection:
		key, section = ownSection, sdk.SolverSection{}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, choice := range p.configured {
		if choice.Seat.Section == key {
			return choice.Seat, nil
		}
	}
	solver, err := p.host.OpenSolver(ctx, section, sdk.StandIn)
	if err != nil {
		return match.Seat{}, err
	}
	name := solver.Info().Name
	choice := SolverChoice{Seat: match.Seat{Solver: name, Section: key}, Levels: p.levels[name]}
	var settings struct{ Level string }
	if choice.Levels != nil && json.Unmarshal(solver.Info().Settings, &settings) == nil {
		choice.Seat.Level = settings.Level
	}
	p.configured, p.sections[key], p.open[choice.Seat] = append(slices.Clip(p.configured), choice), section, solver
	return choice.Seat, nil
}

// find returns the seat here that stands for one from elsewhere: the same solver, of the same section
// if there is one, at the same level if it has that.
func (p *solverPool) find(seat match.Seat) (match.Seat, bool) {
	choices := slices.DeleteFunc(p.list(), func(c SolverChoice) bool { return c.Seat.Solver != seat.Solver })
	if len(choices) == 0 {
		return match.Seat{}, false
	}
	best := choices[max(0, slices.IndexFunc(choices, func(c SolverChoice) bool { return c.Seat.Section == seat.Section }))]
	if slices.Contains(best.Levels, seat.Level) {
		best.Seat.Level = seat.Level
	}
	return best.Seat, true
}

// list lists the configured solvers, and then the installed ones that have other names.
func (p *solverPool) list() []SolverChoice {
	p.mu.Lock()
	defer p.mu.Unlock()
	choices := slices.Clone(p.configured)
	for _, name := range p.installed {
		if !slices.ContainsFunc(choices, func(c SolverChoice) bool { return c.Seat.Solver == name }) {
			choices = append(choices, SolverChoice{Seat: match.Seat{Solver: name}, Levels: p.levels[name]})
		}
	}
	return choices
}

// get returns the solver of a seat, and opens it if need be. A seat whose section this
// config lacks, as one from an autosave may, gets the solver's defaults.
func (p *solverPool) get(ctx context.Context, seat match.Seat) (sdk.SolverClient, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if solver := p.open[seat]; solver != nil {
		return solver, nil
	}
	section := sdk.UseSolver(seat.Solver)
	if slices.ContainsFunc(p.configured, func(c SolverChoice) bool { return c.Seat.Solver == seat.Solver && c.Seat.Section == seat.Section }) {
		section = p.sections[seat.Section]
	}
	if seat.Level != "" {
		section = section.With("level", seat.Level)
	}
	solver, err := p.host.OpenSolver(ctx, section, sdk.StandIn)
	if err != nil {
		return nil, fmt.Errorf("opening %v: %w", seat, err)
	}
	p.open[seat] = solver
	return solver, nil
}

// closeOthers closes every solver but the config's and those of the given seats.
func (p *solverPool) closeOthers(seats ...match.Seat) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for seat, solver := range p.open {
		configured := slices.ContainsFunc(p.configured, func(c SolverChoice) bool { return c.Seat == seat })
		if !configured && !slices.Contains(seats, seat) {
			_ = solver.Close() // nothing depends on it any more
			delete(p.open, seat)
		}
	}
}
