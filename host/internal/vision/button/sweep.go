package button

import (
	"cmp"
	"image"
	"math"
	"slices"
)

const (
	// blocksAcross is how many blocks the shorter side of a core has, and mostBlocks the longer.
	blocksAcross, mostBlocks = 3, 12
	// scaleStep is the ratio of one scale of the sweep to the next.
	scaleStep = 1.08
	// blockSlack is how far a block's colour may be from any that the template gives it.
	blockSlack = 14
	// mostCandidates bounds the places that are aligned and verified.
	mostCandidates = 16
)

// A block is a part of a template's core. low and high bound its colour when it is misplaced as
// much as the sweep may misplace it.
type block struct {
	at              image.Point
	mean, low, high colour
}

// divide returns the template's blocks, the strictest first.
func (t *Template) divide() (grid image.Point, blocks []block) {
	side := min(t.core.w, t.core.h) / blocksAcross
	grid = image.Pt(min(int(math.Round(t.core.w/side)), mostBlocks), min(int(math.Round(t.core.h/side)), mostBlocks))
	means := t.table.sample(t.core, grid)
	for i, c := range means {
		blocks = append(blocks, block{image.Pt(i%grid.X, i/grid.X), c, c, c})
	}
	shifts := [...]float64{-0.5, -0.25, 0, 0.25, 0.5} // of a block's side, which stays within the rim
	for _, dy := range shifts {
		for _, dx := range shifts {
			for i, c := range t.table.sample(t.core.moved(dx*side, dy*side), grid) {
				for n, b := 0, &blocks[i]; n < len(c); n++ {
					b.low[n], b.high[n] = min(b.low[n], c[n]-blockSlack), max(b.high[n], c[n]+blockSlack)
				}
			}
		}
	}
	slices.SortStableFunc(blocks, func(a, b block) int { return cmp.Compare(a.low.gap(a.high), b.low.gap(b.high)) })
	return grid, blocks
}

// A candidate is a rough place of a core, with the mean gap of its blocks.
type candidate struct {
	box
	gap float32
}

// sweep returns the likeliest places of the core, the best first.
func (t *Template) sweep(scene *table) (places []box) {
	var best []candidate
	steps := int(math.Ceil(math.Log(maxScale) / math.Log(scaleStep)))
	for n := -steps; n <= steps; n++ {
		if scale := math.Pow(scaleStep, float64(n)); scale*scaleStep*min(t.whole.w, t.whole.h) >= minSide {
			best = t.sweepAt(scene, scale, best)
		}
	}
	for _, c := range best {
		places = append(places, c.box)
	}
	return places
}

// sweepAt adds the places at one scale to the best so far.
func (t *Template) sweepAt(scene *table, scale float64, best []candidate) []candidate {
	step := float64(scene.step)
	w, h := t.core.w*scale/step, t.core.h*scale/step
	parts, shares := make([]image.Rectangle, len(t.blocks)), make([]float32, len(t.blocks))
	across, down := w/float64(t.grid.X), h/float64(t.grid.Y)
	var reach image.Point
	for i, b := range t.blocks {
		part := box{float64(b.at.X) * across, float64(b.at.Y) * down, across, down}.rect()
		part.Max = image.Pt(max(part.Max.X, part.Min.X+1), max(part.Max.Y, part.Min.Y+1))
		parts[i], shares[i] = part, 1/float32(part.Dx()*part.Dy()*scene.step*scene.step)
		reach = image.Pt(max(reach.X, part.Max.X), max(reach.Y, part.Max.Y))
	}
	stride := max(1, int(min(across, down)/2))
	for y := 0; y+reach.Y <= scene.rows; y += stride {
	places:
		for x := 0; x+reach.X <= scene.cols; x += stride {
			var gaps float32
			for i := range t.blocks {
				b, r := &t.blocks[i], &parts[i]
				var c colour
				for n := range c {
					c[n] = float32(scene.sum(x+r.Min.X, y+r.Min.Y, x+r.Max.X, y+r.Max.Y, n)) * shares[i]
					if c[n] < b.low[n] || c[n] > b.high[n] {
						continue places
					}
				}
				gaps += c.gap(b.mean)
			}
			place := box{float64(scene.origin.X + x*scene.step), float64(scene.origin.Y + y*scene.step), w * step, h * step}
			best = rank(best, candidate{place, gaps / float32(len(t.blocks))})
		}
	}
	return best
}

// rank puts a candidate among the best. Of two in much the same place, only the better stays.
func rank(best []candidate, c candidate) []candidate {
	at := slices.IndexFunc(best, func(other candidate) bool { return other.gap > c.gap })
	if at < 0 {
		at = len(best)
	}
	near := func(other candidate) bool {
		reach := min(c.w, c.h) / 3
		return math.Abs(other.x-c.x) < reach && math.Abs(other.y-c.y) < reach && math.Abs(other.w-c.w) < reach && math.Abs(other.h-c.h) < reach
	}
	if at == mostCandidates || slices.ContainsFunc(best[:at], near) {
		return best
	}
	best = slices.Insert(slices.DeleteFunc(best, near), at, c)
	return best[:min(len(best), mostCandidates)]
}
