package search

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// proposalRounds is how many openings are searched in each round. The rounds have equal time, and the
// most even openings of one go on to the next.
var proposalRounds = []int{64, 12, 3}

// proposalSpan is the side of the square in which an opening's stones lie.
const proposalSpan = 6

// Swap2 returns the stones that the engine adds in its turn of a Swap2 opening, as package swap2
// describes them. It opens as evenly as it can, and otherwise takes the colour that stands better.
// It never adds two stones, which would give the choice away.
func (s *Solver) Swap2(ctx context.Context, pos *rules.Position, budget sdk.Budget) []sdk.Cell {
	if swap2.Placed(pos) == 0 {
		return s.propose(ctx, pos, budget)
	}
	if found := s.Analyse(ctx, pos, budget, nil); len(found.Choices) > 0 && found.Choices[0].Score >= 0 {
		return []sdk.Cell{found.Choices[0].Cell}
	}
	return nil
}

type proposal struct {
	pos  rules.Position
	bias int
}

// propose returns the most even of some random openings, so that no two games need be alike.
func (s *Solver) propose(ctx context.Context, empty *rules.Position, budget sdk.Budget) []sdk.Cell {
	random := rand.New(rand.NewPCG(budget.Seed, 0))
	proposals := make([]proposal, proposalRounds[0])
	for i := range proposals {
		proposals[i] = proposal{randomOpening(*empty, random), math.MaxInt}
	}
	total := cmp.Or(budget.Time, time.Minute)
	start, roundTime := time.Now(), (total-reserve(total))/time.Duration(len(proposalRounds))
	for round, count := range proposalRounds {
		end := start.Add(time.Duration(round+1) * roundTime)
		proposals = proposals[:count]
		for i := 0; i < count && time.Now().Before(end) && ctx.Err() == nil; i++ {
			turn, cancel := context.WithTimeout(ctx, time.Until(end)/time.Duration(count-i))
			if best := s.Analyse(turn, &proposals[i].pos, sdk.Budget{Seed: budget.Seed}, nil).Choices[0]; best.Depth > 0 {
				proposals[i].bias = max(best.Score, -best.Score)
			}
			cancel()
		}
		slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(a.bias, b.bias) })
	}
	return proposals[0].pos.History
}

// randomOpening scatters the first stones over a square that may lie anywhere on the board. Most
// even openings are near an edge.
func randomOpening(pos rules.Position, random *rand.Rand) rules.Position {
	cols, rows := pos.Board.Cols(), pos.Board.Rows()
	span := min(proposalSpan, cols, rows)
	left, top := random.IntN(cols-span+1), random.IntN(rows-span+1)
	pos.Side, pos.History = rules.Black, nil
	for _, n := range random.Perm(span * span)[:swap2.First] {
		c := sdk.Cell{X: left + n%span, Y: top + n/span}
		pos.Board.Set(c, pos.Side)
		pos.Side, pos.History = pos.Side.Other(), append(pos.History, c)
	}
	return pos
}
