package calibration

import (
	"context"
	"fmt"
	"image"
	"log/slog"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/stack"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// A board on a live screen must read the same again after steadyTime, within steadyTries.
	steadyTime  = 250 * time.Millisecond
	steadyTries = 8
)

// A Person answers the questions of a calibration.
type Person interface {
	Confirm(question string) (bool, error)
	// Choose returns the index of one of several boards.
	Choose(spots []Spot) (int, error)
}

// A Job fills in what a config lacks. Its errors may have a key of the config.
type Job struct {
	Known Known
	Looks sdk.Looks
	// Person may be nil: the likeliest board is then taken, and nothing typed is replaced.
	Person Person
	Log    *slog.Logger
}

// A Result is what a job found, and what of that belongs in the config.
type Result struct {
	Spot Spot
	Findings
}

// FromPictures calibrates from pictures of one screen, each with the board at rest.
func (j Job) FromPictures(pictures []*image.RGBA) (Result, error) {
	for _, picture := range pictures {
		if a, b := pictures[0].Rect.Size(), picture.Rect.Size(); a != b {
			return Result{}, problem.New("take them all of one screen, with the board in one place", "the pictures differ in size: %d×%d and %d×%d", a.X, a.Y, b.X, b.Y)
		}
	}
	result, err := j.locate(Place{Scenes: []Scene{{Pictures: pictures}}})
	if err != nil {
		return Result{}, err
	}
	result.Model, err = j.learn(result.Spot)
	return result, err
}

// FromScreen calibrates from what a screen shows.
func (j Job) FromScreen(ctx context.Context, screen sdk.Screen) (Result, error) {
	if picture, ok := screen.(display.Picture); ok {
		return j.FromPictures([]*image.RGBA{picture.Image})
	}
	place, err := Survey(ctx, screen, j.Known)
	if err != nil {
		return Result{}, err
	}
	result, err := j.locate(place)
	if err != nil {
		return Result{}, err
	}
	if result.Model, err = j.learnAtRest(ctx, screen, &result.Spot); err != nil {
		return Result{}, err
	}
	if j.Person == nil || len(result.Model.Palette()) >= j.Looks.MinKinds {
		return result, nil
	}
	again, err := j.Person.Confirm("Not every kind of piece is on show. Make a move for each side, and then answer y; or leave them to be learnt in play.")
	if err != nil || !again {
		return result, err
	}
	result.Model, err = j.learnAtRest(ctx, screen, &result.Spot, result.Spot.Pictures...)
	return result, err
}

// learnAtRest learns from earlier pictures and a new one, which it takes when the board is at rest.
func (j Job) learnAtRest(ctx context.Context, screen sdk.Screen, spot *Spot, earlier ...*image.RGBA) (model *vision.Model, err error) {
	area := spot.Pictures[0].Rect
	for try := range steadyTries {
		if try > 0 || len(earlier) > 0 {
			picture, err := screen.Capture(ctx, area)
			if err != nil {
				return nil, err
			}
			spot.Pictures = append(earlier[:len(earlier):len(earlier)], picture)
		}
		if model, err = j.learn(*spot); err != nil && problem.From(err).Key != "" {
			return nil, err // waiting does not mend a config
		}
		time.Sleep(steadyTime)
		if err == nil {
			if err = steady(ctx, screen, *spot, model); err == nil {
				return model, nil
			}
		}
	}
	return nil, err
}

func steady(ctx context.Context, screen sdk.Screen, spot Spot, model *vision.Model) error {
	_, before, _, err := Read(spot, model)
	if err != nil {
		return err
	}
	picture, err := screen.Capture(ctx, spot.Layout.Region)
	if err != nil {
		return err
	}
	spot.Pictures = []*image.RGBA{picture}
	_, after, _, err := Read(spot, model)
	if err == nil && !Agree(before.Grid, after.Grid) {
		return problem.New("let it come to rest, and try again", "the board keeps changing")
	}
	return err
}

