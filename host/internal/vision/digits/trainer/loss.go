//go:build tuner

package main

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
)

// A reach is how far from a character's middle, and from the usual size, a place may be.
type reach struct{ x, y, octaves float64 }

// Within near the net must find a character, and beyond far it must not. Between them it need
// only describe it.
var near, far = reach{1.25, 1.75, 0.34}, reach{2.25, 3.25, 0.55}

func (r reach) holds(dx, dy, octaves float64) bool {
	return math.Abs(dx) <= r.x && math.Abs(dy) <= r.y && math.Abs(octaves) <= r.octaves
}

// A tally sums the losses of a batch, and counts the digits and those that were misnamed.
type tally struct{ presence, class, place, described, digits, misnamed float64 }

// loss reports the loss of each part for one character, and the share of digits misnamed.
func loss(examples []example) train.Loss {
	return func(output, slopes *nn.Tensor) []float64 {
		var t tally
		for n, e := range examples {
			for row := range output.Height {
				for col := range output.Width {
					t.add(e, float64(spot.Stride*col+spot.Window/2), float64(spot.Stride*row+spot.Window/2), output.At(n, col, row), slopes.At(n, col, row))
				}
			}
		}
		n := max(t.described, 1)
		return []float64{(t.presence + t.class + t.place) / n, t.presence / n, t.class / n, t.place / n, t.misnamed / max(t.digits, 1)}
	}
}

// add scores the answer at one place.
func (t *tally) add(e example, x, y float64, out, slopes []float32) {
	c := char{x: math.Inf(1)}
	for _, other := range e.chars {
		if math.Abs(other.x-x) < math.Abs(c.x-x) {
			c = other
		}
	}
	dx, dy, octaves := c.x-x, e.y-y, math.Log2(e.height/spot.Height)
	within, beyond := near.holds(dx, dy, octaves), !far.holds(dx, dy, octaves)
	if c.vague && !beyond {
		return
	}
	if within || beyond {
		loss, slope := train.Logistic(out[spot.OutPresent], within)
		t.presence, slopes[spot.OutPresent] = t.presence+loss, slope
	}
	if beyond {
		return
	}
	scores := out[spot.OutClass:][:spot.Classes]
	t.class += train.Choice(scores, slopes[spot.OutClass:], int(c.class), 1)
	t.described++
	if within && c.class.Digit() {
		t.digits++
		if slices.Max(scores) > scores[c.class] {
			t.misnamed++
		}
	}
	for i, truth := range []float64{dx / spot.Stride, dy / spot.Stride, 4 * octaves, 4 * c.width / spot.Height} {
		const weight = 0.4
		miss := out[spot.OutX+i] - float32(truth)
		t.place, slopes[spot.OutX+i] = t.place+float64(weight*miss*miss/2), weight*min(max(miss, -1), 1)
	}
}
