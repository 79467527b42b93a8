package vision_test

import (
	"errors"
	"image"
	"image/color"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

func TestLearnNamesTheKindsByColour(t *testing.T) {
	model := gemModel(t)
	if got := names(model); got != "red yellow green blue" {
		t.Errorf("the kinds are %s", got)
	}
	if s := model.Separation(); s.Grade != "good" || s.A == s.B || s.Margin < 2 {
		t.Errorf("the separation is %+v", s)
	}
	expect(t, readerOf(t, model), secondDeal, secondDeal)
}

func TestLearnTellsLookAlikesApart(t *testing.T) {
	deal := strings.ReplaceAll(firstDeal, "y", "p")
	model := learnFrom(t, visiontest.Tiles, nil, deal)
	if s := model.Separation(); s.A != "dark-red" && s.B != "dark-red" || len(model.Palette()) != 4 {
		t.Errorf("the kinds are %s, and the closest %+v", names(model), s)
	}
	expect(t, readerOf(t, model), deal, strings.NewReplacer("r", "d", "p", "l").Replace(deal))
}

func TestLearnKeepsTypedSwatches(t *testing.T) {
	typed := []vision.Swatch{{"Saphir", color.RGBA{0, 0, 255, 255}}, {"green", color.RGBA{255, 0, 0, 255}}, {"violet", color.RGBA{200, 0, 255, 255}}}
	model := learnFrom(t, visiontest.Tiles, typed, firstDeal)
	if got := names(model); got != "Saphir green violet yellow green-2" || model.Palette()[0] != typed[0] {
		t.Errorf("the palette is %v", model.Palette())
	}
	expect(t, readerOf(t, model), "rby byr yrb", "gSy Syg ygS")
}

func TestLearnPassesOverASpecialPiece(t *testing.T) {
	deal := strings.Replace(firstDeal, "b", "w", 1)
	expect(t, readerOf(t, learnFrom(t, visiontest.Tiles, nil, deal)), deal, strings.ReplaceAll(deal, "w", "?"))
}

func TestLearnKnowsTheGapsOfAShapedBoard(t *testing.T) {
	const shaped = "..byrg.. .byrgyb. brrgybgr ygbbrryb rbygygrg gyrbgbyr .rgybrb. ..yrgy.."
	reading := expect(t, readerOf(t, learnFrom(t, visiontest.Tiles, nil, shaped)), shaped, shaped)
	if reading.Refusal != "" {
		t.Errorf("unsettled: %s", reading.Refusal)
	}
}

func TestLearnStones(t *testing.T) {
	const later = "......... .w....... ..x...... ...xw.... ...wxxw.. ....xw... ......... ......... x........"
	for name, boards := range map[string][]string{"both": {bareBoard, midGame}, "either order": {midGame, bareBoard}, "mid-game": {midGame}} {
		t.Run(name, func(t *testing.T) {
			model := learnFrom(t, visiontest.Stones, nil, boards...)
			if got := names(model); got != "empty black white" {
				t.Errorf("the kinds are %s", got)
			}
			expect(t, readerOf(t, model), later, later)
			expect(t, readerOf(t, model), bareBoard, bareBoard)
		})
	}
}

func TestLearnRefuses(t *testing.T) {
	board, layout := draw(firstDeal, 40)
	moved := func(change func(*vision.Layout)) vision.Layout { l := layout; change(&l); return l }
	desktop := visiontest.Desktop(1, 400, 400)
	onDesktop := vision.Layout{Region: desktop.Rect, Rows: 8, Cols: 8}
	for name, c := range map[string]struct {
		picture *image.RGBA
		layout  vision.Layout
		looks   sdk.Looks
		want    string
	}{
		"a blank":         {image.NewRGBA(board.Rect), layout, visiontest.Tiles, "no board"},
		"a blank, stones": {image.NewRGBA(board.Rect), layout, visiontest.Stones, "no board"},
		"a desktop":       {desktop, onDesktop, visiontest.Tiles, "no board"},
		"the wrong rows":  {board, moved(func(l *vision.Layout) { l.Rows, l.Cols = 7, 7 }), visiontest.Tiles, "no board"},
		"too many kinds":  {board, layout, sdk.Looks{MinKinds: 2, MaxKinds: 3}, "4 kinds"},
		"no rows":         {board, moved(func(l *vision.Layout) { l.Rows = 0 }), visiontest.Tiles, "rows"},
		"tiny cells":      {board, moved(func(l *vision.Layout) { l.Cols = 100 }), visiontest.Tiles, "too few"},
		"off the picture": {board, moved(func(l *vision.Layout) { l.Region = l.Region.Add(image.Pt(90, 0)) }), visiontest.Tiles, "inside"},
	} {
		_, err := vision.Learn([]*image.RGBA{c.picture}, c.layout, c.looks, nil)
		if e, ok := errors.AsType[*sdk.Error](err); !ok || !strings.Contains(e.Message, c.want) {
			t.Errorf("%s: got %v, want an error about %q", name, err, c.want)
		}
	}
}

// shadedDeal draws random diamonds with a light outline, on gold that darkens toward the bottom and the sides.
func shadedDeal(random *rand.Rand, colours []color.RGBA) (*image.RGBA, vision.Layout) {
	const side, pitch = 8, 64
	picture := image.NewRGBA(image.Rect(0, 0, side*pitch, side*pitch))
	deal := random.Perm(side * side)
	for i := range side * pitch * side * pitch {
		x, y := i%picture.Rect.Dx(), i/picture.Rect.Dx()
		edge := min(x, side*pitch-x, side*pitch-y)
		light := (1 - 0.45*float64(y)/(side*pitch)) * min(1, 0.2+float64(edge)/(0.6*pitch))
		c := color.RGBA{uint8(150 * light), uint8(128 * light), uint8(36 * light), 255}
		switch reach := max(x%pitch-pitch/2, pitch/2-x%pitch) + max(y%pitch-pitch/2, pitch/2-y%pitch); {
		case reach < 24:
			c = colours[deal[y/pitch*side+x/pitch]%len(colours)]
		case reach < 26:
			c = color.RGBA{c.R / 4, c.G / 4, c.B / 4, 255}
		case reach == 26:
			c = color.RGBA{240, 235, 210, 255}
		}
		picture.SetRGBA(x, y, c)
	}
	return picture, vision.Layout{Region: picture.Rect, Rows: side, Cols: side}
}

func TestAKindInShadowIsNoSecondKind(t *testing.T) {
	colours := []color.RGBA{{169, 91, 87, 255}, {171, 166, 86, 255}, {101, 169, 88, 255}, {96, 166, 165, 255}, {90, 103, 166, 255}}
	for seed := range uint64(30) {
		picture, layout := shadedDeal(rand.New(rand.NewPCG(seed, 0)), colours)
		model := must(t)(vision.Learn([]*image.RGBA{picture}, layout, visiontest.Tiles, nil))
		if len(model.Palette()) != len(colours) {
			t.Errorf("deal %d has the kinds %s", seed, names(model))
		}
	}
}
