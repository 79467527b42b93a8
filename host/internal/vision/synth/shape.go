package synth

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A shape gives about the signed distance from an outline of radius 1.
type shape func(x, y float64) float64

func disc(x, y float64) float64 { return length(x, y) - 1 }

// box is a square whose corners are rounded by a share of its radius.
func box(rounding float64) shape {
	return func(x, y float64) float64 {
		x, y = math.Abs(x)-1+rounding, math.Abs(y)-1+rounding
		return length(max(x, 0), max(y, 0)) + min(max(x, y), 0) - rounding
	}
}

func polygon(sides int, turn, radius float64) shape {
	normals := make([][2]float64, sides)
	for i := range normals {
		normals[i][0], normals[i][1] = math.Sincos(turn + 2*math.Pi*float64(i)/float64(sides))
	}
	return func(x, y float64) float64 {
		most := math.Inf(-1)
		for _, n := range normals {
			most = max(most, x*n[0]+y*n[1])
		}
		return most - radius
	}
}

// lobed is a star or a flower.
func lobed(lobes int, depth float64) shape {
	return func(x, y float64) float64 {
		return length(x, y) - 1 + depth*(0.8-math.Cos(float64(lobes)*math.Atan2(x, -y)))
	}
}

func (s shape) turned(angle float64) shape {
	sin, cos := math.Sincos(angle)
	return func(x, y float64) float64 { return s(x*cos+y*sin, y*cos-x*sin) }
}

// at moves and shrinks a shape, so that its distances count in the units of its place.
func (s shape) at(cx, cy, radius float64) shape {
	return func(x, y float64) float64 { return s((x-cx)/radius, (y-cy)/radius) * radius }
}

func (s shape) narrowed(by float64) shape {
	return func(x, y float64) float64 { return s(x/by, y) * (1 + by) / 2 }
}

// shapeFamilies each draw a shape that no other family's is like, or seldom.
var shapeFamilies = []func(d sketch.Dice) shape{
	func(sketch.Dice) shape { return disc },
	func(d sketch.Dice) shape { return box(d.Between(0.05, 0.4)).at(0, 0, d.Between(0.86, 0.96)) },
	func(d sketch.Dice) shape { return polygon(4, math.Pi/4, 0.78).narrowed(d.Between(0.75, 1)) },
	func(d sketch.Dice) shape {
		return polygon(3, 0, 0.62).at(0, 0.22, 1).turned(pick(d, 0, 0, math.Pi))
	},
	func(d sketch.Dice) shape { return lobed(d.From(4, 5), d.Between(0.2, 0.3)) },
	func(d sketch.Dice) shape {
		return shape(disc).narrowed(d.Between(0.55, 0.72)).turned(pick(d, 0, math.Pi/2, d.Between(0, math.Pi)))
	},
	func(d sketch.Dice) shape { // ring
		width := d.Between(0.18, 0.3)
		return func(x, y float64) float64 { return math.Abs(length(x, y)-1+width) - width }
	},
	func(d sketch.Dice) shape { // cross
		arm := d.Between(0.28, 0.42)
		return shape(func(x, y float64) float64 {
			return max(min(math.Abs(x), math.Abs(y))-arm, math.Abs(x)-1, math.Abs(y)-1)
		}).turned(pick(d, 0, math.Pi/4))
	},
	func(d sketch.Dice) shape { // bean or banana
		bend, width := d.Between(0.2, 0.6), d.Between(0.35, 0.55)
		return shape(func(x, y float64) float64 { return length(max(math.Abs(x)-0.6, 0), y-bend*(x*x-0.3)) - width }).turned(d.Between(0, 2*math.Pi))
	},
	func(d sketch.Dice) shape { return polygon(d.From(5, 8), pick(d, 0, math.Pi/6), 0.9) },
	func(d sketch.Dice) shape { return lobed(d.From(6, 10), d.Between(0.06, 0.2)) },
	func(d sketch.Dice) shape { // drop
		return shape(func(x, y float64) float64 { return length(x*(1.2-0.45*y), y) - 1 }).turned(pick(d, 0, math.Pi, d.Between(-1, 1)))
	},
	func(sketch.Dice) shape { // heart
		return func(x, y float64) float64 { return length(x, 1.15*y+0.6*math.Sqrt(math.Abs(x))-0.35) - 0.95 }
	},
	func(d sketch.Dice) shape { // bunch
		parts := make([]shape, d.From(2, 7))
		radius := 0.75 / math.Pow(float64(len(parts)), 0.36)
		for i := range parts {
			sin, cos := math.Sincos(2*math.Pi*float64(i)/float64(len(parts)) + d.Between(0, 0.8))
			far := (1 - radius) * d.Between(0.7, 1.1)
			parts[i] = shape(disc).at(far*sin, far*cos, radius)
		}
		return func(x, y float64) float64 {
			least := length(x, y) - 0.3
			for _, part := range parts {
				least = min(least, part(x, y))
			}
			return least
		}
	},
	func(d sketch.Dice) shape { // blob
		a, b, p, q := d.Between(0, 0.16), d.Between(0, 0.14), d.Between(0, 7), d.Between(0, 7)
		return func(x, y float64) float64 {
			angle := math.Atan2(x, y)
			return length(x, y) - 0.92 + a*math.Sin(2*angle+p) + b*math.Sin(3*angle+q)
		}
	},
}

// plainFamilies is how many of the first families differ from each other at a glance.
const plainFamilies = 9

func anyShape(d sketch.Dice) shape { return pick(d, shapeFamilies...)(d) }

// ripple returns cheap noise from about -1 to 1, with so many waves to a unit.
func ripple(d sketch.Dice, waves float64) func(x, y float64) float64 {
	var terms [3][3]float64
	for i := range terms {
		sin, cos := math.Sincos(2.1*float64(i) + d.Between(0, 1.5))
		pace := waves * d.Between(0.5, 1.5)
		terms[i] = [3]float64{pace * sin, pace * cos, d.Float64()}
	}
	return func(x, y float64) (sum float64) {
		for _, t := range terms {
			sum += wave(t[0]*x + t[1]*y + t[2] + sum/6)
		}
		return sum / 2
	}
}

// wave is a triangle wave from -1 to 1, with its troughs on the whole numbers.
func wave(at float64) float64 { return 1 - 4*math.Abs(at-math.Floor(at)-0.5) }
