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
	// A live screen is surveyed every steadyTime, until it is at rest or steadyTries have failed.
	steadyTime  = 250 * time.Millisecond
	steadyTries = 8
	waryRepeats = 4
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
	return j.from(Place{Scenes: []Scene{{Pictures: pictures}}})
}

// FromScreen calibrates from what a screen shows.
func (j Job) FromScreen(ctx context.Context, screen sdk.Screen) (Result, error) {
	if picture, ok := screen.(display.Picture); ok {
		return j.FromPictures([]*image.RGBA{picture.Image})
	}
	place, err := j.surveyAtRest(ctx, screen)
	if err != nil {
		return Result{}, err
	}
	result, err := j.from(place)
	if err != nil || j.Person == nil || len(result.Model.Palette()) >= j.Looks.MinKinds {
		return result, err
	}
	again, err := j.Person.Confirm("Not every kind of piece is on show. Make a move for each side, and then answer y; or leave them to be learnt in play.")
	if err != nil || !again {
		return result, err
	}
	picture, err := screen.Capture(ctx, result.Spot.Pictures[0].Rect)
	if err != nil {
		return Result{}, err
	}
	result.Spot.Pictures = append(result.Spot.Pictures, picture)
	result.Model, err = j.learn(result.Spot)
	return result, err
}

func (j Job) from(place Place) (Result, error) {
	result, err := j.locate(place)
	if err == nil {
		result.Model, err = j.learn(result.Spot)
	}
	return result, err
}

// surveyAtRest surveys until the likeliest board comes out the same twice running, since a
// board in mid-fall gives a wrong grid or wrong kinds. One with unknown cells must last longer:
// they may be special pieces, or holes in a game that has stalled.
func (j Job) surveyAtRest(ctx context.Context, screen sdk.Screen) (Place, error) {
	j.Person, j.Log = nil, slog.New(slog.DiscardHandler)
	var last sdk.Grid
	for try, repeats := 1, 0; ; try++ {
		place, err := Survey(ctx, screen, j.Known)
		if err != nil {
			return Place{}, err
		}
		var reading vision.Reading
		result, err := j.from(place)
		if err == nil {
			_, reading, _, err = Read(result.Spot, result.Model)
		}
		if repeats++; err != nil || !Agree(reading.Grid, last) {
			repeats = 0
		}
		switch last = reading.Grid; {
		case repeats >= waryRepeats || repeats > 0 && last.Count(sdk.Unknown) == 0:
			return place, nil
		case err != nil && (try >= steadyTries || problem.From(err).Key != ""): // waiting does not mend a config
			return Place{}, err
		case try >= steadyTries && repeats == 0:
			return Place{}, problem.New("let it come to rest, and try again", "the board keeps changing")
		}
		time.Sleep(steadyTime)
	}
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
