package synth

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A floor is how the cells of a board look with nothing in them.
type floor struct {
	paint, other sketch.Paint
	opacity      float64
	// The share of the other paint that comes of each cause.
	chequer, slope, grain, plates, lines float64
	texture                              func(x, y float64) float64
	plate                                shape
	// margin is how far the floor reaches beyond the outer cells, and border the width of a line
	// beyond that, both in cells.
	margin, border float64
	borderPaint    sketch.Paint
}

func newFloor(d sketch.Dice) floor {
	f := floor{
		paint: sketch.HSV(d.Between(0, 360), d.Between(0, 0.75), d.Between(0.05, 0.6)), opacity: 1 - perhaps(d, 0.4, 0.1, 0.45),
		chequer: perhaps(d, 0.4, 0.3, 1), slope: perhaps(d, 0.2, 0.5, 2), grain: perhaps(d, 0.15, 0.3, 0.9), plates: perhaps(d, 0.3, 0.4, 1.2), lines: perhaps(d, 0.25, 0.4, 2),
		texture: ripple(d, d.Between(0.2, 4)), plate: box(d.Between(0, 0.4)).at(0, 0, d.Between(0.43, 0.485)),
		margin: perhaps(d, 0.55, 0.02, 0.16), border: perhaps(d, 0.45, 0.02, 0.12),
	}
	if d.Chance(0.18) {
		f.paint = sketch.HSV(d.Between(0, 360), d.Between(0, 0.3), d.Between(0.8, 1))
	}
	f.other = f.paint.Towards(pick(d, sketch.Paint{128, 128, 128}, sketch.Paint{150, 150, 150}, d.Colour()), d.Between(0.12, 0.4))
	f.borderPaint = pick(d, f.paint.Lit(-0.4), f.paint.Lit(0.4), f.other, d.Colour())
	return f
}

// marksCells reports whether an empty cell can be told from the next.
func (f *floor) marksCells() bool {
	return f.opacity*f.paint.Gap(f.other)*max(f.chequer, f.plates, f.lines/2) > 16
}

// drawFloor draws the floor of a level, and the border around its cells.
func (s *Screen) drawFloor(c sketch.Canvas, level Level) {
	f := &s.Theme.floor
	for i := range (level.Cols + 2) * (level.Rows + 2) {
		col, row := i%(level.Cols+2)-1, i/(level.Cols+2)-1
		area := s.Box(float64(col), float64(row), float64(col+1), float64(row+1))
		if level.piece(col, row) == sdk.Wall {
			s.drawBorder(c, level, col, row, area)
			continue
		}
		at, base := s.place(col, row), f.chequer*float64((col+row)%2)+f.slope*float64(row)/float64(level.Rows)
		c.Shade(area, func(px, py float64) (sketch.Paint, float64) {
			x, y, share := (px-at.x)/at.width, (py-at.y)/at.height, base
			if f.grain > 0 {
				share += f.grain * f.texture(x+float64(col), y+float64(row))
			}
			if f.plates > 0 {
				share += f.plates * sketch.Inside(f.plate(x, y), at.width)
			}
			if f.lines > 0 {
				share += f.lines * sketch.Inside(0.48-max(math.Abs(x), math.Abs(y)), at.width)
			}
			return f.paint.Towards(f.other, share), f.opacity
		})
	}
}

// drawBorder draws what the cells around a wall put into it.
func (s *Screen) drawBorder(c sketch.Canvas, level Level, col, row int, area image.Rectangle) {
	f, at := &s.Theme.floor, s.place(col, row)
	var around [][2]float64
	for i := range 9 {
		if level.piece(col+i%3-1, row+i/3-1) != sdk.Wall {
			around = append(around, [2]float64{float64(i%3 - 1), float64(i/3 - 1)})
		}
	}
	if len(around) == 0 || f.margin+f.border == 0 {
		return
	}
	c.Shade(area, func(px, py float64) (sketch.Paint, float64) {
		x, y, least := (px-at.x)/at.width, (py-at.y)/at.height, 1.0
		if max(math.Abs(x), math.Abs(y)) < 0.45-f.margin-f.border {
			return f.paint, 0
		}
		for _, cell := range around {
			least = min(least, length(max(math.Abs(x-cell[0])-0.5, 0), max(math.Abs(y-cell[1])-0.5, 0)))
		}
		line := sketch.Inside(f.margin-least, at.width) * unit(100*f.border)
		return f.paint.Towards(f.borderPaint, line), max(f.opacity, line) * sketch.Inside(least-f.margin-f.border, at.width)
	})
}
