package nnue

import (
	"math"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

// This file has the network's inner loops in plain Go, and the layouts that they work on. The
// assembly knows those layouts, and gives the same results bit for bit.

// A plane has a pair of features for every point, black's first, inside a margin of zeros.
type plane [(board.MaxSize + RegionSide + 1) * planeRow]pair

// planeRow is longer than any region reaches, and spreads the rows evenly over the cache.
const (
	planeRow    = 40
	planeMargin = planeRow + 1
)

func planeIndex(p board.Point) int { return planeMargin + int(p) + int(p>>5)*(planeRow-32) }

// A field has the features of the whole board. The mixed ones are not kept.
type field struct {
	toMix, plain plane
	plainSums    [2 * Group]int32
}

// A region has a view of itself for each mover, with that side's features first.
type region [2]struct {
	toMix   pair
	mixed   [1]pair
	verdict pair
}

// A pool has the inputs of the hidden layer.
type pool [Pooled / Width]pair

// The pairs of a pool. A point has the first three.
const (
	toMix = iota
	plain
	mixed
	verdictSums
	verdictMaxima
)

// A kernelSet has one version of each inner loop.
type kernelSet struct {
	compare func(changed *[board.Points]board.Point, seen, now *[board.Points][4]board.Pattern, cols, rows int) int
	embed   func(to *field, points []board.Point, patterns *[board.Points][4]board.Pattern, lines *lineTable)
	mix     func(to *region, from *plane, corner int, weights *mixing)
	layer   func(to *pair, inputs []pair, weights []inputPair, b *bias, floor int16)
	gather  func(to *pool, regions []region, mover int)
	project func(to []int32, moves []board.Point, from *field, mix *mixing, weights *[3]pair)
}

var plainKernels = kernelSet{compareGo, embedGo, mixGo, layerGo, gatherGo, projectGo}

// compareGo copies now to seen, lists the points that differed, and returns their number.
func compareGo(changed *[board.Points]board.Point, seen, now *[board.Points][4]board.Pattern, cols, rows int) (n int) {
	for y := range rows {
		for p := board.At(0, y); p < board.At(cols, y); p++ {
			changed[n] = p
			if seen[p] != now[p] {
				n++
			}
			seen[p] = now[p]
		}
	}
	return n
}

// embedGo sets the features of points from their patterns.
func embedGo(to *field, points []board.Point, patterns *[board.Points][4]board.Pattern, lines *lineTable) {
	for _, p := range points {
		at := &patterns[p]
		a, b, c, d := &lines[0][at[0]], &lines[0][at[1]], &lines[1][at[2]], &lines[1][at[3]]
		toMix, plain := &to.toMix[planeIndex(p)], &to.plain[planeIndex(p)]
		for i, was := range plain {
			toMix[i] = max(0, a[0][i]+b[0][i]+c[0][i]+d[0][i])
			plain[i] = max(0, a[1][i]+b[1][i]+c[1][i]+d[1][i])
			to.plainSums[i] += int32(plain[i] - was)
		}
	}
}

func saturate(x int32) int16 { return int16(min(max(x, math.MinInt16), math.MaxInt16)) }

func scale(x, weight int16) int16 {
	return int16((int32(x)*int32(weight) + 1<<(mixShift-1)) >> mixShift)
}

// mixed returns the mixed features of the point with some index.
func (f *plane) mixed(at int, weights *mixing) (out pair) {
	above, row, below := (*[3]pair)(f[at-planeRow-1:]), (*[3]pair)(f[at-1:]), (*[3]pair)(f[at+planeRow-1:])
	for i, own := range &row[1] {
		nearest := above[1][i] + below[1][i] + row[0][i] + row[2][i]
		diagonal := above[0][i] + above[2][i] + below[0][i] + below[2][i]
		c := i % Group
		out[i] = max(0, scale(own, weights[0][c])+scale(nearest, weights[1][c])+scale(diagonal, weights[2][c])+weights[3][c])
	}
	return out
}

// mixGo sums the features of a region, before and after mixing, by [RegionShare]. The region's
// corner is an index of the plane.
func mixGo(to *region, from *plane, corner int, weights *mixing) {
	var toMix, mixed [len(pair{})]int32
	for n := range RegionSide * RegionSide {
		at := corner + n/RegionSide*planeRow + n%RegionSide
		for i, x := range from.mixed(at, weights) {
			toMix[i] += int32(from[at][i])
			mixed[i] += int32(x)
		}
	}
	for mover := range to {
		for i := range toMix {
			to[mover].toMix[i^mover*Group] = int16(min(toMix[i], math.MaxUint16) >> 2)
			to[mover].mixed[0][i^mover*Group] = int16(min(mixed[i], math.MaxUint16) >> 2)
		}
	}
}

// layerGo applies a layer, and raises its outputs to floor.
func layerGo(to *pair, inputs []pair, weights []inputPair, b *bias, floor int16) {
	sums := *b
	for i := range weights {
		x, y := int32(inputs[i/Group][i%Group*2]), int32(inputs[i/Group][i%Group*2+1])
		for out, w := range &weights[i] {
			sums[out] += x*int32(w[0]) + y*int32(w[1])
		}
	}
	for out, sum := range &sums {
		to[out] = max(floor, saturate(sum>>weightShift))
	}
}

// gatherGo sets all of the pool but its plain features. It sums the mover's views by [BoardShare].
func gatherGo(to *pool, regions []region, mover int) {
	*to = pool{plain: to[plain]}
	for r := range regions {
		view := &regions[r][mover]
		for i := range to[toMix] {
			to[toMix][i] = saturate(int32(to[toMix][i]) + int32(view.toMix[i]>>1))
			to[mixed][i] = saturate(int32(to[mixed][i]) + int32(view.mixed[0][i]>>1))
			to[verdictSums][i] = saturate(int32(to[verdictSums][i]) + int32(view.verdict[i]>>1))
			to[verdictMaxima][i] = max(to[verdictMaxima][i], view.verdict[i])
		}
	}
}

// projectGo sets to[i] to the weighted sum of the features of moves[i].
func projectGo(to []int32, moves []board.Point, from *field, mix *mixing, weights *[3]pair) {
	for m, p := range moves {
		at := planeIndex(p)
		var sum int32
		for i, x := range from.toMix.mixed(at, mix) {
			sum += int32(from.toMix[at][i])*int32(weights[toMix][i]) + int32(from.plain[at][i])*int32(weights[plain][i]) + int32(x)*int32(weights[mixed][i])
		}
		to[m] = sum
	}
}
