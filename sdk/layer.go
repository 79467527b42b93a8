package sdk

import (
	"fmt"
	"strings"
)

// A Layer is something that a cell may have beside its [Piece]. Its marks form a [Grid] of the
// board's size, with [Empty] for none. What a mark means is for the game to say.
type Layer string

const (
	// Special is drawn on a piece and moves with it, as stripes do.
	Special Layer = "special"
	// Cover lies over a piece, as ice or a lock does.
	Cover Layer = "cover"
	// Under is a cell's floor, such as jelly. It stays when the piece goes.
	Under Layer = "under"
)

// Layer returns the marks that the option of that name holds, as rows joined by "/". All are
// [Empty] if there is no such option. It fails if they do not have the size of the grid.
func (p Position) Layer(layer Layer) (Grid, error) {
	text := strings.Join(strings.Fields(p.Options[string(layer)]), "")
	if text == "" {
		return NewGrid(p.Grid.Cols, p.Grid.Rows), nil
	}
	marks, err := ParseGrid(strings.ReplaceAll(text, "/", " "))
	if err != nil {
		return Grid{}, fmt.Errorf("%s: %w", layer, err)
	}
	if marks.Cols != p.Grid.Cols || marks.Rows != p.Grid.Rows {
		return Grid{}, fmt.Errorf("%s has %d rows of %d, but the board has %d of %d", layer, marks.Rows, marks.Cols, p.Grid.Rows, p.Grid.Cols)
	}
	return marks, nil
}

// SetLayer stores marks as the option of that name, or removes it if all are [Empty].
func (p *Position) SetLayer(layer Layer, marks Grid) {
	if unmarked(marks) {
		delete(p.Options, string(layer))
		return
	}
	p.setOption(string(layer), strings.Join(strings.Fields(marks.String()), "/"))
}

// Layers holds the marks of a board's layers. A layer that is missing has no marks, so nil is a
// plain board. Copies share their marks; use [Layers.Clone] before changing one.
type Layers map[Layer]Grid

// At returns a cell's mark in a layer, or [Empty] if it has none.
func (l Layers) At(layer Layer, c Cell) Piece {
	if marks := l[layer]; marks.Contains(c) {
		return marks.At(c)
	}
	return Empty
}

// Clone returns a copy that shares nothing with l, and leaves out the layers that have no marks.
func (l Layers) Clone() Layers {
	var out Layers
	for layer, marks := range l {
		if unmarked(marks) {
			continue
		}
		if out == nil {
			out = Layers{}
		}
		out[layer] = marks.Clone()
	}
	return out
}

// Equal reports whether both have the same marks. A layer of [Empty] marks equals a missing one.
func (l Layers) Equal(other Layers) bool { return l.within(other) && other.within(l) }

func (l Layers) within(other Layers) bool {
	for layer, marks := range l {
		if !unmarked(marks) && !marks.Equal(other[layer]) {
			return false
		}
	}
	return true
}

func unmarked(marks Grid) bool { return marks.Count(Empty) == len(marks.Pieces) }
