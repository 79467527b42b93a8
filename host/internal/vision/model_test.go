package vision_test

import (
	"image"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

func must(t testing.TB) func(*vision.Model, error) *vision.Model {
	return func(model *vision.Model, err error) *vision.Model {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return model
	}
}

func TestRenameAndMerge(t *testing.T) {
	first := gemModel(t)
	model := must(t)(must(t)(first.Rename("red", "cherry")).Merge("yellow", "green"))
	expect(t, readerOf(t, model), secondDeal, strings.NewReplacer("r", "c", "y", "g").Replace(secondDeal))
	if got := names(first); got != "red yellow green blue" {
		t.Errorf("the first model now has %s", got)
	}
}

func TestTeach(t *testing.T) {
	picture, layout := draw("rgb oyr gbo", 33)
	model := must(t)(gemModel(t).Teach(picture, layout, vision.Lesson{Cell: sdk.Cell{Y: 1}, Kind: "orange"}))
	expect(t, readerOf(t, model), "oyo rgb bor", "oyo rgb bor")

	// Saying that an orange is red takes the look from the one kind and gives it to the other.
	model = must(t)(model.Teach(picture, layout, vision.Lesson{Cell: sdk.Cell{X: 2, Y: 2}, Kind: "red"}))
	expect(t, readerOf(t, model), "oyo rgb bor", "ryr rgb brr")
	if got := names(model); got != "red yellow green blue" {
		t.Errorf("the kinds are %s", got)
	}
}

func TestTeachThatACellIsEmpty(t *testing.T) {
	picture, layout := draw(midGame, 40)
	model := must(t)(learnFrom(t, visiontest.Stones, nil, bareBoard, midGame).Teach(picture, layout, vision.Lesson{Cell: sdk.Cell{}, Kind: vision.EmptyName}))
	expect(t, readerOf(t, model), midGame, "."+midGame[1:])
}

func TestEditsAreChecked(t *testing.T) {
	model, stones := gemModel(t), learnFrom(t, visiontest.Stones, nil, midGame)
	picture, layout := draw("rgb .yr gbr", 40)
	problem := func(_ *vision.Model, err error) error { return err }
	for want, err := range map[string]error{
		`no kind "pink"`:   problem(model.Rename("pink", "rose")),
		"already":          problem(model.Rename("red", "blue")),
		"cannot name":      problem(model.Rename("red", "a\nb")),
		"kept for":         problem(model.Rename("red", vision.EmptyName)),
		"keeps that name":  problem(stones.Merge(vision.EmptyName, "black")),
		"into itself":      problem(model.Merge("red", "red")),
		"not on a board":   problem(model.Teach(picture, layout, vision.Lesson{Cell: sdk.Cell{X: 3}, Kind: "red"})),
		"shows no piece":   problem(model.Teach(picture, layout, vision.Lesson{Cell: sdk.Cell{Y: 1}, Kind: "red"})),
		"inside the pictu": problem(model.Teach(image.NewRGBA(image.Rect(0, 0, 9, 9)), layout, vision.Lesson{Cell: sdk.Cell{}, Kind: "red"})),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
}

func TestLooksMergedIntoAnUnseenKindOutlastLabels(t *testing.T) {
	picture, layout := draw("rgb ybr gob", 40)
	label := func(model *vision.Model, truth string) *vision.Model {
		return must(t)(vision.Label(model, model.Palette(), picture, layout, sdk.Position{Grid: grid(truth)}))
	}
	// The gems are A to D. Yellow is taught as F, which keeps E free.
	model := label(gemModel(t), "??? F?? ???")
	model = must(t)(model.Merge("green", "unseen-5"))
	// That is now D, and learns orange beside green.
	expect(t, readerOf(t, label(model, "??? ??? ?D?")), "gbg bgb gbg", "ubu bub ubu")
}
