// Package draft is a calibration that a person makes by hand: a picture of the screen, a grid on
// it, and the kinds that its cells show. Nothing is written until it is saved.
package draft

import (
	"cmp"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/calibration"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/stack"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

var errNoKinds = problem.New("first put the grid on the board", "no kinds are learnt yet")

// A Draft is one state of a calibration. Its methods return the next, so an old one is an undo.
type Draft struct {
	Shot Shot
	// Layout is in the shot's pixels. Its region is empty until the board is marked.
	Layout vision.Layout
	// Model is nil until the pieces are learnt, and Trouble then says why, if that was tried.
	Model   *vision.Model
	Trouble error

	looks sdk.Looks
	typed []vision.Swatch
	// settled says that the model is the config's or has been edited, so moving the grid keeps it.
	settled bool
}

// New starts from what is known, whose layout is in the shot's pixels. A board that is not
// marked in full is searched for.
func New(shot Shot, known calibration.Known, looks sdk.Looks) Draft {
	d := Draft{Shot: shot, Layout: known.Layout, looks: looks, typed: known.Palette}
	if known.Model != nil {
		if reader, err := vision.NewReader(known.Palette, known.Model); err == nil {
			d.Model, d.settled = reader.Model(), true
		}
	}
	return d.Retake(shot)
}

// Retake puts another picture under the grid. What has been learnt stays, so that kinds which
// the first did not show can be added.
func (d Draft) Retake(shot Shot) Draft {
	if d.Shot = shot; shot.Holds(d.Layout) {
		if d.Model == nil {
			return d.learn()
		}
		return d
	}
	if !d.Layout.Region.In(shot.Picture().Rect) {
		d.Layout.Region = image.Rectangle{}
	}
	if found, err := d.Snap(d.Layout); err == nil {
		return found
	}
	return d
}

// Place puts the grid exactly there.
func (d Draft) Place(layout vision.Layout) (Draft, error) {
	least, most := max(d.looks.MinSide, 1), sdk.MaxSide
	if d.looks.MaxSide > 0 {
		most = d.looks.MaxSide
	}
	for _, side := range []int{layout.Rows, layout.Cols} {
		if side != 0 && (side < least || side > most) {
			return d, problem.New("", "this game has %d to %d rows and columns, not %d", least, most, side)
		}
	}
	if layout.Region = layout.Region.Intersect(d.Shot.Picture().Rect); calibration.Complete(layout) &&
		(layout.Region.Dx() < minCell*layout.Cols || layout.Region.Dy() < minCell*layout.Rows) {
		return d, problem.New("mark the whole board", "%d×%d pixels are too few for %d columns and %d rows", layout.Region.Dx(), layout.Region.Dy(), layout.Cols, layout.Rows)
	}
	if d.Layout = layout; d.settled {
		return d, nil
	}
	return d.learn(), nil
}

// minCell is the fewest pixels along a cell that a config may have.
const minCell = 4

// Snap puts the grid on the board that a rough layout stands for. With an empty region it
// searches the whole picture.
func (d Draft) Snap(rough vision.Layout) (Draft, error) {
	rough.Region = rough.Region.Intersect(d.Shot.Picture().Rect)
	if rough.Region.Empty() {
		if found := d.Shot.Find(rough.Rows, rough.Cols, d.looks); len(found) > 0 {
			return d.Place(found[0].Layout)
		}
	} else if layout, ok := gridfind.Snap(d.Shot.Picture(), rough, d.looks); ok {
		return d.Place(layout)
	}
	return d, problem.New("drag a box around the board, and give its rows and columns", "no grid is found")
}

// Relearn forgets the kinds, typed ones too, and learns them from the picture.
func (d Draft) Relearn() Draft {
	d.typed, d.settled = nil, false
	return d.learn()
}

func (d Draft) learn() Draft {
	if d.Model, d.Trouble = nil, nil; !d.Shot.Holds(d.Layout) {
		return d
	}
	if d.Model, d.Trouble = vision.Learn(d.Shot.Pictures, d.Layout, d.looks, d.typed); d.Trouble != nil {
		// Too many kinds or too few are for the person to mend.
		if model, err := vision.Learn(d.Shot.Pictures, d.Layout, sdk.Looks{Empty: d.looks.Empty}, d.typed); err == nil {
			d.Model, d.Trouble = model, nil
		}
	}
	return d
}

func (d Draft) edit(change func(*vision.Model) (*vision.Model, error)) (Draft, error) {
	if d.Model == nil {
		return d, errNoKinds
	}
	model, err := change(d.Model)
	if err == nil {
		d.Model, d.settled = model, true
	}
	return d, err
}

// Rename gives a kind another name.
func (d Draft) Rename(from, to string) (Draft, error) {
	return d.edit(func(m *vision.Model) (*vision.Model, error) { return m.Rename(from, to) })
}

// Merge makes one kind count as another.
func (d Draft) Merge(from, into string) (Draft, error) {
	return d.edit(func(m *vision.Model) (*vision.Model, error) { return m.Merge(from, into) })
}

// Teach says which kind a cell shows. It may be a new one.
func (d Draft) Teach(cell sdk.Cell, name string) (Draft, error) {
	return d.edit(func(m *vision.Model) (*vision.Model, error) { return m.Teach(d.Shot.Picture(), d.Layout, cell, name) })
}

// Read reads the picture as a run would. The reading has no cells unless there are a grid and kinds.
func (d Draft) Read() (vision.Reading, []sdk.Kind) {
	if d.Model == nil || !d.Shot.Holds(d.Layout) {
		return vision.Reading{}, nil
	}
	_, reading, kinds, err := calibration.Read(calibration.Spot{Scene: d.Shot.Scene, Layout: d.Layout}, d.Model)
	if err != nil {
		return vision.Reading{Unsettled: err.Error()}, nil
	}
	return reading, kinds
}

// Save writes the draft into a config and its looks file, whose path it returns.
func (d Draft) Save(cfg *config.Config) (string, error) {
	if !d.Shot.Holds(d.Layout) {
		return "", problem.New("drag a box around the board, and give its rows and columns", "the board is not marked yet")
	}
	if d.Model == nil {
		return "", cmp.Or(d.Trouble, error(errNoKinds))
	}
	if err := Playable(d.Model, d.looks); err != nil {
		return "", err
	}
	found := calibration.Findings{Layout: d.Layout, Model: d.Model}
	window, pattern := d.Shot.Window, cfg.Display.Window.Regexp
	if window.ID == 0 {
		window = d.Shot.Windows.Holding(calibration.Core(d.Layout))
	}
	switch {
	case pattern != nil && window.ID != 0 && pattern.MatchString(window.Title):
	case window.Title != "":
		found.Window = stack.PatternFor(window.Title)
	case pattern != nil && len(d.Shot.Windows) > 0:
		return "", problem.New("choose that window's picture, or remove display.window from the config", "the board is not in a window that matches %s", pattern)
	default:
		window = sdk.Window{} // the region counts from the screen
	}
	found.Layout.Region = d.Layout.Region.Sub(window.Content.Min)
	return calibration.Save(cfg, found)
}

// Playable refuses a model whose palette would make a config invalid.
func Playable(model *vision.Model, looks sdk.Looks) error {
	palette := model.Palette()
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
