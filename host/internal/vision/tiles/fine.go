package tiles

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A template forgives any small change of outline, so it cannot tell a disc from a square of the
// same colour that is nearly as large. A blur is compared more strictly: only what a shift of the
// whole piece explains is forgiven. That is slower, and is kept for close calls.

// A blur is a softened cell, with how much of the backdrop shows in each bin.
type blur struct {
	tones  [patch.Bins][3]float32
	clear  [patch.Bins]float32
	ground [3]float32
}

func floats(t patch.Tone) [3]float32 { return [3]float32{float32(t.L), float32(t.A), float32(t.B)} }

func newBlur(tones *patch.Tones, ground patch.Tone, shows *[patch.Bins]int32) *blur {
	b := &blur{ground: floats(ground)}
	for i := range b.tones {
		x, y := i%patch.Side, i/patch.Side
		for n, weight := range [9]float32{1, 2, 1, 2, 4, 2, 1, 2, 1} {
			// The rim is not drawn in, since it may hold a frame.
			at := min(max(y+n/3-1, 1), patch.Side-2)*patch.Side + min(max(x+n%3-1, 1), patch.Side-2)
			for c, v := range floats(tones[at]) {
				b.tones[i][c] += v * weight / 16
			}
			share := float32(shows[at]) / 256
			b.clear[i] += share * share * share * weight / 16
		}
	}
	return b
}

func (t *template) blurred() *blur {
	if t.blur == nil {
		t.blur = newBlur(&t.Mid, t.ground.near, &t.clear)
	}
	return t.blur
}

// apart returns the root mean square of what neither a shift nor the backdrop explains.
func (b *blur) apart(other *blur) float64 {
	var xx, xy, yy, xr, yr, rr float32
	for y := 1; y < patch.Side-1; y++ {
		for i := y*patch.Side + 1; i < (y+1)*patch.Side-1; i++ {
			// Where both show only backdrop, nothing counts.
			shows, counts := (b.clear[i]+other.clear[i])/2, 1-min(b.clear[i], other.clear[i])
			for c := range 3 {
				slope := func(step int) float32 {
					return (b.tones[i+step][c] + other.tones[i+step][c] - b.tones[i-step][c] - other.tones[i-step][c]) / 4
				}
				gx, gy := counts*slope(1), counts*slope(patch.Side)
				r := counts * (b.tones[i][c] - other.tones[i][c] - shows*(b.ground[c]-other.ground[c]))
				xx, xy, yy, xr, yr, rr = xx+gx*gx, xy+gx*gy, yy+gy*gy, xr+gx*r, yr+gy*r, rr+r*r
			}
		}
	}
	det := (xx+1)*(yy+1) - xy*xy
	dx, dy := min(max((xr*yy-yr*xy)/det, -1), 1), min(max((yr*xx-xr*xy)/det, -1), 1)
	left := rr - 2*(dx*xr+dy*yr) + dx*dx*xx + 2*dx*dy*xy + dy*dy*yy
	// Sharp outlines leave more behind, so the result is counted against the slopes.
	const bins = (patch.Side - 2) * (patch.Side - 2)
	return math.Sqrt(float64(max(left, 0))/bins) / (10 + math.Sqrt(float64(xx+yy)/bins))
}

// distinct is how far apart the blurs of two kinds are at least. Small cells are coarser, and
// differ more within a kind.
func (e *Eye) distinct() float64 { return 0.1 + 2.8/e.pitch }

// prefers returns from 1 to -1 whether a cell is more like the first template or the second.
func prefers(s *sight, first, second *template) float64 {
	gapTo := func(t *template) float64 {
		// A selection frame can hide the backdrop from the corners, so the template's own is tried too.
		return min(newBlur(&s.tones, s.ground.near, &t.clear).apart(t.blurred()), newBlur(&s.tones, t.ground.near, &t.clear).apart(t.blurred()))
	}
	toFirst, toSecond := gapTo(first), gapTo(second)
	between := max(first.blurred().apart(second.blurred()), 0.15)
	return (toSecond*toSecond - toFirst*toFirst) / (between * between)
}

// split divides cells into two kinds that the templates took for one, if they clearly are two.
func (e *Eye) split(board *patch.Board, cells []int, blurs map[int]*blur) (parts [2][]int, ok bool) {
	least := max(3, len(cells)/6)
	if len(cells) < 2*least {
		return parts, false
	}
	centre := func(cells []int) *specimen {
		median := patch.Median(board.Cells, cells)
		return newSpecimen(&median, e.scene, e.pitch)
	}
	// The very furthest cells may merely sparkle, so the two sides start from less extreme ones.
	ranked := slices.Clone(cells)
	from := centre(cells).blurred()
	var centres [2]*blur
	for side := range centres {
		gaps := map[int]float64{}
		for _, cell := range cells {
			gaps[cell] = blurs[cell].apart(from)
		}
		slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(gaps[a], gaps[b]) })
		centres[side] = blurs[ranked[len(ranked)-least]]
		from = centres[side]
	}
	var within []float64
	var first, second *specimen
	for range 3 {
		parts, within = [2][]int{}, nil
		for _, cell := range cells {
			side, a, b := 0, blurs[cell].apart(centres[0]), blurs[cell].apart(centres[1])
			if b < a {
				side = 1
			}
			parts[side], within = append(parts[side], cell), append(within, min(a, b))
		}
		if min(len(parts[0]), len(parts[1])) < least {
			return parts, false
		}
		first, second = centre(parts[0]), centre(parts[1])
		centres = [2]*blur{first.blurred(), second.blurred()}
	}
	gap := centres[0].apart(centres[1])
	return parts, gap > e.distinct() && gap > 2.2*patch.Quantile(within, 0.6) && first.apart(second, binCap) > 0.15 && !keepApart(board, parts[0], parts[1])
}
