package draft

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A picture is taken again until two that are stillTime apart agree, or stillTries have not.
const (
	stillTime  = 150 * time.Millisecond
	stillTries = 10
)

// A Source is a window or a monitor that a picture can be taken of.
type Source struct {
	ID   string `json:"id"`
	Name string `json:"name"`

	window sdk.Window // zero for a monitor
	area   image.Rectangle
}

// A Shot is a picture to calibrate on.
type Shot struct {
	board.Scene
	// Source is the ID of what it shows, and Sources all that there were. Files have none.
	Source  string
	Sources []Source
	Windows display.Stack
}

// Holds reports whether a layout is complete, and wholly in the picture.
func (s Shot) Holds(layout vision.Layout) bool {
	return layout.Complete() && layout.Region.In(s.Picture().Rect)
}

// Locate returns what a config says of the board, with its region in the shot's pixels. A region
// that counts from a window is dropped unless the shot is of that window, and readouts are if
// the window is not on the screen.
func (s Shot) Locate(known board.Calibration) board.Calibration {
	if known.Window != nil && len(known.Readouts) > 0 {
		named := append(display.Stack{s.Window}, s.Windows...).Titled(known.Window)
		if i := slices.IndexFunc(named, func(w sdk.Window) bool { return w.ID != 0 && !w.Hidden }); i >= 0 {
			known.Readouts = known.Readouts.Add(named[i].Content.Min)
		} else {
			known.Readouts = nil
		}
	}
	switch {
	case known.Window == nil || known.Layout.Region.Empty():
	case s.Window.ID != 0 && known.Window.MatchString(s.Window.Title):
		known.Layout.Region = known.Layout.Region.Add(s.Window.Content.Min)
	default:
		known.Layout.Region = image.Rectangle{}
	}
	return known
}

// FromPictures returns a shot of pictures of one screen.
func FromPictures(pictures []*image.RGBA) (Shot, error) {
	if slices.ContainsFunc(pictures, func(p *image.RGBA) bool { return p.Rect != pictures[0].Rect }) {
		return Shot{}, problem.New("take them all of one screen, with the board in one place", "the pictures differ in size")
	}
	return Shot{Scene: board.Scene{Pictures: pictures}}, nil
}

// Take takes a picture of the source with that ID. With none, it takes the window that the config
// names, or else the monitor that holds its region.
func Take(ctx context.Context, screen sdk.Screen, id string, known board.Calibration) (shot Shot, err error) {
	if display.IsStill(screen) {
		scenes, err := board.Scenes(ctx, screen)
		if err != nil {
			return shot, err
		}
		return Shot{Scene: scenes[0]}, nil
	}
	shot.Windows, err = screen.Windows(ctx)
	if err != nil {
		return shot, err
	}
	monitors, err := display.Monitors(ctx, screen)
	if err != nil {
		return shot, err
	}
	shot.Sources = sources(monitors, shot.Windows)
	i := slices.IndexFunc(shot.Sources, func(s Source) bool { return s.ID == id })
	if id == "" && len(shot.Sources) > 0 {
		i = max(0, slices.IndexFunc(shot.Sources, func(s Source) bool {
			if known.Window != nil {
				return s.window.ID != 0 && known.Window.MatchString(s.Name)
			}
			return known.Layout.Region.In(s.area)
		}))
	}
	if i < 0 {
		return shot, problem.New("bring it to the front, or choose another", "that window is not on the screen now")
	}
	shot.Source = shot.Sources[i].ID
	picture, err := still(ctx, screen, shot.Sources[i].area)
	shot.Scene = board.Scene{Window: shot.Sources[i].window, Pictures: []*image.RGBA{picture}}
	return shot, err
}

func sources(monitors []image.Rectangle, windows display.Stack) (all []Source) {
	for i, m := range monitors {
		all = append(all, Source{ID: fmt.Sprint("monitor-", i+1), Name: fmt.Sprintf("Screen %d, %d×%d", i+1, m.Dx(), m.Dy()), area: m})
	}
	for _, w := range windows {
		if parts := display.Shown(monitors, w.Content); len(parts) > 0 && !w.Hidden && w.Title != "" {
			largest := slices.MaxFunc(parts, func(a, b image.Rectangle) int { return a.Dx()*a.Dy() - b.Dx()*b.Dy() })
			all = append(all, Source{ID: fmt.Sprint("window-", w.ID), Name: w.Title, window: w, area: largest})
		}
	}
	return all
}

// still waits a little for an animation to end. One that never does is the person's to judge.
func still(ctx context.Context, screen sdk.Screen, area image.Rectangle) (*image.RGBA, error) {
	picture, err := screen.Capture(ctx, area)
	for try := 0; err == nil && try < stillTries; try++ {
		time.Sleep(stillTime)
		before := picture
		picture, err = screen.Capture(ctx, area)
		if err == nil && bytes.Equal(before.Pix, picture.Pix) {
			break
		}
	}
	return picture, err
}
