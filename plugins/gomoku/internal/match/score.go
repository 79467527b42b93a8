package match

import (
	"fmt"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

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

// Score is the player's wins, losses and draws.
type Score struct {
	Won   int `json:"won"`
	Lost  int `json:"lost"`
	Drawn int `json:"drawn"`
}

// Add counts a game.
func (s *Score) Add(game Played) {
	switch game.HalfPoints() {
	case 0:
		s.Lost++
	case 1:
		s.Drawn++
	default:
		s.Won++
	}
}

// ScoreOf returns the player's score over games.
func ScoreOf(games []Played) (s Score) {
	for _, game := range games {
		s.Add(game)
	}
	return s
}

// String returns the score in words.
func (s Score) String() string {
	return fmt.Sprintf("won %d, lost %d, drew %d", s.Won, s.Lost, s.Drawn)
}
