package referee

import (
	"errors"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
)

var errNothingBack = errors.New("there is no move to take back")

// undo takes back a result that the board does not show, or else the steps from a person's last.
func undo(m *match.Match) error {
	if m.Over() && !m.Game.Result().OnBoard() {
		goBack(m, m.Len())
		return nil
	}
	_, turns := m.History()
	for i, turn := range slices.Backward(turns) {
		if m.Spec.HumanHere(turn.Role) {
			goBack(m, i)
			return nil
		}
	}
	return errNothingBack
}

// CanUndo reports whether [Undo] has something to take back.
func CanUndo(m match.Match) bool { return undo(&m) == nil }

// redo makes undone steps again, until a person is to act.
func redo(m *match.Match) error {
	if len(m.Undone) == 0 {
		return errors.New("there is no move to redo")
	}
	for again := true; again; again = len(m.Undone) > 0 && !m.Spec.HumanHere(m.Turn().Role) {
		if err := m.Apply(m.Undone[0]); err != nil {
			return err
		}
	}
	return nil
}

// rewind goes on from the position after the first ply moves.
func rewind(m *match.Match, ply int) error {
	if ply < 0 || ply > m.Game.Len() {
		return errNothingBack
	}
	steps, _ := m.History()
	n := 0
	for stones := 0; stones < ply; n++ {
		if steps[n].Choice == "" {
			stones++
		}
	}
	goBack(m, n)
	return nil
}

// goBack keeps the first n steps, and stops the clocks until the next. One that has run out is reset.
func goBack(m *match.Match, n int) {
	m.Undone = append(m.Truncate(n), m.Undone...)
	m.Clock.Since = time.Time{}
	for role, left := range m.Clock.Left {
		if left <= 0 {
			m.Clock.Left[role] = m.Spec.Clock.Base
		}
	}
}
