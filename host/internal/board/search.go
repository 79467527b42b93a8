package board

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Spot is a grid in a scene.
type Spot struct {
	Scene
	Layout vision.Layout
	// Doubtful lists the cells, in or around the layout, that may or may not make it larger.
	Doubtful []sdk.Cell
	score    float64
}

// String describes the spot for a person who has to choose one.
func (s Spot) String() string {
	r := s.Layout.Region
	text := fmt.Sprintf("%d rows and %d columns in %d×%d pixels at %d,%d", s.Layout.Rows, s.Layout.Cols, r.Dx(), r.Dy(), r.Min.X, r.Min.Y)
	if s.Window.Title != "" {
		text += fmt.Sprintf(", in the window %.60q", s.Window.Title)
	}
	return text
}

// A want says which grids a search takes.
type want struct {
	// Layout has the rows and columns that are expected, where they are not zero.
	vision.Layout
	// anySize takes others too, as a game with levels needs.
	anySize bool
}

var errCutOff = problem.New("show all of it: move or enlarge the window, or close what lies over it", "the board is cut off, by a cover or by the edge of the screen or picture")

// find returns the whole grids in a survey, the likeliest first, each with the window that holds it.
func (s Survey) find(w want, looks sdk.Looks) (spots []Spot, err error) {
	err = noBoard(w.Layout)
	for _, scene := range s.Scenes {
		for _, c := range gridfind.FindAcross(scene.Pictures, looks) {
			spot, cut := s.spot(scene, c, w.Layout)
			if cut != nil {
				err = cut
			} else if w.anySize || c.Fits(w.Layout) {
				spots = append(spots, spot)
			}
		}
	}
	if len(spots) == 0 {
		return nil, err
	}
	slices.SortStableFunc(spots, func(a, b Spot) int { return cmp.Compare(b.score, a.score) })
	return spots, nil
}

// spot places a candidate on the screen. It fails if the board may go on out of sight. Unless it
// has the size that is expected, it may do so past any edge that lies within a cell of it.
func (s Survey) spot(scene Scene, c gridfind.Candidate, expected vision.Layout) (Spot, error) {
	spot := Spot{Scene: scene, Layout: c.Layout, Doubtful: c.Doubtful, score: c.Score}
	if spot.Window.ID == 0 {
		spot.Window = s.Windows.Holding(c.Core())
	}
	around := c.Region.Inset(-c.Region.Dx() / c.Cols)
	if c.Rows == expected.Rows && c.Cols == expected.Cols {
		around = image.Rectangle{}
	}
	switch over := s.Windows.Over(spot.Window.ID, around); {
	case over.ID != 0:
		return spot, problem.New("move it away from the board", "the window %.60q may hide part of the board", over.Title)
	case c.Cut || !around.Intersect(spot.Window.Content).In(scene.Picture().Rect):
		return spot, errCutOff
	}
	return spot, nil
}

func noBoard(want vision.Layout) *problem.Error {
	const hint = `show the whole board, at rest; or mark it yourself, with board.region, rows and cols or "gridpilot calibrate --by-hand"`
	if want.Rows > 0 && want.Cols > 0 {
		return problem.New(hint, "no board of %d rows and %d columns is in sight", want.Rows, want.Cols)
	}
	return problem.New(hint, "no board is in sight")
}
