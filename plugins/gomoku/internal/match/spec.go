package match

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

// A Mode says where the opponent is.
type Mode string

// The modes of a match.
const (
	Local  Mode = "local"
	Server Mode = "server"
	Client Mode = "client"
	Screen Mode = "screen"
	Arena  Mode = "arena"
	Review Mode = "review"
)

// Online reports whether the opponent is across a network.
func (m Mode) Online() bool { return m == Server || m == Client }

// A Role is one of the two seats. It stays through a match, whichever colour the seat has.
type Role uint8

// The roles. Results are told from the side of Player, who is always at this machine.
const (
	Player Role = iota
	Opponent
)

var roleNames = []string{"player", "opponent"}

// Other returns the opposing role.
func (r Role) Other() Role { return 1 - r }

// String returns "player" or "opponent".
func (r Role) String() string { return roleNames[r] }

// MarshalText returns the role's name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads a role's name.
func (r *Role) UnmarshalText(text []byte) error {
	i := slices.Index(roleNames, string(text))
	if i < 0 {
		return fmt.Errorf("%.20q is neither player nor opponent", text)
	}
	*r = Role(i)
	return nil
}

// A Seat says who has a role. The zero value is a person.
type Seat struct {
	// Solver is the name of the solver, or empty for a person.
	Solver string `json:"solver,omitempty"`
	// Section is the key of the config's section that tunes the solver, if one does.
	Section string `json:"section,omitempty"`
	// Level replaces the solver's own level.
	Level string `json:"level,omitempty"`
}

// Human is what a config and a record call a person.
const Human = "human"

// OpponentOption is the key of a position's option that is [Human] when a solver plays a person.
const OpponentOption = "opponent"

// Human reports whether a person has the seat.
func (s Seat) Human() bool { return s == Seat{} }

// String returns the seat as a record or the terminal names it.
func (s Seat) String() string {
	if s.Human() {
		return Human
	}
	return strings.TrimSpace(s.Solver + " " + s.Level)
}

// Terms are the conditions of play, on which both ends of a link must agree.
type Terms struct {
	Rule  rules.Rule  `json:"rule"`
	Size  int         `json:"size"`
	Swap2 bool        `json:"swap2,omitempty"`
	Clock TimeControl `json:"clock,omitzero"`
}

// String returns the terms in words, such as "renju, 15x15, Swap2, 5m+3s".
func (t Terms) String() string {
	text := fmt.Sprintf("%v, %dx%[2]d", t.Rule, t.Size)
	if t.Swap2 {
		text += ", Swap2"
	}
	if t.Clock.Timed() {
		text += ", " + t.Clock.String()
	}
	return text
}

// A Spec is all that is chosen before a match, in the config or on the page.
type Spec struct {
	Mode Mode `json:"mode"`
	Terms
	// Side is the side with which Player begins the game. Under Swap2, black is the one who opens.
	Side     rules.Stone `json:"side"`
	Player   Seat        `json:"player"`
	Opponent Seat        `json:"opponent"`
	// Address is where a server listens, or a client connects.
	Address string `json:"address,omitempty"`
	Secret  string `json:"secret,omitempty"`
}

// Seat returns who has a role.
func (s Spec) Seat(role Role) Seat { return [...]Seat{s.Player, s.Opponent}[role] }

// Here reports whether a role is played at this machine.
func (s Spec) Here(role Role) bool { return role == Player || s.Mode == Local }

// HumanHere reports whether a person at this machine has a role.
func (s Spec) HumanHere(role Role) bool { return s.Here(role) && s.Seat(role).Human() }

// HasHuman reports whether a person at this machine plays.
func (s Spec) HasHuman() bool { return s.HumanHere(Player) || s.HumanHere(Opponent) }

// NetworkSide returns the side with which one end of a link begins a game. The server begins the
// first with black.
func NetworkSide(mode Mode, number int) rules.Stone {
	if (mode == Server) == (number%2 == 1) {
		return rules.Black
	}
	return rules.White
}
