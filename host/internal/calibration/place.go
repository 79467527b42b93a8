package calibration

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/stack"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Spot is a board in a scene.
type Spot struct {
	Scene
	Layout vision.Layout
	score  float64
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

// A Place is all that is searched for a board.
type Place struct {
	Scenes []Scene
	// Windows are the screen's. A picture has none.
	Windows stack.Stack
}

// Survey captures the windows that a config names, or else the whole screen.
func Survey(ctx context.Context, screen sdk.Screen, known Known) (Place, error) {
	windows, err := screen.Windows(ctx)
	if err != nil {
		return Place{}, err
	}
	var named stack.Stack
	if known.Window != nil {
		if named = stack.Stack(windows).Titled(known.Window); len(named) == 0 {
			return Place{}, NoWindow(known.Window, windows)
		} else if named[0].Hidden {
			return Place{}, problem.New("bring it to the front", "the window %.60q is minimised or on another desktop", named[0].Title)
		}
	}
	scenes, err := Scenes(ctx, screen, named...)
	return Place{Scenes: scenes, Windows: windows}, err
}

// Typed returns the spot that the config's region gives. Its layout is as typed, and may lack
// rows and columns.
func (p Place) Typed(known Known) (Spot, error) {
	for _, scene := range p.Scenes {
		layout := known.Layout
		layout.Region = layout.Region.Add(scene.Window.Content.Min)
		if layout.Region.Overlaps(scene.Pictures[0].Rect) {
			return Spot{Scene: scene, Layout: layout}, nil
		}
	}
	return Spot{}, problem.Under("board.region", problem.New("correct it, or remove it to have it found", "lies outside the picture, window or screen"))
}

// Find returns the boards that have the config's rows and columns, the best first, each with
// the window that holds it.
func (p Place) Find(known Known, looks sdk.Looks) ([]Spot, error) {
	var spots []Spot
	missing := NoBoard(known.Layout)
	for _, scene := range p.Scenes {
		for _, c := range scene.Find(known.Layout.Rows, known.Layout.Cols, looks) {
			spot := Spot{Scene: scene, Layout: c.Layout, score: c.Score}
			if spot.Window.ID == 0 {
				spot.Window = p.Windows.Holding(Core(c.Layout))
			}
			if over := Shrouding(p.Windows, spot.Window.ID, c.Layout); over.ID != 0 && (c.Rows != known.Layout.Rows || c.Cols != known.Layout.Cols) {
				missing = problem.New("move it away from the board", "the window %.60q may hide part of the board", over.Title)
			} else {
				spots = append(spots, spot)
			}
		}
	}
	if len(spots) == 0 {
		return nil, missing
	}
	slices.SortStableFunc(spots, func(a, b Spot) int { return cmp.Compare(b.score, a.score) })
	return spots, nil
}
