package tiles

import (
	"image/color"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// Colour returns that of the piece in a cell. The middle and what is vivid count most, and what
// has the colour of the corners hardly at all.
func Colour(cell *patch.Pixels) color.RGBA {
	corners := []patch.Tone{patch.ToneOf(cell[0]), patch.ToneOf(cell[patch.Side-1]), patch.ToneOf(cell[patch.Bins-patch.Side]), patch.ToneOf(cell[patch.Bins-1])}
	floor := patch.MedianTone(corners)
	var sum [3]float64
	var total float64
	for bin, rgb := range cell {
		tone := patch.ToneOf(rgb)
		weight := max(pieceRadius-math.Hypot(patch.Offset(bin)), 0) * float64(greyWeight+min(tone.Chroma(), fullChroma)) * math.Pow(float64(1+min(tone.Minus(floor).Size(), fullContrast)), 3)
		for n, v := range rgb {
			sum[n] += weight * float64(v)
		}
		total += weight
	}
	return color.RGBA{uint8(sum[0]/total + 0.5), uint8(sum[1]/total + 0.5), uint8(sum[2]/total + 0.5), 255}
}
