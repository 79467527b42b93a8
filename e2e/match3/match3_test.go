// Package match3_test runs the match-3 plugin through the real binaries.
package match3_test

import (
	"flag"
	"fmt"
	"os/exec"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

var long = flag.Bool("long", false, "run the measured runs at full length")

// A summary is the last line of a run.
type summary struct {
	End, Reason             string
	Moves, Misses, Restarts int
	StandIns                int `json:"stand_ins"`
	Seconds                 float64
	// Display holds the practice game's own figures.
	Display struct{ Score, Swaps, Lost, Level int }
	Games   []struct {
		Readouts map[string]struct{ Value int }
	}
}

// practice returns a config for a small, quick practice game, with more keys for its display.
func practice(t *testing.T, side int, display string) string {
	t.Helper()
	const cell = 24
	return testrig.WriteFile(t, "practice.yaml", fmt.Sprintf(`
game: match3
solver: classic
seed: 1
display: {use: practice, window: Practice, animations: false, cell: %d, rows: %d, cols: %[2]d, %s}
board: {region: {x: 32, y: 96, width: %d, height: %[4]d}, rows: %[2]d, cols: %[2]d}
delays: {press: 0s, step: 0s, settle: 0s}
match3: {confirm: 50ms, wait: 200ms}
`, cell, side, display, side*cell))
}

// runArgs returns the arguments that run a config, with settings laid over it.
func runArgs(config string, set ...string) []string {
	args := []string{"run", config, "--json"}
	for _, s := range set {
		args = append(args, "--set", s)
	}
	return args
}

// finish runs a command to its end, which must come with the given status.
func finish(t *testing.T, cmd *exec.Cmd, status int) (s summary, p *testrig.Process) {
	t.Helper()
	p = testrig.Start(t, cmd)
	if got := p.Wait(); got != status {
		t.Fatalf("exit status %d, want %d", got, status)
	}
	p.LastJSON(&s)
	return s, p
}

func run(t *testing.T, status int, config string, set ...string) summary {
	t.Helper()
	s, _ := finish(t, testrig.Gridpilot(t, runArgs(config, set...)...), status)
	return s
}
