// Package nn runs small convolutional networks. Package train fits their weights.
//
// A [Net] is a stack of convolutions with a leaky rectifier after each but the last. A dense layer
// is a convolution as large as its input. A [Pass] holds the memory for running one.
package nn

import (
	"encoding/binary"
	"fmt"
	"math"
)

// rectify is the share of a negative value that the rectifier takes off.
const rectify = 0.95

// A Conv describes one layer.
type Conv struct {
	// Size is the side of the kernel, and Out the number of filters: a multiple of 16.
	Size, Out int
	// Stride and Dilation are 1 if they are left out.
	Stride, Dilation int
	// Pad is the width of the border of zeros around the input.
	Pad int
}

// A Layer is a convolution with its weights.
type Layer struct {
	Conv
	In int
	// Weights are ordered by row, column, input channel and filter.
	Weights, Bias []float32
}

// A Net is safe for concurrent use, each goroutine with a [Pass] of its own.
type Net struct{ Layers []Layer }

// New returns a net for pictures of so many channels, with all weights zero.
func New(channels int, convs ...Conv) *Net {
	n := &Net{}
	for _, c := range convs {
		c.Stride, c.Dilation = max(c.Stride, 1), max(c.Dilation, 1)
		n.Layers = append(n.Layers, Layer{c, channels, make([]float32, c.Size*c.Size*channels*c.Out), make([]float32, c.Out)})
		channels = c.Out
	}
	return n
}

// Parameters returns the weights and the bias of each layer in turn.
func (n *Net) Parameters() (all [][]float32) {
	for _, l := range n.Layers {
		all = append(all, l.Weights, l.Bias)
	}
	return all
}

// Encode returns the parameters as bfloat16, little-endian.
func (n *Net) Encode() (data []byte) {
	for _, values := range n.Parameters() {
		for _, v := range values {
			data = binary.LittleEndian.AppendUint16(data, uint16((math.Float32bits(v)+1<<15)>>16))
		}
	}
	return data
}

// Decode sets the parameters to what [Net.Encode] returned for a net of the same shape.
func (n *Net) Decode(data []byte) error {
	if want := len(n.Encode()); len(data) != want {
		return fmt.Errorf("the weights take %d bytes, and this net has room for %d", len(data), want)
	}
	for _, values := range n.Parameters() {
		for i := range values {
			values[i], data = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data))<<16), data[2:]
		}
	}
	return nil
}

// MustDecode is [Net.Decode] for weights that are built into the program. It returns the net.
func (n *Net) MustDecode(data []byte) *Net {
	if err := n.Decode(data); err != nil {
		panic(err)
	}
	return n
}

// Level returns the input that stands for a channel of a pixel: from -2 to 2.
func Level(value uint8) float32 { return (float32(value) - 127.5) / 64 }

// Sigmoid turns log-odds into a probability.
func Sigmoid(odds float32) float32 { return float32(1 / (1 + math.Exp(-float64(odds)))) }

// Softmax turns scores into probabilities, in place.
func Softmax(scores []float32) {
	most, sum := scores[0], float32(0)
	for _, s := range scores {
		most = max(most, s)
	}
	for i, s := range scores {
		scores[i] = float32(math.Exp(float64(s - most)))
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}
