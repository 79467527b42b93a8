package jobs

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/synth"
	"github.com/gridpilot/gridpilot/sdk"
)

// A scanExample is a picture at some scale. Its level has no cells unless they are of a pitch
// that the scanner is to see.
type scanExample struct {
	picture      *image.RGBA
	level        synth.Level
	start, pitch [2]float64
}

func newScanExample(d sketch.Dice) scanExample {
	switch d.IntN(20) {
	case 0:
		picture := d.Desktop(520, 520).RGBA
		for range d.From(1, 3) {
			picture = nets.Halve(picture)
		}
		return scanExample{picture: picture}
	case 1, 2: // too coarse
		return scanExample{picture: synth.NewGame(d, d.Between(21, 34), 1).Picture.RGBA}
	case 3: // too fine
		return scanExample{picture: nets.Halve(nets.Halve(synth.NewGame(d, d.Between(14, 19), 4).Picture.RGBA))}
	}
	pitch, scale := nets.LeastPitch*math.Exp(d.Between(-0.1, 0.8)), 2.0
	if pitch < 10 && d.Chance(0.3) {
		scale = 4
	}
	g := synth.NewGame(d, scale*pitch, 2.5)
	picture := nets.Halve(synth.Spoil(d, g.Picture.RGBA))
	if scale == 4 {
		picture = nets.Halve(picture)
	}
	return scanExample{picture, g.Level, [2]float64{g.Left / scale, g.Top / scale}, [2]float64{pitch, g.Height / scale}}
}

// A crop is a part of an example, which may be mirrored and turned.
type crop struct {
	scanExample
	corner image.Point
	// sign is -1 for each axis of the example that runs backwards, and turned swaps the axes.
	sign   [2]int
	turned int
}

const cropSide = 80

func newCrop(d sketch.Dice, e scanExample) crop {
	c, size := crop{scanExample: e, sign: [2]int{1 - 2*d.IntN(2), 1 - 2*d.IntN(2)}, turned: d.IntN(2)}, e.picture.Rect.Size()
	from := func(size, sign int) int {
		return d.From(min(size-cropSide, 0)-4, max(size-cropSide, 0)+4) + cropSide*(1-sign)/2
	}
	c.corner = image.Pt(from(size.X, c.sign[0]), from(size.Y, c.sign[1]))
	return c
}

// source returns the point of the example that a point of the crop shows.
func (c crop) source(x, y float64) [2]float64 {
	at := [2]float64{x, y}
	return [2]float64{float64(c.corner.X) + float64(c.sign[0])*at[c.turned], float64(c.corner.Y) + float64(c.sign[1])*at[1-c.turned]}
}

func (c crop) put(input *nn.Tensor, n int, f *filter) {
	for y := range cropSide {
		row := input.Row(n, y)
		clear(row)
		for x := range cropSide {
			at := c.source(float64(x)+0.5, float64(y)+0.5)
			if p := image.Pt(int(math.Floor(at[0])), int(math.Floor(at[1]))); p.In(c.picture.Rect) {
				f.put(row[3*x:], c.picture.Pix[c.picture.PixOffset(p.X, p.Y):])
			}
		}
	}
}

// score adds the losses of one answer: for the board, the phase and the pitch.
func (c crop) score(x, y int, out, slopes []float32, losses []float64) {
	const phaseWeight, pitchWeight = 2, 12
	at, cell, on := c.source(float64(x*nets.ScanStride+nets.ScanOffset), float64(y*nets.ScanStride+nets.ScanOffset)), [2]float64{}, false
	if c.level.Cols > 0 {
		cell = [2]float64{(at[0] - c.start[0]) / c.pitch[0], (at[1] - c.start[1]) / c.pitch[1]}
		on = min(cell[0], cell[1]) >= 0 && int(cell[0]) < c.level.Cols && int(cell[1]) < c.level.Rows &&
			c.level.Cells[int(cell[1])*c.level.Cols+int(cell[0])].Piece != sdk.Wall
	}
	loss, slope := train.Logistic(out[nets.ScanBoard], on)
	losses[0], slopes[nets.ScanBoard] = losses[0]+loss, slope
	for axis := 0; on && axis < 2; axis++ {
		dir := axis ^ c.turned
		sin, cos := math.Sincos(2 * math.Pi * (cell[axis] - 0.5) * float64(c.sign[axis]))
		for n, truth := range [2]float64{cos, sin} {
			losses[1] += squared(out[nets.ScanPhase+2*dir+n], &slopes[nets.ScanPhase+2*dir+n], truth, phaseWeight)
		}
		losses[2] += squared(out[nets.ScanPitch+dir], &slopes[nets.ScanPitch+dir], math.Log(c.pitch[axis]/nets.MiddlePitch), pitchWeight)
	}
}

func scannerJob(d sketch.Dice) train.Job {
	examples := pool[scanExample]{dice: d, draw: newScanExample, uses: 8}
	return train.Job{
		Net: nets.ScannerShape(), Batch: 2, Width: cropSide, Height: cropSide, Passes: 6, Steps: 6000, Rate: 0.005,
		Draw: func(input *nn.Tensor) train.Loss {
			crops := make([]crop, input.Batch)
			for n := range crops {
				crops[n] = newCrop(d, examples.next())
				crops[n].put(input, n, newFilter(d))
			}
			return func(output, slopes *nn.Tensor) []float64 {
				losses := make([]float64, 3)
				for n, c := range crops {
					for i := range output.Width * output.Height {
						x, y := i%output.Width, i/output.Width
						c.score(x, y, output.At(n, x, y), slopes.At(n, x, y), losses)
					}
				}
				return mean(losses, len(crops)*output.Width*output.Height)
			}
		},
	}
}
