package tiled

import (
	"cmp"
	"image"
	"math"
	"math/cmplx"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
)

const (
	// leastVotes is about what four cells get.
	leastVotes = 12
	// leastCoherence is how well the phases of a patch of votes must fit one lattice, out of 1.
	leastCoherence = 0.25
)

// A seed is a lattice, and an area in which it may be a board's.
type seed struct {
	lattice
	area     image.Rectangle
	strength float64 // in cells
}

// seeds scans a picture at each half of its size, and returns what it finds, the strongest first.
func seeds(picture *image.RGBA) (all []seed) {
	small := nets.Halve(picture)
	for scale := 2; min(small.Rect.Dx(), small.Rect.Dy()) >= 2*nets.LeastPitch; small, scale = nets.Halve(small), 2*scale {
		for _, votes := range patches(nets.Scan(small)) {
			if s, ok := newSeed(votes, scale, picture.Rect.Min); ok {
				all = append(all, s)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b seed) int { return cmp.Compare(b.strength, a.strength) })
	return all
}

// patches sorts votes into sets of those that touch, and drops the small ones.
func patches(votes []nets.Vote) (all [][]nets.Vote) {
	left := make(map[image.Point]nets.Vote, len(votes))
	for _, v := range votes {
		left[v.At] = v
	}
	for _, first := range votes {
		var patch []nets.Vote
		take := func(at image.Point) {
			if v, ok := left[at]; ok {
				patch = append(patch, v)
				delete(left, at)
			}
		}
		take(first.At)
		for next := 0; next < len(patch); next++ { //nolint:intrange // the patch grows on the way
			for _, step := range ways {
				take(patch[next].At.Add(step))
			}
		}
		if len(patch) >= leastVotes {
			all = append(all, patch)
		}
	}
	return all
}

// newSeed fits a lattice to a patch of votes from a picture that was shrunk by scale.
func newSeed(votes []nets.Vote, scale int, origin image.Point) (s seed, ok bool) {
	for _, v := range votes {
		s.area = s.area.Union(image.Rectangle{Min: v.At, Max: v.At.Add(image.Pt(1, 1))})
		s.strength += v.Chance * nets.ScanStride * nets.ScanStride / (v.Pitch[0] * v.Pitch[1])
	}
	for dir, corner := range [2]int{origin.X, origin.Y} {
		a, coherence := fitAxis(votes, dir, s.area)
		if coherence < leastCoherence {
			return s, false
		}
		s.lattice[dir], s.strength = axis{float64(corner) + a.start*float64(scale), a.pitch * float64(scale)}, s.strength*coherence
	}
	s.area = image.Rectangle{Min: s.area.Min.Mul(scale * nets.ScanStride), Max: s.area.Max.Mul(scale * nets.ScanStride)}.Add(origin)
	return s, true
}

// fitAxis finds the wave that the votes' phases follow in one direction, near the pitch that they name.
func fitAxis(votes []nets.Vote, dir int, area image.Rectangle) (best axis, coherence float64) {
	// Pitches are tried to a share reach each way, in steps that move the far end by cellsPerStep, up to mostStep.
	const reach, cellsPerStep, mostStep = 0.15, 0.02, 0.005
	first := [2]int{area.Min.X, area.Min.Y}[dir]
	sums := make([]complex128, [2]int{area.Dx(), area.Dy()}[dir])
	var total, named float64
	for _, v := range votes {
		sums[[2]int{v.At.X, v.At.Y}[dir]-first] += v.Phase[dir] * complex(v.Chance, 0)
		total, named = total+v.Chance, named+v.Chance*v.Pitch[dir]
	}
	named /= total
	step := min(cellsPerStep*named/float64(len(sums)*nets.ScanStride), mostStep)
	for off := -reach; off <= reach; off += step {
		pitch := named * (1 + off)
		var sum complex128
		turn, by := complex(1, 0), cmplx.Rect(1, -2*math.Pi*nets.ScanStride/pitch)
		for _, z := range sums {
			sum, turn = sum+z*turn, turn*by
		}
		if fit := cmplx.Abs(sum) / total * (1 - off*off); fit > coherence {
			best, coherence = axis{float64(first*nets.ScanStride+nets.ScanOffset) - pitch*(cmplx.Phase(sum)/(2*math.Pi)+0.5), pitch}, fit
		}
	}
	return best, coherence
}
