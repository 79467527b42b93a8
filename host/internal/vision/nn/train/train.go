// Package train fits the weights of a net to examples that are drawn as it goes. A run depends
// only on its settings and on the processor's rounding. No released program imports it.
package train

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

// A Loss scores a net's output, and adds the slope of that score to a tensor of the same shape.
// It returns figures to report, of which the first is the score.
type Loss func(output, slopes *nn.Tensor) []float64

// A Job is a net, and what it is to learn.
type Job struct {
	Net *nn.Net
	// Batch pictures of Width and Height make a pass, and so many Passes a step.
	Batch, Width, Height, Passes int
	// Draw fills the input with examples, and returns the loss that goes with them.
	Draw  func(input *nn.Tensor) Loss
	Steps int
	// Rate is the highest rate of learning. About 0.004 suits a new net.
	Rate float64
	// Log gets the means of the loss's figures, twenty times in all.
	Log io.Writer
	// Checkpoint, if set, is called after each of those.
	Checkpoint func()
}

// Randomise gives a net the weights to start from.
func Randomise(net *nn.Net, random *rand.Rand) {
	for n, l := range net.Layers {
		spread := math.Sqrt(2 * float64(l.Out) / float64(len(l.Weights)))
		if n == len(net.Layers)-1 {
			spread /= 4
		}
		for i := range l.Weights {
			l.Weights[i] = float32(random.NormFloat64() * spread)
		}
	}
}

// Run changes the net's weights. The rate rises for a moment, and then falls evenly to nothing.
func (j Job) Run() {
	const warmUp, reports = 50, 20
	pass := j.Net.NewPass(j.Batch, j.Width, j.Height)
	back, optimiser, began := newBackward(j.Net, pass), newOptimiser(j.Net), time.Now()
	var figures []float64
	every := max(j.Steps/reports, 1)
	for step := 1; step <= j.Steps; step++ {
		for range j.Passes {
			loss := j.Draw(pass.Input())
			for i, figure := range loss(pass.Run(j.Batch), back.output()) {
				if i == len(figures) {
					figures = append(figures, 0)
				}
				figures[i] += figure / float64(every*j.Passes)
			}
			back.run()
		}
		optimiser.step(back.sums, float32(j.Rate*min(float64(step)/warmUp, 1-float64(step-1)/float64(j.Steps))))
		if step%every == 0 {
			_, _ = fmt.Fprintf(j.Log, "step %d, %v: %.4f\n", step, time.Since(began).Round(time.Second), figures)
			figures = nil
			if j.Checkpoint != nil {
				j.Checkpoint()
			}
		}
	}
}

// Logistic returns the cross-entropy of some log-odds against the truth, and its slope.
func Logistic(odds float32, truth bool) (loss float64, slope float32) {
	p := nn.Sigmoid(odds)
	if truth {
		return -math.Log(float64(p) + 1e-9), p - 1
	}
	return -math.Log(float64(1-p) + 1e-9), p
}

// Choice returns the cross-entropy of some scores against the index of the truth, times weight,
// and adds its slopes.
func Choice(scores, slopes []float32, truth int, weight float32) float64 {
	chances := append(make([]float32, 0, 32), scores...)
	nn.Softmax(chances)
	for i, p := range chances {
		slopes[i] += weight * p
	}
	slopes[truth] -= weight
	return -float64(weight) * math.Log(float64(chances[truth])+1e-9)
}
