package peer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
)

// The options of the protocol. An end lists those that it has as "can", and is sent nothing of any other.
const (
	canSwap2  = "swap2"
	canClock  = "clock"
	canOffers = "offers"
)

// abilities is a list of options.
type abilities []string

var allAbilities = abilities{canSwap2, canClock, canOffers}

// abilities returns the sender's options that we have too.
func (m message) abilities() abilities {
	listed := strings.Split(strings.ToLower(m.option("can")), ",")
	return slices.DeleteFunc(slices.Clone(allAbilities), func(name string) bool { return !slices.Contains(listed, name) })
}

func (a abilities) has(name string) bool { return slices.Contains(a, name) }

// word returns " can=…", or nothing for an empty list.
func (a abilities) word() string {
	if len(a) == 0 {
		return ""
	}
	return " can=" + strings.Join(a, ",")
}

// needs returns the options without which a match cannot be played.
func needs(terms match.Terms) (a abilities) {
	if terms.Swap2 {
		a = append(a, canSwap2)
	}
	if terms.Clock.Timed() {
		a = append(a, canClock)
	}
	return a
}

// termWords returns the terms as WELCOME states them.
func termWords(terms match.Terms) string {
	words := fmt.Sprintf(" rule=%v size=%d", terms.Rule, terms.Size)
	if terms.Swap2 {
		words += " opening=" + canSwap2
	}
	return words + option("clock", terms.Clock.String())
}

// terms reads a WELCOME.
func (m message) terms() (terms match.Terms, err error) {
	if err := terms.Rule.UnmarshalText([]byte(m.option("rule"))); err != nil {
		return terms, err
	}
	if err := terms.Clock.UnmarshalText([]byte(m.option("clock"))); err != nil {
		return terms, err
	}
	opening := m.option("opening")
	terms.Swap2 = strings.EqualFold(opening, canSwap2)
	if opening != "" && !terms.Swap2 {
		return terms, fmt.Errorf("the opening %.20q is not swap2", opening)
	}
	terms.Size, _ = strconv.Atoi(m.option("size")) // New refuses the zero of a failure
	_, err = match.New(match.Spec{Terms: terms})
	return terms, err
}

// moment returns the value of "at" for a game, so that a line which a take-back or a move has overtaken can be
// told from one that still holds.
func moment(m match.Match) string { return fmt.Sprintf("%d.%d", m.Takebacks, m.Len()) }

// stale reports whether a line was meant for another moment of the game.
func (m message) stale(now match.Match) bool {
	at := m.option("at")
	return at != "" && at != moment(now)
}

// endNames is what a STATUS line calls the roles of the server's record.
var endNames = [...]string{match.Player: "server", match.Opponent: "client"}

// statusLine returns the server's statement of the clocks and of any offer.
func statusLine(m match.Match) string {
	line, now := "STATUS at="+moment(m), time.Now()
	if m.Spec.Clock.Timed() {
		for role, name := range endNames {
			line += fmt.Sprintf(" %s=%d", name, m.Left(match.Role(role), now).Milliseconds())
		}
	}
	if offer := m.Offer; offer.Kind != "" {
		line += option("offer", string(offer.Kind)) + option("by", endNames[offer.By])
		if offer.Declined {
			line += " declined=yes"
		}
	}
	return line
}

// applyStatus puts a STATUS line into a client's record.
func (m message) applyStatus(to *match.Match) {
	to.Offer = match.Offer{}
	kind := match.OfferKind(strings.ToLower(m.option("offer")))
	for serverRole, name := range endNames {
		role := match.Role(serverRole).Other()
		if ms, err := strconv.ParseUint(m.option(name), 10, 40); err == nil {
			to.Clock.Left[role] = time.Duration(ms) * time.Millisecond
		}
		if strings.EqualFold(m.option("by"), name) && (kind == match.Draw || kind == match.Takeback) {
			to.Offer = match.Offer{Kind: kind, By: role, Declined: m.option("declined") != ""}
		}
	}
}
