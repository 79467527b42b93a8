package digits

import (
	"image"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
)

// doubtEdges doubts the digits that may have a neighbour beyond a side of the region. The net knows
// a digit that is cut in half, but not one of which only a sliver is left.
func (l line) doubtEdges(chars []spot.Spot, picture *image.RGBA) {
	view, _ := l.view(picture, glyphHeight)
	view.X = 0
	var columns []float32
	for i, char := range chars {
		for _, side := range [...]float64{0, float64(picture.Rect.Dx())} {
			room := (math.Abs(char.X-side) - char.Width/2) / l.Height
			if !isDigit(symbol(char)) || room > sliverGap {
				continue
			}
			if columns == nil {
				columns = greyColumns(picture, view, max(int(float64(picture.Rect.Dx())/view.Step+0.49), 1))
			}
			contrast := func(from, to float64) float32 {
				column := func(x float64) int { return min(max(int(x/view.Step), 0), len(columns)/glyphHeight-1) }
				part := columns[column(from)*glyphHeight : (column(max(from, to))+1)*glyphHeight]
				return slices.Max(part) - slices.Min(part)
			}
			if room < edgeGap || contrast(side, side) > sliverContrast*contrast(char.X-char.Width/2, char.X+char.Width/2) {
				doubt(&chars[i])
			}
		}
	}
}
