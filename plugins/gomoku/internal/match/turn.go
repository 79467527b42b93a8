package match

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/swap2"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Choice is a decision in a Swap2 opening. One seat places three stones. The other takes a
// colour, or places two more and leaves the choice to the first. White moves next.
type Choice string

// The choices.
const (
	TakeBlack Choice = "black"
	TakeWhite Choice = "white"
	PlaceTwo  Choice = "two"
)

// A Step is one thing that a seat does in its turn: a stone, or else a choice.
type Step struct {
	Cell   sdk.Cell `json:"cell"`
	Choice Choice   `json:"choice,omitempty"`
}

// Stones returns the steps that place these stones.
func Stones(cells ...sdk.Cell) []Step {
	steps := make([]Step, len(cells))
	for i, c := range cells {
		steps[i].Cell = c
	}
	return steps
}

// Name returns the step as one word: a point such as "h8", or a choice.
func (s Step) Name(size int) string {
	if s.Choice != "" {
		return string(s.Choice)
	}
	return record.MoveName(s.Cell, size)
}

// ParseStep reads a point or a choice, in either case.
func ParseStep(name string, size int) (Step, error) {
	if choice := Choice(strings.ToLower(name)); choice == TakeBlack || choice == TakeWhite || choice == PlaceTwo {
		return Step{Choice: choice}, nil
	}
	c, err := rules.ParsePoint(name, size)
	return Step{Cell: c}, err
}

// A Turn says who makes the next step, and of what kind it is.
type Turn struct {
	Role Role `json:"role"`
	// Choices lists what may be chosen, if a choice is due in place of a stone.
	Choices []Choice `json:"choices,omitempty"`
	// Placing is the number of stones of a Swap2 opening that the role has yet to place.
	Placing int `json:"placing,omitempty"`
}

// Opening reports whether the colours are still open.
func (t Turn) Opening() bool { return t.Choices != nil || t.Placing > 0 }

// Turn returns the present turn, or the one that would follow if the game went on.
func (m Match) Turn() Turn { return m.Spec.turn(m.Game.Len(), m.Choices) }

func (s Spec) turn(stones int, choices []Choice) Turn {
	opener, extended := Player, slices.Equal(choices, []Choice{PlaceTwo})
	if s.Side == rules.White {
		opener = Opponent
	}
	switch {
	case !s.Swap2:
	case stones < swap2.First:
		return Turn{Role: opener, Placing: swap2.First - stones}
	case len(choices) == 0:
		return Turn{Role: opener.Other(), Choices: []Choice{TakeBlack, TakeWhite, PlaceTwo}}
	case extended && stones < swap2.Second:
		return Turn{Role: opener.Other(), Placing: swap2.Second - stones}
	case extended:
		return Turn{Role: opener, Choices: []Choice{TakeBlack, TakeWhite}}
	}
	if (stones%2 == 0) == swapped(choices) {
		return Turn{Role: opener.Other()}
	}
	return Turn{Role: opener}
}

// swapped reports whether the choices give the opener white.
func swapped(choices []Choice) bool {
	return slices.Equal(choices, []Choice{TakeBlack}) || slices.Equal(choices, []Choice{PlaceTwo, TakeWhite})
}

// SideOf returns a role's colour. While the colours are open, the opener counts as black.
func (m Match) SideOf(role Role) rules.Stone {
	if (role == Opponent) != swapped(m.Choices) {
		return m.Spec.Side.Other()
	}
	return m.Spec.Side
}

// RoleOf returns the role that has a colour.
func (m Match) RoleOf(side rules.Stone) Role {
	if m.SideOf(Player) == side {
		return Player
	}
	return Opponent
}

// Len returns the number of steps in the present game.
func (m Match) Len() int { return m.Game.Len() + len(m.Choices) }

// History returns the steps of the present game, and the turn in which each was made.
func (m Match) History() (steps []Step, turns []Turn) {
	moves := m.Game.Moves()
	for stones, choices := 0, 0; stones+choices < m.Len(); {
		turn := m.Spec.turn(stones, m.Choices[:choices])
		turns = append(turns, turn)
		if turn.Choices != nil {
			steps = append(steps, Step{Choice: m.Choices[choices]})
			choices++
		} else {
			steps = append(steps, Step{Cell: moves[stones]})
			stones++
		}
	}
	return steps, turns
}

// checkChoices returns an error unless the choices are those that the game's opening calls for.
func (m Match) checkChoices() error {
	for stones, choices := 0, 0; stones+choices < m.Len(); {
		switch allowed := m.Spec.turn(stones, m.Choices[:choices]).Choices; {
		case allowed == nil && stones < m.Game.Len():
			stones++
		case choices < len(m.Choices) && slices.Contains(allowed, m.Choices[choices]):
			choices++
		default:
			return errors.New("the choices do not fit a Swap2 opening")
		}
	}
	return nil
}

// Apply makes the next step, whoever's it is. Undone steps are forgotten, unless it is the first of
// them: that one may also be a record's pass or foul.
func (m *Match) Apply(step Step) error {
	game, allowed := m.Game.Clone(), m.Turn().Choices
	redone := len(m.Undone) > 0 && m.Undone[0] == step
	var err error
	switch {
	case m.Over():
		err = rules.ErrOver
	case allowed != nil && !slices.Contains(allowed, step.Choice):
		err = fmt.Errorf("the choice is among %v", allowed)
	case allowed != nil:
		m.Choices = append(slices.Clip(m.Choices), step.Choice)
	case step.Choice != "":
		err = errors.New("there is nothing to choose now")
	case redone:
		err = game.Replay(step.Cell)
	default:
		err = game.Play(step.Cell)
	}
	if err != nil {
		return err
	}
	m.setGame(game)
	if redone {
		m.Undone = m.Undone[1:]
	} else {
		m.Undone = nil
	}
	return nil
}

// Truncate goes back to the first n steps, and drops any result that they do not show. It returns
// the steps that it took back.
func (m *Match) Truncate(n int) []Step {
	steps, _ := m.History()
	choices := 0
	for _, step := range steps[:n] {
		if step.Choice != "" {
			choices++
		}
	}
	m.Choices = m.Choices[:choices]
	m.setGame(m.Game.After(n - choices))
	return steps[n:]
}

// TakebackTo returns the number of steps before a role's last move, or -1 if it has made none
// since the opening.
func (m Match) TakebackTo(role Role) int {
	_, turns := m.History()
	for i, turn := range slices.Backward(turns) {
		if turn.Role == role && !turn.Opening() {
			return i
		}
	}
	return -1
}
