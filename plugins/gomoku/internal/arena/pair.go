package arena

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A solverPair is the player and the opponent, opened to play one game at a time.
type solverPair struct {
	solvers   [2]sdk.SolverClient
	terms     match.Terms
	drawAfter int
}

// A gameResult is a finished game, with how the solvers behaved in it.
type gameResult struct {
	match.Match
	// number counts from 0. Each even one and the next share an opening.
	number int
	stats  [2]solverStats
	fault  error // that ended it, if one did
}

// recovered returns a game that was read back from the file, which does not hold the times.
func recovered(number int, m match.Match) gameResult {
	r := gameResult{Match: m, number: number}
	if result := m.Game.Result(); result.By == rules.Forfeit {
		r.stats[m.RoleOf(result.Winner.Other())].Forfeits = 1
	}
	return r
}

func (p *solverPair) open(ctx context.Context, host sdk.Host, c Contest) error {
	for i, section := range []sdk.SolverSection{c.Player, c.Opponent} {
		solver, err := host.OpenSolver(ctx, section, sdk.Forfeit)
		if err != nil {
			return err
		}
		p.solvers[i] = solver
	}
	return nil
}

func (p *solverPair) close() {
	for _, solver := range p.solvers {
		if solver != nil {
			_ = solver.Close() // the host ends what does not close
		}
	}
}

// nameOf calls an outside engine by its program, and any other solver by its name.
func nameOf(info sdk.SolverInfo) string {
	var settings struct{ Engine string }
	if json.Unmarshal(info.Settings, &settings) == nil && settings.Engine != "" {
		return filepath.Base(settings.Engine)
	}
	return info.Name
}

// play plays on from an opening, in which the player has black if the number is even. It fails only
// when ctx ends.
func (p *solverPair) play(ctx context.Context, number int, opening *rules.Game, seed uint64) (gameResult, error) {
	spec := match.Spec{Mode: match.Arena, Terms: p.terms, Side: rules.Black + rules.Stone(number%2)}
	spec.Player.Solver, spec.Opponent.Solver = nameOf(p.solvers[match.Player].Info()), nameOf(p.solvers[match.Opponent].Info())
	start := match.Match{Spec: spec, Number: number + 1, Game: opening, Clock: p.terms.Clock.Full(), Date: time.Now()}
	r, ref := gameResult{number: number}, referee.New(start, autosave.Store{}.New(spec))
	for r.Match = start; !r.Over(); r.Match = ref.Match() {
		if p.drawAfter > 0 && r.Game.Len() >= p.drawAfter {
			ref.Amend(func(m *match.Match) { m.End(rules.Result{By: rules.Decision}) })
			continue
		}
		role, began := r.Turn().Role, time.Now()
		steps, err := referee.Ask(ctx, p.solvers[role], r.Match, seed+uint64(number<<10+r.Game.Len()))
		if ctx.Err() != nil {
			return gameResult{}, ctx.Err()
		}
		if err != nil {
			r.stats[role].Forfeits++
			r.fault = fmt.Errorf("the %v forfeits game %d: %w", role, number+1, err)
			ref.Amend(func(m *match.Match) { m.End(m.Loss(role, rules.Forfeit)) })
			continue
		}
		r.stats[role].addMove(time.Since(began), cmp.Or(r.MoveTime(began), p.solvers[role].Info().Time))
		_ = ref.Do(role, referee.Action{Verb: referee.Play, Steps: steps}) // it fails only if time has run out, which ends the game
	}
	return r, nil
}
