package sketch

import (
	"math"

	"github.com/lucasb-eyer/go-colorful"
)

// A Paint is red, green and blue, from 0 to 255.
type Paint [3]float64

// The ends of the range of paints.
var (
	White = Paint{255, 255, 255}
	Black = Paint{}
)

// HSV takes a hue in degrees, and a saturation and a value from 0 to 1.
func HSV(h, s, v float64) Paint {
	c := colorful.Hsv(math.Mod(h+360, 360), s, v)
	return Paint{255 * c.R, 255 * c.G, 255 * c.B}
}

// Towards mixes a share of q into p.
func (p Paint) Towards(q Paint, share float64) Paint {
	return Paint{p[0] + (q[0]-p[0])*share, p[1] + (q[1]-p[1])*share, p[2] + (q[2]-p[2])*share}
}

// Lit is lighter for a positive amount and darker for a negative one.
func (p Paint) Lit(amount float64) Paint {
	if amount < 0 {
		return p.Towards(Black, -amount)
	}
	return p.Towards(White, amount)
}

// Gap sums the differences of the channels.
func (p Paint) Gap(q Paint) float64 {
	return math.Abs(p[0]-q[0]) + math.Abs(p[1]-q[1]) + math.Abs(p[2]-q[2])
}
