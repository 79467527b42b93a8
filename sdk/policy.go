package sdk

import "image"

// A Policy is a game's rules for what the host sees: which boards can be played on, and which
// unknown pieces are new kinds. The host itself only refuses a board that is dimmed, has pieces
// between cells, or is over a third unknown. Start from [FallingPieces] or [PlacedPieces].
type Policy struct {
	// Full says that every cell of a board at rest holds a piece. A gap is waited out, and counts
	// as part of the level only once it has lasted for seconds.
	Full bool `json:"full,omitempty"`
	// Run is the length of a line of pieces that bursts. Such a line of unknown cells, or a square
	// of four, is waited out. Zero is for a game in which nothing bursts.
	Run int `json:"run,omitempty"`
	// Swaps says that neighbours change places, which is waited out.
	Swaps bool `json:"swaps,omitempty"`

	// UnknownCells, plus UnknownShare of all cells, may be unknown once every kind has been
	// learnt. With more, the board counts as covered. Both zero is no such limit.
	UnknownCells int     `json:"unknown_cells,omitempty"`
	UnknownShare float64 `json:"unknown_share,omitempty"`
	// Covers lists the sizes, in cells, of blocks that play never fills with one kind. Such a
	// block is something of that kind's colour, lying over the board.
	Covers []image.Point `json:"covers,omitempty"`

	// Dealt says that kinds are dealt about evenly, so that a rare or huddled unknown piece is
	// something else. Without it, one piece is enough for a new kind.
	Dealt bool `json:"dealt,omitempty"`
	// Marks says that a piece keeps its kind for good, but may wear a mark for a while, as for
	// the last move. A new look in its cell is then another look of that kind.
	Marks bool `json:"marks,omitempty"`
}

// FallingPieces returns the policy for a full board on which lines of three burst and pieces fall.
func FallingPieces() *Policy { return &Policy{Full: true, Run: 3, Swaps: true, Dealt: true} }

// PlacedPieces returns the policy for a bare board on which two sides put one piece after another.
func PlacedPieces() *Policy {
	return &Policy{UnknownCells: 3, UnknownShare: 1.0 / 60, Covers: []image.Point{{4, 3}, {3, 4}, {7, 2}}, Marks: true}
}
