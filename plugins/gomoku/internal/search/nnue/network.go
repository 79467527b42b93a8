package nnue

import (
	"math"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

// What 1.0 is in each kind of integer.
const (
	// Nat is for ranks: a move that ranks one Nat higher is e times as likely to be best.
	Nat = 64
	// Logit is for values: the mover's chance to win is 1/(1+exp(-value/Logit)).
	Logit = 200

	// unit is for features and for the outputs of layers.
	unit = 512
	// weightShift is for the weights of layers, and mixShift for those of the mixing.
	weightShift, mixShift = 10, 15
	// rankShift takes a product of two units to a Nat.
	rankShift = 12
)

// A pair is a [Group] from each side, or the outputs of a layer. It fills
// one cache line.
type pair [2 * Group]int16

// A line is what one pattern adds to the features that are to be mixed, and to the plain ones.
type line [2]pair

// A lineTable is indexed by whether the line is diagonal, then by its pattern.
type lineTable [2][1 << 12]line

// A mixing has the three rows of [Weights.Mix], and the bias.
type mixing [4][Group]int16

// An inputPair has the weights of two inputs side by side, for a multiply-add of both at once.
type inputPair [Width][2]int16

type bias [Width]int32

// A Network is [Weights] in integers, laid out for speed. It is never changed, so threads share one.
type Network struct {
	lines  [board.Rules]*lineTable
	mixing mixing
	output pair

	region, hidden, second []inputPair
	policy                 [Features / Width][]inputPair
	regionBias, secondBias bias
	hiddenBias             [Roles][2]bias
	policyBias             [2][Features / Width]bias
	// recent is indexed as in [Weights], but last by the difference of two spread points.
	recent [2][2][64 * 64]int16
}

// spread leaves room between rows, so that the difference of two points tells their offset.
func spread(p board.Point) int { return int(p + p&^31) }

// NewNetwork prepares weights for use.
func NewNetwork(w *Weights) *Network {
	n := &Network{
		lines: newLineTables(w), region: newLayer(w.Region[:]), hidden: newLayer(w.Hidden[:]), second: newLayer(w.Second[:]),
		regionBias: newBias(&w.RegionBias), secondBias: newBias(&w.SecondBias),
	}
	for role, biases := range &w.HiddenBias {
		n.hiddenBias[role] = [2]bias{newBias(&biases[0]), newBias(&biases[1])}
	}
	for part := range n.policy {
		n.policy[part] = newLayer(w.Policy[part][:])
		n.policyBias[0][part], n.policyBias[1][part] = newBias(&w.PolicyBias[0][part]), newBias(&w.PolicyBias[1][part])
	}
	for i := range w.Mix {
		quantise(n.mixing[i][:], w.Mix[i][:], 1<<mixShift)
	}
	quantise(n.mixing[len(w.Mix)][:], w.MixBias[:], unit)
	quantise(n.output[:], w.Output[:], 1<<weightShift)
	for threatened := range w.Recent {
		for age, recent := range w.Recent[threatened] {
			for step := range n.recent[threatened][age] {
				dx, dy := (step+32)%64-32, ((step+32)/64+32)%64-32
				offset := Offset(0, board.At(min(max(dx, -dx), 5), min(max(dy, -dy), 5)))
				n.recent[threatened][age][step] = round(recent[offset] * Nat)
			}
		}
	}
	return n
}

// round stops short of the lowest int16, where the processors' multiplications differ.
func round(x float32) int16 {
	return int16(math.RoundToEven(float64(min(max(x, -math.MaxInt16), math.MaxInt16))))
}

func quantise(to []int16, from []float32, one float32) {
	for i, x := range from {
		to[i] = round(x * one)
	}
}

// A vector is one pattern's or one shape's weights.
type vector [2 * Group]int16

// newLineTables adds up each pattern's weights under each rule.
func newLineTables(w *Weights) (tables [board.Rules]*lineTable) {
	var patterns [2][board.ShortPatterns]vector
	for diagonal := range patterns {
		for p := range patterns[diagonal] {
			quantise(patterns[diagonal][p][:], w.Patterns[diagonal][p][:], unit)
		}
	}
	var shapes [Roles][len(w.Shapes)]vector
	for role := range shapes {
		for s := range shapes[role] {
			for i, x := range &w.Shapes[s] {
				shapes[role][s][i] = round((x + w.RoleShapes[role][s][i]) * unit)
			}
		}
	}
	for rule := range board.Rules {
		t := new(lineTable)
		for pattern, sources := range Sources(rule) {
			for c, s := range sources {
				var shape vector
				if !s.Blank {
					shape = shapes[Role(rule, board.Colour(c))][s.Shapes]
				}
				for diagonal := range t {
					t[diagonal][pattern].set(c, &patterns[diagonal][s.Pattern], &shape)
				}
			}
		}
		tables[rule] = t
	}
	return tables
}

// set fills in the half of a line that one colour sees.
func (l *line) set(colour int, pattern, shape *vector) {
	first, second := (*[Group]int16)(l[toMix][colour*Group:]), (*[Group]int16)(l[plain][colour*Group:])
	for i := range Group {
		first[i], second[i] = pattern[i]+shape[i], pattern[Group+i]+shape[Group+i]
	}
}

func newLayer(weights [][Width]float32) []inputPair {
	layer := make([]inputPair, len(weights)/2)
	for in := range weights {
		for out := range Width {
			layer[in/2][out][in%2] = round(weights[in][out] * (1 << weightShift))
		}
	}
	return layer
}

// newBias adds a half, so that the shift after a layer rounds to the nearest.
func newBias(from *[Width]float32) (b bias) {
	for out := range b {
		b[out] = int32(round(from[out]*unit))<<weightShift + 1<<(weightShift-1)
	}
	return b
}
