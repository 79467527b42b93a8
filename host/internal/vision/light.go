package vision

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// light is the correction for a screen that is brighter, darker or warmer than it was learnt in.
type light struct {
	gain patch.Gain
	// locked says that a board has been read in this light. From then on it may only drift: a
	// sudden dimming is a game's way of saying that it is paused.
	locked bool
}

const (
	minGain, maxGain = 0.6, 2.0
	// maxFirstGain is the most that a board may be too dark by when it is first seen.
	maxFirstGain = 1.5
	// gainSlack is the change of light that is not worth naming every cell again for.
	gainSlack = 0.015
	// maxGainStep is the most that the light may change by between two frames.
	maxGainStep = 1.18
)

var (
	firstGains = []float64{1.07, 0.93, 1.15, 0.87, 1.23, 0.81, 1.32, 1.42}
	laterGains = []float64{1.06, 0.94, 1.13, 0.88}
	// middleBins are the ones that the light is measured in.
	middleBins = []int{39, 44, 52, 55, 65, 66, 77, 78, 88, 91, 99, 104}
)

// followLight adjusts the gain to the frame, and reports whether it changed.
func (r *Reader) followLight() bool {
	before := r.light.gain
	if 2*r.countNamed() < len(r.verdicts) && r.surveyed && r.searchLight() {
		r.nameCells(true)
	}
	if 2*r.countNamed() < len(r.verdicts) {
		return r.light.gain != before
	}
	var seen, learnt [3]int
	matched := 0
	for i, v := range r.verdicts {
		if v.Like == nil {
			continue
		}
		matched++
		for _, bin := range middleBins {
			for c := range 3 {
				// A channel at full brightness cannot show that the light has grown.
				if value := r.frame.Cells[i][bin][c]; value < 255 || v.Like[bin][c] == 255 {
					seen[c] += int(value)
					learnt[c] += int(v.Like[bin][c])
				}
			}
		}
	}
	if 3*matched < len(r.verdicts) {
		return r.light.gain != before
	}
	gain, moved := r.light.gain, false
	for c := range gain {
		// A dark channel says little, and follows the other two.
		prior := float64(8 * matched * len(middleBins))
		overall := float64(learnt[0]+learnt[1]+learnt[2]+1) / float64(seen[0]+seen[1]+seen[2]+1)
		gain[c] = min(max((float64(learnt[c])+prior*overall)/(float64(seen[c])+prior), minGain), maxGain)
		step := gain[c] / r.light.gain[c]
		if !r.light.locked && overall > maxFirstGain || r.light.locked && max(step, 1/step) > maxGainStep && math.Abs(gain[c]-1) > 0.05 {
			return r.light.gain != before
		}
		moved = moved || math.Abs(step-1) > gainSlack
	}
	if r.light.locked = true; moved {
		r.light.gain = gain
	}
	return r.light.gain != before
}

// searchLight tries other gains on a few cells, and keeps one that names nearly all of them.
func (r *Reader) searchLight() bool {
	const probes = 12
	n := len(r.verdicts)
	score := func(gain patch.Gain) (sum float32) {
		for p, missed := 0, 0; p < probes; p++ {
			i := (p*n/probes + p) % n
			kept := r.lit.Cells[i]
			r.lit.Cells[i].Amplify(&r.frame.Cells[i], gain)
			v := r.eye.Name(&r.lit, i)
			r.lit.Cells[i] = kept
			if v.Kind == patch.Unnamed {
				if missed++; missed > probes/4 {
					return 0
				}
			}
			sum += v.Confidence
		}
		return sum
	}
	steps, now := firstGains, r.light.gain
	if r.light.locked {
		steps = laterGains
	}
	best, most := now, score(now)+1
	try := func(gain patch.Gain) {
		if gain != now && gain[1] >= minGain && gain[1] <= maxGain {
			if s := score(gain); s > most {
				best, most = gain, s
			}
		}
	}
	try(patch.Neutral)
	for _, step := range steps {
		try(patch.Gain{now[0] * step, now[1] * step, now[2] * step})
	}
	r.light.gain = best
	return best != now
}
