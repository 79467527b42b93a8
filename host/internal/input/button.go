package input

import (
	"context"
	"image"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/sdk"
)

// A button is clicked at firstPace, since haste gains little there, and again at laterPace.
const firstPace, laterPace = 3, 10

// Click clicks a button that the tracker has just seen, and then moves the pointer off it. It
// returns [sdk.ErrInterrupted] if the button's window has since moved or been covered.
func (g *Guard) Click(ctx context.Context, button board.Sighting) error {
	var view board.View
	unmoved := func(ctx context.Context, p image.Point) (err error) {
		if view, err = g.tracker.View(ctx); err != nil {
			return err
		}
		if view.Visibility == board.Gone || view.Visibility == board.Blocked || view.Window.ID != button.Window.ID || view.Window.Content != button.Window.Content {
			return sdk.ErrInterrupted
		}
		return g.reaches(ctx, view, p)
	}
	pace := float64(firstPace)
	if button.Clicks > 0 {
		pace = laterPace
	}
	defer g.tracker.Disturb()
	return g.pointer.Do(ctx, pace, func(s *Stroke) {
		s.Click(unmoved, button.Box.Min.Add(button.Box.Max).Div(2))
		if p, ok := parking(view, button.Box); ok {
			s.Move(p)
		}
	})
}
