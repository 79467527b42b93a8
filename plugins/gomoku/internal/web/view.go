package web

import (
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/referee"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/review"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/session"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A view is a snapshot as the page needs it. The type State in web/api.js mirrors it.
type view struct {
	Spec     match.Spec  `json:"spec"`
	Number   int         `json:"number"`
	Score    match.Score `json:"score"`
	Attended bool        `json:"attended"`
	// Side is the player's colour, which Swap2 can change.
	Side  rules.Stone `json:"side"`
	Moves []sdk.Cell  `json:"moves"`
	Turn  match.Turn  `json:"turn"`
	marks
	Winner    rules.Stone  `json:"winner"`
	Ending    rules.Ending `json:"ending"`
	Settled   bool         `json:"settled"`
	Resigning bool         `json:"resigning"`
	Again     bool         `json:"again"`
	Thinking  bool         `json:"thinking"`
	// Clocks holds each role's milliseconds as the view is made.
	Clocks  map[match.Role]int64 `json:"clocks,omitempty"`
	Running bool                 `json:"running"`
	Offer   match.Offer          `json:"offer,omitzero"`
	// Can says which of the actions that depend on the game's course are open to the person.
	Can map[string]bool `json:"can"`

	// Names are the players of a finished game that was nobody's here.
	Names     map[rules.Stone]string `json:"names,omitempty"`
	Shown     []sdk.Cell             `json:"shown,omitzero"`
	Notes     note                   `json:"notes"`
	Review    *review.Review         `json:"review,omitempty"`
	Reviewing session.Progress       `json:"reviewing,omitzero"`

	Choices    []session.SolverChoice `json:"choices,omitempty"`
	Resumable  []session.Resumable    `json:"resumable,omitempty"`
	Link       *match.Link            `json:"link,omitempty"`
	LinkEnding *peer.Ending           `json:"linkEnding,omitempty"`
	// Records holds the game in each format, so that it can be saved after the run has ended.
	Records map[string]string `json:"records"`
	Folder  string            `json:"folder"`
	Saved   bool              `json:"saved"`
	Over    bool              `json:"over"`
}

func newView(s *session.Snapshot) view {
	result, rec := s.Game.Result(), s.Record()
	v := view{
		Spec: s.Spec, Number: s.Number, Score: s.Score(), Attended: s.Attended,
		Side: s.SideOf(match.Player), Moves: s.Game.Moves(), Turn: s.Turn(), marks: marksOf(s.Game),
		Winner: result.Winner, Ending: result.By, Settled: s.Settled(), Resigning: s.Resigning, Again: s.Again, Thinking: s.Thinking,
		Running: s.Clock.Running() && !s.Last, Offer: s.Offer,
		Can: map[string]bool{
			"undo": referee.CanUndo(s.Match), "redo": len(s.Undone) > 0,
			"draw":     referee.CheckOffer(s.Match, match.Player, match.Draw) == nil,
			"takeback": referee.CheckOffer(s.Match, match.Player, match.Takeback) == nil,
		},
		Shown: s.Shown, Notes: noteOf(s.Notes), Reviewing: s.Reviewing,
		Choices: s.Solvers, Resumable: s.Resumable, Link: s.Link, LinkEnding: s.LinkEnding,
		Records: map[string]string{"sgf": string(rec.SGF()), "psq": string(rec.PSQ()), "moves": rec.MoveString()},
		Folder:  s.Folder, Saved: s.Saved, Over: s.Last,
	}
	if now := time.Now(); s.Spec.Clock.Timed() {
		v.Clocks = map[match.Role]int64{
			match.Player: s.Left(match.Player, now).Milliseconds(), match.Opponent: s.Left(match.Opponent, now).Milliseconds(),
		}
	}
	if s.Unseated && s.Over() {
		v.Names = map[rules.Stone]string{rules.Black: s.Black, rules.White: s.White}
	}
	if kept, ok := review.Kept(s.Match); ok {
		v.Review = &kept
	}
	return v
}

// marks is what the rules add to a position's stones.
type marks struct {
	// Line is the winning line.
	Line      []sdk.Cell `json:"line,omitempty"`
	Forbidden []sdk.Cell `json:"forbidden,omitempty"`
	// Decided says that the stones alone end the game.
	Decided bool `json:"decided"`
}

func marksOf(game *rules.Game) marks {
	pos, result := game.Position(), game.Result()
	m := marks{Decided: result.OnBoard()}
	if result.By == rules.Five {
		m.Line = pos.Board.WinningLine(pos.History[len(pos.History)-1])
	}
	if !m.Decided && pos.Side == rules.Black {
		for c := range pos.Board.All() {
			if pos.Board.Foul(c) != rules.NoFoul {
				m.Forbidden = append(m.Forbidden, c)
			}
		}
	}
	return m
}

// A note is a position in the tree of comments and variations.
type note struct {
	Move     sdk.Cell `json:"move"`
	Comment  string   `json:"comment,omitempty"`
	Children []note   `json:"children,omitempty"`
}

func noteOf(node *record.Node) (n note) {
	if node == nil {
		return n
	}
	n.Move = node.Move
	n.Comment, _ = node.Get("C")
	for _, child := range node.Children {
		n.Children = append(n.Children, noteOf(child))
	}
	return n
}
