package nets

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// An Aspect is one way in which two cells may be the same, whatever else differs.
type Aspect int

// The aspects.
const (
	SamePiece  Aspect = iota // the kind or the blocker, under any mark, cover or effect
	SameColour               // of two kinds, though one be a special piece of another shape
	SameSpecial
	SameCover
	SameFloor
	Aspects
)

// A Sort is what a cell seems to hold, judged by itself.
type Sort int

// The sorts.
const (
	Ordinary Sort = iota
	Decorated
	Covered
	Blocker
	Empty
	Displaced // a piece that is off its place, or shrunk
	Scenery
	Sorts
)

// Spans says where each aspect begins in the encoder's output: the logarithm of a variance, and then
// a point. After the last come the scores of the sorts, and then room for what only training uses.
var Spans = [Aspects + 1]int{0, 29, 38, 55, 68, 80}

const encoderOutputs = 96

// Two points are the same with the log-odds OddsBase - distance²/variance - OddsSpread·log(variance).
const (
	OddsBase   = 8
	OddsSpread = 2
)

// EncoderShape returns the encoder's net with no weights.
func EncoderShape() *nn.Net {
	return nn.New(encoderInputs,
		nn.Conv{Size: 4, Stride: 2, Pad: 1, Out: 32}, nn.Conv{Size: 3, Stride: 2, Pad: 1, Out: 48},
		nn.Conv{Size: 3, Out: 256}, nn.Conv{Size: 1, Out: 160}, nn.Conv{Size: 1, Out: 160}, nn.Conv{Size: 1, Out: encoderOutputs})
}

var encoderNet = trained("encoder", EncoderShape)

// encoderInputs are red, green and blue, and how much the light changes across and down, from
// which a net this small can tell which way stripes run.
const encoderInputs = 5

// FillEncoder makes a cell one picture of the encoder's input.
func FillEncoder(input *nn.Tensor, picture int, cell *patch.Pixels) {
	const scale = 1.0 / 80
	light := func(bin *[3]uint8) int32 { return int32(bin[0]) + int32(bin[1]) + int32(bin[2]) }
	var above [patch.Side]int32
	for x := range above {
		above[x] = light(&cell[x])
	}
	for y := range patch.Side {
		line, bins := (*[encoderInputs * patch.Side]float32)(input.Row(picture, y)), (*[patch.Side][3]uint8)(cell[y*patch.Side:])
		left := light(&bins[0])
		for x := range bins {
			bin, own, to := &bins[x], light(&bins[x]), (*[encoderInputs]float32)(line[encoderInputs*x:])
			*to = [encoderInputs]float32{
				levels[bin[0]], levels[bin[1]], levels[bin[2]], scale * float32(max(own-left, left-own)), scale * float32(max(own-above[x], above[x]-own)),
			}
			left, above[x] = own, own
		}
	}
}

// Features describe a cell, to be compared with another of the same game.
type Features [encoderOutputs]float32

// Odds returns the log-odds that two cells are the same in one aspect.
func (f *Features) Odds(other *Features, aspect Aspect) float32 {
	allowed, used := f.compare(other, aspect)
	return allowed - used
}

// Gap returns how far two cells are apart in one aspect, where 1 is at even odds.
func (f *Features) Gap(other *Features, aspect Aspect) float64 {
	allowed, used := f.compare(other, aspect)
	return math.Sqrt(float64(used / max(allowed, 1)))
}

func (f *Features) compare(other *Features, aspect Aspect) (allowed, used float32) {
	a := f[Spans[aspect]:Spans[aspect+1]]
	b := other[Spans[aspect]:][:len(a)]
	var distance float32
	for i := 1; i < len(a); i++ {
		distance += (a[i] - b[i]) * (a[i] - b[i])
	}
	variance := a[0] + b[0]
	return OddsBase - OddsSpread*roughLog(variance), distance / variance
}

// roughLog is the natural logarithm to within 0.03, from the bits of a float.
func roughLog(v float32) float32 {
	return (float32(math.Float32bits(v))/(1<<23) - 126.957) * math.Ln2
}

// Chance returns how likely the cell is of a sort.
func (f *Features) Chance(s Sort) float32 { return f[Spans[Aspects]+int(s)] }

// An Encoder is for one goroutine. The zero value is ready for use.
type Encoder struct{ pass *nn.Pass }

// Encode returns the features of each cell.
func (e *Encoder) Encode(cells ...*patch.Pixels) []Features {
	const batch = 24
	if e.pass == nil {
		e.pass = encoderNet().NewPass(batch, patch.Side, patch.Side)
	}
	all := make([]Features, len(cells))
	for first := 0; first < len(cells); first += batch {
		some := cells[first:min(first+batch, len(cells))]
		for n, cell := range some {
			FillEncoder(e.pass.Input(), n, cell)
		}
		out := e.pass.Run(len(some))
		for n := range some {
			f := &all[first+n]
			*f = Features(out.At(n, 0, 0))
			for _, at := range Spans[:Aspects] {
				f[at] = float32(math.Exp(float64(f[at])))
			}
			nn.Softmax(f[Spans[Aspects]:][:Sorts])
		}
	}
	return all
}
