package game

import (
	"errors"
	"fmt"
	"maps"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// Prepare gives a typed position the config's rule and the side to move, unless it has its own.
func (g *Game) Prepare(pos sdk.Position) (sdk.Position, error) {
	options := map[string]string{"rule": g.terms.Rule.String()}
	for key := range pos.Options {
		if key != "rule" && key != "time" && key != swap2.Option {
			return sdk.Position{}, fmt.Errorf("%.30q is not a key of a gomoku position; those are rule, side, history, opening and time", key)
		}
	}
	maps.Copy(options, pos.Options)
	pos.Options = options
	p, err := rules.FromSDK(pos)
	if err != nil {
		return sdk.Position{}, err
	}
	prepared := p.SDK()
	maps.Copy(options, prepared.Options)
	prepared.Options = options
	return prepared, nil
}

// Judge refuses an answer with an illegal move, or with none while the game goes on.
func (*Game) Judge(pos sdk.Position, moves []sdk.Move) error {
	p, err := rules.FromSDK(pos)
	if err != nil {
		return err
	}
	if len(moves) == 0 && !p.Over() {
		return errors.New("it gave no move, but the game is not over")
	}
	for _, m := range moves {
		if len(m.Cells) != 1 {
			return fmt.Errorf("a move is one cell, not %d", len(m.Cells))
		}
		if err := p.Board.Check(m.Cells[0], p.Side); err != nil {
			return fmt.Errorf("it played %v: %w", m.Cells[0], err)
		}
		if _, opens := m.Terms[swap2.Name]; opens && swap2.Asked(pos, &p) {
			if err := swap2.Check(&p, m.Line); err != nil {
				return err
			}
		}
	}
	return nil
}
