package policy

import (
	"cmp"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// Where kinds are dealt evenly, a new one has at least minPieces on the board. Measured in an
	// even share of the cells, it is common; or fairly common, and has been seen in many places.
	minPieces                        = 3
	common, fairlyCommon, manyPlaces = 0.6, 0.35, 1.5
	// A cluster within twinGap of a kind, in what one may vary by, is no other. If it were learnt,
	// neither could be named, and it would be learnt again and again.
	twinGap = 0.5
	// maxSightings bounds the unknown pieces that are remembered.
	maxSightings = 24
)

// A Novelty is a kind that was never learnt, or a new look of a kind that was.
type Novelty struct {
	vision.Cluster
	// Model is the reader's, with the novelty in it.
	Model *vision.Model
	// Needed says that the game cannot be played without it: the palette is short of kinds, or
	// its kind was learnt under a mark, and is nowhere on the board in that look.
	Needed bool
}

// A sighting is an unknown piece, and the cells that its like has been seen in.
type sighting struct {
	vision.Cluster
	places map[sdk.Cell]bool
	// line is where it last stood in a line that would burst, on the board beside.
	line   []sdk.Cell
	beside sdk.Grid
	// inert says that such a line has outlasted a move, as one of special pieces does.
	inert bool
}

// Novel looks in the last frame, which must have been still, for something to learn. Call it
// once for each board.
func (r *Reader) Novel() (Novelty, bool) {
	if r.faces != nil || r.last.Dimmed || r.last.Hidden && (!r.rules.Dealt || 2*r.last.Odd() > len(r.last.Grid.Pieces)) {
		return Novelty{}, false
	}
	clusters := r.Candidates()
	if r.rules.Marks {
		// Of two new looks, the one more like a known kind is likely that kind under a mark.
		slices.SortStableFunc(clusters, func(a, b vision.Cluster) int { return cmp.Compare(r.GapToKinds(b), r.GapToKinds(a)) })
		for _, c := range clusters {
			if kind, ok := r.unmarked(c); ok {
				c.Swatch = kind
				return r.novelty(c, true)
			}
		}
	}
	for _, c := range clusters {
		if r.rules.Dealt && (!r.dealt(c) || r.GapToKinds(c) < twinGap) {
			continue
		}
		if kind, ok := r.swatch(r.named.At(c.Cells[0])); ok && r.rules.Marks {
			c.Swatch = kind
		}
		if len(r.Kinds()) < r.looks.MaxKinds {
			return r.novelty(c, !r.Complete())
		}
	}
	return Novelty{}, false
}

func (r *Reader) novelty(c vision.Cluster, needed bool) (Novelty, bool) {
	model, err := r.Model().Adopt(c) // it fails only for a model that is full
	return Novelty{Cluster: c, Model: model, Needed: needed}, err == nil
}

// Adopt makes the reader use a novelty from its next frame on.
func (r *Reader) Adopt(n Novelty) {
	r.Extend(n.Model)
	r.sightings = nil
}

// unmarked returns the kind whose plain look a cluster is: one that was learnt, but is nowhere on
// the board. A single piece must have been of that kind before.
func (r *Reader) unmarked(c vision.Cluster) (vision.Swatch, bool) {
	for _, kind := range r.Kinds() {
		if r.Knows(kind.Name) && r.last.Grid.Count(kind.Piece) == 0 && (len(c.Cells) > 1 || r.named.At(c.Cells[0]) == kind.Piece) {
			return r.swatch(kind.Piece)
		}
	}
	return vision.Swatch{}, false
}

// dealt reports whether a cluster is spread as an ordinary kind is. Special pieces are rarer,
// and a banner or a wall is all in one place.
func (r *Reader) dealt(c vision.Cluster) bool {
	free := 0
	for i, piece := range r.last.Grid.Pieces {
		if r.isKind(piece) || r.odd(i) || r.last.Doubts[i] == vision.Tolerated {
			free++
		}
	}
	share := float64(max(free, len(c.Cells))) / float64(r.Learnt()+1)
	seen := r.sight(c)
	count, places := float64(len(c.Cells))/share, float64(len(seen.places))/share
	spread := count >= common || count >= fairlyCommon && places >= manyPlaces
	return len(c.Cells) >= minPieces && spread && !huddled(c.Cells) && seen.line == nil && !seen.inert
}

// lineIn returns the first straight line of so many of the cells, or nil.
func lineIn(cells []sdk.Cell, length int) []sdk.Cell {
	for _, first := range cells {
		for _, step := range [...]sdk.Cell{{X: 1}, {Y: 1}} {
			var line []sdk.Cell
			for c := first; slices.Contains(cells, c); c.X, c.Y = c.X+step.X, c.Y+step.Y {
				line = append(line, c)
				if len(line) == length {
					return line
				}
			}
		}
	}
	return nil
}

// huddled reports whether nearly every cell touches another.
func huddled(cells []sdk.Cell) bool {
	alone := 0
	for _, a := range cells {
		if !slices.ContainsFunc(cells, func(b sdk.Cell) bool { return (a.X-b.X)*(a.X-b.X)+(a.Y-b.Y)*(a.Y-b.Y) == 1 }) {
			alone++
		}
	}
	return 5*alone < len(cells)
}

// sight notes where a cluster stands, and returns all that has been seen of its like.
func (r *Reader) sight(c vision.Cluster) sighting {
	seen := sighting{Cluster: c, places: map[sdk.Cell]bool{}}
	if i := slices.IndexFunc(r.sightings, func(s sighting) bool { return r.Same(s.Cluster, c) }); i >= 0 {
		seen = r.sightings[i]
		r.sightings = slices.Delete(r.sightings, i, i+1)
	}
	for _, cell := range c.Cells {
		seen.places[cell] = true
	}
	line := lineIn(c.Cells, r.rules.Run)
	seen.inert = seen.inert || line != nil && slices.Equal(line, seen.line) && !seen.beside.Equal(r.last.Grid)
	seen.line, seen.beside = line, r.last.Grid.Clone()
	r.sightings = slices.Insert(r.sightings[:min(len(r.sightings), maxSightings)], 0, seen)
	return seen
}
