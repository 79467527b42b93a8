package gemm

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func noise(random *rand.Rand, n int) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(random.NormFloat64())
	}
	return values
}

func TestBothKernelsFollowTheDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for round := range 60 {
		rows, depth, width := 1+random.IntN(20), 1+random.IntN(30), lanes*(1+random.IntN(3))
		p := Product{
			A: noise(random, rows*depth), B: noise(random, depth*width), C: noise(random, rows*(width+3)),
			ARows: Steps(rows, 1), ACols: Steps(depth, rows), CRows: Steps(rows, width+3), Width: width,
		}
		if round%2 == 0 {
			p.Bias, p.Rectify = noise(random, width), 0.9
		}
		want := slices.Clone(p.C)
		for n := range rows * width {
			i, j := n/width, n%width
			sum := &want[int(p.CRows[i])+j]
			if p.Bias != nil {
				*sum = p.Bias[j]
			}
			for k := range depth {
				*sum += p.A[i+k*rows] * p.B[k*width+j]
			}
			*sum -= p.Rectify * min(*sum, 0)
		}
		for name, run := range map[string]func(*Product){"fastest": (*Product).Run, "plain": (*Product).runPlain} {
			q := p
			q.C = slices.Clone(p.C)
			run(&q)
			if !slices.EqualFunc(q.C, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
				t.Fatalf("%s, %d×%d×%d: got %v, want %v", name, rows, depth, width, q.C, want)
			}
		}
	}
}

func BenchmarkProduct(b *testing.B) {
	const rows, depth, width = 600, 288, 32
	random := rand.New(rand.NewPCG(1, 0))
	p := Product{
		A: noise(random, rows*depth), B: noise(random, depth*width), C: make([]float32, rows*width), Bias: noise(random, width),
		ARows: Steps(rows, depth), ACols: Steps(depth, 1), CRows: Steps(rows, width), Width: width,
	}
	for name, run := range map[string]func(){"fastest": p.Run, "plain": p.runPlain} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				run()
			}
			b.ReportMetric(rows*depth*width*float64(b.N)/float64(b.Elapsed().Nanoseconds()), "multiplies/ns")
		})
	}
}
