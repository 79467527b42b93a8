package train

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn/gemm"
)

// chunk is how many pixels are summed over at once, so that their gradients stay in the cache.
const chunk = 256

// A backward pass finds how a loss changes with each parameter of a net.
type backward struct {
	net  *nn.Net
	pass *nn.Pass
	// slopes has the shape of the pass's tensors, and sums that of the net's parameters.
	slopes []nn.Tensor
	sums   [][]float32
	// Scratch: a layer's slopes without their border, and its weights transposed.
	packed, turned []float32
}

func newBackward(net *nn.Net, pass *nn.Pass) *backward {
	b := &backward{net: net, pass: pass, slopes: slices.Clone(pass.Tensors)}
	for i := range b.slopes {
		b.slopes[i].Data = make([]float32, len(b.slopes[i].Data))
	}
	for _, values := range net.Parameters() {
		b.sums = append(b.sums, make([]float32, len(values)))
	}
	return b
}

// output returns the tensor in which a loss leaves its slopes.
func (b *backward) output() *nn.Tensor { return &b.slopes[len(b.slopes)-1] }

// run adds the gradient of the pass's last run to sums, and clears the slopes.
func (b *backward) run() {
	for i, l := range slices.Backward(b.net.Layers) {
		forward := b.pass.Products[i]
		b.pack(forward, b.slopes[i+1].Data, b.sums[2*i+1])
		clear(b.slopes[i+1].Data)
		weights := gemm.Product{A: forward.A, ARows: forward.ACols, C: b.sums[2*i], CRows: gemm.Steps(len(forward.ACols), l.Out), Width: l.Out}
		for first := 0; first < len(forward.ARows); first += chunk {
			weights.ACols, weights.B = forward.ARows[first:min(first+chunk, len(forward.ARows))], b.packed[first*l.Out:]
			weights.Run()
		}
		if i > 0 {
			b.passDown(l, forward, b.slopes[i].Data)
		}
	}
}

// pack takes the slopes back through the rectifier into b.packed, and adds them to the bias's.
func (b *backward) pack(forward gemm.Product, slopes, bias []float32) {
	width := forward.Width
	b.packed = slices.Grow(b.packed[:0], len(forward.CRows)*width)[:len(forward.CRows)*width]
	shares := [2]float32{1, 1 - forward.Rectify}
	for n, row := range forward.CRows {
		from, values, to := slopes[row:][:width], forward.C[row:][:width], b.packed[n*width:][:width]
		for j, slope := range from {
			to[j] = slope * shares[sign(values[j])]
			bias[j] += to[j]
		}
	}
}

// passDown adds what each tap of the kernel owes to the slopes of the layer's input.
func (b *backward) passDown(l nn.Layer, forward gemm.Product, slopes []float32) {
	p := gemm.Product{A: b.packed, ARows: gemm.Steps(len(forward.ARows), l.Out), ACols: gemm.Steps(l.Out, 1), CRows: forward.ARows, Width: l.In}
	for tap := range l.Size * l.Size {
		b.turned = transpose(b.turned, l.Weights[tap*l.In*l.Out:][:l.In*l.Out], l.Out)
		p.B, p.C = b.turned, slopes[forward.ACols[tap*l.In]:]
		p.Run()
	}
}

// transpose returns a matrix of that width turned over, in the memory of out.
func transpose(out, matrix []float32, width int) []float32 {
	height := len(matrix) / width
	out = slices.Grow(out[:0], len(matrix))[:len(matrix)]
	for y := range height {
		for x, v := range matrix[y*width:][:width] {
			out[x*height+y] = v
		}
	}
	return out
}

// sign is 1 for a negative value and else 0, with no branch to mispredict.
func sign(v float32) uint32 { return math.Float32bits(v) >> 31 }
