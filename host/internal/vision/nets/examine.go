package nets

import (
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// Reach is how many cells around one bear on what the surveyor says of it.
const Reach = 3

// Examine is [Surveyor.Survey] checked against the mirror image and against like cells.
// It takes about four times as long, and errs less.
func (s *Surveyor) Examine(board *patch.Board) []Site {
	sites := s.withMirror(board, s.Survey(board))
	s.corroborate(board, sites)
	return sites
}

// withMirror returns the sites of a survey averaged with those of the board's mirror image, in
// other colours.
func (s *Surveyor) withMirror(board *patch.Board, sites []Site) []Site {
	mirrored := func(i, width int) int { return i + width - 1 - 2*(i%width) }
	other := patch.Board{Cols: board.Cols, Rows: board.Rows, Cells: make([]patch.Pixels, len(sites))}
	for i := range other.Cells {
		for bin, rgb := range &board.Cells[mirrored(i, board.Cols)] {
			other.Cells[i][mirrored(bin, patch.Side)] = [3]uint8{rgb[2], rgb[0], rgb[1]}
		}
	}
	means, second := make([]Site, len(sites)), s.Survey(&other)
	for i, a := range sites {
		b := second[mirrored(i, board.Cols)]
		means[i].Shift = [2]float32{(a.Shift[0] - b.Shift[0]) / 2, (a.Shift[1] + b.Shift[1]) / 2}
		for role := range Roles {
			means[i].Chance[role] = (a.Chance[role] + b.Chance[role]) / 2
		}
	}
	return means
}

// corroborate weighs the surveyor's word on the cells that it is not certain of. What is on a
// board recurs on it, so a twin among the certain cells speaks for a cell, and for its being whole.
func (s *Surveyor) corroborate(board *patch.Board, sites []Site) {
	const certain, withTwin, without = 0.99, 6, 0.2 // the last two multiply the odds
	const twinOdds = 2
	var models, doubted []int
	for i, site := range sites {
		switch thing := site.Chance[Piece] + site.Chance[Obstacle]; {
		case thing > certain:
			models = append(models, i)
		case thing > 1-certain && site.Chance[Gap] < 0.5:
			doubted = append(doubted, i)
		}
	}
	if len(doubted) == 0 {
		return
	}
	var cells []*patch.Pixels
	for _, i := range slices.Concat(doubted, models) {
		cells = append(cells, &board.Cells[i])
	}
	features := s.encoder.Encode(cells...)
	for n, i := range doubted {
		chance, by := &sites[i].Chance, float32(without)
		if slices.ContainsFunc(features[len(doubted):], func(model Features) bool { return model.Odds(&features[n], SamePiece) > twinOdds }) {
			by = withTwin
		}
		sum := 1 + (by-1)*(chance[Piece]+chance[Obstacle])
		chance[Piece], chance[Obstacle] = by*chance[Piece], by*chance[Obstacle]
		for role := range chance {
			chance[role] /= sum
		}
	}
}
