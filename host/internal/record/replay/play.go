package replay

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxOpen bounds the solvers that are open at once, each of which is a process.
const maxOpen = 8

// solvers are today's counterparts of those that the recorded game opened.
type solvers struct {
	loader *plugin.Loader
	game   *plugin.Game
	seed   uint64
	open   map[string]*plugin.Solver
}

// compare puts a recorded position to today's solver, and returns nil if it chooses the same move.
func (s *solvers) compare(ctx context.Context, then *record.Solved, reread func(sdk.Position) sdk.Position) (*Play, error) {
	pos, err := sdk.ParsePosition(then.Position)
	if err != nil {
		return nil, fmt.Errorf("a recorded position is damaged: %w", err)
	}
	pos = reread(pos)
	solver, err := s.solver(ctx, then.Section)
	if err != nil {
		return nil, err
	}
	answer, err := solver.Solve(ctx, pos, sdk.Budget{Time: then.Time, Seed: then.Seed})
	if err != nil {
		return nil, err
	}
	play := Play{best(then.Solver, then.Moves), best(answer.Solver, answer.Moves)}
	// Two solvers may name the cells of one swap in either order.
	if len(play.Was.Cells) == len(play.Now.Cells) && !slices.ContainsFunc(play.Was.Cells, func(c sdk.Cell) bool { return !slices.Contains(play.Now.Cells, c) }) {
		return nil, nil
	}
	return &play, nil
}

func best(solver string, moves []sdk.Move) Choice {
	if len(moves) == 0 {
		return Choice{Solver: solver, Cells: []sdk.Cell{}}
	}
	return Choice{solver, moves[0].Cells, moves[0].Score}
}

func (s *solvers) solver(ctx context.Context, asked settings.Choice) (*plugin.Solver, error) {
	key := fmt.Sprintf("%q", asked)
	if solver := s.open[key]; solver != nil {
		return solver, nil
	}
	if err := harmless(asked, s.loader.Config.Dir()); err != nil {
		return nil, err
	}
	solver, err := s.loader.OpenSolver(ctx, s.game, asked, sdk.Forfeit, s.seed)
	if err != nil {
		return nil, err
	}
	if s.open == nil || len(s.open) == maxOpen {
		s.close(ctx)
		s.open = map[string]*plugin.Solver{}
	}
	s.open[key] = solver
	return solver, nil
}

// A word is neither a path nor a YAML mapping, and a plain setting has a number or a word as its value.
var (
	word         = regexp.MustCompile(`^[\pL\pN._-]*$`)
	plainSetting = regexp.MustCompile(`^([a-z0-9_]+)[a-z0-9_.]*="?([\pL\pN._+-]+)"?$`)
)

// harmless refuses a recorded section that could name a program. A recording may come from
// anyone, so only the config may do that. A word is a path too, counted from the config's dir.
func harmless(asked settings.Choice, dir string) error {
	isProgram := func(name string) bool {
		_, err := exec.LookPath(filepath.Join(dir, name))
		return err == nil
	}
	if !word.MatchString(asked.Name) {
		return fmt.Errorf("the recording asks for the solver %.60q, which is not a plain name", asked.Name)
	}
	for _, set := range asked.Set {
		if m := plainSetting.FindStringSubmatch(set); m == nil || slices.Contains([]string{"use", "path", "args"}, m[1]) || isProgram(m[2]) {
			return fmt.Errorf("the recording gives a solver the setting %.60q, which only a config may", set)
		}
	}
	return nil
}

func (s *solvers) close(ctx context.Context) {
	closing, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	for _, solver := range s.open {
		solver.Close(closing)
	}
}
