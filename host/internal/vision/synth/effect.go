package synth

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// An Effect passes over a piece without changing what it is.
type Effect int

// The effects.
const (
	None Effect = iota
	Sparkling
	Selected
	Hinted
)

// Animate gives a cell a random effect, with the swelling and bobbing that go with it.
func (c *Cell) Animate(d sketch.Dice) {
	c.Effect = Effect(d.From(int(Sparkling), int(Hinted)))
	if c.Effect != Sparkling {
		c.Swell, c.DY = perhaps(d, 0.6, -0.1, 0.22), perhaps(d, 0.25, -0.07, 0.04)
	}
}

// disturb has two pieces change places, some fall, or some vanish.
func (l Level) disturb(d sketch.Dice) {
	x0, y0, width, by, manner := d.IntN(l.Cols), d.IntN(l.Rows), d.From(1, 3), d.Between(0.15, 0.5), d.IntN(3)
	for i := range l.Cells {
		x, y, c := i%l.Cols-x0, i/l.Cols-y0, &l.Cells[i]
		switch {
		case !IsKind(c.Piece) || c.Cover != sdk.Empty || x < 0:
		case manner == 0 && y == 0 && x < 2:
			c.DX = by * float64(1-2*x)
		case manner == 1 && y <= 0 && x < width:
			c.DY = -by
		case manner == 2 && y == 0 && x < 3:
			c.Swell = -1.5 * by
		}
	}
}

// drawGlow draws the part of an effect that lies under the piece.
func drawGlow(d sketch.Dice, c sketch.Canvas, at place, effect Effect) {
	if effect != Hinted || d.Chance(0.4) {
		return
	}
	paint, opacity, square := pick(d, sketch.White, sketch.Paint{255, 240, 120}), d.Between(0.15, 0.5), d.Chance(0.5)
	c.Stamp(at.x, at.y, at.width, 0.6, func(x, y float64) (sketch.Paint, float64) {
		if square {
			return paint, opacity * sketch.Inside(max(math.Abs(x), math.Abs(y)*at.width/at.height)-0.49, at.width)
		}
		return paint, opacity * unit(3.6-6*length(x, y))
	})
}

// drawEffect draws the part of an effect that lies over the piece.
func drawEffect(d sketch.Dice, c sketch.Canvas, at place, effect Effect) {
	switch effect {
	case Sparkling:
		c.Stamp(at.x+d.Between(-0.22, 0.22)*at.width, at.y+d.Between(-0.22, 0.22)*at.width, at.width*d.Between(0.08, 0.2), 1, func(x, y float64) (sketch.Paint, float64) {
			return sketch.White, unit(2.5*(1-math.Sqrt(math.Abs(x))-math.Sqrt(math.Abs(y))) + 0.4*(1-length(x, y)))
		})
	case Selected:
		paint, width := pick(d, sketch.White, sketch.White, sketch.Paint{255, 220, 0}, sketch.Paint{255, 0, 0}, vivid(d)), d.Between(0.015, 0.04)
		frame, corners := pick(d, box(0), box(0), box(0.3), shape(disc).at(0, 0, 1.08)).at(0, 0, d.Between(0.45, 0.5)), perhaps(d, 0.25, 0.2, 0.3)
		c.Stamp(at.x, at.y, at.width, 0.7, func(x, y float64) (sketch.Paint, float64) {
			y *= at.width / at.height
			return paint, sketch.Inside(max(math.Abs(frame(x, y))-width, corners-min(math.Abs(x), math.Abs(y))-0.05), at.width)
		})
	case Hinted:
		light := perhaps(d, 0.4, 0.03, 0.1)
		c.Stamp(at.x, at.y, at.width, 0.5, func(x, y float64) (sketch.Paint, float64) { return sketch.White, light * unit(5-10*length(x, y)) })
	}
}
