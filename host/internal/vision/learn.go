package vision

import (
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/stones"
	"github.com/gridpilot/gridpilot/host/internal/vision/tiles"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxCells bounds the cells that are learnt from, since each is compared with every other.
// Pictures beyond it are passed over.
const maxCells = 4096

// Learn finds the kinds of piece in pictures of one board at rest, and names them by colour.
//
// Every typed swatch is in the result, first and unchanged, and has the looks of the kind that
// its colour fits. With looks.Empty, the pictures should be an empty board and one with stones;
// either alone will do, and kinds that they do not show are left to [Reader.Candidates].
func Learn(pictures []*image.RGBA, layout Layout, looks sdk.Looks, typed []Swatch) (*Model, error) {
	if len(pictures) == 0 {
		return nil, &sdk.Error{Message: "there is no picture to learn from"}
	}
	if err := checkPalette(typed); err != nil {
		return nil, err
	}
	var board, one patch.Board
	for _, picture := range pictures {
		if err := layout.check(picture); err != nil {
			return nil, err
		}
		one.Sample(picture, layout.Region, layout.Cols, layout.Rows)
		if len(board.Cells) == 0 || len(board.Cells)+len(one.Cells) <= maxCells {
			board = patch.Board{Cols: one.Cols, Rows: one.Rows, Pitch: one.Pitch, Cells: append(board.Cells, one.Cells...)}
		}
	}
	m, ok := survey(&board, looks.Empty)
	if !ok {
		return nil, noBoard("its cells do not repeat as those of a board do")
	}
	c := m.classifier(board.Cols, board.Rows, board.Pitch)
	groups := c.Discover(&board, upTo(len(board.Cells)))
	found := c.Kinds(&board, groups)
	most := maxKinds
	if looks.MaxKinds > 0 {
		most = min(looks.MaxKinds, most)
	}
	for _, swatch := range typed {
		m.kinds = append(m.kinds, kind{Swatch: swatch})
	}
	if bare, isBare := c.(stoneClassifier); isBare {
		if m.index(EmptyName) < 0 {
			m.kinds = append(m.kinds, kind{Swatch: Swatch{EmptyName, bare.Color()}})
		}
		found = found[:min(len(found), max(most-1, 0))]
	} else if err := checkTiles(found, tiles.Sites(&board), looks.MinKinds, most); err != nil {
		return nil, err
	}
	m.addKinds(m.assignGroups(found, func(int) float64 { return hue.Rough }), most)
	// A typed colour vouches for a piece that is too rare to count as a kind by itself.
	m.assignGroups(without(groups, found), func(int) float64 { return hue.Close })
	if m.bare == nil {
		if err := m.learnFixtures(pictures[0], layout); err != nil {
			return nil, err
		}
	}
	return m, nil
}

// survey returns a model with no kinds, and whether the cells can be those of a board.
func survey(board *patch.Board, empty bool) (*Model, bool) {
	if empty {
		bare, ok := stones.Survey(board)
		return &Model{bare: bare}, ok
	}
	var on float64
	for _, site := range tiles.Sites(board) {
		on += site.OnBoard()
	}
	return &Model{}, on > leastBoardShare*float64(len(board.Cells))
}

func noBoard(why string) error {
	return &sdk.Error{
		Message: "the picture shows no board to learn from: " + why,
		Hint:    "show a board that is at rest and uncovered, and check its region, rows and columns",
	}
}

// checkTiles refuses kinds that are not those of a board. One with much else on it may show too
// few: the rest are learnt in play.
func checkTiles(found []patch.Group, sites []nets.Site, least, most int) error {
	named, cells := 0, 0
	for _, g := range found {
		named += len(g.Cells)
	}
	for _, site := range sites {
		if site.OnBoard() > 0.5 {
			cells++
		}
	}
	if len(found) == 0 || len(found) < least && 4*named > 3*cells || len(found) > most {
		return noBoard(fmt.Sprintf("it has %d kinds of piece, and this game has %d to %d", len(found), least, most))
	}
	return nil
}

// addKinds makes kinds of the groups, up to a total of most, and names them.
func (m *Model) addKinds(groups []patch.Group, most int) {
	groups = slices.Clone(groups[:max(min(len(groups), most-len(m.kinds)), 0)])
	slices.SortStableFunc(groups, func(a, b patch.Group) int { return hue.Compare(a.Color, b.Color) })
	colors := make([]color.RGBA, len(groups))
	for i, g := range groups {
		colors[i] = g.Color
	}
	for i, name := range hue.Names(colors, m.names()) {
		m.kinds = append(m.kinds, kind{Swatch: Swatch{name, m.freeColor(colors[i])}, looks: withLooks(patch.Looks(0, groups[i].Looks...))})
	}
}

// learnFixtures reads the first picture back. Its gaps are remembered, so that they do not pass for
// holes that are about to be filled, and so are things that recur, lest they pass for a burst.
func (m *Model) learnFixtures(picture *image.RGBA, layout Layout) error {
	reader, err := NewReader(m.Palette(), m)
	if err != nil {
		return err
	}
	reader.Read(picture, layout)
	if len(reader.unnamed(Displaced)) > fewCells+layout.Cols*layout.Rows/cellsPerDisplaced {
		return noBoard("its pieces are on the move")
	}
	m.others = withLooks(m.others, reader.distinctLooks(sdk.Empty, reader.unnamed(Blank))...)
	for _, c := range reader.cluster(reader.unnamed(Strange)) {
		if len(c.Cells) > fewCells {
			m.others = withLooks(m.others, patch.Looks(sdk.Unknown, c.looks[0])...)
		}
	}
	return nil
}

func without(groups, taken []patch.Group) []patch.Group {
	return slices.DeleteFunc(slices.Clone(groups), func(g patch.Group) bool {
		return slices.ContainsFunc(taken, func(t patch.Group) bool { return t.Cells[0] == g.Cells[0] })
	})
}

func upTo(n int) []int {
	numbers := make([]int, n)
	for i := range numbers {
		numbers[i] = i
	}
	return numbers
}
