// Package screens_test runs calibrate, read and a dry run on screenshots of other people's games.
package screens_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

type region struct{ X, Y, Width, Height int }

type truth struct {
	Region     region
	Rows, Cols int
	Cells      []string
	Settled    *bool
	Game       string
	Legend     legend
}

// A legend names some letters. One that is prose names none.
type legend map[string]string

func (l *legend) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return nil
	}
	return json.Unmarshal(data, (*map[string]string)(l))
}

func truthOf(t *testing.T, picture string) (want truth) {
	data, err := os.ReadFile(strings.TrimSuffix(picture, ".png") + ".json")
	if err == nil {
		err = json.Unmarshal(data, &want)
	}
	if err != nil {
		t.Fatal(err)
	}
	return want
}

func gridpilot(t *testing.T, into any, args ...string) {
	t.Helper()
	p := testrig.Start(t, testrig.Gridpilot(t, append(args, "--json")...))
	p.Wait()
	p.LastJSON(into)
}

func TestScreenshots(t *testing.T) {
	firsts, _ := filepath.Glob(testrig.Data(t, "screens", "*", "*-1.png"))
	if len(firsts) == 0 {
		t.Fatal("there are no screenshots")
	}
	for _, first := range firsts {
		set, game := strings.TrimSuffix(first, "1.png"), filepath.Base(filepath.Dir(first))
		t.Run(filepath.Base(set)+"found", func(t *testing.T) { testSet(t, set, game, "") })
		if want := truthOf(t, first); game == "match3" {
			r := want.Region
			board := fmt.Sprintf("board: {region: {x: %d, y: %d, width: %d, height: %d}, rows: %d, cols: %d}\n", r.X, r.Y, r.Width, r.Height, want.Rows, want.Cols)
			t.Run(filepath.Base(set)+"given", func(t *testing.T) { testSet(t, set, game, board) })
		}
	}
}

func testSet(t *testing.T, set, game, board string) {
	t.Parallel()
	config := testrig.WriteFile(t, "game.yaml", "game: "+game+"\n"+board)
	args := []string{"calibrate", config, "--yes", "--image", set + "1.png"}
	if game == "gomoku" {
		args = append(args, "--image", set+"2.png")
	}
	gridpilot(t, new(any), args...)

	names := map[byte]string{}
	pictures, _ := filepath.Glob(set + "*.png")
	for _, picture := range pictures[1:] {
		if want := truthOf(t, picture); want.Settled == nil || *want.Settled {
			checkReading(t, config, picture, want, names)
		} else if board == "" {
			var summary struct{ Moves int }
			gridpilot(t, &summary, "run", config, "--dry-run", "--set", "display.use=image", "--set", "display.path="+picture,
				"--set", "match3={stuck: stop, confirm: 100ms}", "--set", "limits.time=2s")
			if summary.Moves > 0 {
				t.Errorf("%s was played on", filepath.Base(picture))
			}
		}
	}
}

// The pictures on which the first release went wrong. Their truth has '.' for a wall, and '#', '%'
// or '?' for what must be unknown.
func TestFaults(t *testing.T) {
	pictures, _ := filepath.Glob(testrig.Data(t, "faults", "pictures", "*.png"))
	for _, picture := range pictures {
		t.Run(filepath.Base(picture), func(t *testing.T) {
			t.Parallel()
			if strings.HasPrefix(filepath.Base(picture), "cut-") {
				config := testrig.WriteFile(t, "game.yaml", "game: match3\n")
				p := testrig.Start(t, testrig.Gridpilot(t, "calibrate", config, "--yes", "--image", picture))
				if p.Wait() != 1 || !strings.Contains(p.Stderr(), "the board is cut off") {
					t.Errorf("calibrate said %s%s", p.Stdout(), p.Stderr())
				}
				return
			}
			want := truthOf(t, picture)
			if want.Game != "gomoku" {
				want.Game, want.Legend = "match3", map[string]string{".": "special", "#": "special", "%": "special", "?": "special"}
			}
			config := testrig.WriteFile(t, "game.yaml", "game: "+want.Game+"\n")
			gridpilot(t, new(any), "calibrate", config, "--yes", "--image", picture)
			checkReading(t, config, picture, want, map[byte]string{})
		})
	}
}

// checkReading requires one name for each letter of the truth, and none for a special piece.
func checkReading(t *testing.T, config, picture string, want truth, names map[byte]string) {
	var got struct {
		Region region
		Cells  [][]string
		AtRest bool `json:"at_rest"`
	}
	gridpilot(t, &got, "read", config, "--image", picture)
	picture = filepath.Base(picture)
	a, b := got.Region, want.Region
	off := max(a.X-b.X, b.X-a.X, a.Y-b.Y, b.Y-a.Y, a.Width-b.Width, b.Width-a.Width, a.Height-b.Height, b.Height-a.Height)
	if !got.AtRest || len(got.Cells) != want.Rows || len(got.Cells[0]) != want.Cols || off > b.Width/want.Cols/8+max(-2*b.X, 0) {
		t.Fatalf("%s: %+v, want the region %+v", picture, got, b)
	}
	for y, row := range want.Cells {
		for x := range len(row) {
			letter, name := row[x], got.Cells[y][x]
			isSpecial := strings.HasPrefix(want.Legend[string(letter)], "special")
			if _, seen := names[letter]; !seen {
				names[letter] = name
			}
			for other, otherName := range names {
				if isSpecial != (name == "") || !isSpecial && (other == letter) != (otherName == name) {
					t.Fatalf("%s: the %c at %d,%d reads as %q, and %c as %q", picture, letter, x, y, name, other, otherName)
				}
			}
		}
	}
}
