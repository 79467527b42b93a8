package board

import (
	"cmp"
	"errors"
	"image"
	"os"
	"regexp"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A Calibration is what a config says about the board. Any of it may be missing.
type Calibration struct {
	// Window matches the title of the window that Layout counts from. With nil, it counts from the screen.
	Window *regexp.Regexp
	// Layout has an empty region, or zero rows or columns, where they are not given.
	Layout  vision.Layout
	Palette []vision.Swatch
	Model   *vision.Model
	// Readouts count as Layout does.
	Readouts config.Regions
}

// ErrNoLooks is in the error for a looks file that the config names, but that does not exist.
var ErrNoLooks = errors.New("no looks file")

// Typed returns what a config says, without its looks file.
func Typed(cfg *config.Config) Calibration {
	known := Calibration{
		Window:   cfg.Display.Window.Regexp,
		Layout:   vision.Layout{Region: cfg.Board.Region.Rect(), Rows: cfg.Board.Rows, Cols: cfg.Board.Cols},
		Readouts: cfg.ReadoutRegions(),
	}
	for _, swatch := range cfg.Palette {
		known.Palette = append(known.Palette, vision.Swatch(swatch))
	}
	return known
}

// Load gathers what a config and its looks file say. On an error, only Model is missing.
func Load(cfg *config.Config) (Calibration, error) {
	known := Typed(cfg)
	if cfg.Looks == "" {
		return known, nil
	}
	var err error
	if known.Model, err = readLooks(string(cfg.Looks)); errors.Is(err, os.ErrNotExist) {
		return known, problem.Mark(cfg.Fault(problem.Under("looks", problem.New(
			`"gridpilot calibrate" writes it again; or remove this key`, "%s does not exist", cfg.Looks))), ErrNoLooks)
	} else if err != nil {
		cause := problem.Under("looks", err)
		cause.Hint = cmp.Or(cause.Hint, `"gridpilot calibrate --replace" writes it again`)
		return known, cfg.Fault(cause)
	}
	if len(known.Palette) == 0 {
		known.Palette = known.Model.Palette()
	}
	return known, nil
}

func readLooks(path string) (*vision.Model, error) {
	data, err := files.ReadText(path, vision.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return vision.ParseModel(data)
}

// inPicture returns what holds in a picture of the screen. That does not say where a window
// was, so a region that counts from one is of no use there.
func (c Calibration) inPicture() Calibration {
	if c.Window != nil {
		c.Window, c.Layout.Region = nil, image.Rectangle{}
	}
	return c
}
