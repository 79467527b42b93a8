package vision

import (
	"cmp"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/stones"
	"github.com/gridpilot/gridpilot/sdk"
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
	// alone says what each cell is by itself, and verdicts what it is on this board.
	alone, verdicts []patch.Verdict
	shape           shape
	// tolerated are looks that are familiar to this reader only.
	tolerated []patch.Look
	light     light
	renamed   bool // since the last frame was returned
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
	r.given = model.withPalette(palette)
	r.model, r.empty = r.given, model.bare != nil || !r.surveyed && r.given.index(EmptyName) >= 0
	r.kinds = kindsOf(palette)
	return r, nil
}

func kindsOf(palette []Swatch) (kinds []sdk.Kind) {
	next := sdk.Piece('A')
	for _, swatch := range palette {
		piece := sdk.Empty
		if swatch.Name != EmptyName {
			piece, next = next, next+1
		}
		kinds = append(kinds, sdk.Kind{Piece: piece, Name: swatch.Name, Color: swatch.Color})
	}
	return kinds
}

// Extend makes the reader see with a model that was made from its own, by adding looks or kinds.
// It keeps what it knows of the board and the light.
func (r *Reader) Extend(model *Model) {
	r.given, r.guessed, r.tolerated, r.kinds = model, false, nil, kindsOf(model.Palette())
	r.use(model)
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
		if !r.empty {
			r.shape.survey(picture, layout)
		}
	}
	reading := Reading{Grid: sdk.NewGrid(layout.Cols, layout.Rows), Confidence: make([]float32, n), Changed: make([]bool, n), Doubts: make([]Doubt, n)}
	changed := 0
	for i := range n {
		reading.Changed[i] = fresh || r.frame.Cells[i].Differs(&r.previous.Cells[i])
		if reading.Changed[i] {
			changed++
		}
		reading.Brightness += brightness(&r.frame.Cells[i])
	}
	reading.Motion = float64(changed) / float64(n)

	renamed := r.nameCells(resized)
	if renamed {
		r.followLight()
		r.learnTypedColors()
	}
	reading.Dimmed, reading.Renamed, r.renamed = r.light.dimmed, r.renamed, false
	for i, v := range r.verdicts {
		switch {
		case v.Kind == patch.Unnamed:
			reading.Grid.Pieces[i] = cmp.Or(v.Piece, sdk.Unknown)
		case v.Kind >= 0:
			reading.Grid.Pieces[i] = r.kinds[v.Kind].Piece
		}
		reading.Confidence[i], reading.Doubts[i] = v.Confidence, v.Doubt
		for layer, mark := range v.Marks {
			if mark != 0 {
				reading.mark(patch.Layers[layer], i, mark)
			}
		}
	}
	return reading
}

func (r *Reader) resize(layout Layout) {
	n := layout.Cols * layout.Rows
	r.layout = layout
	if r.empty {
		r.classifier = nil
	}
	r.judged, r.alone, r.verdicts = make([]patch.Pixels, n), make([]patch.Verdict, n), make([]patch.Verdict, n)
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
		known := r.model.clone()
		known.others = slices.Concat(known.others, r.tolerated)
		r.classifier = known.classifier(r.lit.Cols, r.lit.Rows, r.lit.Pitch)
	}
	var stale []int
	for i := range r.frame.Cells {
		cell := &r.frame.Cells[i]
		// An unknown cell gets another look at any change: the end of a fade is too faint to notice.
		if all || r.verdicts[i].Kind == patch.Unnamed && r.verdicts[i].Piece == 0 && *cell != r.judged[i] || cell.Differs(&r.judged[i]) {
			r.judged[i] = *cell
			r.lit.Cells[i].Amplify(cell, r.light.gain)
			stale = append(stale, i)
		}
	}
	if len(stale) == 0 {
		return false
	}
	r.classifier.Name(&r.lit, stale, r.alone)
	if !r.empty {
		r.shape.update(&r.lit, r.alone, stale)
	}
	for i, v := range r.alone {
		r.verdicts[i] = r.shape.explain(&r.lit, i, v)
	}
	r.renamed = true
	return true
}

// unnamed lists the cells of the last frame that are unknown, for one of the given reasons.
func (r *Reader) unnamed(doubts ...patch.Doubt) (cells []int) {
	for i, v := range r.verdicts {
		if v.Kind == patch.Unnamed && v.Piece == 0 && slices.Contains(doubts, v.Doubt) {
			cells = append(cells, i)
		}
	}
	return cells
}

// countNamed counts the cells that show a kind or the bare board, and those that should.
func (r *Reader) countNamed() (named, of int) {
	for _, v := range r.verdicts {
		if v.Kind != patch.Unnamed {
			named++
		}
		if v.Kind != patch.Unnamed || !v.Known() && v.Doubt != Fixed {
			of++
		}
	}
	if named == 0 { // a dimmed board can pass for blockers
		return 0, len(r.verdicts)
	}
	return named, of
}

// TolerateUnknowns makes the last frame's unknown cells [Tolerated] by this reader, as suits the gaps and
// oddities of a level. A board with a bare kind has no such cells.
func (r *Reader) TolerateUnknowns() {
	r.tolerated = withLooks(r.tolerated, r.distinctLooks(sdk.Unknown, r.unnamed(Strange, Displaced, Obscured, Fixed))...)
	r.tolerated = withLooks(r.tolerated, r.distinctLooks(sdk.Empty, r.unnamed(Blank))...)
	r.use(r.model)
}

// distinctLooks returns those of the last frame's cells that are unlike each other, as looks of a piece.
func (r *Reader) distinctLooks(piece sdk.Piece, cells []int) []patch.Look {
	var distinct []patch.Pixels
	for _, i := range cells {
		cell := &r.lit.Cells[i]
		if !slices.ContainsFunc(distinct, func(other patch.Pixels) bool { return r.classifier.Margin(cell, &other) < 1 }) {
			distinct = append(distinct, *cell)
		}
	}
	return patch.Looks(piece, distinct...)
}

// Knows reports whether a kind of piece has looks, and not just a typed colour.
func (r *Reader) Knows(name string) bool {
	return slices.ContainsFunc(r.model.kinds, func(k kind) bool { return k.Name == name && len(k.looks) > 0 })
}

// Learnt counts the kinds that have looks, and the bare board.
func (r *Reader) Learnt() int {
	return len(slices.DeleteFunc(slices.Clone(r.model.kinds), func(k kind) bool { return k.lacksLooks() || k.unseen }))
}

// PlainlyBare says which cells of the last frame show the bare board beyond doubt.
func (r *Reader) PlainlyBare() []bool { return stones.PlainlyBare(&r.lit, r.verdicts) }
