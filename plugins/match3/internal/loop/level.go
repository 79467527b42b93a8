package loop

import (
	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// levelOf returns a board as the rules see it. A reading may be wrong, so what cannot be is left
// out instead of refused: a piece that no level has is unknown, and a mark that its piece cannot
// have is none. A counter at zero is no limit, since only the game can say that it is over.
func levelOf(board sdk.Board, modern bool) rules.Level {
	level := rules.NewLevel(board.Grid.Clone())
	level.Modern = modern
	if left := board.Readouts[rules.MovesLeftKey].Value; left > 0 {
		level.MovesLeft = min(left, maxMovesLeft)
	}
	layers := layersOf(level)
	for i, piece := range level.Grid.Pieces {
		if !rules.IsPiece(piece) {
			piece, level.Grid.Pieces[i] = sdk.Unknown, sdk.Unknown
		}
		for layer, marks := range layers {
			if mark := board.Layers.At(layer, cellAt(level.Grid, i)); rules.CheckMark(layer, mark, piece) == nil {
				marks.Pieces[i] = mark
			}
		}
	}
	return level
}

// maxMovesLeft is more moves than any plan can tell from no limit.
const maxMovesLeft = 1_000_000

// layersOf shares its marks with the level.
func layersOf(level rules.Level) sdk.Layers {
	return sdk.Layers{sdk.Special: level.Special, sdk.Cover: level.Cover, sdk.Under: level.Under}
}

func cellAt(g sdk.Grid, i int) sdk.Cell { return sdk.Cell{X: i % g.Cols, Y: i / g.Cols} }

// predict returns what the rules say of the board after a swap. New pieces and gaps are unknown.
func predict(level rules.Level, swap rules.Swap) sdk.Board {
	after, _ := level.Play(swap, nil)
	for i, p := range after.Grid.Pieces {
		if p == sdk.Empty {
			after.Grid.Pieces[i] = sdk.Unknown
		}
	}
	return sdk.Board{Grid: after.Grid, Layers: layersOf(after)}
}

// played reports whether after is more than before with a selection on it, which may make one
// cell read as another kind, or with a pulse, which may hide or fake marks. A move can change a
// single cell too, or only marks, but then as the rules expect. With nothing expected, it takes
// two cells of any sort.
func played(before, after, expect sdk.Board) bool {
	n := differences(before.Grid, after.Grid)
	if n > 1 {
		return true
	}
	for i, p := range after.Grid.Pieces {
		if q := before.Grid.Pieces[i]; p == q && p != sdk.Unknown && markChanged(before, after, expect, cellAt(after.Grid, i)) {
			n++
		}
	}
	if expect.Grid.Rows == 0 {
		return n > 1
	}
	return n > 0 && differences(expect.Grid, after.Grid) == 0
}

// unmoved reports whether a board that cannot be played on is mostly in sight, with every piece where it was.
func unmoved(before, after sdk.Grid) bool {
	return 3*(after.Count(sdk.Unknown)-before.Count(sdk.Unknown)) < len(after.Pieces) && after.Cols == before.Cols && differences(before, after) == 0
}

// explains reports whether most of the changes that the rules expect have come about, so that it
// was the swap that changed the board, and not the game by itself.
func explains(before, after, expect sdk.Grid) bool {
	if after.Cols != before.Cols || after.Rows != before.Rows {
		return false
	}
	expected, came := 0, 0
	for i, p := range expect.Pieces {
		if p != sdk.Unknown && p != before.Pieces[i] {
			expected++
			if after.Pieces[i] == p {
				came++
			}
		}
	}
	return 3*came >= 2*expected
}

// markChanged reports whether a cell's mark has changed, in a layer where a change may be expected.
func markChanged(before, after, expect sdk.Board, c sdk.Cell) bool {
	for _, layer := range [...]sdk.Layer{sdk.Special, sdk.Cover, sdk.Under} {
		was := before.Layers.At(layer, c)
		if was != after.Layers.At(layer, c) && (expect.Grid.Rows == 0 || was != expect.Layers.At(layer, c)) {
			return true
		}
	}
	return false
}

// differences counts the cells that are known on both boards and differ.
func differences(a, b sdk.Grid) int {
	if a.Cols != b.Cols || a.Rows != b.Rows {
		return len(b.Pieces)
	}
	n := 0
	for i, p := range a.Pieces {
		if q := b.Pieces[i]; p != q && p != sdk.Unknown && q != sdk.Unknown {
			n++
		}
	}
	return n
}
