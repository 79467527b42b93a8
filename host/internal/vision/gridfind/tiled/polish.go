package tiled

import (
	"image"
	"math"
)

// polish returns the lattice with the pitch at which twins, cells that show the same, agree best.
// That is good to a fraction of a pixel over the board. The middle of the bounds stays in place.
func polish(picture *image.RGBA, l lattice, bounds image.Rectangle, twins [][2]image.Point) lattice {
	const reach, steps = 0.1, 12 // in cells over the whole board, each way
	// The lowest cost must be under clearDip of those at both ends. Its neighbours count within one part in nearLowest of the range.
	const clearDip, nearLowest = 0.9, 10
	for _, dir := range []int{0, 1, 0} {
		first, cells := float64([2]int{bounds.Min.X, bounds.Min.Y}[dir]), float64([2]int{bounds.Dx(), bounds.Dy()}[dir])
		middle, trial := l[dir].at(first+cells/2), l
		var pitches, costs [2*steps + 1]float64
		least, most := math.Inf(1), 0.0
		for i := range pitches {
			pitches[i] = l[dir].pitch * (1 + reach*float64(i-steps)/steps/cells)
			trial[dir] = axis{middle - pitches[i]*(first+cells/2), pitches[i]}
			costs[i] = mismatch(picture, trial, twins)
			least, most = min(least, costs[i]), max(most, costs[i])
		}
		// The costs fall in steps, since offsets are whole pixels: take the middle of the lowest.
		var sum, weights float64
		for i, cost := range costs {
			weight := max(least+(most-least)/nearLowest-cost, 0)
			sum, weights = sum+weight*pitches[i], weights+weight
		}
		if weights > 0 && least < clearDip*min(costs[0], costs[2*steps]) {
			l[dir] = axis{middle - sum/weights*(first+cells/2), sum / weights}
		}
	}
	return l
}

// mismatch sums how much twins differ, at points spread over their middles.
func mismatch(picture *image.RGBA, l lattice, twins [][2]image.Point) (sum float64) {
	const points, width, most = 96, 0.84, 120
	var u, v float64
	for _, pair := range twins {
		step := pair[1].Sub(pair[0])
		offset := image.Pt(int(math.Round(float64(step.X)*l[0].pitch)), int(math.Round(float64(step.Y)*l[1].pitch)))
		for range points {
			// These two steps fill a square evenly.
			u, v = u+0.7548777-math.Floor(u+0.7548777), v+0.5698403-math.Floor(v+0.5698403)
			at := image.Pt(int(l[0].at(float64(pair[0].X)+0.5+width*(u-0.5))), int(l[1].at(float64(pair[0].Y)+0.5+width*(v-0.5))))
			if !at.In(picture.Rect) || !at.Add(offset).In(picture.Rect) {
				continue
			}
			a, b, gap := picture.Pix[picture.PixOffset(at.X, at.Y):], picture.Pix[picture.PixOffset(at.X+offset.X, at.Y+offset.Y):], 0
			for c := range 3 {
				gap += max(int(a[c])-int(b[c]), int(b[c])-int(a[c]))
			}
			sum += float64(min(gap, most))
		}
	}
	return sum
}
