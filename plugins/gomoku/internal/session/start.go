package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// begin opens the config's solvers and starts the first match.
func (s *Session) begin(ctx context.Context) (err error) {
	if s.setup, err = s.host.Setup(ctx); err != nil {
		return err
	}
	if s.solvers.installed, err = s.host.Solvers(ctx); err != nil {
		return err
	}
	spec := s.cfg.Spec
	if spec.Player, err = s.solvers.openConfigured(ctx, "player", s.cfg.Player); err != nil {
		return err
	}
	if spec.Mode == match.Local {
		if spec.Opponent, err = s.solvers.openConfigured(ctx, "opponent", s.cfg.Opponent); err != nil {
			return err
		}
	}
	s.attended = spec.HasHuman()
	if s.attended {
		if _, err := s.ownSolver(ctx); err != nil {
			return err
		}
	}
	if resumed, err := s.resumeAtStart(ctx, spec); resumed || err != nil {
		return err
	}
	if s.cfg.Opening == nil {
		return s.start(ctx, spec)
	}
	// The config's own seats hold if it names a side, or has no person to look at the record.
	m := *s.cfg.Opening
	if spec.Side != rules.None || !s.attended {
		m.Unseated = true
	}
	return s.open(ctx, m, spec)
}

func (s *Session) ownSolver(ctx context.Context) (match.Seat, error) {
	return s.solvers.openConfigured(ctx, ownSection, sdk.UseSolver(ownSection))
}

// Start begins a new match. Its solvers must be among the snapshot's choices.
func (s *Session) Start(ctx context.Context, spec match.Spec) error {
	return s.switchMatch(ctx, func(run context.Context) error {
		for _, seat := range []match.Seat{spec.Player, spec.Opponent} {
			if known, ok := s.solvers.find(seat); !seat.Human() && (!ok || known.Section != seat.Section) {
				return fmt.Errorf("there is no solver %.40q", seat.Solver)
			}
		}
		if err := s.start(run, spec); err != nil {
			return err
		}
		s.current.Amend(func(m *match.Match) { m.Attended = true })
		return nil
	})
}

// Open begins a local match at one that [match.FromRecord] has read.
func (s *Session) Open(ctx context.Context, m match.Match) error {
	return s.switchMatch(ctx, func(run context.Context) error {
		was := s.current.State().Spec
		spec := match.Spec{Mode: match.Local, Player: was.Player}
		if was.Mode == match.Local {
			spec.Opponent = was.Opponent
		}
		if !spec.HasHuman() { // so that no solver adds to a record before it has been seen
			spec.Player = match.Seat{}
		}
		return s.open(run, m, spec)
	})
}

// switchMatch runs a command that replaces the match.
func (s *Session) switchMatch(ctx context.Context, f func(run context.Context) error) error {
	return s.command(ctx, func(run context.Context) error {
		if remote, ok := s.current.(*peer.Match); ok && remote.Ending() == nil {
			if remote.State().Link.Phase != match.Waiting {
				return errors.New("leave the network game first")
			}
			remote.Close() // the next match may need its port
			s.fromPage = true
		}
		err := f(run)
		s.fromPage = s.fromPage || err == nil
		return err
	})
}

// open starts a local match from a record, and saves it. The record's seats hold if a person has one:
// a peer's goes to a person, and a solver that is not here gives way to the config's. Otherwise the
// seats and the clock are those of spec.
func (s *Session) open(ctx context.Context, m match.Match, spec match.Spec) error {
	if m.Spec.Mode.Online() && m.Spec.HasHuman() {
		m.Spec.Opponent = match.Seat{}
	}
	if m.Unseated || !m.Spec.HasHuman() {
		names := m.Record()
		spec.Rule, spec.Size, spec.Swap2 = m.Spec.Rule, m.Spec.Size, false
		spec.Side = cmp.Or(spec.Side, sideToContinue(spec, m.Game))
		m = match.Match{
			Spec: spec, Number: 1, Game: m.Game, Clock: spec.Clock.Full(), Unseated: s.attended,
			Shown: m.Shown, Black: names.Black, White: names.White, Date: m.Date, Notes: m.Notes,
		}
	}
	for _, seat := range []*match.Seat{&m.Spec.Player, &m.Spec.Opponent} {
		if seat.Human() {
			continue
		}
		known, ok := s.solvers.find(*seat)
		if !ok {
			var err error
			if known, err = s.ownSolver(ctx); err != nil {
				return err
			}
		}
		*seat = known
	}
	m.Spec.Mode, m.Opened, m.Attended = match.Local, s.attended, s.attended
	m.Offer, m.Takebacks, m.Resigning, m.Agreed, m.Again = match.Offer{}, 0, false, false, false
	if err := s.startLocal(ctx, referee.New(m, s.cfg.Link.Store.New(m.Spec))); err != nil {
		return err
	}
	s.current.Amend(func(*match.Match) {})
	return nil
}

// sideToContinue returns the player's side in a game of others: a person gets the next move, so
// that no solver adds to a record before they have seen it.
func sideToContinue(spec match.Spec, game *rules.Game) rules.Stone {
	switch {
	case spec.Player.Human() == spec.Opponent.Human():
		return rules.Black
	case spec.Player.Human():
		return game.Side()
	}
	return game.Side().Other()
}

// start replaces the present match with a new one. If it fails, the present one stays.
func (s *Session) start(ctx context.Context, spec match.Spec) error {
	switch {
	case spec.Mode == match.Local:
		spec.Side, spec.Address, spec.Secret = cmp.Or(spec.Side, rules.Black), "", ""
		m, err := match.New(spec)
		if err != nil {
			return err
		}
		return s.startLocal(ctx, referee.New(m, s.cfg.Link.Store.New(spec)))
	case spec.Mode.Online():
		if err := s.openSolvers(ctx, spec); err != nil {
			return err
		}
		remote, err := peer.Start(ctx, s.host, spec, s.cfg.Link)
		if err != nil {
			return err
		}
		s.replace(remote)
		return nil
	}
	return errors.New("the mode is not local, server or client")
}

// startLocal makes r's match the present one. If its solvers cannot be opened, it closes r instead.
func (s *Session) startLocal(ctx context.Context, r *referee.Referee) error {
	if err := s.openSolvers(ctx, r.Match().Spec); err != nil {
		r.Close()
		return err
	}
	s.replace(r)
	return nil
}

func (s *Session) openSolvers(ctx context.Context, spec match.Spec) error {
	for _, role := range []match.Role{match.Player, match.Opponent} {
		if seat := spec.Seat(role); spec.Here(role) && !seat.Human() {
			if _, err := s.solvers.get(ctx, seat); err != nil {
				return err
			}
		}
	}
	return nil
}

// replace closes the present match, and makes next the present one.
func (s *Session) replace(next liveMatch) {
	s.cancelMove()
	if s.current != nil {
		s.current.Close()
	}
	s.current, s.linkClosed = next, false
	s.reporter.newMatch()
	spec := next.State().Spec
	s.solvers.closeOthers(spec.Player, spec.Opponent)
	s.listResumable()
}
