package calibration

import (
	"context"
	"fmt"
	"image"
	"regexp"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/stack"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Scene is a place where a board may be.
type Scene struct {
	// Window is zero for a whole monitor or picture.
	Window sdk.Window
	// Pictures show the place at one or more moments.
	Pictures []*image.RGBA
}

// Scenes captures the content of the windows that are in sight, or with none given, the monitors.
func Scenes(ctx context.Context, screen sdk.Screen, windows ...sdk.Window) ([]Scene, error) {
	monitors, err := display.Monitors(ctx, screen)
	if err != nil {
		return nil, err
	}
	if len(windows) == 0 {
		for _, m := range monitors {
			windows = append(windows, sdk.Window{Content: m})
		}
	}
	var scenes []Scene
	for _, w := range windows {
		if w.Hidden {
			continue
		}
		for _, part := range display.Shown(monitors, w.Content) {
			picture, err := screen.Capture(ctx, part)
			if err != nil {
				return nil, err
			}
			scene := Scene{Pictures: []*image.RGBA{picture}}
			if w.ID != 0 {
				scene.Window = w
			}
			scenes = append(scenes, scene)
		}
	}
	return scenes, nil
}

// Find returns the boards in the scene that have the rows and columns wanted, where those are
// not zero. The best is first.
func (s Scene) Find(rows, cols int, looks sdk.Looks) []gridfind.Candidate {
	return slices.DeleteFunc(gridfind.FindAcross(s.Pictures, looks), func(c gridfind.Candidate) bool {
		return rows > 0 && c.Rows != rows || cols > 0 && c.Cols != cols
	})
}

// Snap returns the true grid that a roughly typed one stands for. It reports false if it finds
// none, or if the typed one is as good as true.
func (s Scene) Snap(rough vision.Layout, looks sdk.Looks) (vision.Layout, bool) {
	last := s.Pictures[len(s.Pictures)-1]
	if !rough.Region.Overlaps(last.Rect) {
		return rough, false
	}
	snapped, ok := gridfind.Snap(last, rough, looks)
	if !ok || Near(snapped, rough) {
		return rough, false
	}
	return snapped, true
}

// Holds reports whether a layout is complete, and lies within the scene.
func (s Scene) Holds(l vision.Layout) bool {
	return Complete(l) && !slices.ContainsFunc(s.Pictures, func(p *image.RGBA) bool { return !l.Region.In(p.Rect) })
}

// Near reports whether two layouts are one grid, to within a twentieth of a cell or two pixels.
func Near(a, b vision.Layout) bool {
	if a.Rows != b.Rows || a.Cols != b.Cols || !Complete(a) {
		return false
	}
	slack := max(2, a.Region.Dx()/a.Cols/20)
	return a.Region.In(b.Region.Inset(-slack)) && b.Region.In(a.Region.Inset(-slack))
}

// Core returns the part of a layout between the middles of its outer cells, where clicks go.
func Core(l vision.Layout) image.Rectangle {
	return image.Rectangle{Min: l.Centre(sdk.Cell{}), Max: l.Centre(sdk.Cell{X: l.Cols - 1, Y: l.Rows - 1}).Add(image.Pt(1, 1))}
}

// Shrouding returns a window that covers a found board, or lies so close that it may hide more of it.
func Shrouding(windows stack.Stack, holder uint64, l vision.Layout) sdk.Window {
	return windows.Over(holder, l.Region.Inset(-l.Region.Dx()/l.Cols))
}

// NoWindow is the error for a title pattern that matches nothing.
func NoWindow(pattern *regexp.Regexp, windows stack.Stack) *problem.Error {
	const most = 8
	var titles []string
	for _, w := range windows {
		if w.Title != "" && len(titles) < most {
			titles = append(titles, fmt.Sprintf("%.60q", w.Title))
		}
	}
	hint := "start the game first"
	if len(titles) > 0 {
		hint += ", or set display.window to one of " + strings.Join(titles, ", ")
	}
	return problem.New(hint, "no window has a title that matches %s", pattern)
}

// NoBoard is the error for scenes without a board.
func NoBoard(want vision.Layout) *problem.Error {
	const hint = `show the whole board, at rest; or mark it yourself, with board.region, rows and cols or "gridpilot calibrate --by-hand"`
	if want.Rows > 0 && want.Cols > 0 {
		return problem.New(hint, "no board of %d rows and %d columns is in sight", want.Rows, want.Cols)
	}
	return problem.New(hint, "no board is in sight")
}

// Agree reports whether two readings could be of one board.
func Agree(a, b sdk.Grid) bool {
	return a.Cols == b.Cols && slices.EqualFunc(a.Pieces, b.Pieces, func(p, q sdk.Piece) bool {
		return p == q || p == sdk.Unknown || q == sdk.Unknown
	})
}
