package ruled_test

import (
	"flag"
	"fmt"
	"image"
	"slices"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind/ruled"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
)

var (
	screens   = flag.Uint64("screens", 4, "how many screens to generate")
	firstSeed = flag.Uint64("first", 0, "the seed of the first generated screen")
)

// An outcome is what came of calibrating with no hints, reading every shot and searching every cut picture.
type outcome int

const (
	right outcome = iota
	// refused is no whole board found or learnt, a cell left unknown, or a board at rest not played on.
	refused
	// misread is a wrong grid, a wrong name, or a frame played on that should not have been.
	misread
)

// generate returns the plain ruled screen of a seed that has one, and otherwise the rich one.
func generate(seed uint64) visiontest.Set {
	if seed%3 == 2 {
		return visiontest.Generate(seed)
	}
	return visiontest.GenerateRuled(seed)
}

// best returns the best board of the first picture that leaves no doubt, as calibration does.
func best(pictures ...*image.RGBA) (board ruled.Board, ok bool) {
	for _, picture := range pictures {
		found := ruled.Find(picture, visiontest.Stones, vision.Layout{})
		if len(found) > 0 && !found[0].Guessed {
			return found[0], true
		}
		if len(found) > 0 && !ok {
			board, ok = found[0], true
		}
	}
	return board, ok
}

func calibrateAndRead(set visiontest.Set) (outcome, string) {
	for i, picture := range set.Cuts {
		if board, ok := best(picture); ok && !board.Cut && !visiontest.SameGrid(board.Layout, set.Layout) {
			return misread, fmt.Sprintf("cut %d: found %v, want %v", i, board, set.Layout)
		}
	}
	board, ok := best(set.Pictures()...)
	switch {
	case !ok:
		return refused, "no board found"
	case board.Cut:
		return refused, fmt.Sprintf("found %v cut, want %v", board, set.Layout)
	case !visiontest.SameGrid(board.Layout, set.Layout):
		return misread, fmt.Sprintf("found %v, want %v", board, set.Layout)
	}
	return learnAndRead(set, board.Layout)
}

func learnAndRead(set visiontest.Set, layout vision.Layout) (outcome, string) {
	model, err := vision.Learn(set.Pictures(), layout, set.Looks, nil)
	if err != nil {
		return refused, err.Error()
	}
	var marker visiontest.Marker
	for _, shot := range slices.Concat(set.Lessons, set.Exams) {
		reader, err := policy.NewReader(model.Palette(), model, set.Looks)
		if err != nil {
			return refused, err.Error()
		}
		reading := reader.Read(shot.Picture, layout)
		marker.Mark(shot, reading.Grid, reading.Refusal)
	}
	switch {
	case len(marker.Wrong) > 0:
		return misread, fmt.Sprintf("%d kinds, %d wrong: %.100s", len(model.Palette()), len(marker.Wrong), fmt.Sprint(marker.Wrong))
	case len(marker.Unread) > 0:
		return refused, fmt.Sprintf("%d kinds, %d unread: %.100s", len(model.Palette()), len(marker.Unread), fmt.Sprint(marker.Unread))
	}
	return right, ""
}

func TestGeneratedScreens(t *testing.T) {
	var counts [misread + 1]uint64
	for seed := *firstSeed; seed < *firstSeed+*screens; seed++ {
		set := generate(seed)
		result, why := calibrateAndRead(set)
		counts[result]++
		if result != right {
			t.Logf("%s: %s: %s", []string{refused: "refused", misread: "MISREAD"}[result], set.Name, why)
		}
	}
	t.Logf("%d right, %d refused, %d misread", counts[right], counts[refused], counts[misread])
	if counts[misread] > 0 || 50*counts[refused] > *screens {
		t.Error("want at least 98% right, and none misread")
	}
}

func TestHardScreens(t *testing.T) {
	for what, seed := range map[string]uint64{
		"a halo and gloss on dark glass":            447,
		"stones in a dark band of the grain":        1041,
		"a ring that marks the last move":           1194,
		"stones that hide most lines of an edge":    163,
		"a cover just past overhanging lines":       1021,
		"a window of text that ends on a line":      2077,
		"the outer row of small cells":              50035,
		"a cover over most of a board of cells":     1102,
		"overhanging lines that touch their labels": 1126,
	} {
		if result, why := calibrateAndRead(generate(seed)); result != right {
			t.Errorf("%s: %s", what, why)
		}
	}
}

func TestAnEdgeThatIsMostlyStonesIsNotLearntAsBare(t *testing.T) {
	set := visiontest.GenerateRuled(76)
	for _, shot := range slices.Concat(set.Lessons, set.Exams) {
		if shot.Name == "3" {
			set.Lessons = []visiontest.Shot{shot}
		}
	}
	if result, why := learnAndRead(set, set.Layout); result != right {
		t.Error(why)
	}
}
