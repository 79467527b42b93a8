package policy

import (
	"image"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// A board of faces with over unknownFaces of its cells unknown is covered, or not where it was.
	unknownFaces = 1.0 / 8
	// One with no digit needs leastSeams of its seams, or it may be mere background. Turned tiles need none.
	leastSeams = 0.9
)

// readFaces is [Reader.Read] for a game with [sdk.Looks.Faces].
func (r *Reader) readFaces(picture *image.RGBA, layout vision.Layout) Reading {
	reading := Reading{Reading: r.faces.Read(picture, layout)}
	switch grid := reading.Grid; {
	case float64(grid.Count(sdk.Unknown)) > unknownFaces*float64(len(grid.Pieces)):
		reading.Refusal, reading.Hidden = "much of the board is covered", true
	case !reading.HasDigit() && r.faces.Seams() < leastSeams:
		reading.Refusal, reading.Hidden = "no tiles are in sight", true
	}
	return reading
}

// HasDigit reports whether some cell shows a digit.
func (r Reading) HasDigit() bool {
	for _, piece := range r.Grid.Pieces {
		if piece >= '0' && piece <= '9' {
			return true
		}
	}
	return false
}

// Kinds returns what the letters of the last reading stand for.
func (r *Reader) Kinds() []sdk.Kind {
	if r.faces != nil {
		return r.faces.Kinds()
	}
	return r.Reader.Kinds()
}
