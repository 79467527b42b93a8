package sketch

import "math"

// Shapes give the signed distance from outlines of radius about 1.
var Shapes = []func(x, y float64) float64{
	func(x, y float64) float64 { return math.Sqrt(x*x+y*y) - 1 },                                         // disc
	func(x, y float64) float64 { return max(math.Abs(x), math.Abs(y)) - 0.92 },                           // square
	func(x, y float64) float64 { return (math.Abs(x) + math.Abs(y) - 1.1) * 0.7 },                        // diamond
	func(x, y float64) float64 { return max(y-0.85, (1.75*math.Abs(x)-y-1)/2) },                          // triangle
	func(x, y float64) float64 { return math.Abs(math.Sqrt(x*x+y*y)-0.76) - 0.24 },                       // ring
	func(x, y float64) float64 { return math.Sqrt(x*x+y*y) - 0.78 - 0.26*math.Cos(5*math.Atan2(x, -y)) }, // star
	func(x, y float64) float64 {
		return max(min(math.Abs(x), math.Abs(y))-0.36, math.Abs(x)-1, math.Abs(y)-1)
	}, // cross
	func(x, y float64) float64 { return (math.Sqrt(x*x+3*y*y) - 1.05) * 0.7 }, // bean
}

// The ways that an icon is shaded. Those before Finishes are the usual ones.
const (
	plain = iota
	glossy
	faceted
	outlined
	Finishes
	Striped // only special pieces are
)

// An Icon is a plain shape in one colour. Its radius is a share of the pitch that it is drawn at.
type Icon struct {
	Shape, Finish int
	Paint         Paint
	Radius        float64
}

// Draw puts the icon's middle at a point.
func (s Icon) Draw(c Canvas, x, y, pitch float64) {
	size := pitch * s.Radius
	c.Stamp(x, y, size, 1.12, func(x, y float64) (Paint, float64) {
		distance, p := Shapes[s.Shape](x, y), s.Paint
		if distance*size > 0.5 {
			return p, 0
		}
		switch s.Finish {
		case glossy:
			p = p.Lit(-0.15 - 0.2*y).Lit(max(0.8-2*math.Hypot(x+0.3, y+0.35), 0))
		case faceted:
			p = p.Lit(0.28 * math.Sin(2.4*math.Floor(math.Atan2(y, x)*4/math.Pi)+3*math.Floor(-distance*2.5)))
		case outlined:
			p = p.Lit(-0.6 * Inside(-distance-0.14, size))
		case Striped:
			p = p.Towards(Black, Inside(math.Abs(y)-0.22, size)).Towards(White, Inside(math.Abs(math.Abs(y)-0.45)-0.2, size))
		}
		return p, Inside(distance, size)
	})
}
