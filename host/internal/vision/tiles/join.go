package tiles

import (
	"image"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// join puts each set into the earlier one that it is most like, if that is likely the same.
func join(sets []set, compare func(a, b *nets.Features) float32) (joined []set) {
	usual := usualSize(sets)
	for _, s := range sets {
		home, most := -1, float32(0)
		if len(s) > 2 && s.mayBeHint() {
			most = -doubtful
		}
		for n, earlier := range joined {
			if s[0].Odds(earlier[0].Features, nets.SamePiece) < -4*certain {
				continue
			}
			odds := s.odds(earlier, compare)
			if s[0].solid && earlier[0].solid && s[0].gap(earlier[0].core) <= coreNoise {
				odds += sameCore
			}
			if odds > most && !s.apart(earlier, usual) {
				home, most = n, odds
			}
		}
		if home < 0 {
			joined = append(joined, s)
		} else {
			joined[home] = slices.Concat(joined[home], s)
		}
	}
	return joined
}

// apart reports whether two sets of plain pieces are two kinds, though the encoder may allow them
// to be one: on the same floor, they differ far more than either does within itself. The less they
// differ, the more their numbers must be those of two usual kinds.
func (s set) apart(other set, usual int) bool {
	if min(len(s), len(other)) < leastApartCells || min(s.chance(nets.Ordinary), other.chance(nets.Ordinary)) < 0.5 {
		return false
	}
	gaps := s.gaps(other)
	between, within := patch.Quantile(gaps, 0.5), max(patch.Quantile(s.gaps(s), 0.5), patch.Quantile(other.gaps(other), 0.5))
	twoKinds := surprise(len(s)+len(other), usual) - surprise(len(s), usual) - surprise(len(other), usual)
	switch {
	case len(gaps) == 0 || between < apartRatio*within:
		return false
	case !s[0].otherHue(other[0].core) && (s.before(other) || other.before(s)) && between < clearMargin: // as in uneven light
		return false
	case (s.mayBeHint() || other.mayBeHint()) && between < mostHintMargin, s.mayBeHintOf(other), other.mayBeHintOf(s):
		return false
	case between < 1:
		// Light that changes across the board also parts a kind, but by degrees, or into cells that seldom share a floor.
		abrupt := len(gaps) >= len(s)+len(other) && patch.Quantile(gaps, 0.25) > between/2
		return between > leastApartMargin && twoKinds > twoKindsLead && abrupt
	}
	return between > clearMargin || s[0].otherHue(other[0].core) || twoKinds > -2*between
}

// gaps returns the margins between cells of one set and cells of another, or of the same, that lie on one floor.
func (s set) gaps(other set) (gaps []float64) {
	for _, a := range s[:min(len(s), 2*mostCompared)] {
		for _, b := range other[:min(len(other), 2*mostCompared)] {
			if a.cell != b.cell && a.sameFloor(b.core) {
				gaps = append(gaps, margin(a.Features, b.Features, a.core, b.core))
			}
		}
	}
	return gaps
}

// mayBeHint reports whether a set is a few cells close together, as the pieces of a move are that
// a game points out by making them swell or shine.
func (s set) mayBeHint() bool {
	var bounds image.Rectangle
	for _, one := range s {
		bounds = bounds.Union(image.Rectangle{Min: one.at, Max: one.at.Add(image.Pt(1, 1))})
	}
	return len(s) <= mostHintCells && max(bounds.Dx(), bounds.Dy()) <= mostHintSide && bounds.Dx()*bounds.Dy() <= mostHintSpread*len(s)
}

// mayBeHintOf reports whether a set may be pieces of another that a hint has lit up.
func (s set) mayBeHintOf(other set) bool {
	return s.mayBeHint() && s[0].gap(other[0].core) >= coreGap && s[0].middle.L > other[0].middle.L
}

// before reports whether a set lies wholly to the left of another, or wholly above it, as two kinds seldom do.
func (s set) before(other set) bool {
	left, above := true, true
	for _, a := range s {
		for _, b := range other {
			left, above = left && a.at.X <= b.at.X, above && a.at.Y <= b.at.Y
		}
	}
	return left || above
}

// surprise says how unlikely it is for a kind to have n pieces, as minus the logarithm of the odds.
// The square root of a count strays by about a half.
func surprise(n, usual int) float64 {
	return 2 * math.Pow(math.Sqrt(float64(n))-math.Sqrt(float64(usual)), 2)
}

// usualSize is the size of the set that a middling cell is in, among those of more than one.
func usualSize(sets []set) int {
	var sizes []int
	for _, s := range sets {
		if len(s) > 1 {
			sizes = append(sizes, slices.Repeat([]int{len(s)}, len(s))...)
		}
	}
	return patch.Quantile(sizes, usualQuantile)
}
