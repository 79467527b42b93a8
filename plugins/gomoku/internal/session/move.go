package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// humanThinkDelay is "delays.think" against a person, who would not see an instant reply land.
var humanThinkDelay = sdk.Span{Min: 300 * time.Millisecond, Max: 1800 * time.Millisecond}

// A pendingMove is a solver's search on one state of a game.
type pendingMove struct {
	game   *rules.Game
	cancel context.CancelFunc
}

func (s *Session) cancelMove() {
	if s.pending != nil {
		s.pending.cancel()
		s.pending = nil
	}
}

// requestMove starts a search if a solver is to move, and cancels one whose position is gone. The
// move is played on the goroutine of Run.
func (s *Session) requestMove(ctx context.Context, state match.State) {
	game, role := state.Game, state.Turn().Role
	wanted := state.Spec.Here(role) && !state.Spec.HumanHere(role) && state.Number > 0 && !state.Over() &&
		(state.Link == nil || state.Link.Phase == match.Up || state.Link.Phase == match.Down)
	if wanted && s.pending != nil && s.pending.game == game {
		return
	}
	s.cancelMove()
	if !wanted {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	this := &pendingMove{game: game, cancel: cancel}
	s.pending = this
	// The seed depends on the place in the match alone, so that a resumed run plays the same.
	random := rand.New(rand.NewPCG(s.setup.Seed, uint64(state.Number)<<16|uint64(game.Len())))
	go func() {
		steps, err := s.chooseSteps(ctx, state.Match, random)
		s.send(ctx, func(context.Context) {
			if s.pending != this {
				return
			}
			s.cancelMove()
			s.failure = err
			if err == nil && s.current.State().Game == game {
				_ = s.play(role, steps...) // it fails only if the clock or the peer has just ended the game
			}
		})
	}()
}

// chooseSteps returns the solver's turn, no sooner than the think delay allows. Under a clock that
// delay is no longer than the solver's time for the turn.
func (s *Session) chooseSteps(ctx context.Context, m match.Match, random *rand.Rand) ([]match.Step, error) {
	setup, err := s.host.Setup(ctx)
	if err != nil {
		return nil, err
	}
	role, seed := m.Turn().Role, random.Uint64()
	var span sdk.Span
	if setup.Think != nil {
		span = *setup.Think
	} else if m.Spec.Seat(role.Other()).Human() {
		span = humanThinkDelay
	}
	pause := span.Pick(random)
	ready := time.After(min(pause, cmp.Or(m.MoveTime(time.Now()), pause)))

	solver, err := s.solvers.get(ctx, m.Spec.Seat(role))
	if err != nil {
		return nil, err
	}
	steps, err := referee.Ask(ctx, solver, m, seed)
	if errors.Is(err, referee.ErrIllegal) {
		err = fmt.Errorf("the solver %v gave %w", m.Spec.Seat(role), err)
	}
	if err != nil {
		return nil, err
	}
	select {
	case <-ready:
	case <-ctx.Done():
	}
	return steps, ctx.Err()
}

// declineOffer answers a peer's offer for a solver, which plays every game out.
func (s *Session) declineOffer(state match.State) {
	switch {
	case !state.Offer.Stands() || state.Link == nil || state.Link.Phase != match.Up:
		s.declined = nil
	case !state.Spec.HasHuman() && s.declined != state.Game:
		s.declined = state.Game
		_ = s.current.Do(match.Player, referee.Action{Verb: referee.Decline}) // it fails only if the offer has just lapsed
	}
}
