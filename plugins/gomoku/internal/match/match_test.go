package match

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/record"
)

func TestTimeControls(t *testing.T) {
	for text, want := range map[string]string{
		"5m+3s": "5m+3s", "5 + 3": "5m+3s", "90S": "1m30s", "1h": "1h", "10m+0s": "10m", "0.5+0.5": "30s+500ms", "1h30m+10m": "1h30m+10m", "None": "", "": "",
		"5": "error", "0m+3s": "error", "5m+-3s": "error", "25h": "error", "5m+": "error", "5:00": "error",
	} {
		var c TimeControl
		got := "error"
		if c.UnmarshalText([]byte(text)) == nil {
			got = c.String()
		}
		if got != want {
			t.Errorf("%q reads as %q, want %q", text, got, want)
		}
	}
}

func open(text string) (Match, error) {
	rec, _, err := record.Parse([]byte(text), record.Options{Size: 15})
	if err != nil {
		return Match{}, err
	}
	m, _, err := FromRecord(rec)
	return m, err
}

func TestSavedGamesOfEachVersionOpen(t *testing.T) {
	for name, want := range map[string]string{
		"version1-won.sgf":   "game 1 of freestyle, 15x15: human is black against search; won 1, lost 0, drew 0; [0s 0s]",
		"version1-white.sgf": "game 1 of renju, 11x11: human is white against classic; won 0, lost 0, drew 0; [0s 0s]",
		"version1-two.sgf":   "game 1 of freestyle, 15x15: human is black against human; won 0, lost 0, drew 0; [0s 0s]",
		"version2.sgf":       "game 2 of standard, 15x15, Swap2, 5m+3s: human is black against search hard; won 0, lost 1, drew 0; [5m2.95500499s 5m4.857119041s]",
	} {
		data, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		m, err := open(string(data))
		if err != nil {
			t.Fatal(err)
		}
		got := fmt.Sprintf("game %d of %v: %v is %v against %v; %v; %v", m.Number, m.Spec.Terms, m.Spec.Player, m.SideOf(Player), m.Spec.Opponent, m.Score(), m.Clock.Left)
		if got != want || m.Unseated {
			t.Errorf("%s opens as\n%s, want\n%s", name, got, want)
		}
	}
}

func TestAFileHoldsNoAddressOrSecret(t *testing.T) {
	m, _ := New(Spec{Mode: Server, Terms: Terms{Size: 15}, Address: "10.0.0.5:7015", Secret: "sesame"})
	if saved := string(m.Record().SGF()); strings.Contains(saved, "10.0.0.5") || strings.Contains(saved, "sesame") {
		t.Error(saved)
	}
}

func TestADamagedMatchIsRefused(t *testing.T) {
	for property, want := range map[string]string{
		`{"number":1`:  "unexpected end",
		`{"number":1}`: "lacks the game's number or the player's side",
		`{"number":1,"spec":{"side":"black"},"choices":["two"\]}`: "do not fit a Swap2 opening",
		`{"number":1,"spec":{"side":"black","swap2":true}}`:       "do not fit a Swap2 opening",
	} {
		if _, err := open("(;GPMATCH[" + property + "];B[aa];W[bb];B[cc];W[dd])"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", property, err, want)
		}
	}
}

// FuzzFile checks that a match which opens can be stepped through and saved, and opens again.
func FuzzFile(f *testing.F) {
	data, _ := os.ReadFile("testdata/version2.sgf")
	f.Add(string(data))
	f.Fuzz(func(t *testing.T, text string) {
		m, err := open(text)
		if err != nil {
			return
		}
		again, err := open(string(m.Record().SGF()))
		if err != nil || again.Len() != m.Len() || again.Score() != m.Score() || again.Spec != m.Spec {
			t.Fatalf("it is saved as %s: %v", m.Record().SGF(), err)
		}
		for _, step := range m.Undone {
			_ = m.Apply(step)
		}
		m.Truncate(m.Len() / 2)
	})
}
