package vision

import (
	"image"
	"math"
	"slices"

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
	// Doubts says what each unknown cell seems to show.
	Doubts []Doubt
	// Renamed says that some cell was classified anew. Otherwise only Changed, Motion and Dimmed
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
	Displaced = patch.Displaced // a known piece off its place
	Blank     = patch.Blank     // nothing at all
)

// A Reader names the cells of one frame after another. It is for one goroutine.
type Reader struct {
	// given is the palette with the looks that came with it. model adds what the reader has
	// found out since, such as the looks of typed colours.
	given, model *Model
	// surveyed says that the model knows the board, and guessed that the reader worked that out.
	surveyed, guessed bool
	empty             bool
	kinds             []sdk.Kind
	classifier        classifier
	layout            Layout

	// frame and previous are the last two frames as sampled. judged holds each cell as it was
	// when last named, and lit the same in the light that the model was learnt in.
	frame, previous patch.Board
	judged          []patch.Pixels
	lit             patch.Board
	verdicts        []patch.Verdict
	light           light
	renamed         bool // since the last frame was returned
}

// NewReader returns a reader for a palette. The palette decides the names and their order; model,
// which may be nil, supplies the looks. An entry without looks takes those of the pieces that fit
// its colour, once they are seen.
func NewReader(palette []Swatch, model *Model) (*Reader, error) {
	if len(palette) == 0 {
		return nil, &sdk.Error{Key: "palette", Message: "there are no kinds to read", Hint: `run "gridpilot calibrate" on this config`}
	}
	if err := checkPalette(palette); err != nil {
		return nil, err
	}
	r := &Reader{surveyed: model != nil, light: light{gain: patch.Neutral}}
	if model == nil {
		model = &Model{}
	}
	r.given = model.under(palette)
	r.model, r.empty = r.given, model.bare != nil || !r.surveyed && r.given.index(EmptyName) >= 0
	next := sdk.Piece('A')
	for _, swatch := range palette {
		piece := sdk.Empty
		if swatch.Name != EmptyName {
			piece, next = next, next+1
		}
		r.kinds = append(r.kinds, sdk.Kind{Piece: piece, Name: swatch.Name, Color: swatch.Color})
	}
	return r, nil
}

// Kinds returns the palette as 'A', 'B' and so on, with [sdk.Empty] for [EmptyName].
func (r *Reader) Kinds() []sdk.Kind { return slices.Clone(r.kinds) }

// Model returns all that the reader knows, under its palette's names. It is nil until a reader
// that was given no model has seen a board.
func (r *Reader) Model() *Model {
	if !r.surveyed {
		return nil
	}
	return r.model
}

// Read names the cells of a frame. The layout must have at least one row and one column.
func (r *Reader) Read(picture *image.RGBA, layout Layout) Reading {
	r.frame, r.previous = r.previous, r.frame
	r.frame.Sample(picture, layout.Region, layout.Cols, layout.Rows)
	n := len(r.frame.Cells)
	fresh := layout.Cols != r.layout.Cols || layout.Rows != r.layout.Rows
	resized := fresh || layout.Region.Size() != r.layout.Region.Size()
	if resized {
		r.resize(layout)
	}
	reading := Reading{Grid: sdk.NewGrid(layout.Cols, layout.Rows), Confidence: make([]float32, n), Changed: make([]bool, n), Doubts: make([]Doubt, n)}
	changed := 0
	for i := range n {
		reading.Changed[i] = fresh || r.frame.Cells[i].Differs(&r.previous.Cells[i])
		if reading.Changed[i] {
			changed++
		}
	}
	reading.Motion = float64(changed) / float64(n)

	renamed := r.nameCells(resized)
	if r.followLight() || renamed {
		r.meetTypedColors()
	}
	reading.Dimmed, reading.Renamed, r.renamed = r.light.dimmed, r.renamed, false
	for i, v := range r.verdicts {
		switch {
		case v.Kind == patch.Unnamed:
			reading.Grid.Pieces[i] = sdk.Unknown
		case v.Kind >= 0:
			reading.Grid.Pieces[i] = r.kinds[v.Kind].Piece
		}
		reading.Confidence[i], reading.Doubts[i] = v.Confidence, v.Doubt
	}
	return reading
}

func (r *Reader) resize(layout Layout) {
	n := layout.Cols * layout.Rows
	r.layout = layout
	if r.empty || math.Abs(r.frame.Pitch-r.lit.Pitch) > 1 {
		r.classifier = nil
	}
	r.judged, r.verdicts = make([]patch.Pixels, n), make([]patch.Verdict, n)
	r.lit = patch.Board{Cols: layout.Cols, Rows: layout.Rows, Pitch: r.frame.Pitch, Cells: make([]patch.Pixels, n)}
}

// use makes the reader see with another model, and names the last frame again.
func (r *Reader) use(model *Model) {
	r.model, r.classifier = model, nil
	r.nameCells(true)
}

// nameCells names all cells, or those that changed, and reports whether there were any.
func (r *Reader) nameCells(all bool) bool {
	if r.classifier == nil {
		r.classifier = r.model.classifier(r.lit.Cols, r.lit.Rows, r.lit.Pitch)
	}
	var some [512]int
	stale := some[:0]
	for i := range r.frame.Cells {
		cell := &r.frame.Cells[i]
		// An unknown cell gets another look at any change: the end of a fade is too faint to notice.
		if all || r.verdicts[i].Kind == patch.Unnamed && *cell != r.judged[i] || cell.Differs(&r.judged[i]) {
			r.judged[i] = *cell
			r.lit.Cells[i].Amplify(cell, r.light.gain)
			stale = append(stale, i)
		}
	}
	for _, i := range stale {
		r.verdicts[i], r.renamed = r.classifier.Name(&r.lit, i), true
	}
	return len(stale) > 0
}

// unnamed lists the cells of the last frame that are unknown, for one of the given reasons.
func (r *Reader) unnamed(doubts ...patch.Doubt) (cells []int) {
	for i, v := range r.verdicts {
		if v.Kind == patch.Unnamed && slices.Contains(doubts, v.Doubt) {
			cells = append(cells, i)
		}
	}
	return cells
}

func (r *Reader) countNamed() (n int) {
	for _, v := range r.verdicts {
		if v.Kind != patch.Unnamed {
			n++
		}
	}
	return n
}

// Familiarise makes the last frame's unknown cells [Familiar] from now on, as suits the gaps and
// walls of a level. A board with a bare kind has no such cells.
func (r *Reader) Familiarise() {
	model := r.model.clone()
	var added []patch.Pixels
	for _, i := range r.unnamed(patch.Strange, patch.Blank, patch.Displaced) {
		cell := &r.lit.Cells[i]
		if !slices.ContainsFunc(added, func(other patch.Pixels) bool { return r.classifier.Margin(cell, &other) < 0.5 }) {
			added = append(added, *cell)
		}
	}
	model.others = withLooks(model.others, added...)
	r.use(model)
}
