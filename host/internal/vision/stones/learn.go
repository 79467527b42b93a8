package stones

import (
	"cmp"
	"image/color"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// hasLines reports whether anything marks out the cells.
func (c *Classifier) hasLines() bool { return span(c.usualRange.Mid[:]) > flatSpan }

// Color returns the colour of the bare board.
func (c *Classifier) Color() color.RGBA { return patch.MedianTone(c.usualRange.Mid[:]).RGBA() }

// lift returns cell i as it would look on a typical part of the board, as looks are kept.
func (c *Classifier) lift(board *patch.Board, i int) patch.Pixels {
	out, own := board.Cells[i], i%len(c.ground)
	c.mark.set(&out, c.ground[own])
	if c.mark.solid() {
		return out
	}
	for bin := range out {
		for channel := range 3 {
			out[bin][channel] = uint8(min(max(int(out[bin][channel])+int(c.usual[bin][channel])-int(c.bare.Cells[own][bin][channel]), 0), 255))
		}
	}
	return out
}

// maxLooks bounds the shapes that are kept of one pen mark.
const maxLooks = 6

// Discover sorts the cells that hold a piece into groups that look alike, the largest first.
func (c *Classifier) Discover(board *patch.Board, cells []int) []patch.Group {
	var at []int
	var lifted []patch.Pixels
	var looks []*look
	for _, i := range cells {
		c.mark.set(&board.Cells[i], c.ground[i%len(c.ground)])
		if c.mark.pieceLike() {
			p := c.lift(board, i)
			at, lifted, looks = append(at, i), append(lifted, p), append(looks, c.newLook(&p, 0))
		}
	}
	var groups []patch.Group
	for _, set := range patch.Link(len(at), func(a, b int) bool { return gap(looks[a], looks[b]) < sameKindGap }) {
		var g patch.Group
		for _, member := range set {
			g.Cells = append(g.Cells, at[member])
		}
		median := patch.Median(lifted, set)
		if l := c.newLook(&median, 0); l.solid() {
			g.Looks, g.Color = []patch.Pixels{median}, l.tone.RGBA()
		} else {
			g.Looks, g.Color = penLooks(set, lifted, looks)
		}
		groups = append(groups, g)
	}
	slices.SortStableFunc(groups, func(a, b patch.Group) int { return cmp.Compare(len(b.Cells), len(a.Cells)) })
	return groups
}

// penLooks keeps each distinct shape of a pen mark, the boldest first.
func penLooks(set []int, lifted []patch.Pixels, looks []*look) (shapes []patch.Pixels, ink color.RGBA) {
	slices.SortStableFunc(set, func(a, b int) int {
		return cmp.Compare(looks[b].peak-2*looks[b].tint.Size(), looks[a].peak-2*looks[a].tint.Size())
	})
	var kept []int
	for _, member := range set {
		if len(kept) < maxLooks && !slices.ContainsFunc(kept, func(k int) bool { return gap(looks[k], looks[member]) < sameShapeGap }) {
			kept, shapes = append(kept, member), append(shapes, lifted[member])
		}
	}
	return shapes, looks[set[0]].strongest().RGBA()
}

// Kinds returns those of a whole board's groups that are kinds of their own. The others are a
// piece under a last-move mark.
func (c *Classifier) Kinds(groups []patch.Group) []patch.Group {
	var kinds []patch.Group
	for _, g := range groups {
		l := c.newLook(&g.Looks[0], 0)
		if len(g.Cells) > 1 || !slices.ContainsFunc(kinds, func(k patch.Group) bool { return c.newLook(&k.Looks[0], 0).fit(&l.mark) > 0 }) {
			kinds = append(kinds, g)
		}
	}
	return kinds
}
