package draft

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// An Outcome is the part of a draft that is saved. Equal outcomes save the same.
type Outcome struct {
	layout   vision.Layout
	model    *vision.Model
	font     *digits.Font
	readouts string
}

// Outcome returns what saving the draft would record.
func (d Draft) Outcome() Outcome {
	if !d.SavesRegion() {
		d.Layout.Region = image.Rectangle{}
	}
	if d.inWindow != nil {
		d.Readouts = d.inWindow.Readouts
	}
	return Outcome{d.Layout, d.Model, d.Font, fmt.Sprint(d.Readouts)}
}

// SavesRegion is false if the config's region counts from a window, and the shot does not say
// where any window is.
func (d Draft) SavesRegion() bool { return d.window == nil || len(d.Shot.Windows) > 0 }

// Check returns why the draft cannot be saved, or nil.
func (d Draft) Check() error {
	switch {
	case !d.Shot.Holds(d.Layout):
		return problem.New(markHint, "the board is not marked yet")
	case d.looks.Faces && d.Font != nil:
		return problem.New("undo that, and put the number in the config", "this game has no looks file to keep taught digits in")
	case d.Model == nil:
		return cmp.Or(d.learnErr, error(errNoKinds))
	case len(d.Model.Palette()) < d.looks.MinKinds && !d.looks.Empty && d.settled: // stones, and kinds that a level lacks, are learnt in play
		return problem.New("undo a merge, name a new kind, or learn afresh", "this game has at least %d kinds, not %d", d.looks.MinKinds, len(d.Model.Palette()))
	}
	return checkPalette(d.Model.Palette(), d.looks)
}

// Doubt returns why a draft that passes [Draft.Check] may yet be wrong, or "". The person has
// the last word on that, since the search and the reading can be wrong too.
func (d Draft) Doubt() string {
	if d.Check() != nil {
		return ""
	}
	for _, c := range d.found() {
		if !c.Region.Overlaps(d.Layout.Region) {
			continue
		}
		slack := c.Region.Dx() / c.Cols / 3
		switch {
		case c.Cut:
			return "the board seems to be cut off"
		case !c.Fits(d.Layout):
			return fmt.Sprintf("the board seems to have %d rows and %d columns, not %d and %d", c.Rows, c.Cols, d.Layout.Rows, d.Layout.Cols)
		case !c.Region.In(d.Layout.Region.Inset(-slack)) || !d.Layout.Region.In(c.Region.Inset(-slack)):
			return "the grid seems not to lie on the board's cells"
		}
	}
	if reading, _ := d.Read(); reading.Refusal != "" {
		return "a run would not play on this picture: " + reading.Refusal
	}
	return ""
}

// Save writes the draft into a config and its looks file, whose path it returns.
func (d Draft) Save(cfg *config.Config) (string, error) {
	if err := d.Check(); err != nil {
		return "", err
	}
	d.window = cfg.Display.Window.Regexp
	found := board.Findings{Layout: d.Outcome().layout, Model: d.Model.WithDigits(d.Font)}
	if d.looks.Faces {
		found.Model = nil
	}
	window := d.Shot.Window
	if window.ID == 0 {
		window = d.Shot.Windows.Holding(d.Layout.Core())
	}
	switch {
	case d.window != nil && window.ID != 0 && d.window.MatchString(window.Title):
	case window.Title != "":
		found.Window = display.PatternFor(window.Title)
	case d.window != nil && d.SavesRegion():
		return "", problem.New("choose that window's picture, or remove display.window from the config", "the board is not in a window that matches %s", d.window)
	default:
		window = sdk.Window{} // the region counts from the screen, or is not saved
	}
	found.Layout.Region = found.Layout.Region.Sub(window.Content.Min)
	if d.inWindow != nil && !d.SavesRegion() {
		found.Readouts = d.inWindow.Readouts
	} else if d.MarksReadouts() {
		found.Readouts = d.Readouts.Add(window.Content.Min.Mul(-1))
	}
	return Write(cfg, found, d.looks)
}

// Write saves findings, unless their palette would make the config invalid. It returns the path
// of the looks file.
func Write(cfg *config.Config, found board.Findings, looks sdk.Looks) (string, error) {
	if found.Model != nil {
		if err := checkPalette(found.Model.Palette(), looks); err != nil {
			return "", err
		}
	}
	return board.Save(cfg, found)
}

func checkPalette(palette []vision.Swatch, looks sdk.Looks) error {
	if looks.MaxKinds > 0 && len(palette) > looks.MaxKinds {
		return problem.New("merge those that are the same piece", "there are %d kinds, and this game has at most %d", len(palette), looks.MaxKinds)
	}
	for i, swatch := range palette {
		if j := slices.IndexFunc(palette[:i], func(s vision.Swatch) bool { return s.Color == swatch.Color }); j >= 0 {
			return problem.New("merge them", "%s and %s have the very same colour", palette[j].Name, swatch.Name)
		}
	}
	return nil
}
