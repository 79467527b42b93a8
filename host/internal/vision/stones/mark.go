// Package stones learns and names the pieces of a board that is mostly bare.
//
// Each cell is compared with how that same cell looks when empty, which takes care of lines, star
// points and artwork. What is left is ink. A solid stone is named by a vote of its bins, so that a
// number or a last-move mark on it does no harm. A pen mark, whose shape may change from move to
// move, is named by the colour of its ink and by how far from the middle the ink lies.
package stones

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// The rings of a cell, from the middle outwards.
const (
	hub = iota
	inner
	outer
	rings
)

type zoneBin struct {
	at, ring, quadrant int
	// vote is largest on the diagonals of a stone, where marks and lines are least likely.
	vote int32
	// edge is how far out the bin is along the nearer axis, and slant along the other.
	edge, slant, radius float64
}

// zone lists the bins that belong to a cell's own piece even if its neighbours are oversized.
var zone, ringSize = func() (bins []zoneBin, size [rings]float64) {
	for i := range patch.Bins {
		x, y := patch.Offset(i)
		long, short := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
		r := math.Hypot(x, y)
		if r > 0.5 || math.Hypot(1-long, short) < neighbourReach && r > ownRadius || long > lineStart && short < lineHalfWidth {
			continue
		}
		bin := zoneBin{at: i, ring: outer, quadrant: i%patch.Side/6 + i/patch.Side/6*2, vote: 2, edge: long, slant: short, radius: r}
		switch {
		case r < hubRadius:
			bin.ring, bin.vote = hub, 1
		case r < innerRadius:
			bin.ring = inner
		case r < shoulderRadius:
			bin.vote = 6
		}
		bins = append(bins, bin)
		size[bin.ring]++
	}
	return bins, size
}()

// tintBins lie outside most pieces but inside a cell's border.
var tintBins = [4]int{patch.Side + 1, 2*patch.Side - 2, patch.Bins - 2*patch.Side + 1, patch.Bins - patch.Side - 2}

// shoulders lie on the diagonals, as far out as the smallest stones reach.
var shoulders = [4]int{3*patch.Side + 3, 3*patch.Side + 8, 8*patch.Side + 3, 8*patch.Side + 8}

// A mark is what a cell shows over the bare board.
type mark struct {
	tones patch.Tones
	// tint is a change of the whole cell, which is not counted as ink.
	tint patch.Tone
	ink  [patch.Bins]int32
	// cover is the inked share of each ring, and mass the mean ink in it.
	cover, mass [rings]float64
	// pen is the direction in which the ink leaves the board's colour, of length 1.
	pen [3]float64
	// peak is the strongest ink, and balance the weakest quadrant's ink over the strongest's.
	peak    int32
	balance float64
	// aside is the share of the ink that lies clear of the middle row and column.
	aside float64
	// round says that the inner ring is inked on the axes much as on the diagonals, unlike a cross.
	round bool
}

func (m *mark) set(p *patch.Pixels, bare *patch.Envelope) {
	m.tones.Set(p)
	m.measure(bare, patch.Tone{}, 1)
	if m.amount() == 0 {
		return
	}
	var shifts [len(tintBins)]patch.Tone
	for i, bin := range tintBins {
		shifts[i] = m.tones[bin].Minus(bare.Mid[bin])
	}
	tint, strays := patch.MedianTone(shifts[:]), 0
	if size := tint.Size(); size < faint/2 || size > maxTint {
		return
	}
	for _, shift := range shifts {
		if shift.Minus(tint).Size() > faint {
			strays++
		}
	}
	if strays <= 1 {
		m.measure(bare, tint, 1)
	}
}

// unframe measures again without the cell's outer part, and takes the commonest change within it
// for a tint. A last-move frame or the highlight of a winning line then leaves only the pen mark.
func (m *mark) unframe(bare *patch.Envelope) {
	shifts := make([]patch.Tone, len(zone))
	for n, bin := range zone {
		shifts[n] = m.tones[bin.at].Minus(bare.Mid[bin.at])
	}
	// The ground is what differs least, since bold strokes can cover half of the cell.
	slices.SortFunc(shifts, func(a, b patch.Tone) int { return cmp.Compare(a.Size(), b.Size()) })
	m.measure(bare, shifts[len(shifts)/4], frameEdge)
}

