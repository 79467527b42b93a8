package session

import (
	"context"
	"errors"
	"image"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/sdk"
)

// click clicks a button that shows, after ending the game if it means that. While the run is
// paused it leaves it, and in a dry run it only tells of it.
func (s *Session) click(ctx context.Context, button board.Sighting) error {
	guard := s.screen.Load().guard
	if guard == nil {
		if button.Clicks == 0 {
			s.emit(Said{"The button " + button.Name + " shows, and would be clicked."})
		}
		return nil
	}
	if s.Paused() {
		return sdk.ErrInterrupted
	}
	if button.Means != "" {
		s.endGame(ctx, button.Means)
	}
	err := guard.Click(ctx, button)
	if errors.Is(err, sdk.ErrAway) {
		return sdk.ErrInterrupted
	} else if err == nil {
		s.emit(Clicked{Button: button.Name, Means: button.Means})
	}
	return err
}

// noteUnknown tells of an unknown screen, unless the run is paused: the person may then be typing a login into it.
func (s *Session) noteUnknown(picture *image.RGBA, reason string) {
	if !s.Paused() {
		s.emit(UnknownScreen{Picture: picture, Reason: reason})
	}
}
