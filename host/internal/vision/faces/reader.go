// Package faces reads a board of tiles that stay in place and turn over, and that was never
// calibrated. A small net says whether a tile shows a digit, a picture or nothing. Tiles without a
// digit are sorted by their looks into kinds as they appear, and the game says what those mean.
package faces

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// A cell is unknown unless the net gives its class this chance.
	leastChance = 0.7
	// One whose channels range by no more than faint, but for its rim, is plain. The net sees any
	// contrast stretched, and may mistake a backdrop that shows through.
	faint = 24
	// maxVerdicts bounds the looks whose verdicts are kept.
	maxVerdicts = 2048
	// Neighbours have a seam between them if its colour ranges by seamContrast in some channel.
	seamContrast = 4
)

// A verdict is what the net makes of a cell.
type verdict struct {
	class  Class
	chance float32
}

// A Reader names the cells of one frame after another, as [sdk.Looks.Faces] describes. The zero
// value is ready, and it is for one goroutine.
type Reader struct {
	shape           vision.Layout // with its corner at zero
	aligner         aligner
	frame, previous patch.Board
	// judged holds each cell as it was when it got its piece and its chance.
	judged  []patch.Pixels
	pieces  []sdk.Piece
	chances []float32

	kinds    kinds
	verdicts map[patch.Pixels]verdict
	pass     *nn.Pass
}

// Kinds returns the kinds that the last frame showed. Digits are not among them.
func (r *Reader) Kinds() []sdk.Kind { return r.kinds.shown() }

// Read names the cells of a frame. Those of a layout that is not wholly in it are unknown.
func (r *Reader) Read(picture *image.RGBA, layout vision.Layout) vision.Reading {
	n := layout.Cols * layout.Rows
	reading := vision.Reading{
		Grid:    sdk.Grid{Cols: layout.Cols, Rows: layout.Rows, Pieces: slices.Repeat([]sdk.Piece{sdk.Unknown}, n)},
		Changed: make([]bool, n), Doubts: make([]vision.Doubt, n), Confidence: make([]float32, n),
	}
	if layout.Region.Empty() || !layout.Region.In(picture.Rect) {
		return reading
	}
	shape := vision.Layout{Region: layout.Region.Sub(layout.Region.Min), Cols: layout.Cols, Rows: layout.Rows}
	fresh := shape != r.shape
	if fresh {
		r.shape, r.judged, r.pieces, r.chances, r.kinds = shape, make([]patch.Pixels, n), make([]sdk.Piece, n), make([]float32, n), kinds{}
		r.aligner.measure(picture, layout)
	}
	r.frame, r.previous = r.previous, r.frame
	tiles := r.sample(picture, layout)
	for i := range n {
		reading.Changed[i] = fresh || differ(&r.frame.Cells[i], &r.previous.Cells[i])
		if reading.Changed[i] {
			reading.Motion += 1 / float64(n)
		}
	}
	if reading.Motion > 0.5 && !fresh { // what was measured may have been a cover
		r.aligner.measure(picture, layout)
		tiles = r.sample(picture, layout)
	}
	for i := range n {
		cell := &r.frame.Cells[i]
		// A cell that has been fading gets a last look once it stands still.
		if fresh || differ(cell, &r.judged[i]) || *cell != r.judged[i] && (*cell == r.previous.Cells[i] || r.pieces[i] == sdk.Unknown) {
			r.name(i, r.judge(tiles.Cell(sdk.Cell{X: i % layout.Cols, Y: i / layout.Cols}), cell))
			reading.Renamed = true
		}
		beside := cell[patch.Bins/2+patch.Side/4]
		reading.Brightness += int(beside[0]) + int(beside[1]) + int(beside[2])
	}
	copy(reading.Grid.Pieces, r.pieces)
	copy(reading.Confidence, r.chances)
	return reading
}

// sample fills r.frame, and returns where its cells are in the aligner's picture.
func (r *Reader) sample(picture *image.RGBA, layout vision.Layout) vision.Layout {
	aligned := r.aligner.redraw(picture, layout.Region)
	r.frame.Sample(aligned, aligned.Rect, layout.Cols, layout.Rows)
	return vision.Layout{Region: aligned.Rect, Cols: layout.Cols, Rows: layout.Rows}
}

func differ(a, b *patch.Pixels) bool {
	return *a != *b && (a.Differs(b) || distance(a, b) > sameColours)
}

func (r *Reader) name(i int, v verdict) {
	r.kinds.leave(r.pieces[i])
	r.judged[i], r.chances[i] = r.frame.Cells[i], v.chance
	switch {
	case v.chance < leastChance || v.class == Astray:
		r.pieces[i], r.chances[i] = sdk.Unknown, 0
	case v.class < Plain:
		r.pieces[i] = sdk.Piece('0' + v.class)
	default:
		r.pieces[i] = r.kinds.join(&r.judged[i], v.class == Picture)
	}
}

// judge runs the net on a cell, unless it has seen that look before.
func (r *Reader) judge(cell image.Rectangle, look *patch.Pixels) verdict {
	if v, known := r.verdicts[*look]; known {
		return v
	}
	if isFaint(look) {
		return verdict{Plain, 1}
	}
	if r.pass == nil {
		r.pass, r.verdicts = trained().NewPass(1, Side, Side), map[patch.Pixels]verdict{}
	} else if len(r.verdicts) == maxVerdicts {
		clear(r.verdicts)
	}
	Fill(r.pass.Input(), 0, r.aligner.picture, cell)
	chances, best := r.pass.Run(1).At(0, 0, 0)[:Classes], verdict{}
	nn.Softmax(chances)
	for class, chance := range chances {
		if chance > best.chance {
			best = verdict{Class(class), chance}
		}
	}
	r.verdicts[*look] = best
	return best
}

func isFaint(look *patch.Pixels) bool {
	const rim = patch.Side / 6
	for c := range 3 {
		low, high := uint8(255), uint8(0)
		for y := rim; y < patch.Side-rim; y++ {
			for _, bin := range look[y*patch.Side+rim : (y+1)*patch.Side-rim] {
				low, high = min(low, bin[c]), max(high, bin[c])
			}
		}
		if high-low > faint {
			return false
		}
	}
	return true
}

// Seams returns the share of the last frame's neighbours that have a seam between them. Bare
// background has none, though it reads as plain tiles.
func (r *Reader) Seams() float64 {
	b, seams := &r.frame, 0
	for i := range b.Cells {
		if i%b.Cols > 0 && seam(&b.Cells[i-1], &b.Cells[i], 1, patch.Side) {
			seams++
		}
		if i >= b.Cols && seam(&b.Cells[i-b.Cols], &b.Cells[i], patch.Side, 1) {
			seams++
		}
	}
	return float64(seams) / float64(max(2*len(b.Cells)-b.Cols-b.Rows, 1))
}

// seam looks across the middle of the edge that two cells share. across and along are steps in bins.
func seam(first, second *patch.Pixels, across, along int) bool {
	middle := patch.Side / 2 * along
	for c := range 3 {
		low, high := uint8(255), uint8(0)
		for depth := range patch.Side / 4 {
			a, b := first[middle+(patch.Side-1-depth)*across][c], second[middle+depth*across][c]
			low, high = min(low, a, b), max(high, a, b)
		}
		if high-low >= seamContrast {
			return true
		}
	}
	return false
}
