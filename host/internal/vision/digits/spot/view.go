package spot

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

// faint is added to a view's contrast before it is stretched, so that noise stays small.
const faint = 16

// A View lays a net's input over a picture.
type View struct {
	// X and Y are the place in the picture of the input's top left corner.
	X, Y float64
	// Step is how many pixels of the picture one of the input spans.
	Step float64
}

// Fill resamples the picture into the nth input of a batch, with its mean colour taken off and its
// contrast stretched. What lies outside the picture is zero.
func (v View) Fill(input *nn.Tensor, n int, picture *image.RGBA) {
	cols := filters(v.X, v.Step, input.Width, picture.Rect.Min.X, picture.Rect.Max.X)
	line := make([]float32, 4*picture.Rect.Dx())
	var sum [Channels]float32
	for y, rows := range filters(v.Y, v.Step, input.Height, picture.Rect.Min.Y, picture.Rect.Max.Y) {
		out := input.Row(n, y)
		clear(out)
		if len(rows.weights) == 0 {
			continue
		}
		clear(line)
		for i, weight := range rows.weights {
			for j, level := range picture.Pix[(rows.first+i)*picture.Stride:][:len(line)] {
				line[j] += weight * float32(level)
			}
		}
		for x, col := range cols {
			pixel := out[Channels*x:][:Channels]
			for i, weight := range col.weights {
				from := line[4*(col.first+i):][:3]
				pixel[0], pixel[1], pixel[2], pixel[3] = pixel[0]+weight*from[0], pixel[1]+weight*from[1], pixel[2]+weight*from[2], 1
			}
			for c := range sum {
				sum[c] += pixel[c]
			}
		}
	}
	if sum[3] > 0 {
		stretch(input.Data[input.Offset(n, 0, 0):][:Channels*input.Width*input.Height], [3]float32{sum[0] / sum[3], sum[1] / sum[3], sum[2] / sum[3]})
	}
}

// stretch takes the mean off the pixels that are in the picture, and scales them to within ±3.
func stretch(pixels []float32, mean [3]float32) {
	var most float32
	for i := 0; i < len(pixels); i += Channels {
		for c, level := range mean {
			pixels[i+c] -= level * pixels[i+3]
			if square := pixels[i+c] * pixels[i+c]; square > most {
				most = square
			}
		}
	}
	gain := float32(3 / (math.Sqrt(float64(most)) + faint))
	for i := 0; i < len(pixels); i += Channels {
		pixels[i], pixels[i+1], pixels[i+2] = gain*pixels[i], gain*pixels[i+1], gain*pixels[i+2]
	}
}

// A filter makes one sample of the pixels from first on. It has no weights outside the picture.
type filter struct {
	first   int
	weights []float32
}

// filters returns triangle filters for n samples along an axis on which the picture runs from lo
// up to hi. They count pixels from lo.
func filters(start, step float64, n, lo, hi int) []filter {
	all, reach := make([]filter, n), max(step, 1)
	weights := make([]float32, 0, n*int(2*reach+2))
	for i := range all {
		at := start + (float64(i)+0.5)*step - float64(lo)
		if at < 0 || at >= float64(hi-lo) {
			continue
		}
		first, from, sum := max(int(math.Ceil(at-0.5-reach)), 0), len(weights), float32(0)
		for p := first; p < hi-lo && float64(p)+0.5 < at+reach; p++ {
			weight := float32(1 - math.Abs(float64(p)+0.5-at)/reach)
			weights, sum = append(weights, weight), sum+weight
		}
		all[i] = filter{first, weights[from:]}
		for j := range all[i].weights {
			all[i].weights[j] /= sum
		}
	}
	return all
}
