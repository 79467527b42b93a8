package draft

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/sdk"
)

// SaveButton adds a part of the shot to a config's buttons, and returns the path of its picture.
// A config that does not say where the game is yet is given the window that holds the button.
func (s Shot) SaveButton(cfg *config.Config, name string, means sdk.Result, box image.Rectangle) (string, error) {
	box = box.Intersect(s.Picture().Rect)
	window, pattern := s.Window, ""
	if window.ID == 0 {
		window = s.Windows.Holding(box)
	}
	placed := cfg.Display.Window.Regexp != nil || cfg.InFile("display.window") || cfg.Board.Region != nil || len(cfg.Readouts) > 0 ||
		slices.ContainsFunc(cfg.Restart, func(step config.Step) bool { return step.Click != nil })
	if !placed && window.Title != "" {
		pattern = display.PatternFor(window.Title)
	}
	return board.SaveButton(cfg, name, means, display.Copy(s.Picture(), box), pattern)
}
