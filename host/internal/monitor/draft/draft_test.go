package draft

import (
	"image"
	"maps"
	"regexp"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestARegionIsLaidOnlyOnWhatItCountsFrom(t *testing.T) {
	region, gems := image.Rect(10, 20, 110, 120), regexp.MustCompile("Gems")
	window := sdk.Window{ID: 1, Title: "Gems", Content: image.Rect(300, 200, 700, 600)}
	for name, c := range map[string]struct {
		pattern *regexp.Regexp
		shown   sdk.Window
		want    image.Rectangle
	}{
		"the screen":                {nil, sdk.Window{}, region},
		"the window":                {gems, window, region.Add(window.Content.Min)},
		"a screen without a window": {gems, sdk.Window{}, image.Rectangle{}},
		"another window":            {regexp.MustCompile("Stones"), window, image.Rectangle{}},
	} {
		var shot Shot
		shot.Window = c.shown
		if got := shot.Locate(board.Calibration{Window: c.pattern, Layout: vision.Layout{Region: region}}).Layout.Region; got != c.want {
			t.Errorf("%s: the region is %v, want %v", name, got, c.want)
		}
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestNumbersOnAPictureCountFromTheWindowThatHoldsTheBoard(t *testing.T) {
	screen := screentest.New()
	truth, corner := screen.Now().Layout(), screen.Now().Game().Content.Min
	score, moves := image.Rect(40, 10, 140, 46), image.Rect(200, 10, 260, 46)
	path := testrig.WriteFile(t, "game.yaml", `game: match3
display: {window: Gems}
board: {region: {x: 40, y: 60, width: 240, height: 240}}
readouts: {score: {region: {x: 40, y: 10, width: 100, height: 36}}}
`)
	cfg := must(config.Load(path, nil))
	shot := must(FromPictures([]*image.RGBA{must(screen.Capture(t.Context(), must(screen.Bounds(t.Context()))))}))
	d := New(shot, shot.Locate(board.Typed(cfg)), screentest.Looks).Anchor(board.Typed(cfg)).Retake(shot)
	d = must(d.Mark(truth, false))
	if d.Readouts["score"] != score.Add(corner) {
		t.Fatalf("the config's numbers are at %v", d.Readouts)
	}
	marked := must(d.MarkReadout("moves_left", moves.Add(corner)))
	if marked.Outcome() == d.Outcome() {
		t.Error("a new number is no change")
	}

	// A grid of another size says nothing of the window, and loses no number.
	truth.Region = truth.Region.Inset(30)
	smaller := must(marked.Mark(truth, false))
	if _, err := smaller.MarkReadout("clock", moves); err == nil || smaller.Outcome().readouts != marked.Outcome().readouts {
		t.Errorf("beside a smaller grid, marking gives %v and the numbers are %s", err, smaller.Outcome().readouts)
	}

	must(marked.Save(cfg))
	saved := must(config.Load(path, nil))
	if got := saved.ReadoutRegions(); !maps.Equal(got, config.Regions{"score": score, "moves_left": moves}) || saved.Board.Region.Rect() != cfg.Board.Region.Rect() {
		t.Errorf("saved %v beside a board at %v", got, saved.Board.Region)
	}
}
