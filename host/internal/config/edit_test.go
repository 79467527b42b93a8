package config

import (
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

func TestEdit(t *testing.T) {
	changes := []Change{
		{"display.window", "^Gems$"},
		{"board.region", &Region{1, 2, 30, 40}},
		{"board.cols", 7},
		{"palette", Palette{{Name: "ruby", Color: color.RGBA{255, 0, 0, 255}}, {Name: "no", Color: color.RGBA{0, 0x11, 0, 255}}}},
	}
	const before = `# Head.

game:    match3    # aligned
display: desktop # the real one

# Where it is.
board:
  # Counted.
  rows: 8 # eight

# Colours.
palette:
  red: [255, 0, 0] # typed

delays: {press: 20ms}
# Foot.
`
	const after = `# Head.

game:    match3    # aligned
display:
  use: desktop # the real one
  window: ^Gems$

# Where it is.
board:
  # Counted.
  rows: 8 # eight
  region: {x: 1, y: 2, width: 30, height: 40}
  cols: 7

# Colours.
palette:
  ruby: [255, 0, 0] # typed
  no: "#001100"

delays: {press: 20ms}
# Foot.
`
	const added = "display:\n  window: ^Gems$\nboard:\n  region: {x: 1, y: 2, width: 30, height: 40}\n  cols: 7\npalette:\n  ruby: \"#ff0000\"\n  no: \"#001100\"\n"
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	for text, want := range map[string]string{
		before:                             after,
		crlf(before):                       crlf(after),
		"game: match3":                     "game: match3\n" + added,
		"game: match3\ndisplay:\nboard:\n": "game: match3\n" + added,
		`{"game": "match3"}`:               `{"game": "match3", display: {window: ^Gems$}, board: {region: {x: 1, y: 2, width: 30, height: 40}, cols: 7}, palette: {ruby: "#ff0000", no: "#001100"}}` + "\n",
	} {
		path := testrig.WriteFile(t, "game.yaml", text)
		if err := Edit(path, changes...); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != want {
			t.Errorf("from\n%s\ngot\n%s\nwant\n%s", text, got, want)
		}
	}
}
