// Package nnue judges positions and ranks moves with a small network that is updated stone by
// stone.
//
// Each empty point sums one learnt vector for each of its four lines, chosen by the shapes of
// both colours there, and rectifies the sum. These activations, added up over the board from
// either colour's side, feed one hidden layer that gives the value. A point's own activations
// and its distance from the last two stones give its rank as a move. All arithmetic is in
// integers, so every processor gets the same answers.
package nnue

import (
	"bytes"
	_ "embed" // for the fitted weights
	"encoding/binary"
	"errors"
	"fmt"
	"sync"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

const (
	// Width is the length of a point's vector, and of the hidden layer.
	Width = 32
	// Offsets is the number of values of [Offset].
	Offsets = 36
)

// What 1.0 is in each kind of integer.
const (
	LineScale   = 64
	HiddenScale = 512
	OutputScale = 256
	// PoolScale is for the sums over the board, which the hidden layer sees divided by eight.
	PoolScale = 8 * LineScale
	// Nat is for ranks: a move that ranks one Nat higher is e times as likely to be best.
	Nat = LineScale
	// Logit is for values: the mover's chance to win is 1/(1+exp(-value/Logit)).
	Logit = 200
)

// Weights is a network as it is stored.
type Weights struct {
	// Lines is indexed by the viewer's shape plus 16 times the opponent's.
	Lines [256][Width]int16
	// Hidden has the mover's inputs, then the opponent's.
	Hidden     [2 * Width][Width]int16
	HiddenBias [Width]int32
	Output     [Width]int32
	OutputBias int32
	// Policies has one for quiet positions, and one for answering a three.
	Policies [2]Policy
}

// A Policy ranks moves.
type Policy struct {
	Point [Width]int16
	// Recent is indexed by how many moves ago a stone was placed, then by [Offset] from it.
	Recent [2][Offsets]int16
}

// Offset classes the step between two points, alike under turns and reflections.
func Offset(p, q board.Point) int {
	px, py := p.XY()
	qx, qy := q.XY()
	dx, dy := min(max(px-qx, qx-px), 5), min(max(py-qy, qy-py), 5)
	return 6*max(dx, dy) + min(dx, dy)
}

const header = "gridpilot gomoku weights 1\n"

// MarshalBinary returns the content of a weights file.
func (w *Weights) MarshalBinary() ([]byte, error) {
	return binary.Append([]byte(header), binary.LittleEndian, w)
}

// UnmarshalBinary reads the content of a weights file.
func (w *Weights) UnmarshalBinary(data []byte) error {
	data, ok := bytes.CutPrefix(data, []byte(header))
	if !ok || len(data) != binary.Size(w) {
		return errors.New("not a whole weights file of version 1")
	}
	_, err := binary.Decode(data, binary.LittleEndian, w)
	return err
}

//go:embed weights.bin
var fitted []byte

// Fitted returns the network that ships with the engine.
var Fitted = sync.OnceValue(func() *Network {
	var w Weights
	if err := w.UnmarshalBinary(fitted); err != nil {
		panic(fmt.Errorf("the embedded weights: %w", err))
	}
	return NewNetwork(&w)
})

// A pool is a vector from black's side and one from white's.
type pool [2][Width]int16

// A head turns a pool into a value. Assembly code knows its layout.
type head struct {
	// pairs interleaves the weights of two inputs, for a multiply-add of both at once.
	pairs  [Width][Width][2]int16
	bias   [Width]int32
	output [Width]int32
}

// A Network is [Weights] laid out for speed. It is never changed, so threads share one.
type Network struct {
	lines      [256]pool // first, to be aligned with cache lines
	head       head
	outputBias int32
	points     [2][Width]int16
	// recent is indexed by policy, age, and the difference of two spread points.
	recent [2][2][64 * 64]int16
}

// spread leaves room between rows, so that the difference of two points tells their offset.
func spread(p board.Point) int { return int(p + p&^31) }

// NewNetwork prepares weights for use.
func NewNetwork(w *Weights) *Network {
	n := &Network{head: head{bias: w.HiddenBias, output: w.Output}, outputBias: w.OutputBias}
	for pair := range n.lines {
		// The weights are fitted to freestyle games, which have no forbidden lines.
		black, white := pair&15%int(board.FoulLine), pair>>4
		n.lines[pair] = pool{w.Lines[black|white<<4], w.Lines[white|black<<4]}
	}
	for in, weights := range w.Hidden {
		for out, weight := range weights {
			n.head.pairs[in/2][out][in%2] = weight
		}
	}
	for i, policy := range w.Policies {
		n.points[i] = policy.Point
		for age, recent := range policy.Recent {
			for step := range n.recent[i][age] {
				dx, dy := (step+32)%64-32, ((step+32)/64+32)%64-32
				n.recent[i][age][step] = recent[Offset(0, board.At(min(max(dx, -dx), 5), min(max(dy, -dy), 5)))]
			}
		}
	}
	return n
}
