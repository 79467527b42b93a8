// Package tiles learns and names the pieces of a board that has one in every cell.
//
// A kind is a template: the median of the cells that showed it. A cell is named only if it is
// close to one template and clearly further from all others, so nothing is taken for its nearest
// kind. Where the backdrop shows through a template, a cell may differ as its own backdrop does.
package tiles

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

const (
	// deadZone is the difference in a bin that rounding and light noise explain.
	deadZone = 5
	// binCap bounds what one bin adds to a distance, so that area counts for more than contrast.
	binCap = 48
	// glintShare is the share of a cell that may sparkle at no cost.
	glintShare = 0.11
)

type weightedBin struct{ at, x, y, quadrant, weight int32 }

// face lists the bins that are compared, from the middle outwards so that a mismatch shows early.
// The rim, where selection frames and neighbours intrude, is left out.
var face, faceWeight = func() (bins []weightedBin, total int32) {
	for i := range int32(patch.Bins) {
		x, y := patch.Offset(int(i))
		edge := max(math.Abs(x), math.Abs(y))
		weight := int32(min(16, 16*(0.58-math.Hypot(x, y))/0.28))
		if edge > 0.35 {
			weight = weight * 2 / 3
		}
		if edge < 0.42 && weight > 0 {
			bins, total = append(bins, weightedBin{i, i % patch.Side, i / patch.Side, quadrant(i%patch.Side, i/patch.Side), weight}), total+weight
		}
	}
	slices.SortStableFunc(bins, func(a, b weightedBin) int { return cmp.Compare(b.weight, a.weight) })
	return bins, total
}()

// A sight is one cell ready to be compared.
type sight struct {
	tones  patch.Tones
	ground ground
}

func (s *sight) set(p *patch.Pixels, scene Scene) {
	s.tones.Set(p)
	s.ground.set(&s.tones, scene.Backdrop)
}

// A template is one look of a kind.
type template struct {
	patch.Envelope
	pixels patch.Pixels
	kind   int
	ground ground
	// clear says, out of 256, how much of the backdrop may show in each bin.
	clear [patch.Bins]int32
	grain int32
}

func newTemplate(p *patch.Pixels, kind int, scene Scene, pitch float64) *template {
	t := &template{pixels: *p, kind: kind, grain: int32(scene.Grain)}
	t.Set(p, pitch)
	t.ground.set(&t.Mid, scene.Backdrop)
	if scene.Backdrop == Hidden {
		return t
	}
	for i, tone := range &t.Mid {
		x, y := i%patch.Side, i/patch.Side
		if tone.Beyond(t.ground.span(quadrant(int32(x), int32(y)))).Size() > 18+2*t.grain {
			continue
		}
		for ny := max(y-1, 0); ny <= min(y+1, patch.Side-1); ny++ {
			for nx := max(x-1, 0); nx <= min(x+1, patch.Side-1); nx++ {
				t.clear[ny*patch.Side+nx] = max(t.clear[ny*patch.Side+nx], 190)
			}
		}
		t.clear[i] = 256
	}
	return t
}

// A gap is how far a cell is from a template: a mean over the bins, from 0 to binCap.
type gap struct {
	// whole counts everything, and matte leaves out a sparkle.
	whole, matte float64
}

var far = gap{binCap, binCap}

// gap compares a cell with the template moved by dx, dy bins. It gives up, with far, as soon as
// the matte gap is sure to exceed bound.
func (t *template) gap(s *sight, dx, dy int32, bound float64) gap {
	var down, up [4]patch.Tone
	shifted := false
	stop := int32(min(bound, binCap) * float64(faceWeight))
	free := int32(glintShare * binCap * float64(faceWeight))
	var dull, glint, weight int32
	for _, bin := range face {
		x, y := bin.x+dx, bin.y+dy
		if uint32(x) >= patch.Side || uint32(y) >= patch.Side {
			continue
		}
		weight += bin.weight
		tone, lo, hi, slack := s.tones[y*patch.Side+x], t.Lo[bin.at], t.Hi[bin.at], int32(deadZone)
		if share := t.clear[bin.at]; share > 0 {
			// Most comparisons are over before they reach the backdrop.
			for q := int32(0); q < 4 && !shifted; q++ {
				down[q], up[q] = s.ground.shift(&t.ground, q)
			}
			shifted = true
			lo, hi, slack = lo.Plus(down[bin.quadrant].Times(share)), hi.Plus(up[bin.quadrant].Times(share)), slack+3*t.grain*share>>8
		}
		off := tone.Beyond(lo, hi)
		cost := min(off.Size()-slack, binCap) * bin.weight
		switch {
		case cost <= 0:
			continue
		case off.L > 12 && tone.Chroma() <= t.Mid[bin.at].Chroma()+8 && tone.L > 150:
			glint += cost
		default:
			dull += cost
		}
		if dull+max(glint-free, 0) > stop {
			return far
		}
	}
	// A sparkle is free only while it is small: a piece that is paler all over is another piece.
	return gap{float64(dull+glint) / float64(weight), float64(dull+glint/4+max(glint-free, 0)) / float64(weight)}
}

// relief is how much a cell's face varies; it is near zero where there is no piece.
func (s *sight) relief() int32 {
	var sum int32
	for _, bin := range face {
		sum += min(s.tones[bin.at].Minus(s.ground.near).Size(), 2*binCap) * bin.weight
	}
	return sum / faceWeight
}

// color returns the colour of the piece itself: the backdrop is left out, and vivid bins count
// for more than outlines and highlights.
func (t *template) color() color.RGBA {
	var sum [3]float64
	var total float64
	for _, bin := range face {
		tone := t.Mid[bin.at]
		weight := float64(bin.weight*bin.weight) * float64(30+tone.Chroma())
		switch t.clear[bin.at] {
		case 0:
		case 256:
			weight /= 1000
		default:
			weight /= 6
		}
		for c := range sum {
			sum[c] += weight * float64(t.pixels[bin.at][c])
		}
		total += weight
	}
	return color.RGBA{uint8(sum[0]/total + 0.5), uint8(sum[1]/total + 0.5), uint8(sum[2]/total + 0.5), 255}
}
