package sdktest

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
)

// Solvers returns the names of Installed.
func (h *Host) Solvers(ctx context.Context) (names []string, err error) {
	for _, s := range h.Installed {
		names = append(names, s.Name)
	}
	return names, ctx.Err()
}

// OpenSolver opens one of Installed in this process, with its default settings and what
// [sdk.SolverSection.With] has laid over them.
func (h *Host) OpenSolver(ctx context.Context, section sdk.SolverSection, _ sdk.FaultPolicy) (sdk.SolverClient, error) {
	i := slices.IndexFunc(h.Installed, func(s sdk.Solver) bool { return section.Name() == "" || s.Name == section.Name() })
	if i < 0 {
		return nil, fmt.Errorf("sdktest: the host has no solver %q", section.Name())
	}
	part := h.Installed[i]
	s := &solver{
		solve: part.Solve, referee: h.Referee, seeds: rand.NewPCG(h.General.Seed, uint64(i)),
		info: sdk.SolverInfo{Name: part.Name, Time: cmp.Or(part.Time, time.Second)},
	}
	if part.New != nil {
		engine := part.New()
		s.engine, s.solve = engine, engine.Solve
	}
	if err := s.configure(section.Overrides()); err != nil {
		return nil, err
	}
	if starter, ok := s.engine.(sdk.Starter); ok {
		if err := starter.Start(ctx, h.General.Seed); err != nil {
			_ = s.Close() // the failed start is the news
			return nil, err
		}
	}
	return s, nil
}

type solver struct {
	engine  sdk.Engine // nil for a solver that is only a function
	solve   func(context.Context, sdk.Position, sdk.Budget) ([]sdk.Move, error)
	referee sdk.Referee
	info    sdk.SolverInfo

	mu    sync.Mutex
	seeds rand.Source
}

func (s *solver) configure(overrides []string) error {
	values := map[string]any{}
	for _, override := range overrides {
		key, value, _ := strings.Cut(override, "=")
		if key == "time" {
			var err error
			if s.info.Time, err = time.ParseDuration(strings.Trim(value, `"`)); err != nil {
				return err
			}
			continue
		}
		at, path := values, strings.Split(key, ".")
		for _, name := range path[:len(path)-1] {
			inner, ok := at[name].(map[string]any)
			if !ok {
				inner = map[string]any{}
				at[name] = inner
			}
			at = inner
		}
		at[path[len(path)-1]] = json.RawMessage(value)
	}
	section, err := json.Marshal(values)
	if err != nil {
		return err
	}
	if err := sdk.DecodeSettings(s.engine, string(section), "."); err != nil {
		return err
	}
	s.info.Settings, err = json.Marshal(settings.Codec{}.Values(s.engine))
	return err
}

func (s *solver) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own, err := sdk.ParsePosition(pos.String()) // a copy, made as the protocol makes it
	if err != nil {
		return nil, err
	}
	moves, err := s.solve(ctx, own, sdk.Budget{Time: cmp.Or(budget.Time, s.info.Time), Seed: cmp.Or(budget.Seed, s.seeds.Uint64())})
	if err == nil && s.referee != nil {
		err = s.referee.Judge(pos, moves)
	}
	if err != nil {
		return nil, fmt.Errorf("solver %s: %w", s.info.Name, err)
	}
	return moves, nil
}

func (s *solver) Info() sdk.SolverInfo { return s.info }

func (s *solver) Close() error {
	if closer, ok := s.engine.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
