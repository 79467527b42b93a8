package docs_test

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

func tutorial(t *testing.T, language string) []string {
	return blocks(read(t, testrig.Root(), "docs", "plugins.md"), language)
}

// buildTutorial builds a program with the tutorial's commands, and returns its folder.
func buildTutorial(t *testing.T, source, binary string) string {
	if runtime.GOOS == "windows" {
		t.Skip("the tutorial's commands are for a POSIX shell")
	}
	dir := filepath.Dir(testrig.WriteFile(t, "main.go", source))
	build := exec.Command("sh", "-ec", strings.ReplaceAll(tutorial(t, "sh")[0], "gridpilot-lowest", binary))
	build.Dir, build.Env = dir, append(os.Environ(), "GRIDPILOT="+testrig.Root())
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return dir
}

func saveConfig(t *testing.T, dir, config string) string {
	path := filepath.Join(dir, "game.yaml")
	if err := os.WriteFile(path, []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// playPractice requires that the config's own solver makes every move.
func playPractice(t *testing.T, config string) {
	var summary struct {
		Moves    int
		StandIns int `json:"stand_ins"`
		Display  struct{ Score int }
	}
	gridpilot(t, "run", config, "--json", "--set", "display.animations=false", "--set", "limits.moves=5").LastJSON(&summary)
	if summary.Moves != 5 || summary.StandIns != 0 || summary.Display.Score == 0 {
		t.Errorf("summary %+v", summary)
	}
}

func TestTheGoTutorial(t *testing.T) {
	t.Parallel()
	dir := buildTutorial(t, tutorial(t, "go")[0], "gridpilot-lowest")
	playPractice(t, saveConfig(t, dir, tutorial(t, "yaml")[0]))
}

func TestThePythonTutorial(t *testing.T) {
	t.Parallel()
	testrig.Need(t, "python3")
	dir := filepath.Dir(testrig.WriteFile(t, "solver.py", tutorial(t, "python")[0]))
	playPractice(t, saveConfig(t, dir, tutorial(t, "yaml")[1]))
}

func TestTheGameTutorial(t *testing.T) {
	t.Parallel()
	page := read(t, testrig.Root(), "docs", "writing-a-game.md")
	config := saveConfig(t, buildTutorial(t, blocks(page, "go")[0], "gridpilot-sweeper"), blocks(page, "yaml")[0])
	var summary struct {
		Moves   int
		Games   []struct{ Result string }
		Display map[string]int
	}
	gridpilot(t, "run", config, "--json", "--set", "seed=1").LastJSON(&summary)
	if summary.Moves < 2 || len(summary.Games) != 1 || summary.Display[summary.Games[0].Result] != 1 {
		t.Errorf("summary %+v", summary)
	}
}

func TestTheDisplayTutorial(t *testing.T) {
	t.Parallel()
	dir := buildTutorial(t, tutorial(t, "go")[1], "gridpilot-device")
	d := &device{rand: rand.New(rand.NewPCG(1, 1))}
	d.deal()
	server := httptest.NewServer(d)
	defer server.Close()

	config := saveConfig(t, dir, strings.Replace(tutorial(t, "yaml")[2], "http://127.0.0.1:8080", server.URL, 1))
	run := gridpilot(t, "run", config, "--json", "--set", "limits.moves=4", "--set", "solver=classic")
	var summary struct{ Moves, Misses int }
	run.LastJSON(&summary)
	d.mu.Lock()
	defer d.mu.Unlock()
	if summary.Moves != 4 || summary.Misses != 0 || d.swaps != 4 || d.strays != 0 {
		t.Errorf("summary %+v; the device had %d swaps and %d other touches", summary, d.swaps, d.strays)
	}
	if !strings.Contains(run.Stdout(), "503 Service Unavailable") {
		t.Errorf("the run did not say why it waited:\n%s", run.Stdout())
	}
}

const deviceSide, deviceCell, deviceMargin = 7, 40, 30

var deviceColours = []color.RGBA{{220, 40, 40, 255}, {40, 190, 60, 255}, {50, 90, 230, 255}, {235, 215, 50, 255}, {190, 60, 210, 255}}

// A device is the one that the tutorial speaks to. It deals a new board after each legal swap, and
// is out of order for a while after the second.
type device struct {
	mu                     sync.Mutex
	rand                   *rand.Rand
	grid                   sdk.Grid
	swaps, strays, refusal int
}

func (d *device) deal() {
	d.grid = sdk.NewGrid(deviceSide, deviceSide)
	for len(rules.Swaps(d.grid)) == 0 || len(rules.Runs(d.grid)) > 0 {
		for i := range d.grid.Pieces {
			d.grid.Pieces[i] = 'A' + sdk.Piece(d.rand.IntN(len(deviceColours)))
		}
	}
}

func (d *device) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	d.mu.Lock()
	defer d.mu.Unlock()
	switch {
	case r.URL.Path == "/swipe":
		d.swipe(r.URL.RawQuery)
	case d.refusal > 0:
		d.refusal--
		w.WriteHeader(http.StatusServiceUnavailable)
	default:
		_ = png.Encode(w, d.picture())
	}
}

func (d *device) swipe(query string) {
	var from, to image.Point
	_, _ = fmt.Sscanf(query, "from=%d,%d&to=%d,%d", &from.X, &from.Y, &to.X, &to.Y)
	cell := func(p image.Point) sdk.Cell {
		return sdk.Cell{X: (p.X - deviceMargin) / deviceCell, Y: (p.Y - deviceMargin) / deviceCell}
	}
	a, b := cell(from), cell(to)
	if !slices.ContainsFunc(rules.Swaps(d.grid), func(s rules.Swap) bool { return s.A == a && s.B == b || s.A == b && s.B == a }) {
		d.strays++
		return
	}
	d.deal()
	d.swaps++
	if d.swaps == 2 {
		d.refusal = 30
	}
}

func (d *device) picture() image.Image {
	const size = deviceSide*deviceCell + 2*deviceMargin
	picture := image.NewRGBA(image.Rect(0, 0, size, size))
	draw.Draw(picture, picture.Rect, image.NewUniform(color.Gray{48}), image.Point{}, draw.Src)
	for i, piece := range d.grid.Pieces {
		corner := image.Pt(deviceMargin+i%deviceSide*deviceCell, deviceMargin+i/deviceSide*deviceCell)
		box := image.Rect(0, 0, deviceCell, deviceCell).Add(corner).Inset(5)
		draw.Draw(picture, box, image.NewUniform(deviceColours[piece-'A']), image.Point{}, draw.Src)
	}
	return picture
}
