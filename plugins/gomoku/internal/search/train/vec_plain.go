//go:build !goexperiment.simd || !amd64

package train

import "math"

// A vec stands in for archsimd.Float32x8, with the methods that the package uses.
type vec [lanes]float32

type mask [lanes]bool

func splat(x float32) vec { return vec{x, x, x, x, x, x, x, x} }

func scalar() {}

func totals(v *[lanes]vec) (sums vec) {
	for i := range v {
		for _, x := range v[i] {
			sums[i] += x
		}
	}
	return sums
}

func (v vec) with(w vec, op func(x, y float32) float32) vec {
	for i := range v {
		v[i] = op(v[i], w[i])
	}
	return v
}

func (v vec) Add(w vec) vec       { return v.with(w, func(x, y float32) float32 { return x + y }) }
func (v vec) Mul(w vec) vec       { return v.with(w, func(x, y float32) float32 { return x * y }) }
func (v vec) Div(w vec) vec       { return v.with(w, func(x, y float32) float32 { return x / y }) }
func (v vec) Max(w vec) vec       { return v.with(w, func(x, y float32) float32 { return max(x, y) }) }
func (v vec) MulAdd(w, z vec) vec { return v.Mul(w).Add(z) }

func (v vec) Sqrt() vec {
	return v.with(v, func(x, _ float32) float32 { return float32(math.Sqrt(float64(x))) })
}

func (v vec) Greater(w vec) (m mask) {
	for i := range v {
		m[i] = v[i] > w[i]
	}
	return m
}

func (v vec) Masked(m mask) vec {
	for i := range v {
		if !m[i] {
			v[i] = 0
		}
	}
	return v
}
