package train

import (
	"math"
	"math/rand/v2"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

// Random returns weights to start from.
func Random(random *rand.Rand) *nnue.Weights {
	w := new(nnue.Weights)
	for _, part := range []struct {
		weights      []float32
		mean, spread float64
	}{
		{floats(&w.Shapes), 0, 0.12}, {floats(&w.Mix), 0.1, 0.15}, {floats(&w.MixBias), -0.05, 0}, {floats(&w.Region), 0, 0.15},
		{floats(&w.Hidden), 0, 0.05}, {floats(&w.HiddenBias), 0.1, 0}, {floats(&w.Second), 0, 0.2}, {floats(&w.SecondBias), 0.1, 0},
		{floats(&w.Output), 0, 0.2}, {floats(&w.Policy), 0, 0.02}, {floats(&w.PolicyBias), 0, 0.1},
	} {
		for i := range part.weights {
			part.weights[i] = float32(part.mean + part.spread*random.NormFloat64())
		}
	}
	return w
}

// The optimiser's averages forget at these rates.
const meanDecay, squareDecay = 0.9, 0.995

// A pace is how one kind of weight learns.
type pace struct{ rate, decay, epsilon float32 }

// A weight of one pattern or role has few positions to learn from, so it moves with more caution
// and leaves to the shared weights what they can explain.
var (
	specificPace = pace{rate: 0.4, decay: 0.08, epsilon: 1e-2}
	sharedPace   = pace{rate: 1, decay: 0.015, epsilon: 1e-6}
)

// An optimiser is Adam with decoupled weight decay.
type optimiser struct {
	mean, square nnue.Weights
	steps        int
}

// step moves the weights against the gradient, and clears that.
func (o *optimiser) step(w, dw *nnue.Weights, rate float32) {
	o.steps++
	unbias := splat(float32(1 / (1 - math.Pow(squareDecay, float64(o.steps)))))
	weights, gradient, mean, square := vecs(w), vecs(dw), vecs(&o.mean), vecs(&o.square)
	// These lengths follow the order of the fields.
	patterns, shapes, roles := len(vecs(&w.Patterns)), len(vecs(&w.Shapes)), len(vecs(&w.RoleShapes))
	i := 0
	for _, part := range []struct {
		length int
		pace
	}{{patterns, specificPace}, {shapes, sharedPace}, {roles, specificPace}, {len(weights) - patterns - shapes - roles, sharedPace}} {
		stride, keep, epsilon := splat(-rate*part.rate), splat(1-rate*part.decay), splat(part.epsilon)
		// The floor keeps idle averages from sinking to numbers so small that they are slow.
		floor := splat(1e-12)
		for end := i + part.length; i < end; i++ {
			g := gradient[i].Add(floor)
			mean[i] = mean[i].MulAdd(splat(meanDecay), g.Mul(splat(1-meanDecay)))
			square[i] = square[i].MulAdd(splat(squareDecay), g.Mul(g).Mul(splat(1-squareDecay)))
			weights[i] = mean[i].Div(square[i].MulAdd(unbias, epsilon).Sqrt()).MulAdd(stride, weights[i].Mul(keep))
		}
	}
	scalar()
	*dw = nnue.Weights{}
	constrain(w)
}

var blankPatterns = func() (blank []board.Pattern) {
	for p := range board.Pattern(board.ShortPatterns) {
		if p.Blank() {
			blank = append(blank, p)
		}
	}
	return blank
}()

// constrain keeps the weights within the bounds that [nnue.Weights] states.
func constrain(w *nnue.Weights) {
	clamp := func(weights []float32, low, high float32) {
		for i, x := range weights {
			weights[i] = min(max(x, low), high)
		}
	}
	const lowest = -8
	for _, p := range blankPatterns {
		clamp(w.Patterns[0][p][:], lowest, 0)
		clamp(w.Patterns[1][p][:], lowest, 0)
	}
	clamp(floats(&w.Mix), -1, 1)
	clamp(w.MixBias[:], lowest, 0)
	clamp(w.RegionBias[:], lowest, 0)
}
