package config

import (
	"image"
	"os"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

func TestBadReadoutsAreRefused(t *testing.T) {
	const region = "{region: {x: 1, y: 2, width: 30, height: 20}}"
	for line, want := range map[string]string{
		"Moves left: " + region: "game.yaml:3: readouts.Moves left: cannot name a number",
		"under: " + region:      "game.yaml:3: readouts.under: is a key that positions have",
		"score: {}":             "game.yaml:3: readouts.score: needs a region",
		"score: {x: 1}":         "game.yaml:3: readouts.score.x: unknown key",
		"score: {region: {x: 1, y: 2, width: 30, height: 3}}": "game.yaml:3: readouts.score.region: is 30×3 pixels",
	} {
		if _, err := Parse("game.yaml", []byte("game: match3\nreadouts:\n  "+line), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestEditingReadoutsKeepsComments(t *testing.T) {
	path := testrig.WriteFile(t, "game.yaml", `game: match3
readouts:
  # Top left.
  score: {region: {x: 1, y: 2, width: 30, height: 20}} # in gold
  gone: {region: {x: 1, y: 2, width: 30, height: 20}}
`)
	if err := Edit(path, Change{"readouts", Regions{"score": image.Rect(5, 6, 45, 26), "moves_left": image.Rect(0, 0, 10, 10)}}); err != nil {
		t.Fatal(err)
	}
	const want = `game: match3
readouts:
  # Top left.
  score: {region: {x: 5, y: 6, width: 40, height: 20}} # in gold
  moves_left: {region: {x: 0, y: 0, width: 10, height: 10}}
`
	if got, _ := os.ReadFile(path); string(got) != want {
		t.Errorf("got\n%s", got)
	}
}
