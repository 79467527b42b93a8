package monitor

import (
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// shownMoves is how many of a solver's moves the page lists.
const shownMoves = 6

// The types below are what the page is sent. web/api.js is the other side.

type board struct {
	Cols int `json:"cols"`
	Rows int `json:"rows"`
	// Pieces has one character a cell, in reading order, and Doubtful counts in the same way.
	Pieces   string `json:"pieces"`
	Doubtful []int  `json:"doubtful"`
	Kinds    []kind `json:"kinds"`
	// Unsettled is why a run would not play on it.
	Unsettled string `json:"unsettled"`
}

type kind struct {
	Piece string `json:"piece"`
	Name  string `json:"name"`
	Color string `json:"color"`
}

// newBoard returns nil for a reading without cells.
func newBoard(r vision.Reading, kinds []sdk.Kind) *board {
	if r.Grid.Rows == 0 {
		return nil
	}
	b := &board{Cols: r.Grid.Cols, Rows: r.Grid.Rows, Pieces: string(r.Grid.Pieces), Doubtful: []int{}, Kinds: []kind{}, Unsettled: r.Unsettled}
	for i, confidence := range r.Confidence {
		if confidence < vision.Doubtful && r.Grid.Pieces[i] != sdk.Unknown {
			b.Doubtful = append(b.Doubtful, i)
		}
	}
	for _, k := range kinds {
		b.Kinds = append(b.Kinds, kind{string(rune(k.Piece)), k.Name, config.Hex(k.Color)})
	}
	return b
}

type state struct {
	Board *board `json:"board"`
	// OnScreen says that the board is read from pictures. Picture is one, if it is new.
	OnScreen bool   `json:"onScreen"`
	Picture  []byte `json:"picture,omitempty"`
	Moving   bool   `json:"moving"`

	Move     []sdk.Cell `json:"move"`
	Choices  []sdk.Move `json:"choices"`
	Solver   string     `json:"solver"`
	Thought  float64    `json:"thought"`
	Status   string     `json:"status"`
	Progress [2]int     `json:"progress"`

	Moves  int            `json:"moves"`
	Misses int            `json:"misses"`
	Score  map[string]int `json:"score"`

	Waiting string   `json:"waiting"`
	Paused  bool     `json:"paused"`
	Notes   []string `json:"notes"`
	Offers  []offer  `json:"offers"`
	End     *ending  `json:"end"`
}

type offer struct {
	Name  string `json:"name"`
	Color string `json:"color"`
}

type ending struct {
	End    sdk.End `json:"end"`
	Reason string  `json:"reason"`
	Failed bool    `json:"failed"`
}

func (m moment) state() state {
	s := state{
		Board: newBoard(m.frame.Reading, m.frame.Kinds), Moving: m.frame.State == sdk.Moving,
		Move: []sdk.Cell{}, Choices: m.solved.Moves, Solver: m.solved.Solver, Thought: m.solved.Took.Seconds(),
		Status: m.view.Status, Progress: [2]int{m.view.Done, m.view.Total},
		Moves: m.counted.Total.Moves, Misses: m.counted.Total.Misses, Score: m.counted.Score,
		Waiting: m.waiting, Notes: append([]string{}, m.notes...), Offers: []offer{},
	}
	if s.OnScreen = s.Board != nil; !s.OnScreen {
		s.Board = newBoard(vision.Reading{Grid: m.view.Grid}, m.view.Kinds)
	}
	if moves := m.view.Moves; len(moves) > 0 {
		// A game that shows more than a bare move knows best which of the answers it has used.
		if s.Move = append(s.Move, moves[0].Cells...); len(moves) > 1 || len(moves[0].Terms) > 0 {
			s.Choices = moves
		}
	}
	s.Choices = append([]sdk.Move{}, s.Choices[:min(len(s.Choices), shownMoves)]...)
	for _, n := range m.offers {
		if !slices.ContainsFunc(m.frame.Kinds, func(k sdk.Kind) bool { return k.Name == n.Name }) {
			s.Offers = append(s.Offers, offer{n.Name, config.Hex(n.Color)})
		}
	}
	if end := m.summary; end != nil {
		s.End = &ending{end.End, end.Reason, end.Err != nil}
	}
	return s
}
