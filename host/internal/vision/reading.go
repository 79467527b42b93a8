package vision

import (
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Reading is what one frame shows. It shares no memory with the reader.
type Reading struct {
	// Grid has [sdk.Unknown] where a cell cannot be named.
	Grid sdk.Grid
	// Layers holds the marks that cells have beside their pieces.
	Layers sdk.Layers
	// Confidence runs from 0 for an unknown cell to 1, in the order of Grid.Pieces.
	Confidence []float32
	// Changed says which cells differ from the reader's previous frame by more than noise. All
	// do in the first frame. A piece that glitters changes but keeps its name.
	Changed []bool
	// Motion is the share of cells that changed.
	Motion float64
	// Brightness is a sum over all cells. It shows a fade that is too slow to count as motion.
	Brightness int
	// Doubts says what each unknown cell seems to show. It is [Familiar] for any other that holds no kind.
	Doubts []Doubt
	// Renamed says that some cell was classified anew. Otherwise only Changed, Motion, Brightness and Dimmed
	// can differ from the previous frame's.
	Renamed bool
	// Dimmed says that the whole board has suddenly become much darker.
	Dimmed bool
}

// A Doubt says what an unknown cell seems to show.
type Doubt = patch.Doubt

// The doubts.
const (
	Strange   = patch.Strange   // something never learnt
	Familiar  = patch.Familiar  // something known to be no kind
	Tolerated = patch.Tolerated // something unnamed that has been seen at rest
	Displaced = patch.Displaced // a known piece off its place
	Blank     = patch.Blank     // nothing at all
	Fixed     = patch.Fixed     // a blocker or a cover that was never taught
	Obscured  = patch.Obscured  // something that lies over the board
)

func (r *Reading) mark(layer sdk.Layer, cell int, mark sdk.Piece) {
	if r.Layers == nil {
		r.Layers = sdk.Layers{}
	}
	if r.Layers[layer].Cols == 0 {
		r.Layers[layer] = sdk.NewGrid(r.Grid.Cols, r.Grid.Rows)
	}
	r.Layers[layer].Pieces[cell] = mark
}
