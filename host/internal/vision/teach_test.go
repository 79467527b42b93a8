package vision_test

import (
	"flag"
	"image"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/synth"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

var games = flag.Uint64("games", 12, "how many generated games to teach")

// layered has one of everything that can be taught, with each mark on the first kind.
const layered = `special: -|o.../....../....../....../....../......
cover: ....../1...../....../....../....../......
under: ....../....../2...../....../....../......
AAABCD
ABCDAB
ACDBBC
1*BACD
@DCBAB
BADCDC`

// show draws a position in the art of a game.
func show(t testing.TB, game *visiontest.LevelGame, text string) example {
	t.Helper()
	truth, err := sdk.ParsePosition(text)
	if err != nil {
		t.Fatal(err)
	}
	level := synth.Plain(truth.Grid.Cols, truth.Grid.Rows)
	special, _ := truth.Layer(sdk.Special)
	cover, _ := truth.Layer(sdk.Cover)
	under, _ := truth.Layer(sdk.Under)
	for i, piece := range truth.Grid.Pieces {
		level.Cells[i] = synth.Cell{Piece: piece, Special: special.Pieces[i], Cover: cover.Pieces[i], Under: under.Pieces[i]}
	}
	stage := game.StageOf(level)
	return example{picture: stage.Draw(level), layout: stage.Layout, truth: truth}
}

// One example of each mark is taught, on the first kind. It is then looked for on the others.
func TestOneExampleGoesFar(t *testing.T) {
	const elsewhere = `special: -|o.../....../....../....../....../...o-|
cover: ....../111.../....../....../....../......
under: ....../....../222.../....../....../......
BCDABC
BCDCAB
CDBABC
ABAC1*
@DCBAB
BADCDB`
	var all tally
	for seed := range *games {
		game := visiontest.NewLevelGame(seed, 40, 70)
		all.read(t, teachAll(t, nil, show(t, game, layered)), show(t, game, elsewhere))
	}
	t.Log(&all)
	const marked = 9 // pieces with a special mark or a cover, in each game
	if wrong := all.pieces - all.right; 4*wrong > marked*int(*games) || 20*all.rightFloors < 19*all.pieces || 100*all.misnamed > all.pieces {
		t.Errorf("want three in four marked pieces right: %v", all.faults)
	}
}

func TestALaterLessonCorrectsAnEarlierOne(t *testing.T) {
	e := show(t, visiontest.NewLevelGame(1, 50, 50), layered)
	model := teachAll(t, nil, e)
	crate, striped := sdk.Cell{Y: 3}, sdk.Cell{}
	model = must(t)(model.Teach(e.picture, e.layout,
		vision.Lesson{Cell: crate, Piece: '3'},
		vision.Lesson{Cell: striped, Kind: model.Palette()[0].Name, Marks: map[sdk.Layer]sdk.Piece{sdk.Special: 'x'}}))
	data, err := model.Encode()
	if err != nil {
		t.Fatal(err)
	}
	model = must(t)(vision.ParseModel(data))
	if got := readerOf(t, model).Read(e.picture, e.layout); got.Grid.At(crate) != '3' || got.Layers.At(sdk.Special, striped) != 'x' {
		t.Errorf("read\n%vwith %v", got.Grid, got.Layers)
	}
}

// BenchmarkLevel reads a 704×704 board of 9×9 with layers, on which every free cell changes. With
// "recurring", it has shown those cells before, as it soon has in play.
func BenchmarkLevel(b *testing.B) {
	game := visiontest.NewLevelGame(1, 704.0/9, 704.0/9)
	stage := game.Stage(9, 9)
	var model *vision.Model
	for range 3 {
		deal := stage.Deal(4, 0)
		model = teachAll(b, model, example{picture: stage.Draw(deal), layout: stage.Layout, truth: deal.Position()})
	}
	var frames []*image.RGBA
	for range 120 {
		frames = append(frames, stage.Draw(stage.Deal(4, 0)))
	}
	b.Run("recurring", func(b *testing.B) {
		reader := readerOf(b, model)
		for i := 0; b.Loop(); i++ {
			reader.Read(frames[i%2], stage.Layout)
		}
	})
	b.Run("new", func(b *testing.B) {
		reader := readerOf(b, model)
		for i := range frames { // more different cells than the reader remembers
			frames[i] = sketch.Noisy(frames[i], 3, uint64(i))
		}
		for i := 0; b.Loop(); i++ {
			reader.Read(frames[i%len(frames)], stage.Layout)
		}
	})
}

func TestATaughtPictureReadsAsItWasTaught(t *testing.T) {
	var all tally
	for seed := range uint64(40) {
		game := visiontest.NewLevelGame(seed, 40, 70)
		stage := game.Stage(7, 7)
		var model *vision.Model
		for range 2 {
			deal := stage.Deal(4, 0)
			e := example{picture: stage.Draw(deal), layout: stage.Layout, truth: deal.Position()}
			model = teachAll(t, model, e)
			all.read(t, model, e)
		}
	}
	t.Log(&all)
	if 1000*all.right < 999*all.pieces || 100*all.rightFloors < 97*all.pieces {
		t.Errorf("%v: %v", &all, all.faults)
	}
}
