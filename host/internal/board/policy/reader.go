// Package policy applies a game's [sdk.Policy] to what vision sees. Vision says what each cell
// looks like; this package says whether the board can be played on, and what is a new kind.
package policy

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/faces"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Reading is what one frame shows, and whether it can be played on.
type Reading struct {
	vision.Reading
	// Refusal is why the frame should not be played on, or empty.
	Refusal string
	// Hidden says that the cause is a covered or missing board, not pieces on the move.
	Hidden bool
}

// Odd counts the unknown cells that do not look like part of the level.
func (r Reading) Odd() (n int) {
	for i := range r.Doubts {
		if r.odd(i) {
			n++
		}
	}
	return n
}

func (r Reading) odd(i int) bool {
	return r.Grid.Pieces[i] == sdk.Unknown && !slices.Contains([]vision.Doubt{vision.Familiar, vision.Tolerated, vision.Fixed}, r.Doubts[i])
}

// A Reader reads one frame after another for a game. It is for one goroutine.
type Reader struct {
	*vision.Reader
	// faces, if set, reads in its place, and that one knows nothing.
	faces *faces.Reader
	looks sdk.Looks
	rules sdk.Policy

	last Reading
	// named holds the piece that each cell had when it was last not unknown.
	named     sdk.Grid
	sightings []sighting
	flicker   flicker
}

// NewReader returns a reader of a palette, as [vision.NewReader] does.
func NewReader(palette []vision.Swatch, model *vision.Model, looks sdk.Looks) (*Reader, error) {
	if looks.Faces {
		return &Reader{Reader: &vision.Reader{}, faces: &faces.Reader{}}, nil
	}
	cells, err := vision.NewReader(palette, model)
	if err != nil {
		return nil, err
	}
	return &Reader{Reader: cells, looks: looks, rules: policyOf(looks)}, nil
}

// policyOf returns the policy that a game gives, or else the default for its kind of board.
func policyOf(looks sdk.Looks) sdk.Policy {
	switch {
	case looks.Policy != nil:
		return *looks.Policy
	case looks.Empty:
		return *sdk.PlacedPieces()
	}
	return *sdk.FallingPieces()
}

// Learn returns a reader of the kinds that [vision.Learn] finds.
func Learn(pictures []*image.RGBA, layout vision.Layout, looks sdk.Looks, typed []vision.Swatch) (*Reader, error) {
	if looks.Faces {
		return NewReader(nil, nil, looks)
	}
	model, err := vision.Learn(pictures, layout, looks, typed)
	if err != nil {
		return nil, err
	}
	return NewReader(model.Palette(), model, looks)
}

// Read names the cells of a frame, and judges it.
func (r *Reader) Read(picture *image.RGBA, layout vision.Layout) Reading {
	if r.faces != nil {
		return r.readFaces(picture, layout)
	}
	r.last.Reading = r.Reader.Read(picture, layout)
	r.settleGaps()
	r.noteFlicker(r.noteNames())
	if r.last.Renamed || r.flicker.stale {
		r.last.Refusal, r.last.Hidden = r.judge()
		r.flicker.stale = false
	}
	if r.last.Dimmed {
		return Reading{Reading: r.last.Reading, Refusal: "the board is dimmed", Hidden: true}
	}
	return r.last
}

// noteNames reports whether a cell of the last frame has another name than it last had.
func (r *Reader) noteNames() (renamed bool) {
	grid := r.last.Grid
	if grid.Cols != r.named.Cols || grid.Rows != r.named.Rows {
		r.named, r.flicker = sdk.NewGrid(grid.Cols, grid.Rows), newFlicker(len(grid.Pieces))
	}
	for i, piece := range grid.Pieces {
		if piece != sdk.Unknown && piece != r.named.Pieces[i] {
			r.named.Pieces[i], renamed = piece, true
		}
	}
	return renamed
}

// Tolerate says that the last frame is at rest though it was refused, as when it has stood still
// for seconds. In a game of full boards its odd cells, such as the gaps of a new level,
// no longer count against a frame. It does nothing while the board is hidden.
func (r *Reader) Tolerate() {
	if r.rules.Full && r.last.Refusal != "" && !r.last.Hidden {
		r.TolerateUnknowns()
	}
}

// Complete reports whether the palette has as many kinds as the game needs.
func (r *Reader) Complete() bool { return len(r.Kinds()) >= r.looks.MinKinds }

// swatch returns the entry of the palette that a piece stands for, if it is a kind of piece.
func (r *Reader) swatch(piece sdk.Piece) (vision.Swatch, bool) {
	kinds := r.Kinds()
	i := slices.IndexFunc(kinds, func(k sdk.Kind) bool { return k.Piece == piece })
	if i < 0 || piece == sdk.Empty {
		return vision.Swatch{}, false
	}
	return vision.Swatch{Name: kinds[i].Name, Color: kinds[i].Color}, true
}
