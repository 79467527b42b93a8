package vision

import (
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// light is the correction for a screen that is brighter, darker or warmer than it was learnt in.
type light struct {
	gain patch.Gain
	// refused is a gain that was measured but read worse than this one. It is passed over for wait more frames.
	refused patch.Gain
	wait    int
	// locked says that a board has been read in this light. From then on it may only drift: a
	// sudden dimming is a game's way of saying that it is paused.
	locked bool
	// dimmed says that the last frame was that much darker.
	dimmed bool
}

// followLight adjusts the gain to the frame, and names the cells again if that has changed.
func (r *Reader) followLight() {
	if named, of := r.countNamed(); 2*named < of && r.surveyed && r.searchLight() {
		r.light.wait = 0
		r.nameCells(true)
	}
	before := r.light.gain
	gain, ok := r.measureLight()
	step := ratio(gain, before)
	sudden := r.light.locked && step > maxGainStep && ratio(gain, patch.Neutral) > nearNeutral
	r.light.dimmed = ok && (sudden && gain[1] > dimmedStep*before[1] || !r.light.locked && gain[1] > maxFirstGain)
	if !ok {
		r.light.dimmed = r.darkerThanLearnt()
	}
	if !ok || sudden || r.light.dimmed {
		return
	}
	r.light.wait = max(r.light.wait-1, 0)
	if step < 1+gainSlack || r.light.wait > 0 && ratio(gain, r.light.refused) < 1+gainSlack {
		r.light.locked = true
		return
	}
	// The measure can be misled, so a new gain must prove itself.
	confidence := r.confidence()
	r.light.gain, r.light.locked, r.light.wait = gain, true, 0
	r.nameCells(true)
	if r.confidence() < confidence-mostGainLoss*float32(len(r.verdicts)) {
		r.light.gain, r.light.refused, r.light.wait = before, gain, refusalFrames
		r.nameCells(true)
	}
}

// darkerThanLearnt reports whether most cells are named, but are far darker than their kinds.
// A thin shape that is dimmed still lies between its own colour and the backdrop's, as it does
// when it bobs.
func (r *Reader) darkerThanLearnt() bool {
	var seen, learnt int
	for i, v := range r.verdicts {
		if v.Kind >= 0 {
			seen, learnt = seen+brightness(&r.lit.Cells[i]), learnt+brightness(&r.model.kinds[v.Kind].looks[0].Pixels)
		}
	}
	named, of := r.countNamed()
	return 2*named >= of && 4*seen < 3*learnt
}

func brightness(p *patch.Pixels) (sum int) {
	const rim = 3 // where the floor shows, which may be another
	for y := rim; y < patch.Side-rim; y++ {
		for _, bin := range p[y*patch.Side+rim : (y+1)*patch.Side-rim] {
			sum += int(bin[0]) + int(bin[1]) + int(bin[2])
		}
	}
	return sum
}

// ratio is the largest factor between two gains in any channel.
func ratio(a, b patch.Gain) float64 {
	return max(a[0]/b[0], b[0]/a[0], a[1]/b[1], b[1]/a[1], a[2]/b[2], b[2]/a[2])
}

func (r *Reader) confidence() (sum float32) {
	for _, v := range r.verdicts {
		sum += v.Confidence
	}
	return sum
}

// measureLight compares the named cells with the looks that they matched.
func (r *Reader) measureLight() (gain patch.Gain, ok bool) {
	const rim = 2
	var seen, learnt [3]int
	matched := 0
	for i, v := range r.verdicts {
		if v.Like == nil {
			continue
		}
		// A spread of some cells is enough.
		matched++
		if matched%(1+len(r.verdicts)/lightSamples) > 0 {
			continue
		}
		for y := rim; y < patch.Side-rim; y++ {
			for bin := y*patch.Side + rim; bin < (y+1)*patch.Side-rim; bin++ {
				for c, value := range r.frame.Cells[i][bin] {
					// A channel at full brightness cannot show that the light has grown.
					if value < 255 || v.Like[bin][c] == 255 {
						seen[c], learnt[c] = seen[c]+int(value), learnt[c]+int(v.Like[bin][c])
					}
				}
			}
		}
	}
	total := float64(seen[0] + seen[1] + seen[2] + 1)
	overall := float64(learnt[0]+learnt[1]+learnt[2]+1) / total
	for c := range gain {
		// A dark channel says little, and follows the other two.
		gain[c] = min(max((float64(learnt[c])+total/channelPrior*overall)/(float64(seen[c])+total/channelPrior), minGain), maxGain)
	}
	named, of := r.countNamed()
	return gain, 3*matched >= of && 2*named >= of
}

// searchLight tries other gains on a few cells, and keeps one that names nearly all of them.
func (r *Reader) searchLight() bool {
	const probes = 12
	n := len(r.verdicts)
	verdicts := make([]patch.Verdict, n)
	score := func(gain patch.Gain) (sum float32) {
		for p, missed := 0, 0; p < probes; p++ {
			i := (p*n/probes + p) % n
			kept := r.lit.Cells[i]
			r.lit.Cells[i].Amplify(&r.frame.Cells[i], gain)
			r.classifier.Name(&r.lit, []int{i}, verdicts)
			v := verdicts[i]
			r.lit.Cells[i] = kept
			if !v.Known() && r.verdicts[i].Piece != sdk.Wall {
				missed++
				if missed > probes/4 {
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
