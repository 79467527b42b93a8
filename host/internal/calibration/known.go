// Package calibration finds a board on a screen, and keeps what is learnt about it in the
// config and its looks file.
package calibration

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// Known is what a config says about the board. Any of it may be missing.
type Known struct {
	// Window matches the title of the window that Layout counts from. With nil, it counts from the screen.
	Window *regexp.Regexp
	// Layout has an empty region, or zero rows or columns, where they are not given.
	Layout  vision.Layout
	Palette []vision.Swatch
	Model   *vision.Model
}

// ErrNoLooks is in the error for a looks file that the config names, but that does not exist.
var ErrNoLooks = errors.New("no looks file")

// Load gathers what a config and its looks file say. On an error, only Model is missing.
func Load(cfg *config.Config) (Known, error) {
	known := Known{
		Window:  cfg.Display.Window.Regexp,
		Layout:  vision.Layout{Region: cfg.Board.Region.Rect(), Rows: cfg.Board.Rows, Cols: cfg.Board.Cols},
		Palette: cfg.Palette,
	}
	if cfg.Looks == "" {
		return known, nil
	}
	data, err := files.ReadText(string(cfg.Looks), vision.MaxFileSize)
	if errors.Is(err, os.ErrNotExist) {
		return known, missingLooks{cfg.Fault(problem.Under("looks", problem.New(
			`"gridpilot calibrate" writes it again; or remove this key`, "%s does not exist", cfg.Looks)))}
	}
	if err == nil {
		known.Model, err = vision.ParseModel(data)
	}
	if err != nil {
		cause := problem.From(err)
		if cause.Hint == "" {
			cause.Hint = `"gridpilot calibrate --replace" writes it again`
		}
		return known, cfg.Fault(problem.Under("looks", cause))
	}
	if len(known.Palette) == 0 {
		known.Palette = known.Model.Palette()
	}
	return known, nil
}

type missingLooks struct{ error }

func (m missingLooks) Unwrap() []error { return []error{m.error, ErrNoLooks} }

// Complete reports whether a layout has its region, rows and columns.
func Complete(l vision.Layout) bool { return !l.Region.Empty() && l.Rows > 0 && l.Cols > 0 }

// Findings are what to write into a config. Zero fields are left as they are.
type Findings struct {
	// Window is a title pattern.
	Window string
	// Layout counts from the window's content if the config has a window afterwards.
	Layout vision.Layout
	Model  *vision.Model
}

// Save writes the looks file and then the config. It returns the path of the looks file.
func Save(cfg *config.Config, found Findings) (string, error) {
	var changes []config.Change
	if found.Window != "" {
		changes = append(changes, config.Change{Key: "display.window", Value: found.Window})
	}
	if r := found.Layout.Region; !r.Empty() && r != cfg.Board.Region.Rect() {
		changes = append(changes, config.Change{Key: "board.region", Value: config.RegionOf(r)})
	}
	if rows := found.Layout.Rows; rows > 0 && rows != cfg.Board.Rows {
		changes = append(changes, config.Change{Key: "board.rows", Value: rows})
	}
	if cols := found.Layout.Cols; cols > 0 && cols != cfg.Board.Cols {
		changes = append(changes, config.Change{Key: "board.cols", Value: cols})
	}
	looks := string(cfg.Looks)
	if found.Model != nil {
		if palette := config.Palette(found.Model.Palette()); !slices.Equal(palette, cfg.Palette) {
			changes = append(changes, config.Change{Key: "palette", Value: palette})
		}
		if looks == "" {
			base := filepath.Base(cfg.Name())
			name := strings.TrimSuffix(base, filepath.Ext(base)) + ".looks.json"
			looks = filepath.Join(cfg.Dir(), name)
			changes = append(changes, config.Change{Key: "looks", Value: name})
		}
		data, err := found.Model.Encode()
		if err != nil {
			return "", err
		}
		if err := files.Write(looks, data); err != nil {
			return "", err
		}
	}
	if len(changes) == 0 {
		return looks, nil
	}
	return looks, config.Edit(cfg.Name(), changes...)
}
