// Package nnue judges positions and ranks moves with a network that is updated stone by stone.
//
// Each empty point sums one learnt vector for each of its four lines, chosen by the line's exact
// pattern and by what that pattern means under the rule. It does so from the side of either colour.
// Half of these features are then mixed with those of the eight neighbouring points. The board is
// cut into regions of five by five, and a small layer judges each from its mixed features. Two more
// layers turn the regions' sums and maxima into the value. The first of them also gives the weights
// with which a point's own features rank it as a move.
//
// Only the points and regions that a stone has changed are computed again. All arithmetic is in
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

// The network's dimensions.
const (
	// Group is the number of channels that go together. A point's features are six groups: those to
	// be mixed, those that stay plain, and the mixed ones, each from the mover's side and then from
	// the opponent's.
	Group    = 16
	Features = 6 * Group
	// Width is the number of outputs of a layer.
	Width = 32
	// Pooled is the sums of the features over the board, and the sums and maxima over the regions.
	Pooled = Features + 2*Width
	// RegionSide is the side of a region, in points.
	RegionSide = 5
	// Offsets is the number of values of [Offset].
	Offsets = 36
	// Roles is the number of values of [Role].
	Roles = int(board.Rules) + 1
)

// What sums are multiplied by before a layer sees them.
const (
	// RegionShare is for the features of a region.
	RegionShare = 1.0 / 4
	// BoardShare is for the regions of the board.
	BoardShare = 1.0 / 2
)

// Weights is a network as it is fitted and stored. A layer is indexed by input, then by output.
type Weights struct {
	// Patterns is indexed by whether the line is diagonal, then by its short pattern with the
	// viewer as black. A blank pattern's weights are not above zero, so that a point with no stone
	// on any line has no features, and the size of the board does not matter.
	Patterns [2][board.ShortPatterns][2 * Group]float32
	// Shapes and RoleShapes are added for a pattern that is not blank. Their index is the viewer's
	// shape plus 16 times the opponent's.
	Shapes     [256][2 * Group]float32
	RoleShapes [Roles][256][2 * Group]float32

	// Mix has the weights of a point, its four nearest neighbours and its four diagonal ones, all
	// between -1 and 1. MixBias and RegionBias are not above zero.
	Mix        [3][Group]float32
	MixBias    [Group]float32
	Region     [2 * Group][Width]float32
	RegionBias [Width]float32

	Hidden [Pooled][Width]float32
	// HiddenBias is indexed by the mover's [Role], then by [Threatened].
	HiddenBias [Roles][2][Width]float32
	Second     [Width][Width]float32
	SecondBias [Width]float32
	Output     [Width]float32

	// Policy gives a weight for each of a point's features, in three parts.
	Policy [Features / Width][Width][Width]float32
	// PolicyBias and Recent are indexed by [Threatened]. Recent is then indexed by how many moves
	// ago a stone was placed, and by the [Offset] from it.
	PolicyBias [2][Features / Width][Width]float32
	Recent     [2][2][Offsets]float32
}

// Role numbers the sides that a player can have: one for each rule, and a second for renju.
func Role(rule board.Rule, c board.Colour) int {
	if rule == board.Renju {
		return int(rule) + int(c)
	}
	return int(rule)
}

// Threatened returns 1 if the mover has a three to answer, and otherwise 0.
func Threatened(b *board.Board) int { return min(1, b.Count(b.Side().Other(), board.Winning)) }

// Offset classes the step between two points, alike under turns and reflections.
func Offset(p, q board.Point) int {
	px, py := p.XY()
	qx, qy := q.XY()
	dx, dy := min(max(px-qx, qx-px), 5), min(max(py-qy, qy-py), 5)
	return 6*max(dx, dy) + min(dx, dy)
}

// A Source says which weights add up to the vector of one pattern, from the side of one colour.
type Source struct {
	Pattern board.Pattern
	Shapes  uint8
	Blank   bool
}

// Sources returns the source of each pattern under a rule, from black's side and from white's.
func Sources(rule board.Rule) [][2]Source {
	all := make([][2]Source, board.Patterns)
	if rule == board.Freestyle {
		all = all[:board.ShortPatterns]
	}
	for i := range all {
		p := board.Pattern(i)
		short, black, white := p.Short(), uint8(p.Shape(rule, board.Black)), uint8(p.Shape(rule, board.White))
		all[i] = [2]Source{{short, black | white<<4, short.Blank()}, {short.Swapped(), white | black<<4, short.Blank()}}
	}
	return all
}

// A weights file is a line that names the format, a line of dimensions, and then [Weights] in
// little-endian order.
const header = "gridpilot gomoku weights 2"

var dimensions = fmt.Sprintf("patterns %d group %d width %d region %d roles %d offsets %d",
	board.ShortPatterns, Group, Width, RegionSide, Roles, Offsets)

// MarshalBinary returns the content of a weights file.
func (w *Weights) MarshalBinary() ([]byte, error) {
	return binary.Append([]byte(header+"\n"+dimensions+"\n"), binary.LittleEndian, w)
}

// UnmarshalBinary reads the content of a weights file.
func (w *Weights) UnmarshalBinary(data []byte) error {
	data, ok := bytes.CutPrefix(data, []byte(header+"\n"))
	if !ok {
		return errors.New("not a weights file of version 2")
	}
	stated, data, _ := bytes.Cut(data, []byte("\n"))
	if string(stated) != dimensions {
		return fmt.Errorf("the weights are for a network of %.100q, and this one has %q", stated, dimensions)
	}
	if len(data) != binary.Size(w) {
		return fmt.Errorf("the file has %d bytes of weights, and its dimensions need %d", len(data), binary.Size(w))
	}
	_, err := binary.Decode(data, binary.LittleEndian, w)
	return err
}

//go:embed weights.bin
var fitted []byte

// FittedWeights returns a copy of the weights that ship with the engine.
func FittedWeights() *Weights {
	w := new(Weights)
	if err := w.UnmarshalBinary(fitted); err != nil {
		panic(fmt.Errorf("the embedded weights: %w", err))
	}
	return w
}

// Fitted returns the network that ships with the engine.
var Fitted = sync.OnceValue(func() *Network { return NewNetwork(FittedWeights()) })
