package gridfind_test

import (
	"errors"
	"flag"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
)

var (
	screens     = flag.Uint64("screens", 3, "how many screens of each sort to generate")
	firstSeed   = flag.Uint64("first", 0, "the seed of the first generated screen")
	keep        = flag.String("keep", "", "a folder for the pictures of the screens that fail")
	alterations = flag.Bool("altered", false, "also calibrate rescaled, dimmed and noisy copies of the screenshots")
)

// An outcome is what came of calibrating with no hints and then reading every shot.
type outcome int

const (
	right outcome = iota
	// refused is no board found or learnt, an ordinary cell left unknown, or a board at rest not played on.
	refused
	// misread is a wrong grid, a wrong name, or a frame played on that should not have been.
	misread
)

// ruledScreen returns the plain ruled screen of a seed that has one, and otherwise the rich one.
func ruledScreen(seed uint64) visiontest.Set {
	if seed%3 == 2 {
		return visiontest.Generate(seed)
	}
	return visiontest.GenerateRuled(seed)
}

// generators make the sorts of screen. The nets are trained on others like those of "levels" only.
var generators = map[string]func(seed uint64) visiontest.Set{
	"levels": visiontest.GenerateLevel,
	"plain":  func(seed uint64) visiontest.Set { return visiontest.Generate(seed/2*3 + seed%2) },
	"ruled":  ruledScreen,
}

func calibrateAndRead(set visiontest.Set) (outcome, string) {
	accepted := func(found []gridfind.Candidate) bool {
		return len(found) > 0 && !found[0].Cut && len(found[0].Doubtful) == 0
	}
	for i, picture := range set.Cuts {
		if found := gridfind.Find(picture, set.Looks); accepted(found) && !visiontest.SameGrid(found[0].Layout, set.Layout) {
			return misread, fmt.Sprintf("cut %d: found %v, want %v", i, found, set.Layout)
		}
	}
	switch found := gridfind.FindAcross(set.Pictures(), set.Looks); {
	case !accepted(found):
		return refused, fmt.Sprintf("found %v, want %v", found, set.Layout)
	case !visiontest.SameGrid(found[0].Layout, set.Layout):
		return misread, fmt.Sprintf("found %v, want %v", found, set.Layout)
	default:
		return learnAndRead(set, found[0].Layout)
	}
}

func learnAndRead(set visiontest.Set, layout vision.Layout) (outcome, string) {
	model, err := vision.Learn(set.Pictures(), layout, set.Looks, nil)
	if err != nil {
		return refused, err.Error()
	}
	if apart := model.Separation(); apart.Grade == "poor" {
		return refused, fmt.Sprintf("doubtful: %+v", apart)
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

// survey counts the outcomes of so many screens of one sort.
func survey(t *testing.T, sort string, first, screens uint64) (counts [misread + 1]uint64) {
	for seed := first; seed < first+screens; seed++ {
		set := generators[sort](seed)
		result, why := calibrateAndRead(set)
		counts[result]++
		if result != right {
			t.Logf("%s: %s: %s", []string{refused: "refused", misread: "MISREAD"}[result], set.Name, why)
			keepPictures(t, fmt.Sprint(sort, seed), set)
		}
	}
	t.Logf("%d right, %d refused, %d misread", counts[right], counts[refused], counts[misread])
	return counts
}

func TestGeneratedScreens(t *testing.T) {
	for _, sort := range []string{"plain", "ruled"} {
		t.Run(sort, func(t *testing.T) {
			if counts := survey(t, sort, *firstSeed, *screens); counts[misread] > 0 || 100*counts[refused] > *screens {
				t.Error("want at least 99% right, and none misread")
			}
		})
	}
	// One wrong cell fails a screen, and these have many hard ones. This is a floor, not the aim.
	t.Run("levels", func(t *testing.T) {
		screens := max(*screens, 20)
		if counts := survey(t, "levels", *firstSeed, screens); 3*counts[right] < screens || 4*counts[misread] > screens {
			t.Error("want at least a third right, and at most a quarter misread")
		}
	})
}

func TestHardScreens(t *testing.T) {
	for what, seed := range map[string]uint64{
		"look-alike kinds in small cells": 6061,
		"flat tiles that sparkle":         8280,
		"thin shapes behind a pause":      8889,
		"a swap at its midpoint":          8688,
		"a pale window on a ruled board":  6095,
		"stones that hide an outer row":   9092,
		"a wrong pitch down the board":    22095,
		"a large piece that has facets":   22435,
		"a frame taken for two columns":   21241,
	} {
		if result, why := calibrateAndRead(visiontest.Generate(seed)); result != right {
			t.Errorf("%s: %s", what, why)
		}
	}
}

func TestHardRuledScreens(t *testing.T) {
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
		if result, why := calibrateAndRead(ruledScreen(seed)); result != right {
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

func keepPictures(t *testing.T, name string, set visiontest.Set) {
	if *keep == "" {
		return
	}
	for i, picture := range set.Cuts {
		set.Exams = append(set.Exams, visiontest.Shot{Name: fmt.Sprint("cut", i), Picture: picture})
	}
	for _, shot := range slices.Concat(set.Lessons, set.Exams) {
		file, err := os.Create(filepath.Join(*keep, fmt.Sprintf("%s-%s.png", name, shot.Name)))
		if err != nil {
			t.Fatal(err)
		}
		encoder := png.Encoder{CompressionLevel: png.NoCompression}
		if err := errors.Join(encoder.Encode(file, shot.Picture), file.Close()); err != nil {
			t.Fatal(err)
		}
	}
}
