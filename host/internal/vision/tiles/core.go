package tiles

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A core is the mean colour of the middle of a cell, and that of its corners.
type core struct {
	middle, corners patch.Tone
	// filled says that the piece goes on into the corners, and solid that no floor shows in its middle.
	filled, solid bool
}

func coreOf(cell *patch.Pixels) (c core) {
	const from, side, last = patch.Side / 3, patch.Side / 3, patch.Side - 1
	at := func(x, y int) patch.Tone { return patch.ToneOf(cell[y*patch.Side+x]) }
	c.corners = at(1, 1).Plus(at(last-1, 1)).Plus(at(1, last-1)).Plus(at(last-1, last-1)).Times(256 / 4)
	var off [side * side]int32
	for i := range off {
		tone := at(from+i%side, from+i/side)
		c.middle, off[i] = c.middle.Plus(tone), tone.Minus(c.corners).Size()
	}
	c.middle = c.middle.Times(256 / (side * side))
	halfway := at(2, last/2).Plus(at(last-2, last/2)).Plus(at(last/2, 2)).Plus(at(last/2, last-2)).Times(256 / 4)
	c.filled = halfway.Minus(c.corners).Size() < coreGap || max(c.middle.Minus(c.corners).Size(), halfway.Minus(c.corners).Size()) < 2*coreGap
	c.solid = c.filled || slices.Min(off[:]) > 2*coreGap && 2*slices.Min(off[:]) > slices.Max(off[:])
	return c
}

func (c core) gap(other core) int32 { return c.middle.Minus(other.middle).Size() }

// turn returns the angle between the hues of two tones. ok is false if either has none.
func turn(a, b patch.Tone) (angle float64, ok bool) {
	return math.Abs(math.Atan2(float64(a.A*b.B-a.B*b.A), float64(a.A*b.A+a.B*b.B))), min(a.Chroma(), b.Chroma()) > leastChroma
}

// otherHue reports whether two cores differ in hue.
func (c core) otherHue(other core) bool {
	angle, ok := turn(c.middle, other.middle)
	return ok && angle > hueGap && c.gap(other) > coreGap
}

// sameFloor reports whether two cells show one floor, or none.
func (c core) sameFloor(other core) bool {
	return c.filled && other.filled || c.corners.Minus(other.corners).Size() < coreGap
}

// floorExplains reports whether two cores could differ as they do by a floor that shows through.
func (c core) floorExplains(other core) bool {
	return !c.sameFloor(other) && (!c.solid || !other.solid) && 2*c.corners.Minus(other.corners).Size() > c.gap(other)
}

// bonus is what a match gains in log-odds by its cores, from -certain to certain.
func (c core) bonus(other core) float32 {
	return certain * max(1-float32(c.gap(other))/coreGap, -1)
}