// locate settles where the board is.
func (j Job) locate(place Place) (Result, error) {
	if !j.Known.Layout.Region.Empty() {
		return j.locateTyped(place)
	}
	spots, err := place.Find(j.Known, j.Looks)
	if err != nil {
		return Result{}, err
	}
	choice := 0
	if len(spots) > 1 && j.Person != nil {
		if choice, err = j.Person.Choose(spots); err != nil {
			return Result{}, err
		}
	}
	result := Result{Spot: spots[choice], Findings: Findings{Layout: spots[choice].Layout}}
	window := result.Spot.Window
	if j.Known.Window == nil && window.Title != "" {
		result.Window = stack.PatternFor(window.Title)
	}
	if j.Known.Window != nil || result.Window != "" {
		result.Layout.Region = result.Layout.Region.Sub(window.Content.Min)
	}
	return result, nil
}

// locateTyped learns on the true grid, but replaces a rough region only if the person agrees.
func (j Job) locateTyped(place Place) (Result, error) {
	spot, err := place.Typed(j.Known)
	if err != nil {
		return Result{}, err
	}
	typed := spot.Layout
	snapped, moved := spot.Snap(typed, j.Looks)
	if !Complete(snapped) {
		return Result{}, problem.New("add board.rows and board.cols, or correct board.region", "no grid is found in board.region")
	}
	if over := place.Windows.Over(place.Windows.Holding(Core(snapped)).ID, snapped.Region); over.ID != 0 {
		return Result{}, problem.New("move it away", "the window %.60q covers the board", over.Title)
	}
	spot.Layout = snapped
	result := Result{Spot: spot, Findings: Findings{Layout: vision.Layout{Rows: snapped.Rows, Cols: snapped.Cols}}}
	if typed.Rows, typed.Cols = snapped.Rows, snapped.Cols; !moved || Near(typed, snapped) {
		return result, nil
	}
	r := snapped.Region.Sub(spot.Window.Content.Min)
	truth := fmt.Sprintf("the true grid is at {x: %d, y: %d, width: %d, height: %d}", r.Min.X, r.Min.Y, r.Dx(), r.Dy())
	replace := false
	if j.Person != nil {
		replace, err = j.Person.Confirm("board.region is rough: " + truth + ". Replace it?")
	}
	if replace {
		result.Layout.Region = r
	} else {
		j.Log.Info("board.region stays as typed, and is snapped at each start: " + truth)
	}
	return result, err
}

// learn learns the pieces at a spot. Kinds that the config has keep their names and colours,
// and those that are not on show keep the looks that they had.
func (j Job) learn(spot Spot) (*vision.Model, error) {
	known, looks := j.Known, j.Looks
	if !spot.Holds(spot.Layout) {
		return nil, problem.Under("board.region", problem.New("correct it, or remove it to have it found", "reaches outside the picture, window or screen"))
	}
	if known.Model == nil {
		return vision.Learn(spot.Pictures, spot.Layout, looks, known.Palette)
	}
	model, palette := known.Model, known.Palette
	for _, picture := range spot.Pictures {
		for range looks.MaxKinds + 1 {
			reader, err := vision.NewReader(palette, model)
			if err != nil {
				return nil, err
			}
			reading := reader.Read(picture, spot.Layout)
			model = reader.Model()
			novelty, isNew := reader.Novel()
			if reading.Hidden && !isNew {
				return nil, problem.New(`show the board at rest; if the game's looks have changed, add --replace`,
					"the board does not look as it did when it was calibrated: %s", reading.Unsettled)
			}
			if !isNew || len(palette) >= looks.MaxKinds {
				break
			}
			if model, err = model.Adopt(novelty); err != nil {
				return nil, err
			}
			palette = model.Palette()
		}
	}
	return model, nil
}

// Read reads the last picture of a spot with a model.
func Read(spot Spot, model *vision.Model) (*image.RGBA, vision.Reading, []sdk.Kind, error) {
	reader, err := vision.NewReader(model.Palette(), model)
	if err != nil {
		return nil, vision.Reading{}, nil, err
	}
	picture := spot.Pictures[len(spot.Pictures)-1]
	return picture, reader.Read(picture, spot.Layout), reader.Kinds(), nil
}
