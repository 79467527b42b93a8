package gridfind

import (
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// What is left of a covered board would pass for a smaller one, but for what shows between its
// last whole row and the cover.

// piecesGoOn reports whether the row beyond some side begins as a row of the board's pieces does,
// or its own last row does so and cannot be read.
func (f *field) piecesGoOn(l lattice, reader *vision.Reader) bool {
	for _, s := range sides {
		whole := l
		if rim := reader.Read(f.picture, l.rim(s).layout()); 2*rim.Grid.Count(sdk.Unknown) > len(rim.Grid.Pieces) {
			whole = l.moved(s, -1)
		}
		if f.shows(whole.beyond(s), 0.7) && (f.beginsAlike(whole, s, 0.22) || f.beginsAlike(whole, s, 0.36)) {
			return true
		}
	}
	return false
}

// beginsAlike compares slices through the cells beyond a side, at some depth, with the same
// slices through the lattice's own. They must nearly all occur there, and differ among themselves.
func (f *field) beginsAlike(l lattice, s side, depth float64) bool {
	if !s.far {
		depth = 1 - depth
	}
	slice := func(l lattice, row, cell int) (g glance) {
		var at [2]float64
		at[s.dir] = l[s.dir].at(float64(row) + depth)
		for i := range g {
			at[1-s.dir] = l[1-s.dir].at(float64(cell) + 0.2 + 0.6*float64(i)/float64(len(g)-1))
			g[i] = f.colourAt(at[across], at[down])
		}
		return g
	}
	n := l[1-s.dir].cells
	var known []glance
	for i := range min(n*l[s.dir].cells, 120) {
		known = append(known, slice(l, i/n, i%n))
	}
	changes, last := 0, glance{}
	for cell := range n {
		g, fewest := slice(l.beyond(s), 0, cell), len(last)
		for i := range known {
			fewest = min(fewest, g.unlike(&known[i], 70))
		}
		if fewest > 3 {
			continue
		}
		if last != (glance{}) && g.unlike(&last, 120) > 7 {
			changes++
		}
		last = g
	}
	return changes >= max(2, n/3)
}
