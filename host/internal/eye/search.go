package eye

import (
	"context"
	"fmt"
	"image"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/calibration"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A trial is a spot, and how well the board reads there.
type trial struct {
	calibration.Spot
	reader  *vision.Reader
	reading vision.Reading
	quality float64 // the mean confidence; zero if it could not be played
}

// search looks for the board near where it was, and then in all of its window or the screen. It
// learns the pieces too, if they are not known. If it finds nothing better, nothing changes.
func (e *Eye) search(ctx context.Context, sight Sight) error {
	p, began := &e.place, time.Now()
	var windows []sdk.Window
	if e.known.Window != nil && !p.seen {
		windows = sight.Windows.Titled(e.known.Window) // a terminal may have the game's name in its title
	} else if sight.Window.ID != 0 {
		windows = append(windows, sight.Window)
	}
	scenes, err := calibration.Scenes(ctx, e.screen, windows...)
	if err != nil || !p.search.searchDue(began, scenes) {
		return err
	}
	defer func() {
		e.options.Log.Debug("searched for the board", "took", time.Since(began), "region", p.layout.Region)
		if p.search.done(time.Now()); !p.seen {
			p.search.pause = firstSearchPause / 2
		}
	}()
	p.failure = calibration.NoBoard(e.known.Layout)
	best := e.searchNear(scenes, sight)
	if best.quality == 0 || best.reading.Grid.Count(sdk.Unknown) >= min(best.Layout.Rows, best.Layout.Cols) {
		best = e.searchAll(calibration.Place{Scenes: scenes, Windows: sight.Windows}, best)
	}
	if best.quality == 0 {
		return nil
	}
	if steady, err := e.steady(ctx, best); err != nil || !steady {
		p.stirred = time.Now()
		return err
	}
	if e.reader == nil && best.reading.Grid.Count(sdk.Unknown) > 0 {
		e.learner.flawed = best.reading.Grid
	}
	if e.reader == nil || best.Layout != p.layout {
		e.options.Log.Info(fmt.Sprintf("found %d kinds on a board of %v", len(best.reader.Kinds()), best.Spot))
		e.reader, p.stale = best.reader, time.Time{}
	}
	if p.layout = best.Layout; best.Window.ID != 0 {
		p.adopt(best.Window)
	}
	p.unknown, p.search.wanted = best.reading.Grid.Count(sdk.Unknown), began.Before(p.stale)
	return nil
}

// searchNear tries the layout as it is, and snapped to the true grid.
func (e *Eye) searchNear(scenes []calibration.Scene, sight Sight) (best trial) {
	for _, scene := range scenes {
		if sight.Layout.Region.Empty() || scene.Window.ID != sight.Window.ID {
			continue
		}
		learning := e.reader == nil
		var same trial
		if !learning {
			// Where a board that has been played no longer reads at all, it may be anywhere.
			if same = e.try(calibration.Spot{Scene: scene, Layout: sight.Layout}); same.quality == 0 && e.place.seen {
				continue
			}
		}
		if snapped, ok := scene.Snap(sight.Layout, e.options.Looks); ok {
			best = better(best, e.try(calibration.Spot{Scene: scene, Layout: snapped}))
		}
		if learning && best.quality == 0 { // only now: pieces learnt on a wrong grid can read well on it
			same = e.try(calibration.Spot{Scene: scene, Layout: sight.Layout})
		}
		best = better(same, best)
	}
	return best
}

// searchAll tries every grid that can be found.
func (e *Eye) searchAll(place calibration.Place, best trial) trial {
	spots, err := place.Find(e.known, e.options.Looks)
	if err != nil && e.known.Layout.Region.Empty() {
		e.place.failure = problem.From(err)
	}
	for _, spot := range spots {
		// A grid of other rows or columns may be a new level, but a smaller one is more likely
		// what an overlay leaves of the board.
		old := e.place.layout
		if e.place.seen && (spot.Layout.Rows != old.Rows || spot.Layout.Cols != old.Cols) && 10*area(spot.Layout.Region) < 9*area(old.Region) {
			continue
		}
		if best = better(best, e.try(spot)); e.reader == nil && best.quality > 0 {
			break // the finder's order is the better guide when each grid is learnt for itself
		}
	}
	return best
}

func area(r image.Rectangle) int { return r.Dx() * r.Dy() }

func better(a, b trial) trial {
	if b.quality > a.quality {
		return b
	}
	return a
}

// try reads a spot with a reader of its own, since a reader adapts to what it sees.
func (e *Eye) try(spot calibration.Spot) trial {
	t := trial{Spot: spot}
	if !spot.Holds(spot.Layout) {
		return t
	}
	var model *vision.Model
	var err error
	palette := e.known.Palette
	if e.reader == nil {
		model, err = vision.Learn(spot.Pictures, spot.Layout, e.options.Looks, nil)
	} else {
		model = e.reader.Model()
	}
	if model != nil {
		palette = model.Palette()
	}
	if err == nil {
		t.reader, err = vision.NewReader(palette, model)
	}
	if err != nil {
		e.place.failure = problem.From(err)
		return t
	}
	if t.reading = t.reader.Read(spot.Pictures[0], spot.Layout); t.reading.Unsettled != "" {
		e.place.failure = problem.New("show the board at rest", "the board cannot be played: %s", t.reading.Unsettled)
		return t
	}
	for _, c := range t.reading.Confidence {
		t.quality += float64(c) / float64(len(t.reading.Confidence))
	}
	return t
}

// steady reports whether the board still reads as it did in the trial, and so was not caught in motion.
func (e *Eye) steady(ctx context.Context, t trial) (bool, error) {
	if e.reader == nil && !e.isStill {
		time.Sleep(wary) // pieces learnt in mid-fall would spoil the whole run
	}
	picture, err := e.screen.Capture(ctx, t.Layout.Region)
	if err != nil {
		return false, err
	}
	again := t.reader.Read(picture, t.Layout)
	for i, piece := range t.reading.Grid.Pieces {
		if piece == sdk.Empty {
			again.Grid.Pieces[i] = piece // a new stone moves no other, and a game that plays itself never stops
		}
	}
	return again.Unsettled == "" && calibration.Agree(again.Grid, t.reading.Grid), nil
}
