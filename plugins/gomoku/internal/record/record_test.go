package record_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"pgregory.net/rapid"
)

var plain = record.Options{Size: 15}

// Each of these is the game h8 i9 h9.
var spellings = []string{
	"h8i9h9",
	"H8, I9,\r\nH9\r\n",
	"1. h8 2. i9 3. h9",
	"ｈ８，ｉ９、ｈ９",
	"\xef\xbb\xbfh8 i9 h9",
	"\xff\xfeh\x008\x00i\x009\x00h\x009\x00",
	"Piskvorky 15x15, 7:7, 0\r\n8,8,20\r\n9,7\r\n\r\n8, 7, 0\r\none.exe\r\ntwo.exe\r\n-1\r\n2,2\r\n",
	"(;GM[4]SZ[15];B[hh];W[ig];B[hg])",
	"(;GM[1]SZ[15:15]RU[Japanese]B[hh]W[ig]B[hg])",
	"Look at this:\n(;SZ[15]C[(;B[aa\\])];B[hh](;W[ig](;B[hg])(;B[aa]))(;W[bb]))(;B[cc])",
	"(;SZ[15]AB[hh][hg]AW[ig])",
	"(;SiZe[15]AddBlack[hh];w[IG];B[hg])",
	"(;CA[Big5]PB[\xb3\x5c];B[hh];W[ig];B[hg])", // the name's second byte is a backslash
}

func TestSpellings(t *testing.T) {
	for _, text := range spellings {
		rec, _, err := record.Parse([]byte(text), plain)
		if err != nil {
			t.Errorf("%q: %v", text, err)
		} else if got := rec.MoveString(); got != "h8i9h9" {
			t.Errorf("%q reads as %s", text, got)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                                "empty",
		"h8 i9\nh8":                          "line 2: move 3 (h8): the point is taken",
		"h8 q9":                              "move 2 (q9): the point is off the board",
		"h8 h16":                             "move 2 (h16): the point is off the board",
		"h8 hello":                           `move 2: "hello" is not a point`,
		"a1b1a2b2a3b3a4b4a5b5":               "move 10 (b5): the game is over",
		"Piskvorky 20x15, 1:1, 0":            "line 1: want a square board",
		"Piskvorky 40x40, 1:1, 0":            "not 40x40",
		"Piskvorky 9x9\n1,1,0\n2,x,0\n3,3,0": "line 3: want a move",
		"Piskvorky 9x9\n1,1,0\n10,1,0":       "line 3: move 2 (j9)",
		"(;SZ[15]\n;B[hh]\n;B[ii])":          "line 3: B[ii]: move 2: it is white's turn",
		"(;SZ[15];B[hh];W[])":                "move 2: want a point",
		"(;SZ[15];B[hh]":                     `a ")" is missing`,
		"(;SZ[15];B[hh":                      `a "]" is missing`,
		"(;SZ[15];B[hh];Wii;B[aa])":          "has no value",
		"(;SZ[99])":                          "SZ[99]",
		"(;RU[Caro])":                        "RU[Caro]: the rule is not",
		"(;AB[aa:ad])":                       "gives black 3 more stones",
		"(;RU[renju]AB[fh][gh][hf][hg][hh]AW[aa][ca][ea][ga])": "move 9 (h8): the point is forbidden to black: it makes two open threes",
	} {
		if _, _, err := record.Parse([]byte(text), plain); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestVersion1StaysReadable(t *testing.T) {
	rec, err := record.Load("testdata/version1.sgf", plain)
	if err != nil {
		t.Fatal(err)
	}
	g := rec.Game
	if g.Rule() != rules.Renju || g.Size() != 13 || rec.White != "a ] b" || rec.MoveString() != "g7h8a1" ||
		g.Result() != (rules.Result{Winner: rules.White, By: rules.Resignation}) {
		t.Errorf("it reads as %s", rec.SGF())
	}
	if frozen, _ := os.ReadFile("testdata/version1.sgf"); !bytes.Equal(rec.SGF(), frozen) {
		t.Errorf("it is now written as %s", rec.SGF())
	}
}

func TestRoundTrips(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		opts := record.Options{Rule: rules.Rule(rapid.IntRange(0, 2).Draw(t, "rule")), Size: rapid.IntRange(5, 26).Draw(t, "size")}
		g, _ := rules.NewGame(opts.Rule, opts.Size)
		for n := rapid.IntRange(1, 30).Draw(t, "moves"); n > 0 && !g.Result().Over(); n-- {
			_ = g.Play(rapid.SampledFrom(slices.Collect(g.Position().Legal())).Draw(t, "move"))
		}
		g.End(rapid.SampledFrom([]rules.Result{{}, {By: rules.Decision}, {Winner: rules.Black, By: rules.Forfeit}}).Draw(t, "result"))
		rec := record.Record{Game: g}
		for _, data := range [][]byte{rec.PSQ(), []byte(rec.MoveString())} {
			if back, _, err := record.Parse(data, opts); err != nil || !slices.Equal(back.Game.Moves(), g.Moves()) {
				t.Fatalf("%s: %v", data, err)
			}
		}
		if back, _, err := record.Parse(rec.SGF(), record.Options{}); err != nil || !bytes.Equal(back.SGF(), rec.SGF()) || back.Game.Result() != g.Result() {
			t.Fatalf("%s: %v", rec.SGF(), err)
		}
	})
}

func TestOutsideRecords(t *testing.T) {
	type game struct {
		Size  int
		Moves []sdk.Cell
		Five  bool `json:"ends_in_five"`
	}
	var expected map[string]struct {
		game
		Games []game
	}
	data, err := os.ReadFile(testrig.Data(t, "records", "expected.json"))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	for name, file := range expected {
		if file.Games == nil {
			file.Games = []game{file.game}
		}
		for i, want := range file.Games {
			rec, err := record.Load(testrig.Data(t, "records", name), record.Options{Index: i})
			if err != nil {
				t.Error(err)
			} else if g := rec.Game; g.Size() != want.Size || !slices.Equal(g.Moves(), want.Moves) || (g.Result().By == rules.Five) != want.Five {
				t.Errorf("%s, game %d, reads as %s", name, i+1, rec.SGF())
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		rec, _, err := record.Parse(data, plain)
		if err != nil {
			return
		}
		if back, _, err := record.Parse(rec.SGF(), plain); err != nil || back.MoveString() != rec.MoveString() {
			t.Fatalf("%s does not read back: %v", rec.SGF(), err)
		}
	})
}
