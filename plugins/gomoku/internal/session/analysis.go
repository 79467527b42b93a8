package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/review"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// An Analysis is a solver's view of one position.
type Analysis struct {
	Solver string     `json:"solver"`
	Moves  []sdk.Move `json:"moves"`
	// Choice is the hint for a Swap2 choice. The first move then has any stones that go with it.
	Choice match.Choice `json:"choice,omitempty"`
	// Rest holds classic's scores for the points that the solver left out.
	Rest []sdk.Move `json:"rest,omitempty"`
	// Chance is the mover's, from 0 to 1, where the solver's score gives one.
	Chance *float64 `json:"chance,omitempty"`
}

const (
	// heatMapTime is the budget for a heat map, which is asked for at every move.
	heatMapTime = 200 * time.Millisecond
	// maxAnalysisTime bounds one search of an analysis. The page then asks for the next.
	maxAnalysisTime = time.Hour
)

// Replay returns the game that a line of moves gives on the present board.
func (s *Session) Replay(line []sdk.Cell) (*rules.Game, error) {
	snapshot, _ := s.Watch()
	if snapshot == nil {
		return nil, errors.New("there is no game yet")
	}
	game := snapshot.Game.After(0)
	for _, c := range line {
		if err := game.Replay(c); err != nil {
			return nil, err
		}
	}
	return game, nil
}

// Hint asks the config's own solver about the position after a line of moves. Where the game
// stands there and waits for a Swap2 choice, it asks for that.
func (s *Session) Hint(ctx context.Context, line []sdk.Cell) (Analysis, error) {
	game, err := s.Replay(line)
	if err != nil {
		return Analysis{}, err
	}
	pos := game.Position().SDK()
	now, _ := s.Watch()
	choosing := !now.Over() && now.Turn().Choices != nil && slices.Equal(line, now.Game.Moves())
	if choosing {
		pos.Options[swap2.Option] = swap2.Name
	}
	analysis, err := s.ask(ctx, pos, 0)
	if choosing && len(analysis.Moves) > 0 {
		analysis.Choice = referee.ChoiceOf(analysis.Moves[0])
	}
	return analysis, err
}

// HeatMap is a quick [Session.Hint] that scores every point of interest. A solver that searches
// scores only a few, so classic scores the rest.
func (s *Session) HeatMap(ctx context.Context, line []sdk.Cell) (Analysis, error) {
	game, err := s.Replay(line)
	if err != nil {
		return Analysis{}, err
	}
	pos := game.Position()
	analysis, err := s.ask(ctx, pos.SDK(), heatMapTime)
	if err == nil && analysis.Solver != classic.Part.Name {
		analysis.Rest = slices.DeleteFunc(classic.New().Rank(pos, 0), func(c sdk.Move) bool {
			return slices.ContainsFunc(analysis.Moves, func(m sdk.Move) bool { return slices.Equal(m.Cells, c.Cells) })
		})
	}
	return analysis, err
}

func (s *Session) ask(ctx context.Context, pos sdk.Position, budget time.Duration) (Analysis, error) {
	seat, err := s.ownSolver(ctx)
	if err != nil {
		return Analysis{}, err
	}
	if levels := s.cfg.Levels[seat.Solver]; len(levels) > 0 {
		seat.Level = levels[len(levels)-1] // a weak opponent is a choice; a weak hint is not
	}
	solver, err := s.solvers.get(ctx, seat)
	if err != nil {
		return Analysis{}, err
	}
	moves, err := solver.Solve(ctx, pos, sdk.Budget{Time: budget})
	return Analysis{Solver: seat.Solver, Moves: moves}, err
}

// Analyse searches the position after a line of moves for so long. The engine remembers its searches,
// so asking again with more time goes deeper.
func (s *Session) Analyse(ctx context.Context, line []sdk.Cell, budget time.Duration) (Analysis, error) {
	game, err := s.Replay(line)
	if err != nil {
		return Analysis{}, err
	}
	engine, err := s.analyst(ctx)
	if err != nil {
		return Analysis{}, err
	}
	moves, err := engine.Solve(ctx, game.Position().SDK(), sdk.Budget{Time: min(max(budget, 0), maxAnalysisTime)})
	analysis := Analysis{Solver: engine.Info().Name, Moves: moves}
	if len(moves) > 0 {
		analysis.Chance = new(review.Chance(moves[0].Score))
	}
	return analysis, err
}

// analyst returns the engine for reviews and analysis. It is a process of its own, so that a long
// search takes no time off the clock of a solver that plays.
func (s *Session) analyst(ctx context.Context) (sdk.SolverClient, error) {
	own, err := s.ownSolver(ctx)
	if err != nil {
		return nil, err
	}
	s.solvers.mu.Lock()
	defer s.solvers.mu.Unlock()
	if s.solvers.analyst == nil {
		s.solvers.analyst, err = review.OpenEngine(ctx, s.host, own.Solver)
	}
	return s.solvers.analyst, err
}
