package sdk_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/sdk"
)

func TestParsePosition(t *testing.T) {
	pos, err := sdk.ParsePosition("Rule: renju\r\nSIDE : white\r\nhistory: 1,0\r\n. X .\r\n...\r\n")
	want := sdk.Position{
		Grid: sdk.Grid{Cols: 3, Rows: 2, Pieces: []sdk.Piece(".X....")},
		Side: "white", History: []sdk.Cell{{X: 1}}, Options: map[string]string{"rule": "renju"},
	}
	if err != nil || !reflect.DeepEqual(pos, want) {
		t.Errorf("got %+v, %v", pos, err)
	}
	for text, want := range map[string]string{
		"rule: renju":              "no rows",
		"AB\nA":                    "row 2: 1 cells, but the first row has 2",
		"AB\nside: X":              "before the rows",
		"history: h8\nAB":          `"h8" is not a cell`,
		"Aé":                       "'é' cannot stand for a cell",
		strings.Repeat("A\n", 129): "at most 128 rows",
	} {
		if _, err := sdk.ParsePosition(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestCellJSON(t *testing.T) {
	var cells []sdk.Cell
	if err := json.Unmarshal([]byte(`[[3, 4]]`), &cells); err != nil || cells[0] != (sdk.Cell{X: 3, Y: 4}) {
		t.Errorf("got %v, %v", cells, err)
	}
	if text, _ := json.Marshal(cells); string(text) != "[[3,4]]" {
		t.Errorf("got %s", text)
	}
	for _, bad := range []string{`[[1]]`, `[[1,2,3]]`, `[{"X":1}]`, `[[1.5,2]]`} {
		if json.Unmarshal([]byte(bad), &cells) == nil {
			t.Errorf("%s was taken", bad)
		}
	}
}

func FuzzPosition(f *testing.F) {
	f.Add("rule: renju\nside: X\nhistory: 0,0 1,1\nX.\n.O\n")
	f.Fuzz(func(t *testing.T, text string) {
		pos, err := sdk.ParsePosition(text)
		if err != nil {
			return
		}
		if again, err := sdk.ParsePosition(pos.String()); err != nil || !reflect.DeepEqual(again, pos) {
			t.Errorf("%+v came back as %+v, %v", pos, again, err)
		}
	})
}
