package referee

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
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

// CheckOffer returns why a role cannot make an offer now, or nil.
func CheckOffer(m match.Match, by match.Role, kind match.OfferKind) error {
	switch {
	case kind != match.Draw && kind != match.Takeback:
		return fmt.Errorf("%.20q is neither draw nor takeback", kind)
	case m.Over():
		return rules.ErrOver
	case m.Offer.Stands():
		return errors.New("an offer awaits its answer")
	case m.Offer == match.Offer{Kind: kind, By: by, Declined: true}:
		return errors.New("that offer has just been declined")
	case kind == match.Takeback && m.TakebackTo(by) < 0:
		return errNothingBack
	}
	return nil
}

func offer(m *match.Match, by match.Role, kind match.OfferKind) error {
	err := CheckOffer(*m, by, kind)
	m.Offer = match.Offer{Kind: kind, By: by}
	return err
}

// CheckAnswer returns why a role has no offer to answer, or nil.
func CheckAnswer(m match.Match, by match.Role) error {
	if !m.Offer.Stands() || m.Offer.By == by {
		return errors.New("there is no offer to answer")
	}
	return nil
}

func answer(m *match.Match, by match.Role, accepted bool) error {
	switch err := CheckAnswer(*m, by); {
	case err != nil:
		return err
	case !accepted:
		m.Offer.Declined = true
	case m.Offer.Kind == match.Draw:
		m.End(rules.Result{By: rules.Decision})
	default:
		m.Truncate(m.TakebackTo(m.Offer.By))
		m.Takebacks++
		if m.Len() == 0 {
			m.Clock.Since = time.Time{}
		}
	}
	return nil
}
