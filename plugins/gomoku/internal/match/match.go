// Package match describes a series of games between two seats, whether both are at this
// machine or one is across a network. It holds types alone.
package match

import (
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Mode says where the opponent is.
type Mode string

// The modes of a match.
const (
	Local  Mode = "local"
	Server Mode = "server"
	Client Mode = "client"
	Screen Mode = "screen"
)

// A Seat says who plays one side. The zero value is a person.
type Seat struct {
	// Solver is the name of the solver, or empty for a person.
	Solver string `json:"solver,omitempty"`
	// Section is the key of the config's section that tunes the solver, if one does.
	Section string `json:"section,omitempty"`
	// Level replaces the solver's own level.
	Level string `json:"level,omitempty"`
}

// Human reports whether a person has the seat.
func (s Seat) Human() bool { return s == Seat{} }

// String returns the seat as a record or the terminal names it.
func (s Seat) String() string {
	if s.Human() {
		return "human"
	}
	return strings.TrimSpace(s.Solver + " " + s.Level)
}

// A Spec is all that is chosen before a match, in the config or on the page.
type Spec struct {
	Mode Mode       `json:"mode"`
	Rule rules.Rule `json:"rule"`
	Size int        `json:"size"`
	// Side is the side of Player.
	Side     rules.Stone `json:"side"`
	Player   Seat        `json:"player"`
	Opponent Seat        `json:"opponent"`
	// Address is where a server listens, or a client connects.
	Address string `json:"address,omitempty"`
	Secret  string `json:"secret,omitempty"`
}

// Seat returns who plays a side, and whether they do so at this machine.
func (s Spec) Seat(side rules.Stone) (seat Seat, here bool) {
	if side == s.Side {
		return s.Player, true
	}
	return s.Opponent, s.Mode == Local
}

// HumanHere reports whether a person at this machine plays a side.
func (s Spec) HumanHere(side rules.Stone) bool {
	seat, here := s.Seat(side)
	return here && seat.Human()
}

// Record returns a game of the match, ready to be saved.
func (s Spec) Record(game *rules.Game) record.Record {
	black, _ := s.Seat(rules.Black)
	white, _ := s.Seat(rules.White)
	return record.Record{Game: game, Black: black.String(), White: white.String(), Date: time.Now()}
}

// A Played is a finished game, as the run's summary lists it.
type Played struct {
	// Result is "black", "white" or "draw".
	Result string `json:"result"`
	// Side is the side that the config's player had.
	Side rules.Stone `json:"side"`
	// By is empty for a game on another program's board.
	By    rules.Ending `json:"by,omitempty"`
	Moves []sdk.Cell   `json:"moves"`
}

// HalfPoints returns the player's points, doubled.
func (p Played) HalfPoints() int {
	switch p.Result {
	case p.Side.String():
		return 2
	case p.Side.Other().String():
		return 0
	}
	return 1
}

// Summarize returns a finished game in which the player had that side.
func Summarize(game *rules.Game, side rules.Stone) Played {
	return Played{Result: game.Result().String(), Side: side, By: game.Result().By, Moves: game.Moves()}
}

// A State is a match at one moment. Nothing that it points to changes afterwards.
type State struct {
	// Spec holds for the present game: sides alternate, and a client takes the server's rule.
	Spec Spec
	// Number counts the games from 1. It is 0, and the board empty, until a peer has joined.
	Number int
	Game   *rules.Game
	// Settled says that the game is over and that both seats know it.
	Settled bool
	// Finished lists the games that have ended, the present one included.
	Finished []Played
	// Undone counts the moves that can be redone.
	Undone int
	// Link is nil in a local match.
	Link *Link
	// Folder holds the autosaves, once there are any.
	Folder string
}

// A Phase is the state of the connection to a peer.
type Phase string

// The phases of a link.
const (
	Waiting Phase = "waiting" // no peer has joined yet
	Up      Phase = "up"
	Down    Phase = "down"    // the peer has until the deadline to come back
	Leaving Phase = "leaving" // a goodbye has yet to be answered
	Closed  Phase = "closed"
)

// A Link describes the connection to a peer.
type Link struct {
	Phase Phase `json:"phase"`
	// Addresses lists where a server can be reached, or where a client connects.
	Addresses []string `json:"addresses"`
	// Deadline is when a link that is down is given up.
	Deadline time.Time `json:"deadline,omitzero"`
	// WeOffer and TheyOffer say who has asked for a rematch.
	WeOffer   bool `json:"weOffer"`
	TheyOffer bool `json:"theyOffer"`
}
