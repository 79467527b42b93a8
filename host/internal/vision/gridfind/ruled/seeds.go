package ruled

import (
	"cmp"
	"math"
	"slices"
)

// The cell sizes that are searched for, in pixels.
const (
	minPitch, maxPitch = 9, 224
	// octavePitch is the least pitch, in samples, that is not left to the next smaller window.
	octavePitch = 14
)

// A seed is a place where the picture repeats in both directions.
type seed struct {
	centre, pitch [2]float64
	strength      float64
	// octave is the size of the samples in which it was seen.
	octave int
}

type period struct{ length, strength float64 }

// A window is so many samples wide, and is searched for periods of minLag to maxLag samples.
const samples, minLag, maxLag = 72, 9, 32

// seeds slides windows of several sizes over the picture. The coarsest and clearest seeds come
// first: a large board then takes its ground before the text and grain on it are tried.
func (f *field) seeds() (all []seed) {
	for step := maxPitch / octavePitch / 2; step >= 1; step /= 2 {
		var found []seed
		span := [2]int{min(samples, f.size[across]/step) * step, min(samples, f.size[down]/step) * step}
		for _, y := range windowStarts(f.size[down], span[down]) {
			for _, x := range windowStarts(f.size[across], span[across]) {
				found = append(found, f.seedsIn([2]int{x, y}, span, step)...)
			}
		}
		// The finer pitches are left to the next smaller window.
		found = slices.DeleteFunc(found, func(s seed) bool {
			pitch := math.Sqrt(s.pitch[across] * s.pitch[down])
			return pitch < minPitch-1 || step > 1 && pitch < float64((octavePitch-1)*step)
		})
		slices.SortStableFunc(found, func(a, b seed) int { return cmp.Compare(b.strength, a.strength) })
		all = append(all, found...)
	}
	return all
}

// seedsIn pairs the periods across one window with those down it.
func (f *field) seedsIn(corner, span [2]int, step int) (found []seed) {
	var periods [2][]period
	for dir := range periods {
		var buffer [samples]float64
		values := buffer[:span[dir]/step]
		for i := range values {
			// Samples overlap, so that a thin line looks alike wherever it falls.
			from := corner[dir] + i*step
			edges := f.box(dir, from, min(from+2*step, f.size[dir]), corner[1-dir], corner[1-dir]+span[1-dir])
			values[i] = edges[dir] / float64(2*step*span[1-dir])
		}
		periods[dir] = findPeriods(values, min(maxLag, len(values)*3/5))
	}
	add := func(width, height, strength float64) {
		found = append(found, seed{
			centre:   [2]float64{float64(corner[across] + span[across]/2), float64(corner[down] + span[down]/2)},
			pitch:    [2]float64{width * float64(step), height * float64(step)},
			strength: strength,
			octave:   step,
		})
	}
	// Along the grain of a board, one direction may be all that shows.
	for dir := range periods {
		if own := periods[dir]; step > 1 && len(own) > 0 && len(periods[1-dir]) == 0 && own[0].strength > loneMatch {
			add(own[0].length, own[0].length, loneShare*own[0].strength)
		}
	}
	for _, p := range periods[across] {
		for _, q := range periods[down] {
			aspect := max(p.length/q.length, q.length/p.length)
			if aspect <= maxAspect {
				add(p.length, q.length, p.strength*q.strength/aspect)
			}
			// The width of a stone can pass for the pitch, and most cells are square.
			if side := max(p.length, q.length); aspect > nearSquare && aspect <= mostSeedAspect {
				add(side, side, p.strength*q.strength/aspect)
			}
		}
	}
	return found
}

func windowStarts(size, window int) []int {
	var starts []int
	for at := 0; at < size-window; at += max(window/3, 1) {
		starts = append(starts, at)
	}
	return append(starts, size-window)
}

// findPeriods returns the lags at which the values clearly match themselves.
func findPeriods(values []float64, longest int) (periods []period) {
	if longest < minLag || slices.Max(values)-slices.Min(values) < leastRange {
		return nil
	}
	match := func(lag int) float64 { return correlation(values[:len(values)-lag], values[lag:]) }
	before, here := match(minLag-1), match(minLag)
	lowest := min(match(minLag/3), match(minLag/2), before)
	for lag := minLag; lag <= longest; lag++ {
		after := match(lag + 1)
		if here > leastMatch && here > lowest+leastRise && here >= before && here > after {
			periods = append(periods, period{float64(lag) + (after-before)/(2*(2*here-before-after)), here})
		}
		before, here, lowest = here, after, min(lowest, here)
	}
	return periods
}
