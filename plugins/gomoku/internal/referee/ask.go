package referee

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/sdk"
)

// ErrIllegal is wrapped by the error for a solver's answer that cannot be played.
var ErrIllegal = errors.New("no legal move")

// ChoiceOf returns the Swap2 choice that a solver makes by the stones of its answer, or none if
// those are too many.
func ChoiceOf(answer sdk.Move) match.Choice {
	return map[int]match.Choice{0: match.TakeBlack, 1: match.TakeWhite, 2: match.PlaceTwo}[len(swap2.Stones(answer))]
}

// Ask returns a solver's legal steps for the present turn. Under a clock it gives the solver
// [match.Match.MoveTime] in place of its own time.
func Ask(ctx context.Context, solver sdk.Engine, m match.Match, seed uint64) ([]match.Step, error) {
	pos, turn := m.Game.Position().SDK(), m.Turn()
	opens := turn.Choices != nil || turn.Placing == swap2.First
	if opens {
		pos.Options[swap2.Option] = swap2.Name
	}
	if m.Spec.Seat(turn.Role.Other()).Human() {
		pos.Options[match.OpponentOption] = match.Human
	}
	moves, err := solver.Solve(ctx, pos, sdk.Budget{Time: m.MoveTime(time.Now()), Seed: seed})
	if err != nil {
		return nil, err
	}
	if len(moves) == 0 || len(moves[0].Cells) != 1 {
		return nil, fmt.Errorf("%w: it did not answer with one point", ErrIllegal)
	}
	steps := match.Stones(moves[0].Cells...)
	if opens {
		steps = match.Stones(swap2.Stones(moves[0])...)
	}
	if choice := ChoiceOf(moves[0]); turn.Choices != nil && choice != "" {
		steps = append([]match.Step{{Choice: choice}}, steps...)
	}
	if len(steps) == 0 {
		return nil, fmt.Errorf("%w: it placed no stone", ErrIllegal)
	}
	m.Undone = nil // which could let a foul through
	for _, step := range steps {
		err := ErrOutOfTurn
		if m.Turn().Role == turn.Role {
			err = m.Apply(step)
		}
		if err != nil {
			return nil, fmt.Errorf("%w: %w", ErrIllegal, err)
		}
	}
	return steps, nil
}
