// Package facetest makes up boards of tiles that show digits and pictures, for training and testing
// package faces. No released program imports it.
package facetest

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A Tile is the look of a cell with nothing on it. Its lengths are in cells.
type Tile struct {
	// Face is its paint, and Seam that of the gap or the line around it.
	Face, Seam sketch.Paint
	// Gap is the width of that on each side. With Lopsided it is only above and to the left.
	Gap      float64
	Lopsided bool
	Round    float64
	// Bevel is the width of a rim that is lit from the top left by Relief, which may be negative.
	Bevel, Relief float64
	// The face is lighter by Slope toward its top, and by Dome toward its middle.
	Slope, Dome float64
}

// Paint returns a paint such as tiles have: often a grey.
func Paint(d sketch.Dice) sketch.Paint {
	if d.Chance(0.4) {
		return sketch.HSV(d.Between(0, 360), d.Between(0, 0.08), d.Between(0.15, 1))
	}
	return d.Colour()
}

// NewTile returns a tile whose seams show at that pitch.
func NewTile(d sketch.Dice, pitch float64) Tile {
	t := Tile{Face: Paint(d), Gap: max(d.Between(0, 0.13)*math.Sqrt(d.Float64()), 0.5/pitch), Lopsided: d.Chance(0.3)}
	for t.Seam = t.Face; t.Seam.Gap(t.Face) < 75; {
		t.Seam = t.Face.Lit(d.Between(-0.8, 0.9))
		if d.Chance(0.3) {
			t.Seam = Paint(d)
		}
	}
	if t.Lopsided {
		t.Gap = max(t.Gap, 1/pitch)
	}
	if d.Chance(0.35) {
		t.Round = d.Between(0, 0.25)
	}
	if d.Chance(0.45) {
		t.Bevel, t.Relief = d.Between(0.04, 0.15), d.Between(0.25, 0.9)
		if d.Chance(0.2) {
			t.Relief = -t.Relief
		}
	}
	if d.Chance(0.3) {
		t.Slope, t.Dome = d.Between(-0.15, 0.3), d.Between(-0.1, 0.3)
	}
	return t
}

// Draw fills an area with tiles, of which one has its corner at a point.
func (t Tile) Draw(c sketch.Canvas, area image.Rectangle, left, top, pitch float64) {
	shift := 0.0
	half := 0.5 - t.Gap
	if t.Lopsided {
		shift, half = t.Gap/2, 0.5-t.Gap/2
	}
	c.Shade(area, func(x, y float64) (sketch.Paint, float64) {
		x, y = (x-left)/pitch, (y-top)/pitch
		x, y = x-math.Floor(x)-0.5-shift, y-math.Floor(y)-0.5-shift
		dx, dy := math.Abs(x)-half+t.Round, math.Abs(y)-half+t.Round
		distance := max(dx, dy) - t.Round
		if dx > 0 && dy > 0 {
			distance = math.Sqrt(dx*dx+dy*dy) - t.Round
		}
		p := t.Face.Lit(-2*t.Slope*y + t.Dome*(0.5-4*(x*x+y*y)))
		if t.Bevel > 0 {
			p = p.Lit(math.Copysign(1, -x-y) * t.Relief * 0.7 * sketch.Inside(-distance-t.Bevel, pitch))
		}
		return t.Seam.Towards(p, sketch.Inside(distance, pitch)), 1
	})
}
