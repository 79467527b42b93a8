package vision_test

import (
	"image"
	"image/color"
	"math"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

// gems gives the colour of each letter of a drawn board. 'p' is a paler red than 'r'.
var gems = map[sdk.Piece]color.RGBA{
	'r': {190, 45, 40, 255}, 'g': {50, 170, 70, 255}, 'b': {50, 90, 210, 255}, 'y': {225, 200, 50, 255},
	'o': {230, 125, 30, 255}, 'p': {215, 95, 90, 255}, 'x': {15, 15, 15, 255}, 'w': {240, 240, 240, 255},
}

const (
	firstDeal  = "rgbyrg gbyrgy brrgyb ygbbrr rbygyg gyrbgb"
	secondDeal = "ybgryb rrygbg gbbyrr yrgrby bgybgr rybgry"
	bareBoard  = "......... ......... ......... ......... ......... ......... ......... ......... ........."
	midGame    = "x........ ......... ......... ...xw.... ...wx.w.. ....x.... ......... ......... ........w"
)

func grid(text string) sdk.Grid {
	g, err := sdk.ParseGrid(text)
	if err != nil {
		panic(err)
	}
	return g
}

// draw paints shaded discs on a chequered board, or stones on a ruled one if the text has x, w or
// nothing but dots. The picture starts away from the origin, as a capture of a region does.
func draw(text string, pitch float64) (*image.RGBA, vision.Layout) {
	g, ruled := grid(text), strings.Trim(text, ".xw ") == ""
	region := image.Rect(0, 0, int(pitch*float64(g.Cols)), int(pitch*float64(g.Rows))).Add(image.Pt(-30, 70))
	picture := image.NewRGBA(region.Inset(-5))
	for y := range region.Dy() {
		for x := range region.Dx() {
			cell := sdk.Cell{X: int(float64(x) / pitch), Y: int(float64(y) / pitch)}
			dx, dy := (float64(x)+0.5)/pitch-float64(cell.X)-0.5, (float64(y)+0.5)/pitch-float64(cell.Y)-0.5
			shade := uint8(40 + 18*((cell.X+cell.Y)%2))
			c := color.RGBA{shade, shade, shade + 15, 255}
			if ruled {
				c = color.RGBA{215, 170, 100, 255}
				if min(math.Abs(dx), math.Abs(dy))*pitch <= 0.6 {
					c = color.RGBA{60, 40, 20, 255}
				}
			}
			if gem, ok := gems[g.At(cell)]; ok && math.Hypot(dx, dy) < 0.41 {
				lit := func(v uint8) uint8 { return uint8(min(float64(v)*(0.95-0.3*dy), 255)) }
				c = color.RGBA{lit(gem.R), lit(gem.G), lit(gem.B), 255}
			}
			picture.SetRGBA(region.Min.X+x, region.Min.Y+y, c)
		}
	}
	return picture, vision.Layout{Region: region, Rows: g.Rows, Cols: g.Cols}
}

func learnFrom(t testing.TB, looks sdk.Looks, typed []vision.Swatch, boards ...string) *vision.Model {
	t.Helper()
	var pictures []*image.RGBA
	var layout vision.Layout
	for _, text := range boards {
		var picture *image.RGBA
		picture, layout = draw(text, 40)
		pictures = append(pictures, picture)
	}
	model, err := vision.Learn(pictures, layout, looks, typed)
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func gemModel(t testing.TB) *vision.Model { return learnFrom(t, visiontest.Tiles, nil, firstDeal) }

func readerOf(t testing.TB, model *vision.Model) *policy.Reader {
	t.Helper()
	return newReader(t, model.Palette(), model)
}

// spell writes a reading with the first letter of each kind's name, as boards are drawn; black is
// x, and a wall is a dot as a gap is.
func spell(reader *policy.Reader, reading policy.Reading) string {
	pairs := []string{"\n", " ", string(sdk.Wall), "."}
	for _, kind := range reader.Kinds() {
		if kind.Piece != sdk.Empty {
			pairs = append(pairs, string(rune(kind.Piece)), strings.Replace(kind.Name, "black", "x", 1)[:1])
		}
	}
	return strings.TrimSpace(strings.NewReplacer(pairs...).Replace(reading.Grid.String()))
}

// expect draws a board, reads it, and compares.
func expect(t *testing.T, reader *policy.Reader, drawn, want string) policy.Reading {
	t.Helper()
	reading := reader.Read(draw(drawn, 40))
	if got := spell(reader, reading); got != want {
		t.Errorf("read %s\nwant %s", got, want)
	}
	return reading
}

func names(model *vision.Model) string {
	var all []string
	for _, swatch := range model.Palette() {
		all = append(all, swatch.Name)
	}
	return strings.Join(all, " ")
}
