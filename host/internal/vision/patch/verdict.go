package patch

import "github.com/gridpilot/gridpilot/sdk"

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
