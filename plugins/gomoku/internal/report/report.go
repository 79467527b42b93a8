// Package report tells the host about gomoku games: the board for the terminal, and the
// finished games for the summary.
package report

import (
	"fmt"
	"image/color"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxListedMoves keeps the summary of an endless run within the size of one message to the host.
const maxListedMoves = 200_000

// Details is gomoku's share of the run's summary.
type Details struct {
	Games []match.Played `json:"games"`
	// Autosave is the folder of the last match.
	Autosave string `json:"autosave,omitempty"`
}

// NewDetails lists the [Latest] games.
func NewDetails(games []match.Played, autosave string) Details {
	return Details{Games: append([]match.Played{}, Latest(games)...), Autosave: autosave}
}

// Latest returns the games, or the latest of them if they are very many.
func Latest(games []match.Played) []match.Played {
	first, moves := len(games), 0
	for first > 0 && moves < maxListedMoves {
		first--
		moves += len(games[first].Moves) + 8 // the rest of an entry is about eight moves long
	}
	return games[first:]
}

var kinds = []sdk.Kind{
	{Piece: sdk.Empty, Name: "empty", Color: color.RGBA{R: 0xc8, G: 0x9b, B: 0x5a, A: 0xff}},
	{Piece: rules.Black.Piece(), Name: "black", Color: color.RGBA{R: 0x14, G: 0x14, B: 0x14, A: 0xff}},
	{Piece: rules.White.Piece(), Name: "white", Color: color.RGBA{R: 0xfa, G: 0xfa, B: 0xfa, A: 0xff}},
}

// View returns a position for the host to show, with its last move marked.
func View(p *rules.Position, status string) sdk.View {
	view := sdk.View{Grid: p.Board.Grid(), Kinds: kinds, Status: status}
	if n := len(p.History); n > 0 {
		view.Moves = []sdk.Move{{Cells: p.History[n-1:]}}
	}
	return view
}

// ResultLine describes the last of the games, with the score so far.
func ResultLine(games []match.Played) string {
	last := games[len(games)-1]
	result := last.Result + " wins"
	if last.Result == "draw" {
		result = "a draw"
	}
	return fmt.Sprintf("game %d: %s after %d moves; the player had %v (%v)", len(games), result, len(last.Moves), last.Side, match.ScoreOf(games))
}
