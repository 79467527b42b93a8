package parts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/command"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugins"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// An engine is a solver in a plugin, or a program of the command solver's.
type engine interface {
	Start(ctx context.Context, seed uint64) error
	Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget, limit time.Duration) ([]sdk.Move, error)
	Close(ctx context.Context)
	String() string
}

// A Solver is a started solver.
type Solver struct {
	engine
	Info sdk.SolverInfo

	section config.Section
}

// StartSolver opens and starts the solver that a section chooses.
func (k *Kit) StartSolver(ctx context.Context, s config.Section, seed uint64) (*Solver, error) {
	solver, err := k.openSolver(ctx, s)
	if err != nil {
		return nil, err
	}
	if err := solver.Start(ctx, seed); err != nil {
		solver.Close(ctx)
		return nil, blame(err, solver.String(), s)
	}
	return solver, nil
}

func (k *Kit) openSolver(ctx context.Context, s config.Section) (*Solver, error) {
	part, err := k.find(ctx, plugins.Solver, s, k.Game.Solver)
	if err != nil {
		return nil, err
	}
	solver := &Solver{section: s, Info: sdk.SolverInfo{Name: part.Name, Time: cmp.Or(s.Time, part.Time), Settings: []byte("{}")}}
	if part.Binary.Path != "" {
		process, opened, err := k.open(ctx, part, s)
		solver.engine, solver.Info.Settings = process, opened.Settings
		return solver, err
	}
	if _, _, err := s.Settings(part.Schema); err != nil {
		return nil, err
	}
	if s.Path == "" {
		return nil, s.Fault(problem.New("write {use: command, path: python3, args: [solver.py]}", "the command solver needs the path of a program"))
	}
	program, err := k.program(s)
	solver.engine = &command.Solver{Program: program, TellTime: s.Time > 0, Log: k.log}
	return solver, err
}

// Solve asks the solver, which is hung once it has overrun its budget by half, plus patience.
// An error names the solver.
func (s *Solver) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget, patience time.Duration) ([]sdk.Move, error) {
	budget.Time = cmp.Or(budget.Time, s.Info.Time)
	moves, err := s.engine.Solve(ctx, pos, budget, budget.Time+budget.Time/2+patience)
	return moves, blame(err, s.String(), s.section)
}

// Solvers names the game's installed solvers that run without settings.
func (k *Kit) Solvers(ctx context.Context) []string {
	all, _ := k.catalog.All(ctx) // a broken binary has no solver to offer
	var names []string
	for _, part := range k.fitting(all, plugins.Solver) {
		section, err := k.Config.SolverAt("", part.Name, nil)
		if err != nil {
			continue
		}
		if solver, err := k.openSolver(ctx, section); err == nil {
			solver.Close(ctx)
			names = append(names, part.Name)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
