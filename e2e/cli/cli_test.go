// Package cli_test drives the real binaries from the scripts in testdata/script, and against
// plugins that misbehave on purpose.
package cli_test

import (
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// The test binary doubles as these programs, which are on PATH.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"gridpilot-probe": probeMain, "broken-plugin": brokenMain, "line-solver": lineSolverMain})
}

func TestScripts(t *testing.T) {
	bin := testrig.Bin(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testrig.Root(), "testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("XDG_DATA_HOME", filepath.Join(env.WorkDir, ".data"))
			env.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1")
			env.Setenv("BIN", bin)
			env.Setenv("ROOT", testrig.Root())
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "screenshot": screenshot},
	})
}

// exits STATUS PROGRAM ARGS... runs a program that must end with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// screenshot PNG ROWS X... draws the board in the file ROWS at each X, 60 pixels from the top,
// with round pieces in cells of 40 pixels.
func screenshot(ts *testscript.TestScript, _ bool, args []string) {
	const pitch, top = 40, 60
	colours := map[rune]color.RGBA{
		'R': {220, 40, 40, 255}, 'G': {40, 180, 60, 255}, 'B': {50, 80, 230, 255},
		'Y': {240, 220, 50, 255}, 'P': {170, 60, 200, 255}, 'W': {245, 245, 245, 255},
	}
	img := image.NewRGBA(image.Rect(0, 0, 800, 420))
	draw.Draw(img, img.Rect, image.NewUniform(color.RGBA{30, 34, 44, 255}), image.Point{}, draw.Src)
	for _, arg := range args[2:] {
		left, err := strconv.Atoi(arg)
		ts.Check(err)
		for y, row := range strings.Fields(ts.ReadFile(args[1])) {
			for x, piece := range row {
				for i := range pitch * pitch {
					if dx, dy := 2*(i%pitch)-pitch+1, 2*(i/pitch)-pitch+1; dx*dx+dy*dy < 32*32 {
						colour, isPiece := colours[unicode.ToUpper(piece)]
						if unicode.IsLower(piece) && (dx+50)%20 < 8 { // striped
							colour = colours['W']
						}
						if isPiece {
							img.SetRGBA(left+x*pitch+i%pitch, top+y*pitch+i/pitch, colour)
						}
					}
				}
			}
		}
	}
	f, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Check(errors.Join(png.Encode(f, img), f.Close()))
}
