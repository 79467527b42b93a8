package referee

import (
	"errors"
	"fmt"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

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
