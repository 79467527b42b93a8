// Package draft is a calibration that a person makes by hand: a picture of the screen, a grid on
// it, the kinds that its cells show, and the numbers beside it.
// Nothing is written until it is saved.
package draft

import (
	"cmp"
	"image"
	"maps"
	"regexp"
	"slices"
	"sync"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const markHint = "drag a box around the board, and give its rows and columns"

var errNoKinds = problem.New("first put the grid on the board", "no kinds are learnt yet")

// A Draft is one state of a calibration. Its methods return the next, so an old one is an undo.
type Draft struct {
	Shot Shot
	// Layout is in the shot's pixels. Its region is empty until the board is marked.
	Layout vision.Layout
	// Model is nil until the pieces are learnt.
	Model *vision.Model
	// Readouts are in the shot's pixels, or nil if the shot does not show what they count from.
	Readouts config.Regions
	// Font holds the taught digits, which outlast the model. Numbers are those that it can read.
	Font    *digits.Font
	Numbers map[string]sdk.Readout

	looks  sdk.Looks
	window *regexp.Regexp
	typed  []vision.Swatch
	// inWindow is set by [Draft.Anchor]. It has the board's region and the readouts as they count from the window.
	inWindow *board.Calibration
	// learnErr is why there is no model, if learning was tried.
	learnErr error
	// settled says that the model is the config's or has been edited, so moving the grid keeps it.
	settled bool
	// found returns the boards that a search of the whole shot finds, the best first.
	found func() []gridfind.Candidate
}

// New returns a draft of just what is known, whose region is in the shot's pixels. It must be
// given a picture with [Draft.Retake], which searches for the rest.
func New(shot Shot, known board.Calibration, looks sdk.Looks) Draft {
	d := Draft{Shot: shot, Layout: known.Layout, Readouts: known.Readouts, Font: known.Model.Digits(), looks: looks, window: known.Window, typed: known.Palette}
	if known.Model != nil {
		if reader, err := vision.NewReader(known.Palette, known.Model); err == nil {
			d.Model, d.settled = reader.Model(), true
		}
	}
	return d
}

// Retake puts another picture under the grid, and searches it for a board that is not marked in
// full. What has been learnt stays, so that kinds which the first did not show can be added.
func (d Draft) Retake(shot Shot) Draft {
	if moved := shot.Window.Content.Min.Sub(d.Shot.Window.Content.Min); d.Shot.Source == shot.Source {
		if !d.Layout.Region.Empty() {
			d.Layout.Region = d.Layout.Region.Add(moved)
		}
		if d.Readouts != nil {
			d.Readouts = d.Readouts.Add(moved)
		}
	}
	looks := d.looks
	d.Shot, d.found = shot, sync.OnceValue(func() []gridfind.Candidate { return gridfind.FindAcross(shot.Pictures, looks) })
	if !d.Layout.Region.In(shot.Picture().Rect) {
		d.Layout.Region = image.Rectangle{}
	}
	d = d.followBoard().readNumbers()
	if !shot.Holds(d.Layout) {
		d, _ = d.Snap(d.Layout) // if none is found, the person marks it
	} else if d.Model == nil {
		return d.learn()
	}
	return d
}

// Mark puts the grid where a box was drawn. With snap, it moves to a grid that is found there,
// which may have other rows and columns than were given.
func (d Draft) Mark(layout vision.Layout, snap bool) (Draft, error) {
	if snap && !layout.Region.Empty() {
		for _, rough := range slices.Compact([]vision.Layout{layout, {Region: layout.Region}}) {
			if snapped, err := d.Snap(rough); err == nil {
				return snapped, nil
			}
		}
	}
	return d.place(layout)
}

// place puts the grid exactly there.
func (d Draft) place(layout vision.Layout) (Draft, error) {
	least, most := max(d.looks.MinSide, 1), cmp.Or(d.looks.MaxSide, sdk.MaxSide)
	for _, side := range []int{layout.Rows, layout.Cols} {
		if side != 0 && (side < least || side > most) {
			return d, problem.New("", "this game has %d to %d rows and columns, not %d", least, most, side)
		}
	}
	layout.Region = layout.Region.Intersect(d.Shot.Picture().Rect)
	if d.Shot.Holds(layout) && (layout.Region.Dx() < config.MinCell*layout.Cols || layout.Region.Dy() < config.MinCell*layout.Rows) {
		return d, problem.New("mark the whole board", "%d×%d pixels are too few for %d columns and %d rows", layout.Region.Dx(), layout.Region.Dy(), layout.Cols, layout.Rows)
	}
	d.Layout = layout
	d = d.followBoard()
	if d.settled {
		return d, nil
	}
	return d.learn(), nil
}

// Snap puts the grid on the board that a rough layout stands for. With an empty region it
// searches the whole picture.
func (d Draft) Snap(rough vision.Layout) (Draft, error) {
	rough.Region = rough.Region.Intersect(d.Shot.Picture().Rect)
	if rough.Region.Empty() {
		for _, c := range d.found() {
			if c.Fits(rough) && !c.Cut {
				return d.place(c.Layout)
			}
		}
	} else if layout, ok := gridfind.Snap(d.Shot.Picture(), rough, d.looks); ok {
		return d.place(layout)
	}
	return d, problem.New(markHint, "no grid is found")
}

// Relearn forgets the kinds, typed ones too, and learns them from the picture.
func (d Draft) Relearn() Draft {
	d.typed, d.settled = nil, false
	return d.learn()
}

func (d Draft) learn() Draft {
	d.Model, d.learnErr = nil, nil
	if d.looks.Faces {
		d.Model = &vision.Model{} // the game names its cells itself
	} else if d.Shot.Holds(d.Layout) {
		d.Model, d.learnErr = vision.Learn(d.Shot.Pictures, d.Layout, d.looks, d.typed)
	}
	if d.learnErr != nil { // too many kinds or too few are for the person to mend
		d.Model, _ = vision.Learn(d.Shot.Pictures, d.Layout, sdk.Looks{Empty: d.looks.Empty}, d.typed)
	}
	return d
}

func (d Draft) edit(change func(*vision.Model) (*vision.Model, error)) (Draft, error) {
	if d.looks.Faces {
		return d, problem.New("", "this game names its cells itself, so there is nothing to teach")
	}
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

// Teach says what a cell shows. If that was unknown, it goes for all that look like it, but for their floors.
func (d Draft) Teach(lesson vision.Lesson) (Draft, error) {
	if lesson.Kind == "" && lesson.Piece == 0 && len(lesson.Marks) == 0 {
		return d, problem.New("choose a kind, another piece or a mark", "nothing is said of the cell")
	}
	lessons, fellow := []vision.Lesson{lesson}, lesson
	fellow.Marks = maps.Clone(lesson.Marks)
	delete(fellow.Marks, sdk.Under)
	for _, group := range d.Unknowns() {
		for _, fellow.Cell = range group.Cells {
			if fellow.Cell != lesson.Cell && slices.Contains(group.Cells, lesson.Cell) {
				lessons = append(lessons, fellow)
			}
		}
	}
	return d.edit(func(m *vision.Model) (*vision.Model, error) { return m.Teach(d.Shot.Picture(), d.Layout, lessons...) })
}

// Unknowns returns the picture's unknown cells, in groups that look alike.
func (d Draft) Unknowns() []vision.Cluster {
	if d.Model == nil || !d.Shot.Holds(d.Layout) {
		return nil
	}
	reader, err := vision.NewReader(d.Model.Palette(), d.Model)
	if err != nil {
		return nil
	}
	reader.Read(d.Shot.Picture(), d.Layout)
	return reader.Unknowns()
}

// Read reads the picture as a run would. The reading has no cells unless there are a grid and kinds.
func (d Draft) Read() (policy.Reading, []sdk.Kind) {
	if d.Model == nil || !d.Shot.Holds(d.Layout) {
		return policy.Reading{}, nil
	}
	reader, err := policy.NewReader(d.Model.Palette(), d.Model, d.looks)
	if err != nil {
		return policy.Reading{Refusal: err.Error()}, nil
	}
	return reader.Read(d.Shot.Picture(), d.Layout), reader.Kinds()
}
