package board

import (
	"context"
	"image"
	"image/color"
	"image/draw"

	"github.com/gridpilot/gridpilot/host/internal/display"
)

// blank stands in a snapshot for what is not the game's.
var blank = image.NewUniform(color.RGBA{R: 0x80, G: 0x80, B: 0x80, A: 0xff})

// Snapshot returns a picture of the game's window and its dialogs, in the screen's coordinates, or
// nil if that is out of sight. Whatever is another program's is grey. A screen without windows is
// taken whole.
func (t *Tracker) Snapshot(ctx context.Context) (*image.RGBA, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, picture, err := t.snapshot(ctx)
	return picture, err
}

func (t *Tracker) snapshot(ctx context.Context) (View, *image.RGBA, error) {
	view, err := t.view(ctx)
	if err != nil || view.Visibility == Gone || view.Window.Hidden {
		return view, nil, err
	}
	var whole image.Rectangle
	parts := view.ownParts()
	for _, part := range parts {
		whole = whole.Union(part)
	}
	var picture *image.RGBA
	if len(parts) > 1 {
		picture = image.NewRGBA(whole)
		draw.Draw(picture, whole, blank, image.Point{}, draw.Src)
	}
	for _, part := range parts {
		pixels, err := t.screen.Capture(ctx, part)
		if err != nil {
			return view, nil, err
		}
		if picture == nil {
			picture = pixels
		} else {
			draw.Draw(picture, part, pixels, part.Min, draw.Src)
		}
	}
	// Windows may have come, gone or moved during the capture.
	after, err := t.screen.Windows(ctx)
	if now := display.Stack(after).ByID(view.Window.ID); err != nil || picture == nil || picture.Rect.Empty() || now.Hidden || now.Content != view.Window.Content {
		return view, nil, err
	}
	blankOthers(picture, view.Windows, view.Window.ID)
	blankOthers(picture, after, view.Window.ID)
	return view, picture, nil
}

// ownParts returns what the monitors show of the game's window and its dialogs.
func (v View) ownParts() (parts []image.Rectangle) {
	if len(v.Windows) == 0 {
		return v.Monitors
	} else if v.Window.ID == 0 {
		return display.Shown(v.Monitors, v.Layout.Region)
	}
	for _, w := range v.Windows {
		if !w.Hidden && v.Windows.Belongs(w, v.Window.ID) {
			parts = append(parts, display.Shown(v.Monitors, w.Content)...)
		}
	}
	return parts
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
