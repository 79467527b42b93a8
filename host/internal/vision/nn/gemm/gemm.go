// Package gemm multiplies matrices whose elements are found through tables of offsets, so that a
// convolution and both of its gradients are each one product, with nothing copied.
package gemm

import "slices"

// lanes is what the width of a product must be a multiple of.
const lanes = 16

// tileRows is how many rows a kernel works on at once.
const tileRows = 6

// A Product stands for C = activate(start + A·B), where
//
//	A(i, k) is A[ARows[i] + ACols[k]]
//	B(k, j) is B[k*Width + j]
//	C(i, j) is C[CRows[i] + j]
//
// The offsets must not be negative, and the rows of C must not overlap.
type Product struct {
	A, B, C             []float32
	ARows, ACols, CRows []int32
	Width               int
	// Bias is what each row starts from. With nil, the product is added to C.
	Bias []float32
	// Rectify is the share that is taken off a negative result, from 0 to 1.
	Rectify float32
}

// A tile is a kernel's share of a product: tileRows rows of lanes columns. The assembly knows its layout.
type tile struct {
	a, start, c [tileRows]*float32
	b           *float32
	cols        *int32
	depth       int
	stride      int // of b, in bytes
	slope       float32
}

// Run works the product out. It panics if an offset lies outside its slice.
func (p *Product) Run() {
	if len(p.ARows) == 0 || len(p.ACols) == 0 {
		return
	}
	if !accelerated {
		p.runPlain()
		return
	}
	reach := slices.Max(p.ACols)
	_ = p.B[len(p.ACols)*p.Width-1]
	var spare [lanes]float32
	t := tile{cols: &p.ACols[0], depth: len(p.ACols), stride: 4 * p.Width, slope: 1 - p.Rectify}
	for first := 0; first < len(p.ARows); first += tileRows {
		rows := min(tileRows, len(p.ARows)-first)
		for i := range tileRows {
			row := p.ARows[first+min(i, rows-1)]
			t.a[i], t.start[i], t.c[i] = &p.A[row : row+reach+1][0], &spare[0], &spare[0]
		}
		for j := 0; j < p.Width; j += lanes {
			t.b = &p.B[j]
			for i, row := range p.CRows[first : first+rows] {
				t.c[i] = &p.C[int(row)+j:][:lanes][0]
				t.start[i] = t.c[i]
				if p.Bias != nil {
					t.start[i] = &p.Bias[j:][:lanes][0]
				}
			}
			kernel(&t)
		}
	}
}

// runPlain keeps eight sums in registers, which is as much as the compiler can.
func (p *Product) runPlain() {
	slope := 1 - p.Rectify
	for i, row := range p.ARows {
		a, c := p.A[row:], p.C[p.CRows[i]:][:p.Width]
		if p.Bias != nil {
			copy(c, p.Bias)
		}
		for j := 0; j < p.Width; j += 8 {
			out := (*[8]float32)(c[j:])
			s0, s1, s2, s3, s4, s5, s6, s7 := out[0], out[1], out[2], out[3], out[4], out[5], out[6], out[7]
			for k, col := range p.ACols {
				v, b := a[col], (*[8]float32)(p.B[k*p.Width+j:])
				s0, s1, s2, s3 = s0+v*b[0], s1+v*b[1], s2+v*b[2], s3+v*b[3]
				s4, s5, s6, s7 = s4+v*b[4], s5+v*b[5], s6+v*b[6], s7+v*b[7]
			}
			for n, sum := range [8]float32{s0, s1, s2, s3, s4, s5, s6, s7} {
				out[n] = max(sum, slope*sum)
			}
		}
	}
}

// Steps returns n offsets that are step apart, from zero: the rows or columns of a plain matrix.
func Steps(n, step int) []int32 {
	offsets := make([]int32, n)
	for i := range offsets {
		offsets[i] = int32(i * step)
	}
	return offsets
}
