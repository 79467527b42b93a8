//go:build tuner

// Command trainer fits the net of package faces to cells that it draws, with digits in the fonts
// of some folders. ../../digits/trainer/train.sh fetches the fonts and runs it.
//
//	trainer [-steps N] -o weights.bin FOLDER...
package main

import (
	"flag"
	"image"
	"log"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/faces"
	"github.com/gridpilot/gridpilot/host/internal/vision/faces/facetest"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

const batch, passes = 16, 4

func main() {
	steps := flag.Int("steps", 16000, "steps of training")
	out := flag.String("o", "weights.bin", "the `file` to write")
	flag.Parse()
	families, err := lettering.LoadFamilies(flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	d, net := sketch.NewDice(1), faces.NewNet()
	train.Randomise(net, d.Rand)
	train.Job{
		Net: net, Batch: batch, Width: faces.Side, Height: faces.Side, Passes: passes, Steps: *steps, Rate: 0.004, Log: os.Stderr,
		Draw: func(input *nn.Tensor) train.Loss {
			truths := make([]faces.Class, batch)
			for n := range truths {
				family := families[d.IntN(len(families))]
				var picture *image.RGBA
				picture, truths[n] = example(d, family[d.IntN(len(family))])
				faces.Fill(input, n, picture, picture.Rect)
			}
			return loss(truths)
		},
		Checkpoint: func() {
			if err := os.WriteFile(*out, net.Encode(), 0o644); err != nil {
				log.Fatal(err)
			}
		},
	}.Run()
}

// loss reports the cross-entropy, and the share of cells that are named wrongly.
func loss(truths []faces.Class) train.Loss {
	return func(output, slopes *nn.Tensor) []float64 {
		var entropy, wrong float64
		for n, truth := range truths {
			scores := output.At(n, 0, 0)[:faces.Classes]
			entropy += train.Choice(scores, slopes.At(n, 0, 0), int(truth), 1.0/batch)
			if scores[truth] < slices.Max(scores) {
				wrong += 1.0 / batch
			}
		}
		return []float64{entropy, wrong}
	}
}

// example draws one cell, as a grid that is a little off would cut it out.
func example(d sketch.Dice, face *lettering.Face) (*image.RGBA, faces.Class) {
	side := int(13 * math.Exp2(d.Between(0, 1.6)))
	pitch, c := float64(side), sketch.Canvas{RGBA: image.NewRGBA(image.Rect(0, 0, side, side))}
	tile, left, top := facetest.NewTile(d, pitch), pitch*d.Between(-0.09, 0.09), pitch*d.Between(-0.09, 0.09)
	if d.Chance(0.6) {
		left, top = math.Round(left), math.Round(top)
	}
	if d.Chance(0.09) {
		astray(d, c, tile, face)
		return lettering.Worn(d, c.RGBA), faces.Astray
	}
	if d.Chance(0.2) {
		tile.Seam = tile.Face.Towards(tile.Seam, d.Between(-0.3, 0.4))
	}
	tile.Draw(c, c.Rect, left, top, pitch)
	if d.Chance(0.1) {
		grain, depth, size := tile.Face.Lit(-0.5), d.Between(0, 0.15), d.Between(1, 5)
		phase := d.Between(0, 99)
		c.Shade(c.Rect, func(x, y float64) (sketch.Paint, float64) {
			return grain, depth * (1 + math.Sin(x/size+phase+2*math.Sin(y/size))*math.Sin(y/size*1.3+phase))
		})
	}
	spot := facetest.Spot{Canvas: c, X: left + pitch*d.Between(0.45, 0.55), Y: top + pitch*d.Between(0.44, 0.56), Pitch: pitch, Ground: tile.Face}
	class := faces.Class(min(d.IntN(10), d.From(1, 15))) // the low digits are the commonest, and 1 the hardest
	switch n := d.IntN(100); {
	case n < 12:
		class = faces.Plain
	case n < 36:
		class = faces.Picture
		spot.Picture(d, face)
	case n < 48:
		spot.Blocks(d, int(class), max(spot.Height(d), 8))
	default:
		spot.Write(d, face, strconv.Itoa(int(class)), spot.Height(d))
	}
	return lettering.Worn(d, c.RGBA), class
}

// astray draws tiles that are off the grid or smaller than it, words, or the edge of a panel.
func astray(d sketch.Dice, c sketch.Canvas, tile facetest.Tile, face *lettering.Face) {
	pitch := float64(c.Rect.Dx())
	off := [2]float64{d.Between(0.27, 0.73), d.Float64()}
	if d.Chance(0.5) {
		off[0], off[1] = off[1], off[0]
	}
	spot := facetest.Spot{Canvas: c, X: pitch * (off[0] - 0.5), Y: pitch * d.Between(0.2, 0.8), Pitch: pitch, Ground: tile.Face}
	switch d.IntN(5) {
	case 0:
		tile.Draw(c, c.Rect, off[0]*pitch, off[1]*pitch, pitch*d.Between(0.25, 0.6))
	case 1:
		c.Fill(c.Rect, tile.Face)
		spot.X = pitch * d.Float64()
		spot.Write(d, face, lettering.Label(d)+lettering.Label(d), max(pitch*d.Between(0.25, 0.6), 6))
	case 2:
		tile.Draw(c, c.Rect, 0, 0, pitch)
		cover := c.Rect.Add(image.Pt(int(pitch*d.Between(0.27, 0.73))*(2*d.IntN(2)-1), 0))
		if d.Chance(0.5) {
			cover = image.Rect(cover.Min.Y, cover.Min.X, cover.Max.Y, cover.Max.X)
		}
		c.Fill(cover, tile.Seam)
	default:
		tile.Draw(c, c.Rect, off[0]*pitch, off[1]*pitch, pitch*d.Between(1, 1.5))
	}
}
