package patch

import (
	"image/color"

	"github.com/gridpilot/gridpilot/sdk"
)

// The kinds of a [Verdict] that are not pieces.
const (
	// Unnamed is a cell that matches no kind.
	Unnamed = -1
	// Bare is a cell that shows the empty board.
	Bare = -2
)

// A Doubt says what an [Unnamed] cell seems to show.
type Doubt int

const (
	// Strange is something never learnt, such as a special piece.
	Strange Doubt = iota
	// Familiar is something known to be no kind, such as a crate.
	Familiar
	// Tolerated is something that has been seen on a board at rest, but that nobody has named.
	Tolerated
	// Displaced is a piece that seems off its place, or shrunk.
	Displaced
	// Sliding is a known piece that surely is off its place.
	Sliding
	// Blank is a cell that lacks its piece. A [Bare] one lacks its lines or its colour.
	Blank
	// Fixed is something never learnt that looks like a blocker, or like a piece under a cover.
	Fixed
	// Obscured is a cell of the board that something else hides, wholly or in part.
	Obscured
)

// A Verdict is what one cell was taken for.
type Verdict struct {
	// Kind is an index into the kinds, [Unnamed] or [Bare].
	Kind int
	// Piece is what an [Unnamed] cell reads as, or zero if it is unknown.
	Piece sdk.Piece
	// Marks has zero for none.
	Marks      Marks
	Doubt      Doubt
	Confidence float32
	// Thing says that by itself the cell surely shows some object, and not floor or scenery.
	Thing bool
	// Like is the learnt look that the cell matched as it stands, if any. Comparing the two
	// shows how the light has changed.
	Like *Pixels
}

// Known reports whether the cell matched some look.
func (v Verdict) Known() bool {
	return v.Kind != Unnamed || v.Doubt == Familiar || v.Doubt == Tolerated
}

// A Group is some cells that look alike.
type Group struct {
	Cells []int
	// Looks stand for the cells; the first is the most typical.
	Looks []Pixels
	// Color is the colour that a person would give the piece.
	Color color.RGBA
}

// Link sorts the numbers below n into sets, putting two together if a chain of near ones joins them.
func Link(n int, near func(a, b int) bool) [][]int {
	var sets [][]int
	taken := make([]bool, n)
	for seed := range n {
		if taken[seed] {
			continue
		}
		taken[seed] = true
		set := []int{seed}
		for next := 0; next < len(set); next++ {
			for other := seed + 1; other < n; other++ {
				if !taken[other] && near(set[next], other) {
					taken[other] = true
					set = append(set, other)
				}
			}
		}
		sets = append(sets, set)
	}
	return sets
}
