package ruled

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// grow adds rows and columns that belong, up to most a side, and corrects the pitch as it goes.
func (f *field) grow(l lattice, most int, belongs func(l lattice, s side) bool) lattice {
	fitted := [2]int{l[across].cells, l[down].cells}
	for grew := true; grew; {
		grew = false
		for _, s := range sides {
			if l[s.dir].cells >= most || !f.shows(l.beyond(s), growSlack) || !belongs(l, s) {
				continue
			}
			l, grew = l.moved(s, 1), true
			if 3*l[s.dir].cells >= 4*fitted[s.dir] {
				l, fitted[s.dir] = f.refit(l, s.dir), l[s.dir].cells
			}
		}
	}
	return l
}

// refit finds the pitch at which the cells agree best. The middle of the lattice stays in place.
func (f *field) refit(l lattice, dir int) lattice {
	a := l[dir]
	if a.cells < 2 {
		return l
	}
	p := f.band(l, dir).smooth(1 + int(a.pitch/refitBlur))
	folded := make([]float64, int(min(binsPerPixel*a.pitch, mostBins)))
	middle, best := a.at(float64(a.cells)/2), -1.0
	for reach := refitReach * a.pitch / float64(a.cells); reach*float64(a.cells) > refitPixels; reach /= 4 {
		around := l[dir].pitch
		for _, step := range []float64{0, -1, 1, -2, 2, -3, 3, -4, 4} {
			a.pitch = around + reach*step/4
			a.start = middle - a.pitch*float64(a.cells)/2
			var sum, squares float64
			for _, v := range p.fold(a, folded) {
				sum, squares = sum+v, squares+v*v
			}
			if spread := squares - sum*sum/float64(len(folded)); spread > best {
				l[dir], best = a, spread
			}
		}
	}
	return l
}

// divisor returns a number of parts in which the lattice's cells repeat in both directions, or 1.
func (f *field) divisor(l lattice) int {
	const bins = 60
	var folded [2][]float64
	for dir := range folded {
		folded[dir] = f.band(l, dir).smooth(1+int(l[dir].pitch/divisorBlur)).fold(l[dir], make([]float64, bins))
	}
	best, most := 1, leastRepeat
	for _, parts := range []int{2, 3, 5} {
		repeats := func(v []float64) float64 { return correlation(v, slices.Concat(v[bins/parts:], v[:bins/parts])) }
		if r := min(repeats(folded[across]), repeats(folded[down])); r > most && min(l[across].pitch, l[down].pitch) >= float64(parts*octavePitch) {
			best, most = parts, r
		}
	}
	return best
}

// band returns the profile of the lattice in one direction, with a margin.
func (f *field) band(l lattice, dir int) profile {
	a, other := l[dir], l[1-dir]
	return f.profile(dir, a.at(-0.5), a.end()+a.pitch/2, other.start, other.end())
}

// fold lays the cells of a profile over each other, and returns their mean.
func (p profile) fold(a axis, out []float64) []float64 {
	for bin := range out {
		sum, at := 0.0, a.at(float64(bin)/float64(len(out)))
		for range a.cells {
			sum, at = sum+p.at(at), at+a.pitch
		}
		out[bin] = sum / float64(a.cells)
	}
	return out
}

// smooth blurs a profile, so that how a line falls on the pixels does not matter.
func (p profile) smooth(passes int) profile {
	for range passes {
		before := 0.0
		for i := 0; i+1 < len(p.values); i++ {
			before, p.values[i] = p.values[i], (before+2*p.values[i]+p.values[i+1])/4
		}
	}
	return p
}

func (f *field) alignLines(l lattice) (_ lattice, ok bool) {
	l, okAcross := f.onLines(f.refit(l, across), across)
	l, okDown := f.onLines(f.refit(l, down), down)
	return l, okAcross && okDown
}

// onLines shifts the boundaries of the cells onto the ruled lines. ok is false if something else
// in a cell is nearly as strong, as where the true cells are a half or a third of the size.
func (f *field) onLines(l lattice, dir int) (_ lattice, ok bool) {
	const bins = 96
	a := l[dir]
	folded := f.band(l, dir).smooth(1).fold(a, make([]float64, bins))
	half := int(math.Ceil(bins * lineHalfWidth(a.pitch) / a.pitch))
	floor := patch.Quantile(slices.Clone(folded), floorQuantile)
	masses := make([]float64, bins)
	for bin := range masses {
		for d := -half; d <= half; d++ {
			masses[bin] += max(folded[(bin+d+bins)%bins]-floor, 0)
		}
	}
	peak := slices.Index(masses, slices.Max(masses))
	var moment, mass float64
	for d := -half * 3 / 2; d <= half*3/2; d++ {
		v := max(folded[(peak+d+bins)%bins]-floor, 0)
		moment, mass = moment+float64(d)*v*v, mass+v*v
	}
	if mass == 0 {
		return l, false
	}
	line := float64(peak) + moment/mass
	l[dir] = a.shifted(line / bins)
	rival := 0.0
	for d := bins/3 - 1; d <= 2*bins/3+1; d++ {
		rival = max(rival, masses[(int(line)+d+bins)%bins])
	}
	return l, rival < mostRival*masses[peak]
}
