//go:build goexperiment.simd && amd64

package train

import "simd/archsimd"

// A vec is eight numbers in one AVX2 register.
type vec = archsimd.Float32x8

func splat(x float32) vec { return archsimd.BroadcastFloat32x8(x) }

// scalar goes between work on vecs and arithmetic on single numbers, which some processors would
// otherwise do many times slower.
func scalar() { archsimd.ClearAVXUpperBits() }

// totals returns the sum of each of eight vecs.
func totals(v *[lanes]vec) vec {
	a := v[0].AddPairsGrouped(v[1]).AddPairsGrouped(v[2].AddPairsGrouped(v[3]))
	b := v[4].AddPairsGrouped(v[5]).AddPairsGrouped(v[6].AddPairsGrouped(v[7]))
	return a.Select128FromPair(0, 2, b).Add(a.Select128FromPair(1, 3, b))
}