// measure finds the ink under a tint, in the bins up to reach from the middle.
func (m *mark) measure(bare *patch.Envelope, tint patch.Tone, reach float64) {
	m.tint, m.cover, m.mass, m.pen, m.peak, m.balance = tint, [rings]float64{}, [rings]float64{}, [3]float64{}, 0, 0
	var quadrants [4]int32
	var aside, onAxes, offAxes int32
	m.aside, m.round = 0, false
	down, up := tint.Min(patch.Tone{}), tint.Max(patch.Tone{})
	light := min(max(lightness(bare), darkBoard), brightBoard)
	for _, bin := range zone {
		tone := m.tones[bin.at]
		ink := tone.Beyond(bare.Lo[bin.at].Plus(down), bare.Hi[bin.at].Plus(up)).Size() * brightBoard / light
		if ink < faint || bin.edge > reach {
			m.ink[bin.at] = 0
			continue
		}
		m.ink[bin.at], m.peak = ink, max(m.peak, ink)
		m.cover[bin.ring] += 1 / ringSize[bin.ring]
		m.mass[bin.ring] += float64(ink) / ringSize[bin.ring]
		quadrants[bin.quadrant] += ink
		if bin.slant > asideSlant {
			aside += ink
		}
		d := tone.Minus(bare.Mid[bin.at]).Minus(tint)
		if bin.ring == inner && bin.slant < axisSlant {
			onAxes += d.Size()
		} else if bin.ring == inner {
			offAxes += d.Size()
		}
		m.pen[0] += float64(d.L * ink)
		m.pen[1] += float64(d.A * ink)
		m.pen[2] += float64(d.B * ink)
	}
	if m.peak == 0 {
		return
	}
	m.balance = float64(min(quadrants[0], quadrants[1], quadrants[2], quadrants[3])) / float64(max(quadrants[0], quadrants[1], quadrants[2], quadrants[3]))
	m.aside = float64(aside) / float64(quadrants[0]+quadrants[1]+quadrants[2]+quadrants[3])
	m.round = 3*onAxes > offAxes
	length := max(math.Sqrt(dot(m.pen, m.pen)), 1)
	for i := range m.pen {
		m.pen[i] /= length
	}
}

// lightness is how far from black a bare cell is between its lines.
func lightness(bare *patch.Envelope) (mean int32) {
	for _, bin := range shoulders {
		mean += bare.Mid[bin].Size()
	}
	return mean / int32(len(shoulders))
}

func dot(a, b [3]float64) float64 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// amount is the ink outside the hub, where star points and cursors are.
func (m *mark) amount() float64 { return (m.mass[inner] + 2*m.mass[outer]) / 3 }

// solid reports whether the mark is a disc rather than strokes. Its gloss, or a mark on it, may
// have the colour of the board.
func (m *mark) solid() bool {
	return m.cover[hub] > solidHub && (m.cover[inner] > solidInner && m.cover[outer] > solidOuter || m.cover[inner] > roundInner && m.round)
}

// pieceLike reports whether the mark is strong and centred enough to be a piece, and more than
// the board's own lines a pixel off their place.
func (m *mark) pieceLike() bool {
	if m.amount() <= leastAmount {
		return false
	}
	if m.solid() {
		return m.balance > minBalance && m.peak > leastStonePeak
	}
	return m.aside > leastAside && m.balance > 3*minBalance && m.cover[inner]+2*m.cover[outer] > leastPenCover && m.peak > leastPenPeak
}

// hollowness runs from 0 for ink in the middle to 1 for a ring.
func (m *mark) hollowness() float64 {
	around := max(m.mass[inner], m.mass[outer])
	return around / max(around+m.mass[hub], 1)
}

// penGap is how unlike two pen marks are. Marks of one kind stay under 1.
func (m *mark) penGap(other *mark) float64 {
	angle := math.Acos(min(dot(m.pen, other.pen), 1))
	weight := math.Abs(math.Log((m.amount() + 1) / (other.amount() + 1)))
	// Over a highlight, the same ink leaves the ground in another direction.
	leeway := penAngle + float64(min(m.tint.Minus(other.tint).Size(), mostTintGap))/tintPerRadian
	return max(angle/leeway, math.Abs(m.hollowness()-other.hollowness())/hollowSpread, weight/weightSpread)
}

// body returns the commonest tone of a stone. It is that of a shoulder, since the middle may bear
// a number or a last-move mark, and what lies further out may be a halo.
func (m *mark) body() patch.Tone {
	var best patch.Tone
	most := int32(-1)
	for _, a := range shoulders {
		var votes int32
		for _, b := range zone {
			if m.ink[b.at] > 0 {
				votes += b.vote * b.vote * max(bodyReach-m.tones[a].Minus(m.tones[b.at]).Size(), 0)
			}
		}
		if votes > most {
			best, most = m.tones[a], votes
		}
	}
	return best
}

// strongest returns the tone of the fullest stroke.
func (m *mark) strongest() patch.Tone {
	for _, bin := range zone {
		if m.ink[bin.at] == m.peak {
			return m.tones[bin.at]
		}
	}
	return patch.Tone{}
}
