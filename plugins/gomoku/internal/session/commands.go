package session

import (
	"context"
	"errors"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
)

// command runs f on the goroutine of Run, with the run's context, and returns its error. It marks
// the run as attended.
func (s *Session) command(ctx context.Context, f func(run context.Context) error) error {
	result := make(chan error, 1)
	if !s.send(ctx, func(run context.Context) {
		s.attended = true
		result <- f(run)
	}) {
		return errors.New("the run has ended")
	}
	return <-result
}

// Play makes a person's step after the first ply moves. A click that was meant for another
// position, such as the second of a double click, is refused.
func (s *Session) Play(ctx context.Context, ply int, step match.Step) error {
	return s.command(ctx, func(context.Context) error {
		state := s.current.State()
		role := state.Turn().Role
		if state.Game.Len() != ply || !state.Spec.HumanHere(role) {
			return errors.New("it is not your turn")
		}
		return s.play(role, step)
	})
}

// play makes steps at this end, and counts their stones.
func (s *Session) play(role match.Role, steps ...match.Step) error {
	if err := s.current.Do(role, referee.Action{Verb: referee.Play, Steps: steps}); err != nil {
		return err
	}
	for _, step := range steps {
		if step.Choice == "" {
			s.reporter.unsentMoves++
		}
	}
	return nil
}

// Do carries out any other action for the person here, or for the one to act if there are two. Where
// only solvers play, a person can still rewind the game or start the next.
func (s *Session) Do(ctx context.Context, action referee.Action) error {
	return s.command(ctx, func(context.Context) error {
		state := s.current.State()
		role := state.Turn().Role
		if !state.Spec.HumanHere(role) {
			role = role.Other()
		}
		if !state.Spec.HasHuman() && action.Verb != referee.Rematch && action.Verb != referee.Rewind {
			return errors.New("no person plays here")
		}
		return s.current.Do(role, action)
	})
}

// Leave says goodbye to the peer.
func (s *Session) Leave(ctx context.Context) error {
	return s.command(ctx, func(context.Context) error {
		if remote, ok := s.current.(*peer.Match); ok {
			remote.Leave()
		}
		return nil
	})
}

// Quit ends the run, after a goodbye to any peer.
func (s *Session) Quit(ctx context.Context) error {
	return s.command(ctx, func(context.Context) error {
		s.quit = true
		return nil
	})
}
