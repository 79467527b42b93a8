// Package monitor_test drives the monitor page in Chromium, and records and replays real runs.
package monitor_test

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"strings"
	"testing"
	"unicode"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/browser"
)

// practice is the practice game with a clock that no slow machine runs out.
const practice = `# my own words
game: match3
solver: classic
seed: 3
display: {use: practice, window: "^Practice$", clock: 1h}
`

const practiceBoard = "board: {region: {x: 32, y: 96, width: 384, height: 384}, rows: 8, cols: 8}\n"

func start(t *testing.T, args ...string) *testrig.Process {
	t.Helper()
	return testrig.Start(t, testrig.Gridpilot(t, args...))
}

// finish runs a command that must end with the given status.
func finish(t *testing.T, status int, args ...string) *testrig.Process {
	t.Helper()
	p := start(t, args...)
	if got := p.Wait(); got != status {
		t.Fatalf("gridpilot %v ended with %d, want %d", args, got, status)
	}
	return p
}

func address(p *testrig.Process) string { return p.Expect(`(?m)^monitor: (http://\S+)$`)[1] }

func open(t *testing.T, p *testrig.Process, options browser.Options) *browser.Page {
	t.Helper()
	return browser.Open(t, address(p), options)
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantIn(t *testing.T, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

// objects decodes each line of a command's JSON.
func objects[T any](t *testing.T, p *testrig.Process) (all []T) {
	t.Helper()
	for line := range strings.Lines(p.Stdout()) {
		var v T
		if err := json.Unmarshal([]byte(line), &v); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		all = append(all, v)
	}
	return all
}

// The drawn screen, and the board on it, which has 7 columns and 6 rows.
var (
	drawnScreen = image.Rect(0, 0, 800, 500)
	drawnBoard  = image.Rect(260, 90, 260+7*50, 90+6*50)
	drawnGround = color.RGBA{70, 90, 110, 255}
	drawnColors = map[rune]color.RGBA{
		'r': {220, 40, 40, 255}, 'g': {40, 180, 70, 255}, 'b': {50, 90, 230, 255},
		'y': {240, 220, 50, 255}, 'p': {160, 60, 210, 255}, 'w': {245, 245, 245, 255},
	}
)

// drawnAt returns the colour at a point of a cell, counted in half pixels from its middle. A capital
// is a striped piece, 'c' a crate and '#' a hole in the board.
func drawnAt(letter rune, dx, dy int) color.RGBA {
	c, isDisc := drawnColors[unicode.ToLower(letter)]
	switch long := max(dx, -dx, dy, -dy); {
	case letter == '#':
		return drawnGround
	case letter == 'c' && long < 47 && (long > 36 || max(dx-dy, dy-dx) < 9 || max(dx+dy, -dx-dy) < 9):
		return color.RGBA{185, 135, 75, 255}
	case letter == 'c' && long < 47:
		return color.RGBA{115, 75, 35, 255}
	case !isDisc || dx*dx+dy*dy >= 40*40:
		return color.RGBA{25, 25, 35, 255}
	case unicode.IsUpper(letter) && (dy+65)%24 < 10:
		return color.RGBA{255, 255, 255, 255}
	}
	return c
}

// drawScreen writes a screenshot of discs, one letter each, and returns its path.
func drawScreen(t *testing.T, rows string) string {
	t.Helper()
	picture := image.NewRGBA(drawnScreen)
	draw.Draw(picture, drawnScreen, image.NewUniform(drawnGround), image.Point{}, draw.Src)
	for y, row := range strings.Fields(rows) {
		for x, letter := range row {
			for i := range 50 * 50 {
				picture.SetRGBA(drawnBoard.Min.X+50*x+i%50, drawnBoard.Min.Y+50*y+i/50, drawnAt(letter, 2*(i%50)-49, 2*(i/50)-49))
			}
		}
	}
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		t.Fatal(err)
	}
	return testrig.WriteFile(t, "screen.png", data.String())
}

// drawnRows has five ordinary kinds, and one white piece at 3,2.
const drawnRows = "rgbyprg byprgby prgwypr gbyprgb yprgbyp rrbgpyb"
