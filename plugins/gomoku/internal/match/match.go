// Package match is the record of a series of games between two seats, in any mode: who sits where,
// the score, the present game with its opening, the clocks and the link's settings. It is plain
// data with no clock or file of its own. Package referee changes it and saves it.
package match

import (
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Match is a match at one moment. It is a value: its methods replace what it points to, and never
// change that. Its JSON is what an SGF file holds beside the game.
type Match struct {
	// Spec holds for the present game, as sides alternate.
	Spec Spec `json:"spec"`
	// Number counts the games from 1. It is 0, and the board empty, until a peer has joined.
	Number int `json:"number"`
	// Before is the player's score in the earlier games.
	Before Score `json:"before,omitzero"`
	// Attended says that a person has had a hand in the match.
	Attended bool `json:"attended,omitempty"`

	Game *rules.Game `json:"-"`
	// Choices holds what has been chosen in a Swap2 opening.
	Choices []Choice `json:"choices,omitempty"`
	// Undone holds the steps that can be redone, the next one first.
	Undone []Step `json:"undone,omitempty"`
	Clock  Clock  `json:"clock,omitzero"`

	// Offer is the latest offer since the last step, and Takebacks counts those agreed in this game.
	Offer     Offer `json:"offer,omitzero"`
	Takebacks int   `json:"takebacks,omitempty"`
	// Resigning says that a client has resigned, and that the server has yet to say where the game ended.
	Resigning bool `json:"resigning,omitempty"`
	// Agreed says that both ends of a link know the result, and Again that this one has asked for a rematch.
	Agreed bool `json:"agreed,omitempty"`
	Again  bool `json:"again,omitempty"`

	// Opened says that the game comes from a file, and that nobody has played in it here since.
	Opened bool `json:"opened,omitempty"`
	// Unseated adds that the file did not say who sat where, so that its result is nobody's here.
	Unseated bool `json:"unseated,omitempty"`
	// Shown is the line that was on the page when that file was saved, or nil.
	Shown []sdk.Cell `json:"-"`
	// Black and White are the players' names, where a file gives others than the seats'.
	Black, White string       `json:"-"`
	Date         time.Time    `json:"-"`
	Notes        *record.Node `json:"-"`
}

// New returns the first game of a match, on the empty board.
func New(spec Spec) (Match, error) {
	game, err := rules.NewGame(spec.Rule, spec.Size)
	return Match{Spec: spec, Number: 1, Game: game, Clock: spec.Clock.Full(), Date: time.Now()}, err
}

// Next returns the following game, with the sides swapped.
func (m Match) Next() Match {
	next, _ := New(m.Spec) // the size has been checked
	next.Number, next.Before, next.Attended = m.Number+1, m.Score(), m.Attended
	if m.Number > 0 {
		next.Spec.Side = m.Spec.Side.Other()
	}
	return next
}

// Over reports whether the present game has ended.
func (m Match) Over() bool { return m.Game.Result().Over() }

// Settled reports whether the present game has ended, and both seats know it.
func (m Match) Settled() bool { return m.Over() && (m.Agreed || !m.Spec.Mode.Online()) }

// Final reports whether the present game has a result that will stand. A client's does only once
// the server has confirmed it.
func (m Match) Final() bool { return m.Over() && (m.Agreed || m.Spec.Mode != Client) }

// End gives the present game a result that the board does not show.
func (m *Match) End(result rules.Result) {
	game := m.Game.Clone()
	game.End(result)
	m.setGame(game)
	m.Undone = nil
}

// Loss returns the result of a game that a role loses.
func (m Match) Loss(role Role, by rules.Ending) rules.Result {
	return rules.Result{Winner: m.SideOf(role.Other()), By: by}
}

// setGame replaces the game, and drops what held only for the last.
func (m *Match) setGame(game *rules.Game) {
	m.Game, m.Offer, m.Notes = game, Offer{}, m.Notes.Without("RE")
	m.Opened, m.Unseated, m.Shown = false, false, nil
}

// Played returns the present game as the run's summary lists it.
func (m Match) Played() Played { return Summarize(m.Game, m.SideOf(Player)) }

// Score returns the player's score, the present game included.
func (m Match) Score() Score {
	score := m.Before
	if m.Final() && !m.Unseated {
		score.Add(m.Played())
	}
	return score
}

// An OfferKind is what one seat can propose to the other in mid-game.
type OfferKind string

// The kinds of offer.
const (
	Draw     OfferKind = "draw"
	Takeback OfferKind = "takeback"
)

// An Offer stands until it is answered, or a step is made. The zero value is no offer.
type Offer struct {
	Kind     OfferKind `json:"kind"`
	By       Role      `json:"by"`
	Declined bool      `json:"declined,omitempty"`
}

// Stands reports whether the offer awaits an answer.
func (o Offer) Stands() bool { return o.Kind != "" && !o.Declined }
