// Package review goes through a game with an engine. It finds the winning chance at each position,
// the moves that gave it away, and a better line for each, and keeps all that in the game's notes.
package review

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// scoreScale turns the search solver's score into a chance.
	scoreScale = 200
	// mistake is the least loss of chance that counts as one, and lastChance the least for a move that
	// loses the game.
	mistake, lastChance = 0.15, 0.02
	// A move that seems to have lost the game is searched again, so many times as long, in case the
	// game was lost already. That is done for up to secondLooks moves.
	longer, secondLooks = 4, 6
	// shortestLine is the least number of moves that are shown in place of the one that lost the game.
	shortestLine = 7
)

// A Position is what a review says of the position after some moves.
type Position struct {
	// Black is black's chance, from 0 to 1.
	Black float64 `json:"black"`
	// Better is the line to play here, if the game's move was a mistake.
	Better []sdk.Cell `json:"better,omitempty"`
}

// A Review covers the positions of a game from the end of its opening or setup.
type Review struct {
	// From is the number of moves before the first position.
	From      int        `json:"from"`
	Positions []Position `json:"positions"`
	// Decisive is the number of the move that lost the game, or the worst mistake if nobody has
	// lost. It is 0 if there is no such move.
	Decisive int `json:"decisive"`
}

// first returns the number of moves that no one side chose: those of a setup or a Swap2 opening.
func first(m match.Match) (n int) {
	steps, turns := m.History()
	node := m.Notes
	for i, step := range steps {
		if step.Choice != "" {
			continue
		}
		node = node.Child(step.Cell)
		if !turns[i].Opening() && (node == nil || !node.Setup) {
			break
		}
		n++
	}
	return n
}

// Run reviews the present game of a match with the search solver, which gets so much time for each
// position. It calls progress before each.
func Run(ctx context.Context, solver sdk.Engine, m match.Match, each time.Duration, progress func(done, total int)) (Review, error) {
	from := first(m)
	found := make([]Position, m.Game.Len()-from+1)
	// From the end, so that the engine's table knows what each move led to.
	for i := range slices.Backward(found) {
		progress(len(found)-1-i, len(found))
		var err error
		if found[i], err = assess(ctx, solver, m.Game.After(from+i), each); err != nil {
			return Review{}, err
		}
	}
	for looked := map[int]bool{}; ; {
		r := conclude(m.Game, from, found)
		if r.Decisive == 0 {
			return r, nil
		}
		if looked[r.Decisive] || len(looked) == secondLooks {
			return r, extend(ctx, solver, m.Game.After(r.Decisive-1), &r.Positions[r.Decisive-1-from], each)
		}
		looked[r.Decisive] = true
		var err error
		if found[r.Decisive-1-from], err = assess(ctx, solver, m.Game.After(r.Decisive-1), longer*each); err != nil {
			return Review{}, err
		}
	}
}

// extend makes a better line long enough to show its point. The engine's own ends at a forced move.
func extend(ctx context.Context, solver sdk.Engine, game *rules.Game, p *Position, each time.Duration) error {
	start := game.Len()
	for more := p.Better; ; {
		for _, c := range more {
			_ = game.Play(c) // assess has checked it
		}
		p.Better = game.Moves()[start:]
		if len(p.Better) >= shortestLine || game.Result().Over() || len(more) == 0 {
			return nil
		}
		next, err := assess(ctx, solver, game, each)
		if err != nil {
			return err
		}
		more = next.Better
	}
}

// assess returns a position's chance, with the engine's line as Better.
func assess(ctx context.Context, solver sdk.Engine, game *rules.Game, budget time.Duration) (Position, error) {
	if result := game.Result(); result.Over() {
		return Position{Black: map[rules.Stone]float64{rules.Black: 1, rules.None: 0.5}[result.Winner]}, nil
	}
	moves, err := solver.Solve(ctx, game.Position().SDK(), sdk.Budget{Time: budget})
	if err != nil {
		return Position{}, err
	}
	if len(moves) == 0 || len(moves[0].Line) == 0 {
		return Position{}, errors.New("the engine gave no line")
	}
	legal := game.Clone()
	for line := moves[0].Line; len(line) > 0 && legal.Play(line[0]) == nil; {
		line = line[1:]
	}
	return Position{Black: chanceOf(game.Side(), Chance(moves[0].Score)), Better: legal.Moves()[game.Len():]}, nil
}

// Chance returns the mover's chance for a score of the search solver.
func Chance(score float64) float64 { return 1 / (1 + math.Exp(-score/scoreScale)) }

// chanceOf turns black's chance into a side's, or the reverse.
func chanceOf(side rules.Stone, black float64) float64 {
	if side == rules.White {
		return 1 - black
	}
	return black
}

// conclude makes a review of what the engine found. A position is worth at least what the game's move
// led to, and no more if that was the engine's move too.
func conclude(game *rules.Game, from int, found []Position) Review {
	r, moves := Review{From: from, Positions: slices.Clone(found)}, game.Moves()
	for i := len(found) - 1; i >= 0; i-- {
		p, ply := &r.Positions[i], from+i
		if ply < len(moves) && (r.loss(ply) < 0 || len(p.Better) > 0 && p.Better[0] == moves[ply]) {
			p.Black = r.Positions[i+1].Black
		}
		p.Black = math.Round(1000*p.Black) / 1000
	}
	// A game can be lost by small steps. The largest then counts as a mistake.
	largest := r.worst(game.Result(), func(ply int) bool { return game.Result().Winner != rules.None && r.loss(ply) >= lastChance })
	for i := range r.Positions {
		if ply := from + i; ply == len(moves) || !r.isMistake(ply) && ply+1 != largest {
			r.Positions[i].Better = nil
		}
	}
	r.decide(game.Result())
	return r
}

// Chance returns a side's chance after ply moves.
func (r Review) Chance(side rules.Stone, ply int) float64 {
	return chanceOf(side, r.Positions[ply-r.From].Black)
}

// loss returns how much of their chance the mover lost by the move after the first ply.
func (r Review) loss(ply int) float64 {
	return r.Chance(rules.SideAt(ply), ply) - r.Chance(rules.SideAt(ply), ply+1)
}

// isMistake reports whether the move after the first ply gave much away, or the last of a small chance.
func (r Review) isMistake(ply int) bool {
	return r.loss(ply) >= mistake || r.loss(ply) >= lastChance && r.Chance(rules.SideAt(ply), ply+1) == 0
}

// decide finds the decisive move among those that have a better line.
func (r *Review) decide(result rules.Result) {
	r.Decisive = r.worst(result, func(ply int) bool { return r.Positions[ply-r.From].Better != nil })
}

// worst returns the number of the loser's worst move since they last had an even chance, or 0. It looks
// only at the moves after a ply that counts.
func (r Review) worst(result rules.Result, counts func(ply int) bool) (move int) {
	loser := result.Winner.Other()
	for ply := r.From + len(r.Positions) - 2; ply >= r.From; ply-- {
		if loser != rules.None && r.Chance(loser, ply+1) >= 0.5 {
			break
		}
		if rules.SideAt(ply) != result.Winner && counts(ply) && (move == 0 || r.loss(ply) > r.loss(move-1)) {
			move = ply + 1
		}
	}
	return move
}
