package board

import (
	"fmt"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// Doubts says what may be wrong with a match, a sentence each.
func (m Match) Doubts() (doubts []string) {
	if len(m.Doubtful) > 0 {
		doubts = append(doubts, "the board's size is unsure: the cells at "+listCells(m.Doubtful)+" may or may not be part of it")
	}
	if apart := m.Reader.Model().Separation(); apart.Grade == "poor" {
		doubts = append(doubts, fmt.Sprintf("%s and %s are so alike that they may be one kind", apart.A, apart.B))
	}
	var faint []sdk.Cell
	grid, named := m.Reading.Grid, 0
	for i, piece := range grid.Pieces {
		if !isKind(piece) {
			continue
		}
		named++
		if m.Reading.Confidence[i] < vision.Doubtful {
			faint = append(faint, sdk.Cell{X: i % grid.Cols, Y: i / grid.Cols})
		}
	}
	if len(faint) > 2 && 4*len(faint) > max(named, (len(grid.Pieces)-grid.Count(sdk.Wall))/2) {
		doubts = append(doubts, "the pieces at "+listCells(faint)+" are hardly like their kinds")
	}
	return doubts
}

func listCells(cells []sdk.Cell) string {
	const most = 6
	text := strings.Trim(fmt.Sprint(cells[:min(len(cells), most)]), "[]")
	if len(cells) > most {
		text += fmt.Sprintf(" and %d more", len(cells)-most)
	}
	return text
}

// confirmDoubts fails for a doubtful match, unless the person takes it all the same.
func (c Calibrator) confirmDoubts(m Match) error {
	doubts := strings.Join(m.Doubts(), "; ")
	if doubts == "" {
		return nil
	}
	if c.Person != nil {
		if keep, err := c.Person.Confirm(fmt.Sprintf("Found a board of %v, but %s. Keep it?", m.Spot, doubts)); keep || err != nil {
			return err
		}
	}
	return problem.New(`--annotate shows the doubts in amber; settle them with --by-hand, or try another level`, "the result is doubtful, and was not written: %s", doubts)
}
