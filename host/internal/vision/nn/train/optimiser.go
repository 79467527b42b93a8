package train

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/gemm"
)

const (
	momentum    = 0.9
	memory      = 0.99 // of Adam's mean square
	weightDecay = 0.03
)

// An optimiser moves hidden layers by Muon, which takes the orthogonal part of the momentum and
// needs about half the steps, and all else by Adam.
type optimiser struct {
	net            *nn.Net
	means, squares [][]float32
	steps          int
}

func newOptimiser(net *nn.Net) *optimiser {
	o := &optimiser{net: net}
	for _, values := range net.Parameters() {
		o.means, o.squares = append(o.means, make([]float32, len(values))), append(o.squares, make([]float32, len(values)))
	}
	return o
}

// step moves the parameters against their gradients, which it clears.
func (o *optimiser) step(gradients [][]float32, rate float32) {
	o.steps++
	for i, values := range o.net.Parameters() {
		update, layer, isWeights := gradients[i], i/2, i%2 == 0
		for j, g := range update {
			o.means[i][j] += (1 - momentum) * (g - o.means[i][j])
		}
		if isWeights && layer > 0 && layer < len(o.net.Layers)-1 {
			muon(update, o.means[i], o.net.Layers[layer].Out)
		} else {
			o.adam(update, o.means[i], o.squares[i])
		}
		for j, u := range update {
			values[j] -= rate * (u + weightDecay*values[j])
		}
		clear(update)
	}
}

// adam turns a gradient into an update.
func (o *optimiser) adam(gradient, means, squares []float32) {
	unbias := math.Sqrt(1-math.Pow(memory, float64(o.steps))) / (1 - math.Pow(momentum, float64(o.steps)))
	for j, g := range gradient {
		squares[j] += (1 - memory) * (g*g - squares[j])
		gradient[j] = means[j] * float32(unbias/(math.Sqrt(float64(squares[j]))+1e-9))
	}
}

// muon turns the gradient of a matrix into an update of about the size of Adam's, by five steps
// of a Newton-Schulz iteration.
func muon(x, means []float32, width int) {
	const a, b, c = 3.4445, -4.7750, 2.0315
	var norm float64
	for j, g := range x {
		x[j] = (1-momentum)*g + momentum*means[j]
		norm += float64(x[j]) * float64(x[j])
	}
	scale(x, float32(1/(math.Sqrt(norm)+1e-12)))
	height := len(x) / width
	for range 5 {
		gram := multiply(x, gemm.Steps(width, 1), gemm.Steps(height, width), x, width)
		mix := multiply(gram, gemm.Steps(width, width), gemm.Steps(width, 1), gram, width)
		for j := range mix {
			mix[j] = b*gram[j] + c*mix[j]
		}
		for j, v := range multiply(x, gemm.Steps(height, width), gemm.Steps(width, 1), mix, width) {
			x[j] = a*x[j] + v
		}
	}
	scale(x, float32(0.2*math.Sqrt(float64(max(width, height)))))
}

func multiply(a []float32, rows, cols []int32, b []float32, width int) []float32 {
	p := gemm.Product{A: a, ARows: rows, ACols: cols, B: b, Width: width, C: make([]float32, len(rows)*width), CRows: gemm.Steps(len(rows), width)}
	p.Run()
	return p.C
}

func scale(values []float32, by float32) {
	for i := range values {
		values[i] *= by
	}
}
