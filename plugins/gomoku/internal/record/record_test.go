package record_test

import (
	"bytes"
	"encoding/json"
	"fmt"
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
	"1. h8 i9 2. h9 *",
	"https://www.gomocalc.com/#/h8i9h9\n",
	"Piskvorky 15x15, 0:0, 0\n8;8;0\n9，7，0\n8\t7\t0\n",
	"(;RU[club rules, no clock];B[h\\\r\nh];W[ig];B[hg])",
	"(;GM[1]SZ[15]KM[6.5];B[hh];W[ig];B[hg](;)(;W[aa]))",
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
		"(;SZ[15];B[hh];W[h])":               "move 2: want a point",
		"h8 1-0\ni9":                         "line 2: move 2 (i9): the game is over",
		"Piskvorky 9x9\n1,1,0\n2,x,0\n3,y,0\n4,4,0": "line 3: want a move",
		"Piskvorky 9x9\n1,1,0\nx\ny\n4,4,0":         "line 3: want a move",
		"Piskvorky 9x9\n1,1,0\n2.2.0":               "line 3: want a move",
		"Piskvorky 9x9\n1,1,0\nb2":                  "line 3: want a move",
		"Piskvorky 9x9\n1,1,0\n2\n4,4,0":            "line 3: want a move",
		"Piskvorky 9x9\n0,0,0":                      "line 2: move 1: the point is off the board",
		"(;GM[4]\nPB[\xb3\x5c]SZ[19];B[hh])":        "line 2: the text is not UTF-8; name the encoding",
		"(;CA[UTF-8]\n\nC[\xb3\x5c];B[hh])":         `line 3: the text is not "UTF-8"`,
		"(;CA[runes]C[\xb3])":                       `"runes" is not known`,
		"(;CA[Big5]C[\xb3\x5c])(;CA[GBK])":          "a file each",
		"(;GM[11]SZ[11];B[aa])":                     "GM[11]: this is a record of another game",
		"(;GM[1]RU[Japanese];B[pd];W[dp])":          "a record of Go",
		"(;SZ[9]KM[7];B[ee])":                       "a record of Go",
		"(;B[hh]);W[ig])":                           "outside the brackets",
		"(;B[hh](;W[ig]);B[aa])":                    "follows the variations",
		"(;RU[renju];B[fh];W[aa];B[gh];W[ca];B[hf];W[ea];B[hg];W[ga];B[hh];W[ia])": "move 9 (h8): the point is forbidden",
		"(;SZ[15];B[hh]":            `a ")" is missing`,
		"(;SZ[15];B[hh":             `a "]" is missing`,
		"(;SZ[15];B[hh];Wii;B[aa])": "has no value",
		"(;SZ[99])":                 "SZ[99]",
		"(;RU[Caro])":               "RU[Caro]: the rule is not",
		"(;RU[renju]AB[fh][gh][hf][hg][hh]AW[aa][ca][ea][ga])": "move 9 (h8): the point is forbidden to black: it makes two open threes",
	} {
		if _, _, err := record.Parse([]byte(text), plain); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func parse(t *testing.T, text string) record.Record {
	t.Helper()
	rec, _, err := record.Parse([]byte(text), plain)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return rec
}

func TestTurnsAndResults(t *testing.T) {
	const foul = ";B[fh];W[aa];B[gh];W[ca];B[hf];W[ea];B[hg];W[ga];B[hh])"
	for text, want := range map[string]string{
		"(;AB[hh]AW[ig]PL[W])":          "h8i9pass white  ",
		"(;AB[aa:ac];B[hh])":            "a15passa14passa13passh8 white  ",
		"(;B[hh];W[];B[ig];W[tt])":      "h8passi9pass black  ",
		"(;B[hh];W[resign])":            "h8 white black resignation",
		"(;RE[W+Time];B[hh])":           "h8 white white time",
		"(;RU[Ren\\\nju]" + foul:        "f8a15g8c15h10e15h9g15h8 white white foul",
		"h8 pass i9 0-1":                "h8passi9 white white decision",
		"1. h8 i9 ½-½":                  "h8i9 black draw decision",
		"h8 i9 resigns":                 "h8i9 black white resignation",
		"(;GM[1]RU[Gomoku];B[aa]RE[0])": "a19 white draw decision",
	} {
		first := parse(t, text)
		for _, rec := range []record.Record{first, parse(t, string(first.SGF()))} {
			if got := fmt.Sprint(rec.MoveString(), " ", rec.Game.Side(), " ", rec.Game.Result(), " ", rec.Game.Result().By); got != want {
				t.Errorf("%q reads as %q, want %q", text, got, want)
			}
		}
	}
}

func TestNotesSurviveALoadAndASave(t *testing.T) {
	rec := parse(t, `(;GM[4]EV[club]RU[house]DT[May 2020]RE[B+2]C[a \] b
c]AB[aa]AW[bb];B[hh]LB[ig:A][ii:B];C[later](;C[best]W[ig];B[hg])(;W[ii]XX[y](;B[jj])(;B[kk]))(;AE[hh]C[diagram]))`)
	const want = `(;FF[4]GM[4]CA[UTF-8]AP[gridpilot:2]SZ[15]RU[freestyle: house]DT[May 2020]RE[B+2]EV[club]C[a \] b
c]
;AB[aa]AW[bb]PL[B];B[hh]LB[ig:A][ii:B]C[later]
(;W[ig]C[best];B[hg])
(;W[ii]XX[y]
(;B[jj])
(;B[kk]))
(;AE[hh]C[diagram]))
`
	if got := string(rec.SGF()); got != want || string(parse(t, got).SGF()) != want {
		t.Fatalf("it is saved as\n%s", got)
	}
	// Taken back, the game ends before its notes, which all stay.
	for n := range rec.Game.Len() {
		short := record.Record{Game: rec.Game.After(n), Notes: rec.Notes.Without("RE")}
		back := parse(t, string(short.SGF()))
		if back.Game.Len() != n || !strings.Contains(string(back.SGF()), "C[best]") || !strings.Contains(string(back.SGF()), "C[diagram]") {
			t.Errorf("after %d moves it is saved as\n%s", n, back.SGF())
		}
	}
}

func TestPSQSaysWhoIsAPerson(t *testing.T) {
	rec := parse(t, "Piskvorky 15x15, 5:0, 1\n8,8,120\npela.exe\nhomo-2\n-1")
	if got := string(rec.PSQ()); rec.White != "pela.exe" || got != "Piskvorky 15x15, 0:7, 0\r\n8,8,120\r\n-1\r\n" {
		t.Errorf("white is %q, and it is saved as %q", rec.White, got)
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
	if frozen, _ := os.ReadFile("testdata/version1.sgf"); rec.Version != 1 || !bytes.Equal(rec.SGF(), bytes.Replace(frozen, []byte("gridpilot:1"), []byte("gridpilot:2"), 1)) {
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
	f.Add([]byte("(;AB[aa][ab]PL[B]C[x];PL[W];AW[cc];B[](;W[dd]C[y])(;AE[aa]))"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rec, _, err := record.Parse(data, plain)
		if err != nil {
			return
		}
		if back, _, err := record.Parse(rec.SGF(), plain); err != nil || back.MoveString() != rec.MoveString() || back.Game.Rule() != rec.Game.Rule() {
			t.Fatalf("%s does not read back: %v", rec.SGF(), err)
		}
	})
}
