package table

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/local"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// command runs a person's wish on the goroutine of Run, with the context of the run.
func (t *Table) command(ctx context.Context, f func(run context.Context) error) error {
	result := make(chan error, 1)
	if !t.send(ctx, func(run context.Context) {
		t.attended = true
		result <- f(run)
	}) {
		return errors.New("the run has ended")
	}
	return <-result
}

// Play puts down a person's stone as the move after the first ply. A click that was meant
// for another position, such as the second of a double click, is refused.
func (t *Table) Play(ctx context.Context, ply int, c sdk.Cell) error {
	return t.command(ctx, func(context.Context) error {
		if state := t.current.State(); state.Game.Len() != ply || !state.Spec.HumanHere(state.Game.Side()) {
			return errors.New("it is not your turn")
		}
		if err := t.current.Play(c); err != nil {
			return err
		}
		t.ledger.moves++
		return nil
	})
}

// Resign gives up for the person here, or for the one to move if there are two.
func (t *Table) Resign(ctx context.Context) error {
	return t.command(ctx, func(context.Context) error {
		state := t.current.State()
		for _, side := range []rules.Stone{state.Game.Side(), state.Game.Side().Other()} {
			if state.Spec.HumanHere(side) {
				return t.current.Resign(side)
			}
		}
		return errors.New("no person plays here")
	})
}

// Rematch starts the next game, or offers it to the peer.
func (t *Table) Rematch(ctx context.Context) error {
	return t.command(ctx, func(context.Context) error { return t.current.Rematch() })
}

// Undo takes back a person's last move.
func (t *Table) Undo(ctx context.Context) error { return t.edit(ctx, (*local.Match).Undo) }

// Redo plays again what [Table.Undo] took back.
func (t *Table) Redo(ctx context.Context) error { return t.edit(ctx, (*local.Match).Redo) }

// Rewind goes on from the position after the first ply moves.
func (t *Table) Rewind(ctx context.Context, ply int) error {
	return t.edit(ctx, func(m *local.Match) error { return m.Rewind(ply) })
}

func (t *Table) edit(ctx context.Context, f func(*local.Match) error) error {
	return t.command(ctx, func(context.Context) error {
		if m, ok := t.current.(*local.Match); ok {
			return f(m)
		}
		return errors.New("a move cannot be taken back over the network")
	})
}

// Leave says goodbye to the peer.
func (t *Table) Leave(ctx context.Context) error {
	return t.command(ctx, func(context.Context) error {
		if remote, ok := t.current.(*peer.Match); ok {
			remote.Leave()
		}
		return nil
	})
}

// Quit ends the run, after a goodbye to any peer.
func (t *Table) Quit(ctx context.Context) error {
	return t.command(ctx, func(context.Context) error {
		t.quit = true
		return nil
	})
}

// Start begins a new match. Its solvers must be among the snapshot's choices.
func (t *Table) Start(ctx context.Context, spec match.Spec) error {
	return t.change(ctx, func(run context.Context) error {
		choices := t.bench.offer()
		for _, seat := range []match.Seat{spec.Player, spec.Opponent} {
			i := slices.IndexFunc(choices, func(c Choice) bool { return c.Seat.Solver == seat.Solver && c.Seat.Section == seat.Section })
			if i < 0 && !seat.Human() {
				return fmt.Errorf("there is no solver %.40q", seat.Solver)
			}
		}
		return t.start(run, spec, t.cfg.Link)
	})
}

// Load begins a local match at a recorded game, between the present seats. A peer's seat goes to a person.
func (t *Table) Load(ctx context.Context, game *rules.Game) error {
	return t.change(ctx, func(run context.Context) error {
		was := t.current.State().Spec
		spec := match.Spec{Mode: match.Local, Player: was.Player}
		if was.Mode == match.Local {
			spec.Opponent = was.Opponent
		}
		spec.Side = sideToContinue(spec, game)
		return t.seatLocal(run, local.Show(spec, game, t.cfg.Link.Store.New(spec)))
	})
}

// Resume takes up the game of the snapshot's offer.
func (t *Table) Resume(ctx context.Context) error {
	return t.change(ctx, func(run context.Context) error {
		save := t.cfg.Link.Store.Claim(func(s *autosave.Save) bool { return t.offer != nil && s.Is(t.offer.folder) && s.Unfinished() })
		if save == nil {
			t.offer = nil
			return errors.New("that game is gone, or is open in another run")
		}
		return t.seatLocal(run, local.New(save.Info.Spec, save.Game, save))
	})
}

// change runs a command that replaces the match.
func (t *Table) change(ctx context.Context, f func(run context.Context) error) error {
	return t.command(ctx, func(run context.Context) error {
		if remote, ok := t.current.(*peer.Match); ok && remote.Ending() == nil {
			return errors.New("leave the network game first")
		}
		err := f(run)
		t.fromPage = t.fromPage || err == nil
		return err
	})
}
