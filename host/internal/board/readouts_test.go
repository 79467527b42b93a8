package board

import (
	"context"
	"image"
	"log/slog"
	"maps"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"golang.org/x/image/font/gofont/gobold"

	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

// counter is where a counting screen writes, in its game's window.
var counter = image.Rect(40, 10, 140, 46)

// A countingScreen shows a text above the board, whatever covers that.
type countingScreen struct {
	*screentest.Screen
	style lettering.Style
	text  string
}

func newCountingScreen(t *testing.T, text string) *countingScreen {
	face, err := lettering.ParseFace(gobold.TTF)
	if err != nil {
		t.Fatal(err)
	}
	return &countingScreen{screentest.New(), lettering.Style{Face: face, Stretch: 1, Top: sketch.White, Bottom: sketch.White, Sharpness: 1}, text}
}

func (s *countingScreen) Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error) {
	picture, err := s.Screen.Capture(ctx, r)
	if at := counter.Add(s.Now().Game().Content.Min); err == nil && at.In(r) {
		chars, _ := s.style.Set(s.text, float64(at.Min.X+20), 18)
		s.style.Write(sketch.NewDice(1), sketch.Canvas{RGBA: picture}, chars, float64(at.Min.Y+18), 18)
	}
	return picture, err
}

func TestReadoutsFollowTheWindow(t *testing.T) {
	for name, known := range map[string]Calibration{
		"by title":      {Window: regexp.MustCompile("^Gems$"), Readouts: config.Regions{"moves_left": counter, "afar": counter.Add(image.Pt(900, 0))}},
		"on the screen": {Readouts: config.Regions{"moves_left": counter.Add(image.Pt(100, 50))}},
	} {
		synctest.Test(t, func(t *testing.T) {
			screen := newCountingScreen(t, "")
			tracker, err := NewTracker(screen, known, Options{Looks: screentest.Looks, Config: screentest.Config(t, ""), Log: slog.New(slog.DiscardHandler)})
			if err != nil {
				t.Fatal(err)
			}
			see := func(text string, want map[string]sdk.Readout) {
				t.Helper()
				screen.text = text
				if board, err := tracker.Await(t.Context(), sdk.Wait{}, nil); err != nil || !maps.Equal(board.Readouts, want) {
					t.Errorf("%s: %q reads as %v, %v", name, text, board.Readouts, err)
				}
			}
			see("25", map[string]sdk.Readout{"moves_left": {Value: 25}})
			screen.Change(func(s *state) { s.Place(s.Game().Content.Add(image.Pt(217, 93))) })
			see("7/24", map[string]sdk.Readout{"moves_left": {Value: 7, Total: 24}})
			if got, want := tracker.ReadoutRegions()["moves_left"], counter.Add(screen.Now().Game().Content.Min); got != want {
				t.Errorf("%s: the region is %v, want %v", name, got, want)
			}
			see("", nil)
			screen.Change(func(s *state) {
				s.Cover(sdk.Window{ID: 2, Frame: image.Rect(-9, 0, 30, 20).Add(counter.Min).Add(s.Game().Content.Min)})
			})
			see("23", nil)
		})
	}
}

func TestReadoutsInAPictureKeepTheirDistanceFromTheBoard(t *testing.T) {
	typed := vision.Layout{Region: image.Rect(40, 60, 280, 300), Rows: 6, Cols: 6}
	known := Calibration{Window: regexp.MustCompile("Gems"), Layout: typed, Readouts: config.Regions{"score": counter}}
	found := typed
	found.Region = typed.Region.Add(image.Pt(100, 50))
	if got := known.ReadoutsIn(found)["score"]; got != counter.Add(image.Pt(100, 50)) {
		t.Errorf("the region is %v", got)
	}
	found.Region = found.Region.Inset(-30)
	if got := known.ReadoutsIn(found); len(got) > 0 {
		t.Errorf("beside a board of another size, the regions are %v", got)
	}
	known.Window = nil
	if got := known.ReadoutsIn(found)["score"]; got != counter {
		t.Errorf("with no window, the region is %v", got)
	}
}

func TestLabelsTeachDigitsOrSayWhyNot(t *testing.T) {
	screen := newCountingScreen(t, "ΣΨ")
	truth := screen.Now()
	picture, _ := screen.Capture(t.Context(), truth.Game().Content)
	for _, c := range []struct {
		region         image.Rectangle
		value          string
		taught, warned bool
	}{
		{truth.Board, "26", true, false},
		{image.Rectangle{}, "26", false, true},
		{truth.Board.Inset(30), "26", false, true},
		{image.Rectangle{}, "?", false, false},
	} {
		var log strings.Builder
		job := Calibrator{Looks: screentest.Looks, Log: slog.New(slog.NewTextHandler(&log, nil)), Known: Calibration{
			Window: regexp.MustCompile("Gems"), Layout: vision.Layout{Region: c.region, Rows: 6, Cols: 6}, Readouts: config.Regions{"score": counter},
		}}
		_, found, err := job.FromLabels(picture, sdk.Position{Grid: truth.Grid, Options: map[string]string{"score": c.value}})
		if err != nil {
			t.Fatal(err)
		}
		got, ok := found.Model.Digits().Read(picture, counter.Add(truth.Game().Content.Min))
		if (ok && got.Value == 26) != c.taught || strings.Contains(log.String(), "no digits are taught for score") != c.warned {
			t.Errorf("%+v: it reads %v, %v, and says %q", c, got, ok, log.String())
		}
	}
}

func TestTaughtDigitsAndReadoutsAreSaved(t *testing.T) {
	screen := newCountingScreen(t, "ΣΨ")
	truth := screen.Now()
	picture, _ := screen.Capture(t.Context(), truth.Game().Content)
	model, err := vision.Learn([]*image.RGBA{picture}, truth.Layout(), screentest.Looks, nil)
	if err != nil {
		t.Fatal(err)
	}
	path := testrig.WriteFile(t, "game.yaml", "game: match3\nreadouts:\n  moves_left: {region: {x: 140, y: 60, width: 100, height: 36}}\n")
	cfg, err := config.Load(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	regions := cfg.ReadoutRegions()
	if same, err := TeachReadouts(model, regions, picture, map[string]string{"moves_left": "?", "rules": "modern"}); same != model || err != nil {
		t.Errorf("nothing to teach gives %v", err)
	}
	if _, err := TeachReadouts(model, regions, picture, map[string]string{"moves_left": "many"}); problem.From(err).Key != "readouts.moves_left" || !strings.Contains(err.Error(), "not a number") {
		t.Errorf("a bad value gives %v", err)
	}
	if model, err = TeachReadouts(model, regions, picture, map[string]string{"moves_left": "26"}); err != nil {
		t.Fatal(err)
	}

	layout := vision.Layout{Region: truth.Board, Rows: 6, Cols: 6}
	if _, err := Save(cfg, Findings{Window: "^Gems$", Origin: truth.Game().Content.Min, Layout: layout, Model: model}); err != nil {
		t.Fatal(err)
	}
	if cfg, err = config.Load(path, nil); err != nil {
		t.Fatal(err)
	}
	known, err := Load(cfg)
	if err != nil || known.Readouts["moves_left"] != counter {
		t.Fatalf("the readouts are %v, %v", known.Readouts, err)
	}
	screen.text = "ΨΣΣ"
	picture, _ = screen.Capture(t.Context(), truth.Game().Content)
	if got, ok := known.Model.Digits().Read(picture, regions["moves_left"]); !ok || got.Value != 622 {
		t.Errorf("read %v, %v", got, ok)
	}
}
