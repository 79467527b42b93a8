// Package arena has minesweeper solvers play the same seeded fields, with no screen.
package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Settings are the keys of "minesweeper.arena".
type Settings struct {
	Solvers []sdk.SolverSection `yaml:"solvers" doc:"The solvers to compare. By default only the config's own."`
	Games   int                 `yaml:"games" min:"1" max:"100000000" doc:"How many games each solver plays."`
	Rows    int                 `yaml:"rows" min:"2" max:"100" doc:"The number of rows."`
	Cols    int                 `yaml:"cols" min:"2" max:"100" doc:"The number of columns."`
	Mines   int                 `yaml:"mines" min:"0" doc:"The number of mines. By default the game's, or the usual one for the size."`
}

const (
	// maxSolvers bounds the solvers of one contest, each of which is a process.
	maxSolvers    = 32
	progressEvery = 100 * time.Millisecond
)

// Defaults returns the settings of a config that gives none: the classic expert field.
func Defaults() Settings { return Settings{Games: 100, Rows: 16, Cols: 30} }

// Field returns the size and the mines of the contest's fields, given those of the game's section.
// Its errors have keys of that section.
func (s Settings) Field(mines int, opening bool) (rules.Field, error) {
	f := rules.Field{Grid: sdk.Grid{Cols: s.Cols, Rows: s.Rows}, Mines: cmp.Or(s.Mines, mines, rules.UsualMines(s.Cols, s.Rows)), Opening: opening}
	switch {
	case len(s.Solvers) > maxSolvers:
		return f, &sdk.Error{Key: "arena.solvers", Message: fmt.Sprintf("%d solvers, but the limit is %d", len(s.Solvers), maxSolvers)}
	case f.Mines == 0 || f.Mines >= s.Cols*s.Rows:
		return f, &sdk.Error{Key: "arena.mines", Message: fmt.Sprintf("a field of %d×%d needs a number of mines from 1 to %d", s.Cols, s.Rows, s.Cols*s.Rows-1)}
	}
	return f, nil
}

// Sections lists the solvers that a run opens.
func (s Settings) Sections() []sdk.SolverSection {
	if len(s.Solvers) == 0 {
		return []sdk.SolverSection{{}}
	}
	return s.Solvers
}

// A result is one solver's figures.
type result struct {
	Name    string  `json:"name"`
	Games   int     `json:"games"`
	Won     int     `json:"won"`
	WinRate float64 `json:"win_rate"`
	// Margin is half the width of the 95% confidence interval of the win rate.
	Margin float64 `json:"margin"`
	// Guesses counts the turns with a risk, after the first, and Blunders the mines that it called safe.
	Guesses  int `json:"guesses"`
	Blunders int `json:"blunders"`
	Forfeits int `json:"forfeits"`
	// SlowestMillis is the longest that an answer took.
	SlowestMillis float64 `json:"slowest_ms"`

	solver sdk.SolverClient
}

// Run holds the contest. One that is cut short still reports the games that were finished.
func Run(ctx context.Context, host sdk.Host, s Settings, field rules.Field) error {
	setup, err := host.Setup(ctx)
	if err != nil {
		return err
	}
	var results []*result
	for i, section := range s.Sections() {
		solver, err := host.OpenSolver(ctx, section, sdk.Forfeit)
		if err != nil {
			return err
		}
		defer solver.Close()
		r := &result{Name: solver.Info().Name, solver: solver}
		if slices.ContainsFunc(results, func(other *result) bool { return other.Name == r.Name }) {
			r.Name = fmt.Sprintf("%s #%d", r.Name, i+1)
		}
		results = append(results, r)
	}
	seeds, shown := rand.New(rand.NewPCG(setup.Seed, 0)), time.Time{}
	for game := 1; game <= s.Games && err == nil; game++ {
		seed := seeds.Uint64()
		for _, r := range results {
			if err == nil {
				err = r.play(ctx, host, rules.NewGame(field.Cols, field.Rows, field.Mines, field.Opening, seed))
			}
		}
		if err == nil && (time.Since(shown) > progressEvery || game == s.Games) {
			shown = time.Now()
			err = host.Show(ctx, sdk.View{Status: fmt.Sprintf("%s has won %.1f%%", results[0].Name, 100*results[0].WinRate), Done: game, Total: s.Games})
		}
	}
	caption := fmt.Sprintf("%d×%d, %d mines, seed %d, with 95%% confidence intervals\n", field.Cols, field.Rows, field.Mines, setup.Seed)
	_ = host.Count(ctx, sdk.Tally{Details: map[string]any{"solvers": results}}) // at a limit it takes the details, and returns an error
	return errors.Join(err, host.Say(ctx, caption+table(results)))
}

// play plays one game. A solver's fault forfeits it, and is no error.
func (r *result) play(ctx context.Context, host sdk.Host, game *rules.Game) error {
	turns := 0
	for ; !game.Over(); turns++ {
		began := time.Now()
		moves, fault := r.solver.Solve(ctx, game.Position(), sdk.Budget{})
		if ctx.Err() != nil {
			return ctx.Err()
		} else if fault != nil {
			r.Forfeits++
			if err := host.Say(ctx, fmt.Sprintf("%s forfeits a game: %v", r.Name, fault)); err != nil {
				return err
			}
			break
		}
		r.SlowestMillis = max(r.SlowestMillis, float64(time.Since(began).Microseconds())/1000)
		cells, safe := rules.Turn(moves)
		for _, c := range cells {
			game.Open(c)
		}
		if safe && game.Lost {
			r.Blunders++
		} else if !safe && turns > 0 {
			r.Guesses++
		}
	}
	r.Games++
	if game.Cleared() {
		r.Won++
	}
	r.WinRate = float64(r.Won) / float64(r.Games)
	// The Agresti-Coull interval, which holds for few games too.
	p := float64(r.Won+2) / float64(r.Games+4)
	r.Margin = 1.96 * math.Sqrt(p*(1-p)/float64(r.Games+4))
	return host.Count(ctx, sdk.Tally{Moves: turns})
}

func table(results []*result) string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprint(w, "solver\tgames\twon\tguesses a game\tblunders\tforfeits\tslowest") // a Builder takes everything
	for _, r := range results {
		_, _ = fmt.Fprintf(w, "\n%s\t%d\t%.1f%% ± %.1f\t%.2f\t%d\t%d\t%.0f ms",
			r.Name, r.Games, 100*r.WinRate, 100*r.Margin, float64(r.Guesses)/float64(max(r.Games, 1)), r.Blunders, r.Forfeits, r.SlowestMillis)
	}
	_ = w.Flush()
	return text.String()
}
