package vision

import (
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/stones"
	"github.com/gridpilot/gridpilot/host/internal/vision/tiles"
)

// A classifier is one of the two ways of looking at a board: packages tiles and stones.
type classifier interface {
	// Name sets the verdicts of some cells.
	Name(board *patch.Board, cells []int, verdicts []patch.Verdict)
	// Discover sorts cells into groups that look alike, and Kinds picks the kinds from all of a board's.
	Discover(board *patch.Board, cells []int) []patch.Group
	Kinds(board *patch.Board, groups []patch.Group) []patch.Group
	// Margin is the gap between two looks, as a multiple of what one kind may vary by.
	Margin(a, b *patch.Pixels) float64
}

// A stoneClassifier judges each cell by itself.
type stoneClassifier struct{ *stones.Classifier }

func (c stoneClassifier) Name(board *patch.Board, cells []int, verdicts []patch.Verdict) {
	for _, i := range cells {
		verdicts[i] = c.Classifier.Name(board, i)
	}
}

func (c stoneClassifier) Kinds(_ *patch.Board, groups []patch.Group) []patch.Group {
	return c.Classifier.Kinds(groups)
}

func (m *Model) classifier(cols, rows int, pitch float64) classifier {
	if m.bare == nil {
		return m.tileClassifier()
	}
	looks := make([][]patch.Pixels, len(m.kinds))
	for i, k := range m.kinds {
		looks[i] = pixelsOf(k.looks)
	}
	return stoneClassifier{stones.New(m.bareOfSize(cols, rows), looks, pitch)}
}

func (m *Model) tileClassifier() *tiles.Classifier {
	looks := make([][]patch.Look, len(m.kinds))
	for i, k := range m.kinds {
		looks[i] = k.looks
	}
	return tiles.New(looks, m.others)
}

func (m *Model) bareOfSize(cols, rows int) *patch.Board {
	if m.bare.Cols == cols && m.bare.Rows == rows {
		return m.bare
	}
	return stones.Stretch(m.bare, cols, rows)
}

func pixelsOf(looks []patch.Look) (cells []patch.Pixels) {
	for i := range looks {
		cells = append(cells, looks[i].Pixels)
	}
	return cells
}
