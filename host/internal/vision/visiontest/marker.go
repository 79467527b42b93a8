package visiontest

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Marker compares readings with the truth. It learns which letter stands for which as it goes.
type Marker struct {
	read, truth map[sdk.Piece]sdk.Piece
	// Wrong lists wrong names and frames wrongly played on; Unread, cells and frames passed over,
	// and blockers taken for holes. A hole may read as an empty cell.
	Wrong, Unread []string
}

// Mark adds the faults of one reading: its cells, and why it is not played on, if it is not.
func (m *Marker) Mark(shot Shot, got sdk.Grid, refusal string) {
	switch {
	case shot.Truth.Rows > 0 && refusal != "":
		m.Unread = append(m.Unread, shot.Name+": "+refusal)
	// Only the rules can tell that a board with no move left is finished.
	case shot.Truth.Rows == 0 && refusal == "" && shot.Name != "finished":
		m.Wrong = append(m.Wrong, shot.Name+": taken for a board at rest")
	}
	if m.read == nil {
		m.read = map[sdk.Piece]sdk.Piece{sdk.Empty: sdk.Empty, sdk.Unknown: sdk.Unknown, sdk.Wall: sdk.Wall}
		m.truth = maps.Clone(m.read)
	}
	for i, want := range shot.Truth.Pieces {
		piece := got.Pieces[i]
		if piece == sdk.Unknown && slices.Contains(shot.Disguised, i) || piece == sdk.Empty && want == sdk.Wall {
			continue
		}
		if m.read[want] == 0 && m.truth[piece] == 0 {
			m.read[want], m.truth[piece] = piece, want
		}
		if m.read[want] == piece {
			continue
		}
		fault := fmt.Sprintf("%s:%d,%d:%c>%c", shot.Name, i%got.Cols, i/got.Cols, want, piece)
		if piece == sdk.Unknown || want == sdk.Unknown && (piece == sdk.Wall || piece == sdk.Empty) {
			m.Unread = append(m.Unread, fault)
		} else {
			m.Wrong = append(m.Wrong, fault)
		}
	}
}

// SameGrid reports whether two layouts have the same cells, to within a tenth of one.
func SameGrid(got, want vision.Layout) bool {
	slack := max(want.Region.Dx()/want.Cols/10, 2)
	return got.Rows == want.Rows && got.Cols == want.Cols && got.Region.In(want.Region.Inset(-slack)) && want.Region.Inset(slack).In(got.Region)
}
