package train

import (
	"io"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
)

func smallNet(random *rand.Rand) *nn.Net {
	net := nn.New(1, nn.Conv{Size: 4, Stride: 2, Pad: 1, Out: 16}, nn.Conv{Size: 3, Dilation: 2, Pad: 2, Out: 32}, nn.Conv{Size: 4, Out: 16})
	Randomise(net, random)
	return net
}

// bars draws noise with a bright row or column in each picture, and asks which it is. The second
// figure is the share of right answers.
func bars(random *rand.Rand) func(*nn.Tensor) Loss {
	return func(input *nn.Tensor) Loss {
		upright := make([]int, input.Batch)
		for n := range upright {
			upright[n] = random.IntN(2)
			at := random.IntN(8)
			for i := range 64 {
				input.At(n, i%8, i/8)[0] = float32(0.3 * random.NormFloat64())
				if [2]int{i / 8, i % 8}[upright[n]] == at {
					input.At(n, i%8, i/8)[0]++
				}
			}
		}
		return func(output, slopes *nn.Tensor) []float64 {
			figures := make([]float64, 2)
			for n, truth := range upright {
				scores := output.At(n, 0, 0)
				figures[0] += Choice(scores[:2], slopes.At(n, 0, 0), truth, 1)
				if scores[truth] > scores[1-truth] {
					figures[1] += 1 / float64(len(upright))
				}
			}
			return figures
		}
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	net := smallNet(random)
	pass := net.NewPass(3, 8, 8)
	back, loss := newBackward(net, pass), bars(random)(pass.Input())
	loss(pass.Run(3), back.output())
	back.run()
	for i, values := range net.Parameters() {
		for range 10 {
			const step = 1e-3
			j := random.IntN(len(values))
			at := func(by float32) float64 {
				defer func(kept float32) { values[j] = kept }(values[j])
				values[j] += by
				return loss(pass.Run(3), back.output())[0]
			}
			if want := (at(step) - at(-step)) / (2 * step); math.Abs(want-float64(back.sums[i][j])) > 2e-3+0.05*math.Abs(want) {
				t.Errorf("parameter %d of set %d has the slope %v, not %v", j, i, want, back.sums[i][j])
			}
		}
	}
}

func TestATrainedNetSurvivesItsEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 0))
	net := smallNet(random)
	Job{Net: net, Batch: 16, Width: 8, Height: 8, Passes: 1, Draw: bars(random), Steps: 120, Rate: 0.01, Log: io.Discard}.Run()
	pass := smallNet(random).MustDecode(net.Encode()).NewPass(100, 8, 8)
	loss := bars(random)(pass.Input())
	if right := loss(pass.Run(100), newBackward(net, pass).output())[1]; right < 0.95 {
		t.Errorf("only %.2f of the answers are right", right)
	}
	if err := net.Decode([]byte{1, 2}); err == nil {
		t.Error("weights of another size were taken")
	}
}
