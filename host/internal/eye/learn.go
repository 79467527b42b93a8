package eye

import (
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// A learner remembers what has been done about kinds that first appear in play.
type learner struct {
	asked   sdk.Grid // the last board that was searched for one
	offered []string
	// flawed is the board that the eye learnt all its pieces from, if some cells of that stayed
	// unknown, until another board has been at rest.
	flawed sdk.Grid
}

// unlearn drops pieces that were learnt from a flawed board, if the next cannot be read with
// them: the first was most likely caught in mid-fall, in a game that had stalled.
func (e *Eye) unlearn(frame Frame) bool {
	switch flawed := e.learner.flawed; {
	case flawed.Cols == 0 || frame.Reading.Grid.Equal(flawed):
		return false
	case frame.State == sdk.AtRest:
		e.learner.flawed = sdk.Grid{}
		return false
	}
	e.reader, e.learner, e.rest = nil, learner{}, restTracker{}
	e.place.search.doubt(time.Now(), 0)
	return true
}

// learn looks for a new kind on a board that is not moving, and reports whether it took one on.
//
// It does so unasked if the whole palette was learnt in this run, or if the game cannot be
// played without the kind, as with the first stone on an empty board. Otherwise the palette is
// the user's, and the kind is only offered.
func (e *Eye) learn(frame Frame) bool {
	grid, kinds := frame.Reading.Grid, len(frame.Kinds)
	if grid.Count(sdk.Unknown) == 0 || frame.Reading.Hidden || grid.Equal(e.learner.asked) {
		return false
	}
	e.learner.asked = grid
	novelty, found := e.reader.Novel()
	if !found || kinds >= e.options.Looks.MaxKinds && !novelty.Supplants || slices.Contains(e.learner.offered, novelty.Name) {
		return false
	}
	model, err := e.reader.Model().Adopt(novelty)
	if err != nil {
		e.options.Log.Debug("a new kind cannot be learnt", "error", err)
		return false
	}
	if len(e.known.Palette) > 0 && kinds >= e.options.Looks.MinKinds && !novelty.Supplants {
		if e.learner.offered = append(e.learner.offered, novelty.Name); e.options.OnNovelty != nil {
			e.options.OnNovelty(novelty, model)
		}
		return false
	}
	reader, err := vision.NewReader(model.Palette(), model)
	if err != nil {
		e.options.Log.Debug("a new kind cannot be read", "error", err)
		return false
	}
	e.reader, e.learner.asked = reader, sdk.Grid{}
	e.options.Log.Info("learnt a new kind for this run: " + novelty.Name)
	return true
}
