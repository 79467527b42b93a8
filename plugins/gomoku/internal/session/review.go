package session

import (
	"context"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/review"
)

// reviewTime is the budget for each position of a review on the page.
const reviewTime = 250 * time.Millisecond

// Progress says how many positions of a review are done. The zero value is no review.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Review goes through the present game, and adds what it finds to the game's notes. It ends early if
// ctx does.
func (s *Session) Review(ctx context.Context) error {
	var (
		live     liveMatch
		reviewed match.Match
	)
	err := s.command(ctx, func(context.Context) error {
		live, reviewed = s.current, s.current.State().Match
		return nil
	})
	if err != nil {
		return err
	}
	engine, err := s.analyst(ctx)
	if err != nil {
		return err
	}
	found, err := review.Run(ctx, engine, reviewed, reviewTime, func(done, total int) {
		s.send(ctx, func(context.Context) { s.reviewing = Progress{done, total} })
	})
	s.send(context.WithoutCancel(ctx), func(context.Context) {
		s.reviewing = Progress{}
		if err == nil && s.current == live {
			live.Amend(func(m *match.Match) {
				if m.Number == reviewed.Number {
					m.Notes = found.Annotate(m.Notes, reviewed.Game)
				}
			})
		}
	})
	return err
}
