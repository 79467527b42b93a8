package brain

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

var errNoGame = errors.New("there is no board yet; send START first")

type stone struct {
	cell sdk.Cell
	own  bool
}

// A board holds the stones in the order in which they came. The protocol gives them no colours.
type board struct {
	// cols is zero until a game has started.
	cols, rows int
	stones     []stone
}

func (b *board) find(c sdk.Cell) int {
	return slices.IndexFunc(b.stones, func(st stone) bool { return st.cell == c })
}

func (b *board) add(st stone) error {
	switch c := st.cell; {
	case b.cols == 0:
		return errNoGame
	case c.X < 0 || c.Y < 0 || c.X >= b.cols || c.Y >= b.rows:
		return fmt.Errorf("%v: %w", c, rules.ErrOffBoard)
	case b.find(c) >= 0:
		return fmt.Errorf("%v: %w", c, rules.ErrOccupied)
	}
	b.stones = append(b.stones, st)
	return nil
}

func (b *board) remove(c sdk.Cell) error {
	i := b.find(c)
	if i < 0 {
		return fmt.Errorf("there is no stone at %v", c)
	}
	b.stones = slices.Delete(b.stones, i, i+1)
	return nil
}

// sideByOrder returns the engine's side, given that the first stone is black's.
func (b *board) sideByOrder() rules.Stone {
	if len(b.stones) > 0 && !b.stones[0].own {
		return rules.White
	}
	return rules.Black
}

// sideToMove returns the engine's side by the counts of stones, as BOARD need not be in move
// order. Where no game has such counts, it goes by the order.
func (b *board) sideToMove() rules.Stone {
	behind := 0
	for _, st := range b.stones {
		behind++
		if st.own {
			behind -= 2
		}
	}
	switch behind {
	case 0:
		return rules.Black
	case 1:
		return rules.White
	}
	return b.sideByOrder()
}

// position returns the stones with the engine to move as own.
func (b *board) position(rule rules.Rule, own rules.Stone) (_ *rules.Position, err error) {
	pos := &rules.Position{Side: own}
	if pos.Board, err = rules.NewBoard(rule, b.cols, b.rows); err != nil {
		return nil, err
	}
	for _, st := range b.stones {
		pos.Board.Set(st.cell, own)
		if !st.own {
			pos.Board.Set(st.cell, own.Other())
		}
		pos.History = append(pos.History, st.cell)
	}
	return pos, nil
}
