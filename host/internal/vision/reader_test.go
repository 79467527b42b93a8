package vision_test

import (
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestLayoutWithAFractionalPitch(t *testing.T) {
	layout := vision.Layout{Region: image.Rect(10, 20, 110, 40), Cols: 3, Rows: 2}
	if got, want := layout.Cell(sdk.Cell{X: 1, Y: 1}), image.Rect(43, 30, 77, 40); got != want {
		t.Errorf("the cell is %v, want %v", got, want)
	}
	if got, want := layout.Centre(sdk.Cell{X: 2}), image.Pt(93, 25); got != want {
		t.Errorf("the centre is %v, want %v", got, want)
	}
}

func TestAModelOutlivesScaleAndSize(t *testing.T) {
	reader := readerOf(t, gemModel(t))
	for _, pitch := range []float64{16, 23.4, 40, 131.7} {
		for _, deal := range []string{secondDeal, "rgbygrb gbyrbyr yrgbrgg"} {
			if got := spell(reader, reader.Read(draw(deal, pitch))); got != deal {
				t.Errorf("at %v pixels, read %s as %s", pitch, deal, got)
			}
		}
	}
	const small = "x.... ..w.. ..x.. ..... ....w"
	expect(t, readerOf(t, learnFrom(t, visiontest.Stones, nil, bareBoard, midGame)), small, small)
}

func TestWhatWasNeverLearntIsUnknown(t *testing.T) {
	reading := expect(t, readerOf(t, gemModel(t)), "pgbyrg gbyogy brrgyb ygbbrw", "?gbyrg gby?gy brrgyb ygbbr?")
	if reading.Refusal != "" || reading.Confidence[0] != 0 || reading.Confidence[1] < vision.Doubtful {
		t.Errorf("got %+v", reading)
	}
}

func TestThePaletteDecidesNamesAndOrder(t *testing.T) {
	model := gemModel(t)
	p := model.Palette() // red, yellow, green, blue
	edited := []vision.Swatch{{"sky", p[3].Color}, {"red", color.RGBA{255, 0, 0, 255}}, {"lime", color.RGBA{40, 180, 60, 255}}, {"orange", color.RGBA{255, 128, 0, 255}}}
	reader := newReader(t, edited, model)
	expect(t, reader, "rgbo gbor byrg obgr", "rlso lsor s?rl oslr")
	if kinds := reader.Kinds(); kinds[0] != (sdk.Kind{Piece: 'A', Name: "sky", Color: p[3].Color}) || kinds[3].Piece != 'D' {
		t.Errorf("the kinds are %v", kinds)
	}
}

func TestRoughlyTypedColoursAlone(t *testing.T) {
	reader := newReader(t, []vision.Swatch{
		{"red", color.RGBA{255, 0, 0, 255}}, {"green", color.RGBA{0, 255, 0, 255}}, {"blue", color.RGBA{0, 0, 255, 255}},
		{"yellow", color.RGBA{255, 255, 0, 255}}, {"white", color.RGBA{255, 255, 255, 255}},
	}, nil)
	// The first frame is no board, and white is not on the second.
	_, layout := draw(firstDeal, 40)
	if reading := reader.Read(image.NewRGBA(layout.Region), layout); !reading.Hidden || reading.Grid.Count(sdk.Unknown) != 36 {
		t.Errorf("a black picture gave %+v", reading)
	}
	expect(t, reader, firstDeal, firstDeal)
	deal := strings.Replace(secondDeal, "g", "w", 4)
	expect(t, reader, strings.Replace(deal, "r", "o", 1), strings.Replace(deal, "r", "?", 1))

	reader = newReader(t, []vision.Swatch{{"black", color.RGBA{A: 255}}, {"empty", color.RGBA{200, 150, 80, 255}}, {"white", color.RGBA{255, 255, 255, 255}}}, nil)
	expect(t, reader, bareBoard, bareBoard)
	expect(t, reader, midGame, midGame)
}

func TestMotion(t *testing.T) {
	reader := readerOf(t, gemModel(t))
	picture, layout := draw(firstDeal, 40)
	reader.Read(picture, layout)
	for name, frame := range map[string]*image.RGBA{"the same frame": picture, "noise": sketch.Noisy(picture, 6, 1)} {
		if reading := reader.Read(frame, layout); reading.Motion != 0 || slices.Contains(reading.Changed, true) {
			t.Errorf("%s gave a motion of %v", name, reading.Motion)
		}
	}
	next := "gr" + firstDeal[2:]
	if reading := expect(t, reader, next, next); reading.Motion != 2.0/36 || !reading.Changed[0] || !reading.Changed[1] {
		t.Errorf("a swap gave a motion of %v in %v", reading.Motion, reading.Changed)
	}
}

func TestSlowDriftIsFollowedAndSuddenDimmingIsNot(t *testing.T) {
	for deal, model := range map[string]*vision.Model{secondDeal: gemModel(t), midGame: learnFrom(t, visiontest.Stones, nil, bareBoard, midGame)} {
		reader := readerOf(t, model)
		picture, layout := draw(deal, 40)
		for dusk := 0.0; dusk < 0.42; dusk += 0.02 {
			reading := reader.Read(sketch.Lit(picture, 1-dusk/2, 1-dusk*3/4, 1-dusk), layout)
			if got := spell(reader, reading); got != deal || reading.Refusal != "" {
				t.Fatalf("at dusk %.2f, read %s as %s (%s)", dusk, deal, got, reading.Refusal)
			}
		}
		expect(t, reader, deal, deal)
		if reading := reader.Read(sketch.Lit(picture, 0.6, 0.6, 0.6), layout); !reading.Hidden {
			t.Errorf("a dimmed board gave %s", spell(reader, reading))
		}
		expect(t, reader, deal, deal)
	}
}

func TestHolesUnsettleUntilTolerated(t *testing.T) {
	reader, holed := readerOf(t, gemModel(t)), ".."+firstDeal[2:]
	if reading := reader.Read(draw(holed, 40)); reading.Refusal == "" || reading.Hidden {
		t.Fatalf("holes gave %+v", reading)
	}
	reader.Tolerate()
	if reading := expect(t, reader, ".."+secondDeal[2:], ".."+secondDeal[2:]); reading.Refusal != "" {
		t.Errorf("still unsettled: %s", reading.Refusal)
	}
}

func TestANewKindIsOfferedButASpecialPieceIsNot(t *testing.T) {
	reader := readerOf(t, gemModel(t))
	for _, deal := range []string{strings.Replace(firstDeal, "b", "w", 2), strings.Replace(secondDeal, "b", "w", 2)} {
		reader.Read(draw(deal, 40))
		if novelty, ok := reader.Novel(); ok {
			t.Fatalf("offered %v", novelty.Swatch)
		}
	}
	deal := strings.Replace(secondDeal, "g", "o", 6)
	reader.Read(draw(deal, 40))
	novelty, ok := reader.Novel()
	if !ok || novelty.Name != "orange" || len(novelty.Cells) != 6 {
		t.Fatalf("offered %v at %v", novelty.Swatch, novelty.Cells)
	}
	expect(t, readerOf(t, novelty.Model), deal, deal)

	twin := novelty.Cluster
	twin.Name = "twin"
	reader = readerOf(t, must(t)(novelty.Model.Adopt(twin)))
	expect(t, reader, deal, strings.ReplaceAll(deal, "o", "?"))
	if novelty, ok := reader.Novel(); ok {
		t.Errorf("pieces that two kinds share are offered as %v", novelty.Swatch)
	}
}

func TestPiecesThatStayInALineAreNoKind(t *testing.T) {
	const lined, moved, scattered = "rgbyrg boooyb gyrbgo orgyrb byobgy rgbyro", "gybyrg boooyb gyrbgo orgyrb byobgy rgbyro", "gyoyrg bobryb gyrbgo orgyrb byobgy rgbyro"
	for _, c := range []struct {
		deals []string
		want  bool
	}{{[]string{lined}, false}, {[]string{lined, lined, scattered}, true}, {[]string{lined, moved, scattered}, false}} {
		reader, offered := readerOf(t, gemModel(t)), false
		for _, deal := range c.deals {
			reader.Read(draw(deal, 40))
			_, offered = reader.Novel()
		}
		if offered != c.want {
			t.Errorf("after %q, a kind is offered: %v", c.deals, offered)
		}
	}
}

func TestStonesAreAdoptedInPlay(t *testing.T) {
	reader := readerOf(t, learnFrom(t, visiontest.Stones, nil, bareBoard))
	for _, board := range []string{"x" + bareBoard[1:], "xw" + bareBoard[2:]} {
		reader.Read(draw(board, 40))
		novelty, ok := reader.Novel()
		if !ok {
			t.Fatalf("nothing new on %s", board)
		}
		reader = readerOf(t, novelty.Model)
	}
	expect(t, reader, midGame, midGame)
}

func TestAStoneLearntUnderAMarkGetsItsPlainLook(t *testing.T) {
	model := learnFrom(t, visiontest.Stones, nil, bareBoard, "xw"+bareBoard[2:])
	picture, layout := draw("xw"+bareBoard[2:], 40)
	for i := range picture.Pix {
		if i%4 == 2 && picture.Pix[i] < 20 {
			picture.Pix[i] = 200 // the black stone is blue without its mark
		}
	}
	reader := readerOf(t, model)
	reader.Read(draw("xw"+bareBoard[2:], 40))
	reader.Read(picture, layout)
	if novelty, ok := reader.Novel(); !ok || !novelty.Needed || novelty.Name != "black" {
		t.Errorf("offered %v, needed %v", novelty.Swatch, novelty.Needed)
	}
}

func TestAnnotateDrawsOnACopy(t *testing.T) {
	reader := readerOf(t, gemModel(t))
	picture, layout := draw("wgb gby byr", 40)
	before := slices.Clone(picture.Pix)
	out := vision.Annotate(picture, layout, reader.Read(picture, layout).Reading, reader.Kinds())
	framed := func(x int) bool {
		corner := layout.Cell(sdk.Cell{X: x}).Min
		return out.RGBAAt(corner.X+2, corner.Y+2).R == 255
	}
	if !slices.Equal(before, picture.Pix) || out.Rect != picture.Rect || !framed(0) || framed(1) {
		t.Error("want the picture untouched, and only the unknown cell framed in the copy")
	}
}

// BenchmarkRead reads a 704×704 board of 8×8, on which every cell changes or none does. The cells
// recur, as in play.
func BenchmarkRead(b *testing.B) {
	const deal = "rgbyrgby gbyrgyrb brrgybgr ygbbrryb rbygygrg gyrbgbyr brgybrbg rbyrgygy"
	first, layout := draw(deal, 88)
	second, _ := draw(strings.NewReplacer("r", "g", "g", "b", "b", "y", "y", "r").Replace(deal), 88)
	for name, frames := range map[string][2]*image.RGBA{"changed": {first, second}, "still": {first, first}} {
		b.Run(name, func(b *testing.B) {
			reader := readerOf(b, gemModel(b))
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				reader.Read(frames[i%2], layout)
			}
		})
	}
}
