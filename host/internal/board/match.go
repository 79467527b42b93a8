package board

import (
	"context"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Match is a spot, and how the board reads there.
type Match struct {
	Spot
	// Reader is the match's own, since a reader adapts to what it sees. It is nil if err is set.
	Reader  *policy.Reader
	Reading policy.Reading
	err     error
	// outgrown says that the board surely goes on beyond the layout that the search began at.
	outgrown bool
}

// quality is the mean confidence, and zero for a board that could not be played.
func (m Match) quality() (mean float64) {
	if m.Reading.Refusal == "" {
		for _, c := range m.Reading.Confidence {
			mean += float64(c) / float64(len(m.Reading.Confidence))
		}
	}
	return mean
}

// inSight reports whether a match shows a board, though perhaps none to play on yet.
func (m Match) inSight() bool { return m.Reader != nil && !m.Reading.Hidden }

// better prefers a, unless b reads better, or shows a board or can be read where a does not.
func better(a, b Match) Match {
	if b.quality() > a.quality() || !a.inSight() && b.inSight() || a.Reader == nil && b.Reader != nil {
		return b
	}
	return a
}

// A matcher reads spots, for a calibration and for a run alike.
type matcher struct {
	looks   sdk.Looks
	palette []vision.Swatch
	model   *vision.Model
	// learns says to learn the pieces on each spot, with the palette only naming them.
	learns bool
	// typed is the config's layout. Its region counts from anywhere.
	typed vision.Layout
}

// want returns the grids that may be the board. Once the pieces of a full board are known, they
// vouch for a level of any size.
func (m matcher) want() want {
	return want{m.typed, m.looks.Faces || m.model != nil && !m.learns && !m.looks.Empty}
}

// at reads the board at a spot, exactly as that is given.
func (m matcher) at(spot Spot) Match {
	match := Match{Spot: spot}
	switch {
	case !spot.Layout.Complete():
		match.err = problem.New("add board.rows and board.cols, or correct board.region", "no grid is found in board.region")
	case !spot.Layout.Region.In(spot.Picture().Rect):
		match.err = problem.Under("board.region", problem.New("correct it, or remove it to have it found", "reaches outside the picture, window or screen"))
	case m.learns:
		match.Reader, match.err = policy.Learn(spot.Pictures, spot.Layout, m.looks, m.palette)
	default:
		match.Reader, match.err = policy.NewReader(m.palette, m.model, m.looks)
	}
	if match.err == nil {
		match.Reading = match.Reader.Read(spot.Picture(), spot.Layout)
	}
	return match
}

// near reads the board on the true grid that a rough spot stands for, or on that spot itself if
// it reads better there. The survey's scenes are not used.
func (m matcher) near(survey Survey, rough Spot) Match {
	var found []gridfind.Candidate
	if rough.Layout.Region.Overlaps(rough.Picture().Rect) {
		found = gridfind.Around(rough.Picture(), rough.Layout, m.looks)
	}
	i := slices.IndexFunc(found, func(c gridfind.Candidate) bool { return c.Fits(rough.Layout) || m.want().anySize || c.Cut })
	if i < 0 || found[i].Near(rough.Layout) {
		return m.at(rough)
	}
	snapped, err := survey.spot(rough.Scene, found[i], rough.Layout)
	snapped.Window = rough.Window
	match, stays := m.at(snapped), m.at(rough)
	// A part of a larger level can read as well as the whole.
	outgrown := !found[i].Sure.In(rough.Layout.Region.Inset(-found[i].Region.Dx() / found[i].Cols / 2))
	switch {
	case stays.quality() > 0 && (m.chosenPart(rough.Layout, snapped.Layout) || err != nil && !outgrown):
		return stays
	case err != nil:
		return Match{Spot: rough, err: err, outgrown: outgrown}
	case outgrown:
		match.outgrown = true
		return match
	case m.learns && match.quality() > 0:
		return match // pieces learnt on a wrong grid can read well on it
	}
	return better(match, stays)
}

// chosenPart reports whether a layout is a part of a board that the config marks on purpose, as
// to leave out a row of pieces that are yet to fall.
func (m matcher) chosenPart(layout, board vision.Layout) bool {
	return layout.Rows == m.typed.Rows && layout.Cols == m.typed.Cols && sideOf(layout, board)
}

// sideOf reports whether a layout has some of another's cells, toward one side. A smaller level
// would share the middle of a larger one.
func sideOf(part, whole vision.Layout) bool {
	if !part.Complete() || !whole.Complete() || part.Rows*part.Cols >= whole.Rows*whole.Cols {
		return false
	}
	pitch := whole.Region.Dx() / whole.Cols
	near := func(a, b int) bool { return max(a-b, b-a) <= pitch/4 }
	p, w := part.Region, whole.Region
	centred := near(p.Min.X+p.Max.X, w.Min.X+w.Max.X) && near(p.Min.Y+p.Max.Y, w.Min.Y+w.Max.Y)
	return near(p.Dx()*whole.Cols/part.Cols, w.Dx()) && p.In(w.Inset(-pitch/4)) && !centred
}

// steady reports whether a match reads the same after a pause, and so was not caught in motion.
func steady(ctx context.Context, screen sdk.Screen, m Match, pause time.Duration) (bool, error) {
	time.Sleep(pause)
	picture, err := screen.Capture(ctx, m.Layout.Region)
	if err != nil {
		return false, err
	}
	again := m.Reader.Read(picture, m.Layout)
	grid := again.Grid.Clone()
	for i, piece := range m.Reading.Grid.Pieces {
		if piece == sdk.Empty {
			grid.Pieces[i] = piece // a new piece there moves no other, and a game that plays itself never stops
		}
	}
	return again.Refusal == m.Reading.Refusal && agree(grid, m.Reading.Grid), nil
}

// agree reports whether two readings could be of one board.
func agree(a, b sdk.Grid) bool {
	return a.Cols == b.Cols && slices.EqualFunc(a.Pieces, b.Pieces, func(p, q sdk.Piece) bool {
		return p == q || p == sdk.Unknown || q == sdk.Unknown
	})
}
