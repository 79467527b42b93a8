package vision

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Novelty is a kind of piece that was never learnt. [Model.Adopt] takes it.
type Novelty struct {
	// Swatch has its colour, and a name that the palette does not have yet. If the piece turns out
	// to be a known kind in another look, it is that kind's swatch.
	Swatch
	// Cells are where the last frame shows it.
	Cells []sdk.Cell
	// Supplants says that it is a known kind whose learnt look is nowhere on the board any more:
	// that was a stone under a last-move mark.
	Supplants bool
	looks     []patch.Pixels
}

// strangers remembers the unknown pieces that earlier calls of Novel saw.
type strangers []stranger

type stranger struct {
	look patch.Pixels
	// places are the cells that it has been seen in.
	places map[int]bool
}

// Novel looks in the last frame, which must have been at rest, for a kind that was never learnt.
// Call it once for each board that is played on.
//
// On a board of tiles it must be about as common as an ordinary kind, or fairly common and have
// turned up in many places: special pieces are neither. On a bare board one stone is enough, so
// the caller should take it only while the game has kinds left to learn, or if it supplants a look.
func (r *Reader) Novel() (Novelty, bool) {
	cells := r.unnamed(patch.Strange)
	if len(cells) == 0 || !r.surveyed || r.hidden && (r.empty || 2*len(cells) > len(r.verdicts)) {
		return Novelty{}, false
	}
	share := float64(len(r.verdicts)) / float64(len(r.kinds)+1)
	groups := r.eye.Discover(&r.lit, cells)
	if r.empty {
		// Of two new looks, the one more like a known stone is likely that stone under a mark.
		slices.SortStableFunc(groups, func(a, b patch.Group) int { return cmp.Compare(r.strangeness(b), r.strangeness(a)) })
		if i := slices.IndexFunc(groups, func(g patch.Group) bool { return r.supplanted(g) >= 0 }); i >= 0 {
			groups = groups[i:]
		}
	}
	for _, g := range groups {
		count, places := float64(len(g.Cells)), float64(r.meet(g))
		if !r.empty && (count < 3 || count < 0.6*share && (count < 0.35*share || places < 1.5*share) || huddled(g.Cells, r.lit.Cols)) {
			continue
		}
		n := Novelty{Swatch: Swatch{hue.Names([]color.RGBA{g.Color}, r.model.names())[0], g.Color}, looks: g.Looks}
		// A stone stays what it was: it has only lost its last-move mark.
		if was := r.lastNamed[g.Cells[0]]; r.empty && was >= 0 {
			n.Swatch = r.model.kinds[was].Swatch
		}
		if was := r.supplanted(g); r.empty && was >= 0 {
			n.Swatch, n.Supplants = r.model.kinds[was].Swatch, true
		}
		for _, i := range g.Cells {
			n.Cells = append(n.Cells, sdk.Cell{X: i % r.lit.Cols, Y: i / r.lit.Cols})
		}
		return n, true
	}
	return Novelty{}, false
}

// supplanted returns the kind that a group of stones is the true look of, or -1: one that was
// learnt but is nowhere on the board. A single stone must have been named so before.
func (r *Reader) supplanted(g patch.Group) int {
	for kind, k := range r.model.kinds {
		absent := len(k.looks) > 0 && !slices.ContainsFunc(r.verdicts, func(v patch.Verdict) bool { return v.Kind == kind })
		if absent && (len(g.Cells) > 1 || r.lastNamed[g.Cells[0]] == kind) {
			return kind
		}
	}
	return -1
}

// strangeness is how far a group is from the nearest known look.
func (r *Reader) strangeness(g patch.Group) float64 {
	least := math.Inf(1)
	for _, k := range r.model.kinds {
		for i := range k.looks {
			least = min(least, r.eye.Margin(&k.looks[i], &g.Looks[0]))
		}
	}
	return least
}

// huddled reports whether nearly every cell touches another, as under a banner or in a wall.
func huddled(cells []int, cols int) bool {
	alone := 0
	for _, i := range cells {
		if !slices.ContainsFunc(cells, func(j int) bool { return j == i-cols || j == i+cols || j/cols == i/cols && (j == i-1 || j == i+1) }) {
			alone++
		}
	}
	return 5*alone < len(cells)
}

// meet notes where a group stands, and returns in how many places its like has been seen.
func (r *Reader) meet(g patch.Group) int {
	met := stranger{g.Looks[0], map[int]bool{}}
	if i := slices.IndexFunc(r.strangers, func(s stranger) bool { return r.eye.Margin(&s.look, &met.look) < 1 }); i >= 0 {
		met = r.strangers[i]
		r.strangers = slices.Delete(r.strangers, i, i+1)
	}
	for _, cell := range g.Cells {
		met.places[cell] = true
	}
	r.strangers = slices.Insert(r.strangers[:min(len(r.strangers), maxLooks)], 0, met)
	return len(met.places)
}
