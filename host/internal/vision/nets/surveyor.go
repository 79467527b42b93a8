package nets

import (
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nn"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A Role is what a cell of a lattice is to the board.
type Role int

// The roles.
const (
	Outside  Role = iota // scenery, a panel, or anything on a lattice that is not a board's
	Piece                // one that looks free to move
	Obstacle             // a blocker, or a piece under a cover
	Gap                  // floor with no piece
	Cut                  // a cell of the board that is cut by an edge, or hidden between others
	Roles
)

// SurveyShift is the first of two channels, after those of the roles, that hold [Site.Shift].
const SurveyShift = int(Roles)

// ShiftScale is what the net's shifts are multiplied by.
const ShiftScale = 0.1

// SurveyorShape returns the surveyor's net with no weights.
func SurveyorShape() *nn.Net {
	return nn.New(3,
		nn.Conv{Size: 4, Stride: 2, Pad: 1, Out: 16}, nn.Conv{Size: 4, Stride: 2, Pad: 1, Out: 32}, nn.Conv{Size: 3, Pad: 1, Out: 32},
		nn.Conv{Size: 3, Stride: 3, Out: 64},
		nn.Conv{Size: 3, Pad: 1, Out: 64}, nn.Conv{Size: 3, Pad: 1, Out: 64}, nn.Conv{Size: 3, Pad: 1, Out: 64},
		nn.Conv{Size: 1, Out: 16})
}

var surveyorNet = trained("surveyor", SurveyorShape)

// A Site is what a surveyor makes of one cell among its neighbours.
type Site struct {
	Chance [Roles]float32
	// Shift leads from the cell's middle to where that truly is, in cells across and down.
	Shift [2]float32
}

// OnBoard is the chance that the cell is part of a board.
func (s Site) OnBoard() float64 { return float64(1 - s.Chance[Outside]) }

// ShowsCut reports whether sites, in rows of cols, have the straight edge of a cover across them.
// The four cells of a large blocker do not add up to one, and nor do many slight doubts, as along
// the narrow margin of a window.
func ShowsCut(sites []Site, cols int) bool {
	const least = 1.7
	sums := make([]float32, cols+len(sites)/cols)
	for i, site := range sites {
		weight := site.Chance[Cut] * site.Chance[Cut]
		sums[i%cols] += weight
		sums[cols+i/cols] += weight
	}
	return slices.Max(sums) > least
}

// A Surveyor is for one goroutine. The zero value is ready for use.
type Surveyor struct {
	pass       *nn.Pass
	cols, rows int
	encoder    Encoder
}

// Survey returns a site for each cell of the first picture of a board.
func (s *Surveyor) Survey(board *patch.Board) []Site {
	if s.cols != board.Cols || s.rows != board.Rows {
		s.pass, s.cols, s.rows = surveyorNet().NewPass(1, board.Cols*patch.Side, board.Rows*patch.Side), board.Cols, board.Rows
	}
	sites := make([]Site, s.cols*s.rows)
	for i := range sites {
		putCell(s.pass.Input(), 0, i%s.cols, i/s.cols, &board.Cells[i])
	}
	out := s.pass.Run(1)
	for i := range sites {
		v := out.At(0, i%s.cols, i/s.cols)
		nn.Softmax(v[:Roles])
		sites[i] = Site{[Roles]float32(v), [2]float32{ShiftScale * v[SurveyShift], ShiftScale * v[SurveyShift+1]}}
	}
	return sites
}
