package patch

import "github.com/gridpilot/gridpilot/sdk"

// The indices of [Layers] and [Marks].
const (
	Special = iota
	Cover
	Under
)

// Layers are those that a cell can be seen to have.
var Layers = [...]sdk.Layer{sdk.Special, sdk.Cover, sdk.Under}

// Marks holds a cell's mark in each layer. Zero says nothing, and [sdk.Empty] that there is none.
type Marks [len(Layers)]sdk.Piece

// IsMark reports whether an entry of [Marks] is one that shows.
func IsMark(mark sdk.Piece) bool { return mark != 0 && mark != sdk.Empty }

// A Look is a cell that was learnt or taught, with what is known of it.
type Look struct {
	Pixels
	// Piece is what a look of no kind reads as. It is [sdk.Unknown] for one that is merely known to
	// be part of the game, and zero for a kind's or for one that teaches only marks.
	Piece sdk.Piece
	Marks Marks
}

// Taught reports whether a person has said what the look shows.
func (l *Look) Taught() bool {
	return l.Marks != Marks{} || l.Piece != 0 && l.Piece != sdk.Unknown && l.Piece != sdk.Empty
}

// Looks returns cells as looks of one piece, with nothing said of their marks.
func Looks(piece sdk.Piece, cells ...Pixels) (looks []Look) {
	for _, cell := range cells {
		looks = append(looks, Look{Pixels: cell, Piece: piece})
	}
	return looks
}
