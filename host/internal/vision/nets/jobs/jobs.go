// Package jobs says what each net of package nets is to learn from drawn screens. Its program
// writes their weights:
//
//	go run -tags tuner ./host/internal/vision/nets/trainer scanner
package jobs

import (
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/train"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// ByName returns each net's job by the name of its weights. Its net has none yet.
var ByName = map[string]func(sketch.Dice) train.Job{"scanner": scannerJob, "surveyor": surveyorJob, "encoder": encoderJob}

// A pool hands out each example several times on average, since drawing one costs more than
// learning from it.
type pool[T any] struct {
	dice     sketch.Dice
	draw     func(sketch.Dice) T
	uses     float64
	examples []T
}

const poolSize = 6000

func (p *pool[T]) next() T {
	if len(p.examples) < poolSize && (len(p.examples) < 200 || p.dice.Chance(1/p.uses)) {
		p.examples = append(p.examples, p.draw(p.dice))
	}
	i := p.dice.IntN(len(p.examples))
	if len(p.examples) == poolSize && p.dice.Chance(1/p.uses) {
		p.examples[i] = p.draw(p.dice)
	}
	return p.examples[i]
}

// A filter gives an example other colours each time that it is used.
type filter struct {
	order  [3]int
	values [3][256]uint8
}

func newFilter(d sketch.Dice) *filter {
	f := &filter{order: [3]int(d.Perm(3))}
	if d.Chance(0.4) {
		f.order = [3]int{0, 1, 2}
	}
	gain, lift := d.Between(0.8, 1.15), d.Between(-10, 14)
	if d.Chance(0.12) {
		gain = d.Between(0.55, 1.5)
	}
	for c := range f.values {
		own := gain * d.Between(0.94, 1.06)
		for v := range f.values[c] {
			f.values[c][v] = uint8(min(max(float64(v)*own+lift, 0), 255))
		}
	}
	return f
}

// put writes a pixel into a net's input.
func (f *filter) put(to []float32, pixel []uint8) {
	for c, from := range f.order {
		to[c] = nn.Level(f.values[c][pixel[from]])
	}
}

// apply returns a cell in the filter's colours, and perhaps mirrored.
func (f *filter) apply(cell *patch.Pixels, mirrored bool) (out patch.Pixels) {
	for bin := range cell {
		to := bin
		if mirrored {
			to += patch.Side - 1 - 2*(bin%patch.Side)
		}
		for c, from := range f.order {
			out[to][c] = f.values[c][cell[bin][from]]
		}
	}
	return out
}

// squared returns half the square of an error, times weight, and sets its slope.
func squared(value float32, slope *float32, truth, weight float64) float64 {
	off := float64(value) - truth
	*slope = float32(weight * off)
	return weight * off * off / 2
}

func mean(sums []float64, count int) []float64 {
	for i := range sums {
		sums[i] /= float64(count)
	}
	return sums
}
