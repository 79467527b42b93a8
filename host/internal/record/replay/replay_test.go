package replay

import (
	"image"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/sdk"
)

// row makes a row of cells whose kinds, from A on, have the given names.
func row(t *testing.T, cells, names string) record.Board {
	t.Helper()
	grid, err := sdk.ParseGrid(cells)
	if err != nil {
		t.Fatal(err)
	}
	var kinds []sdk.Kind
	for i, name := range strings.Fields(names) {
		kinds = append(kinds, sdk.Kind{Piece: 'A' + sdk.Piece(i), Name: name})
	}
	return record.NewBoard(grid, nil, kinds)
}

func TestCellsAreComparedByKindAndNotByLetterOrName(t *testing.T) {
	for name, c := range map[string]struct {
		row, names  string
		differences int
		position    string
		renamed     map[string]string
	}{
		"the same":       {"AAABB.?", "red blue", 0, "AAABB.?", nil},
		"another order":  {"BBBAA.?", "blue red", 0, "AAABB.?", nil},
		"a new name":     {"AAABB.?", "ruby blue", 0, "AAABB.?", map[string]string{"red": "ruby"}},
		"swapped names":  {"AAABB.?", "blue red", 0, "AAABB.?", map[string]string{"red": "blue", "blue": "red"}},
		"merged":         {"AAAAA.?", "blue", 3, "BBBBB.?", nil},
		"split":          {"ACCBB.?", "red blue pink", 2, "AZZBB.?", nil},
		"forgotten":      {"???AA.?", "blue", 3, "???BB.?", nil},
		"newly learnt":   {"AAABB.C", "red blue star", 1, "AAABB.Z", nil},
		"a crate taught": {"AAABB.2", "red blue", 1, "AAABB.2", nil},
		"a stone unseen": {"AAA...?", "red blue", 2, "AAA...?", nil},
	} {
		then := row(t, "AAABB.?", "red blue")
		r := &rereader{names: renaming{vision.EmptyName: vision.EmptyName}, was: then.Grid.Grid}
		cells := r.compareCells(then, row(t, c.row, c.names))
		if position := r.reread(sdk.Position{Grid: then.Grid.Grid}).String(); len(cells) != c.differences || position != c.position+"\n" || !maps.Equal(r.names.changes(), c.renamed) {
			t.Errorf("%s: %v, %q and %v", name, cells, position, r.names.changes())
		}
	}
}

func TestPiecesOfNoKindAndMarksAreCompared(t *testing.T) {
	marks := func(text string) sdk.Grid { return row(t, text, "").Grid.Grid }
	then, today := row(t, "A#1*", "red"), row(t, "A#2*", "red")
	r := &rereader{names: renaming{}, was: then.Grid.Grid}
	cells := append(r.compareCells(then, today), r.compareMarks(
		sdk.Layers{sdk.Under: marks("1..1"), sdk.Cover: marks("1...")}, sdk.Layers{sdk.Under: marks("1..1"), sdk.Special: marks("o...")})...)
	want := []Cell{{sdk.Cell{X: 2}, "", Change[string]{"1", "2"}}, {sdk.Cell{}, sdk.Special, Change[string]{"", "o"}}, {sdk.Cell{}, sdk.Cover, Change[string]{"1", ""}}}
	pos, _ := sdk.ParsePosition("cover: 1...\nunder: 1..1\nA#1*")
	if got := r.reread(pos).String(); !slices.Equal(cells, want) || got != "special: o...\nunder: 1..1\nA#2*\n" {
		t.Errorf("%v and %q", cells, got)
	}
}

func TestAKindThatTheRunLearntIsNoDifference(t *testing.T) {
	screen := screentest.New()
	layout := screen.Now().Layout()
	before, _ := screen.Capture(t.Context(), layout.Region)
	model, err := vision.Learn([]*image.RGBA{before}, layout, screentest.Looks, nil)
	if err != nil {
		t.Fatal(err)
	}
	then := row(t, "ABCDEA\nCDEABC\nEABCDE\nBCDEAB\nDEABCD\nABCDEA", "red green blue yellow purple")
	screen.Change(func(s *screentest.State) { s.Grid = then.Grid.Grid })
	frame := &record.Frame{Board: then, Region: *config.RegionOf(layout.Region)}
	frame.Picture, _ = screen.Capture(t.Context(), layout.Region)

	// Today's palette has four kinds. If the run's had five, it has lost one.
	for kinds, differs := range map[int]bool{4: false, 5: true} {
		r, err := newRereader(board.Calibration{Palette: model.Palette(), Model: model}, screentest.Looks, record.Header{Kinds: kinds})
		if err != nil {
			t.Fatal(err)
		}
		if got := r.compare(frame); (got != nil) != differs {
			t.Errorf("a run that began with %d kinds differs by %+v", kinds, got)
		}
	}
}

func TestARecordingCannotNameAProgram(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir, neighbour := filepath.Split(self)
	for _, section := range []settings.Choice{{}, {Key: "gomoku.opponent", Name: "search", Set: []string{`level="medium"`, "weights.cascade=-2.5", `time="1.5s"`}}} {
		if err := harmless(section, dir); err != nil {
			t.Errorf("%+v: %v", section, err)
		}
	}
	for _, section := range []settings.Choice{
		{Name: "{use: command, path: mine}"}, {Set: []string{`path="mine"`}}, {Set: []string{`PATH="mine"`}},
		{Set: []string{`use="command"`}}, {Set: []string{`={path: mine}`}}, {Set: []string{`book="../mine"`}},
		{Name: "pbrain", Set: []string{`engine="` + neighbour + `"`}},
	} {
		if harmless(section, dir) == nil {
			t.Errorf("%+v is let through", section)
		}
	}
}
