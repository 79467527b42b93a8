package gridfind

import (
	"cmp"
	"math"
	"slices"
)

// The cell sizes that are searched for, in pixels.
const (
	minPitch = 14
	maxPitch = 224
	// Ruled lines can be made out, and told from text, at a smaller size.
	minRuledPitch = 9
)

// A seed is a place where the picture repeats in both directions.
type seed struct {
	centre, pitch [2]float64
	strength      float64
	// octave is the size of the samples in which it was seen.
	octave int
}

type period struct{ length, strength float64 }

// seeds slides windows of several sizes over the picture. The coarsest and clearest seeds come
// first: parts of large pieces can pass for a board, but blocks of small ones cannot.
func (f *field) seeds(finest, maxAspect float64) []seed {
	const (
		// A window is so many samples wide, and looks for periods of minLag to maxLag samples.
		samples, minLag, maxLag = 72, 9, 32
	)
	var all []seed
	for step := maxPitch / minPitch / 2; step >= 1; step /= 2 {
		var found []seed
		span := [2]int{min(samples, f.size[across]/step), min(samples, f.size[down]/step)}
		for _, y := range windowStarts(f.size[down], span[down]*step) {
			for _, x := range windowStarts(f.size[across], span[across]*step) {
				corner := [2]int{x, y}
				var periods [2][]period
				for dir := range periods {
					var buffer [samples]float64
					values := buffer[:span[dir]]
					for i := range values {
						// Samples overlap, so that a thin line looks alike wherever it falls.
						from := corner[dir] + i*step
						edges := f.box(dir, from, min(from+2*step, f.size[dir]), corner[1-dir], corner[1-dir]+span[1-dir]*step)
						values[i] = edges[dir] / float64(2*step*step*span[1-dir])
					}
					if periods[dir] = findPeriods(values, minLag, min(maxLag, len(values)*3/5)); len(periods[dir]) == 0 {
						break
					}
				}
				for _, p := range periods[across] {
					for _, q := range periods[down] {
						pitch := math.Sqrt(p.length * q.length)
						if max(p.length/q.length, q.length/p.length) <= maxAspect && (pitch > minPitch-1 || step == 1 && pitch > finest) && pitch < 2*minPitch+1 {
							found = append(found, seed{
								centre:   [2]float64{float64(x + span[across]*step/2), float64(y + span[down]*step/2)},
								pitch:    [2]float64{p.length * float64(step), q.length * float64(step)},
								strength: p.strength * q.strength * math.Min(p.length/q.length, q.length/p.length),
								octave:   step,
							})
						}
					}
				}
			}
		}
		slices.SortStableFunc(found, func(a, b seed) int { return cmp.Compare(b.strength, a.strength) })
		all = append(all, found...)
	}
	return all
}

func windowStarts(size, window int) []int {
	var starts []int
	for at := 0; at < size-window; at += max(window/3, 1) {
		starts = append(starts, at)
	}
	return append(starts, size-window)
}

// findPeriods returns the lags at which the values clearly match themselves.
func findPeriods(values []float64, minLag, maxLag int) (periods []period) {
	if maxLag < minLag || slices.Max(values)-slices.Min(values) < 2 {
		return nil
	}
	match := func(lag int) float64 { return correlation(values[:len(values)-lag], values[lag:]) }
	before, here := match(minLag-1), match(minLag)
	lowest := min(match(minLag/3), match(minLag/2), before)
	for lag := minLag; lag <= maxLag; lag++ {
		after := match(lag + 1)
		if here > 0.42 && here > lowest+0.4 && here >= before && here > after {
			periods = append(periods, period{float64(lag) + (after-before)/(2*(2*here-before-after)), here})
		}
		before, here, lowest = here, after, min(lowest, here)
	}
	return periods
}
