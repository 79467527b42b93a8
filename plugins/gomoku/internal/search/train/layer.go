package train

import (
	"unsafe"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
)

const lanes = 8

// A row is [nnue.Width] numbers: a layer's outputs, or a group of features from both sides.
type row [nnue.Width / lanes]vec

// groupVecs is the length of one group in a row.
const groupVecs = nnue.Group / lanes

// floats and vecs give the memory of an array or a struct of float32 as a slice.
func floats[T any](x *T) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(x)), unsafe.Sizeof(*x)/4)
}

func vecs[T any](x *T) []vec {
	return unsafe.Slice((*vec)(unsafe.Pointer(x)), unsafe.Sizeof(*x)/(4*lanes))
}

func asRow(x *[nnue.Width]float32) *row { return (*row)(vecs(x)) }

func (r *row) add(x *row) {
	r[0], r[1], r[2], r[3] = r[0].Add(x[0]), r[1].Add(x[1]), r[2].Add(x[2]), r[3].Add(x[3])
}

func (r *row) addScaled(x *row, by vec) {
	r[0], r[1], r[2], r[3] = x[0].MulAdd(by, r[0]), x[1].MulAdd(by, r[1]), x[2].MulAdd(by, r[2]), x[3].MulAdd(by, r[3])
}

// products returns the terms of a dot product, for [totals] to add up.
func (r *row) products(x *row) vec {
	return r[0].MulAdd(x[0], r[1].Mul(x[1])).Add(r[2].MulAdd(x[2], r[3].Mul(x[3])))
}

func (r *row) rectify() {
	var zero vec
	r[0], r[1], r[2], r[3] = r[0].Max(zero), r[1].Max(zero), r[2].Max(zero), r[3].Max(zero)
}

// gate takes a gradient back through the rectifier that gave out.
func (r *row) gate(out *row) {
	var zero vec
	for i := range r {
		r[i] = r[i].Masked(out[i].Greater(zero))
	}
}

// apply sets out to a layer's sums.
func apply(out *row, in []float32, weights [][nnue.Width]float32, bias *[nnue.Width]float32) {
	r := asRow(bias)
	a, b, c, d := r[0], r[1], r[2], r[3]
	for i := range weights {
		w, x := asRow(&weights[i]), splat(in[i])
		a, b, c, d = w[0].MulAdd(x, a), w[1].MulAdd(x, b), w[2].MulAdd(x, c), w[3].MulAdd(x, d)
	}
	out[0], out[1], out[2], out[3] = a, b, c, d
}

// applyBack is the way back through [apply]. Given the gradient of its sums, it adds to the
// gradients of its inputs, weights and bias.
func applyBack(dOut *row, in []float32, dIn []vec, weights, dWeights [][nnue.Width]float32, dBias *[nnue.Width]float32) {
	asRow(dBias).add(dOut)
	for group := range len(weights) / lanes {
		var terms [lanes]vec
		for i := range terms {
			at := group*lanes + i
			asRow(&dWeights[at]).addScaled(dOut, splat(in[at]))
			terms[i] = dOut.products(asRow(&weights[at]))
		}
		dIn[group] = dIn[group].Add(totals(&terms))
	}
}
