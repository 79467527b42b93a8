package sketch

import (
	"math"
	"math/rand/v2"
)

// Dice make the choices of a generated screen.
type Dice struct{ *rand.Rand }

// NewDice returns dice that depend only on the seed.
func NewDice(seed uint64) Dice { return Dice{rand.New(rand.NewPCG(seed, 0))} }

// Between returns a number from lo up to hi.
func (d Dice) Between(lo, hi float64) float64 { return lo + (hi-lo)*d.Float64() }

// From returns a whole number from lo to hi, both included.
func (d Dice) From(lo, hi int) int { return lo + d.IntN(hi-lo+1) }

// Chance is true with probability p.
func (d Dice) Chance(p float64) bool { return d.Float64() < p }

// Colour returns any paint but the most vivid.
func (d Dice) Colour() Paint { return HSV(d.Between(0, 360), d.Between(0, 0.8), d.Between(0.1, 1)) }

// Texture returns smooth noise from -1 to 1, with features of about that width and height.
func (d Dice) Texture(width, height float64) func(x, y float64) float64 {
	const side = 101
	var knots [side * side]float64
	for i := range knots {
		knots[i] = d.Between(-1, 1)
	}
	return func(x, y float64) float64 {
		x, y = math.Abs(x)/width, math.Abs(y)/height
		at := func(dx, dy int) float64 { return knots[(int(y)+dy)%side*side+(int(x)+dx)%side] }
		fx, fy := x-math.Floor(x), y-math.Floor(y)
		return (at(0, 0)*(1-fx)+at(1, 0)*fx)*(1-fy) + (at(0, 1)*(1-fx)+at(1, 1)*fx)*fy
	}
}
