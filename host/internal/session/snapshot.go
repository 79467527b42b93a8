package session

import (
	"context"
	"image"
	"image/color"
	"image/draw"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/display"
)

// blank stands in a snapshot for what is not the game's.
var blank = image.NewUniform(color.RGBA{R: 0x80, G: 0x80, B: 0x80, A: 0xff})

// snapshot returns a picture of the game's window, in the screen's coordinates, or nil if that is
// out of sight. Whatever other programs' windows cover is grey. A screen without windows is
// taken whole.
func (sc *screen) snapshot(ctx context.Context) (*image.RGBA, error) {
	view, err := sc.tracker.View(ctx)
	if err != nil || view.Visibility == board.Gone || view.Window.Hidden {
		return nil, err
	}
	area := view.Window.Content
	switch {
	case len(view.Windows) == 0:
		if area, err = sc.Bounds(ctx); err != nil {
			return nil, err
		}
	case view.Window.ID == 0:
		area = view.Layout.Region
	}
	parts := display.Shown(view.Monitors, area)
	if len(parts) == 0 {
		return nil, nil
	}
	picture := image.NewRGBA(area)
	draw.Draw(picture, area, blank, image.Point{}, draw.Src)
	for _, part := range parts {
		pixels, err := sc.Capture(ctx, part)
		if err != nil {
			return nil, err
		}
		draw.Draw(picture, part, pixels, part.Min, draw.Src)
	}
	// Windows may have come, gone or moved during the capture.
	after, err := sc.Windows(ctx)
	if now := display.Stack(after).ByID(view.Window.ID); err != nil || now.Hidden || now.Content != view.Window.Content {
		return nil, err
	}
	blankOthers(picture, view.Windows, view.Window.ID)
	blankOthers(picture, after, view.Window.ID)
	return picture, nil
}

// blankOthers greys out the windows above the window id, other than its own dialogs.
func blankOthers(picture *image.RGBA, windows display.Stack, id uint64) {
	for _, w := range windows {
		if w.ID == id {
			return
		}
		if w.Hidden || windows.Belongs(w, id) {
			continue
		}
		parts := []image.Rectangle{w.Frame}
		if w.Shape != nil {
			parts = w.Shape.Parts
		}
		for _, part := range parts {
			draw.Draw(picture, part, blank, image.Point{}, draw.Src)
		}
	}
}
