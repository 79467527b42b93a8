package board

import (
	"context"
	"errors"
	"image"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A readoutReader reads the numbers beside a board.
type readoutReader struct {
	known   Calibration // as the config has it
	readers map[string]*digits.Reader
	// anchor is the corner of the board's window when regions that count from the screen were
	// first read, or nil. They move with the window from then on.
	anchor *image.Point
}

func newReadoutReader(known Calibration) readoutReader {
	r := readoutReader{known: known, readers: map[string]*digits.Reader{}}
	for name := range known.Readouts {
		r.readers[name] = new(digits.Reader)
	}
	return r
}

// regions returns where the readouts are on a screen.
func (r *readoutReader) regions(view View, still bool) config.Regions {
	corner := view.Window.Content.Min
	switch {
	case still:
		return r.known.ReadoutsIn(view.Layout)
	case r.known.Window != nil:
		return r.known.Readouts.Add(corner)
	case view.Window.ID == 0:
		return r.known.Readouts
	case r.anchor == nil:
		r.anchor = &corner
	}
	return r.known.Readouts.Add(corner.Sub(*r.anchor))
}

// read returns the numbers that are in sight and can be read.
func (r *readoutReader) read(ctx context.Context, screen sdk.Screen, view View) (map[string]sdk.Readout, error) {
	numbers := map[string]sdk.Readout{}
	for name, region := range r.regions(view, display.IsStill(screen)) {
		if !view.shows(region) {
			continue
		}
		picture, err := screen.Capture(ctx, region)
		if err != nil {
			return nil, err
		}
		if number, ok := r.readers[name].Read(r.known.Model.Digits(), picture, region); ok {
			numbers[name] = number
		}
	}
	return numbers, nil
}

// shows reports whether a region is wholly on the screen, and there in the board's own window.
func (v View) shows(region image.Rectangle) bool {
	return display.Whole(v.Monitors, region) && (v.Window.ID == 0 || region.In(v.Window.Frame)) && v.Windows.Over(v.Window.ID, region).ID == 0
}

// Readouts returns the numbers that can be read now. A screen that is away shows none.
func (t *Tracker) Readouts(ctx context.Context) (numbers map[string]sdk.Readout, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.known.Readouts) == 0 {
		return nil, nil
	}
	view, err := t.view(ctx)
	if err == nil && view.Visibility != Gone && !view.Window.Hidden {
		numbers, err = t.readouts.read(ctx, t.screen, view)
	}
	if errors.Is(err, sdk.ErrAway) {
		return nil, nil
	}
	return numbers, err
}

// ReadoutRegions returns where the readouts are on the screen, as of the last look.
func (t *Tracker) ReadoutRegions() config.Regions {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.readouts.regions(View{Layout: t.locator.layout, Window: sdk.Window{ID: t.locator.window, Content: t.locator.anchor}}, t.rest.picture)
}

// ReadoutsIn returns where the readouts are in a picture of the screen that has the board at found.
// Regions that count from a window keep their distance from the board. They are left out unless the
// config has a board.region of the size that was found.
func (c Calibration) ReadoutsIn(found vision.Layout) config.Regions {
	if c.Window == nil {
		return c.Readouts
	}
	if corner, ok := c.WindowCorner(found); ok {
		return c.Readouts.Add(corner)
	}
	return config.Regions{}
}

// WindowCorner infers where the window's content begins in a picture that has the board at found.
// It reports false unless the config has a board.region of that size.
func (c Calibration) WindowCorner(found vision.Layout) (corner image.Point, ok bool) {
	corner, typed := found.Region.Min.Sub(c.Layout.Region.Min), found
	typed.Region = c.Layout.Region.Add(corner)
	return corner, !typed.Region.Empty() && found.Complete() && found.Near(typed)
}

// TeachReadouts returns the model with its digits taught from a picture. values holds the right
// ones by name, as the options of a position do. A readout that has none there, or "?", teaches
// nothing. The regions are in the picture's pixels: see [Calibration.ReadoutsIn].
func TeachReadouts(model *vision.Model, regions config.Regions, picture *image.RGBA, values map[string]string) (*vision.Model, error) {
	font := model.Digits()
	for _, name := range regions.Names() {
		if !teaches(values[name]) {
			continue
		}
		var err error
		if font, err = font.Teach(picture, regions[name], values[name]); err != nil {
			return nil, problem.Under(problem.Join("readouts", name), err)
		}
	}
	if font == model.Digits() {
		return model, nil
	}
	return model.WithDigits(font), nil
}

func teaches(value string) bool { return value != "" && value != "?" }
