// Package solver holds minesweeper's solvers. Both open every cell that is certainly safe. When
// there is none, [Safest] opens the cell with the least risk, and [Lookahead] plays for the game.
package solver

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Safest ranks guesses by their risk alone, and among equals prefers corners and edges.
type Safest struct{ board odds.Board }

// Solve implements [sdk.Engine].
func (s *Safest) Solve(_ context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	return solve(&s.board, pos, budget, func(odds.Analysis, []guess) []guess { return nil })
}

// Lookahead takes a 50/50 that cannot be avoided first. It searches an endgame to its end, and
// otherwise ranks guesses by how safe they and the move after them are.
type Lookahead struct{ board odds.Board }

// Solve implements [sdk.Engine].
func (s *Lookahead) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget) ([]sdk.Move, error) {
	deadline := time.Now().Add(budget.Time * 3 / 4)
	g := guesser{Board: &s.board, work: odds.Work(budget.Time), late: func() bool { return ctx.Err() != nil || time.Now().After(deadline) }}
	return solve(&s.board, pos, budget, g.rank)
}

// solve answers with the safe cells, or else with guesses. If rank gives none back, the safest come first.
func solve(b *odds.Board, pos sdk.Position, budget sdk.Budget, rank func(odds.Analysis, []guess) []guess) (moves []sdk.Move, err error) {
	field, err := rules.FieldOf(pos)
	if err != nil {
		return nil, err
	}
	b.Load(field)
	analysis, err := b.Analyse(odds.Work(budget.Time))
	if err != nil {
		return nil, err
	}
	for _, c := range b.Cells(odds.Safe) {
		moves = append(moves, rules.Move(b.Place(c), 0))
	}
	if unknown, _ := b.Left(); len(moves) > 0 || unknown == 0 {
		return moves, nil
	}
	if field.Count(rules.Closed) == len(field.Pieces) {
		first := firstClick(field)
		return []sdk.Move{rules.Move(first, analysis.Risks[b.Cell(first)])}, nil
	}
	var guesses []guess
	for _, c := range b.Cells(odds.Unknown) {
		guesses = append(guesses, guess{cell: c, risk: analysis.Risks[c]})
	}
	if ranked := rank(analysis, guesses); ranked != nil {
		guesses = ranked
	} else {
		slices.SortFunc(guesses, func(x, y guess) int {
			if x.risk != y.risk {
				return cmp.Compare(x.risk, y.risk)
			}
			return cmp.Or(b.Around(x.cell, odds.Unknown)-b.Around(y.cell, odds.Unknown), int(x.cell-y.cell))
		})
	}
	for _, x := range guesses[:min(len(guesses), maxGuesses)] {
		move := rules.Move(b.Place(x.cell), x.risk)
		move.Score = cmp.Or(x.score, move.Score)
		if len(moves) > 0 { // the endgame, or being passed over, may have set a guess back
			move.Score = min(move.Score, moves[len(moves)-1].Score)
		}
		if x.win > 0 {
			move.Terms["win"] = x.win
		}
		moves = append(moves, move)
	}
	return moves, nil
}

// firstClick is a corner, where an area is likeliest to open. If one is sure to, it is further in,
// where that area is larger.
func firstClick(f rules.Field) sdk.Cell {
	if f.Opening {
		return sdk.Cell{X: min(3, f.Cols/4), Y: min(3, f.Rows/4)}
	}
	return sdk.Cell{}
}
