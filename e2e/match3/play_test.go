package match3_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

func TestDemo(t *testing.T) {
	t.Parallel()
	s, _ := finish(t, testrig.Gridpilot(t, "demo", "--json", "--set", "limits={moves: 4}", "--set", "match3.confirm=20s"), 0)
	score := s.Display.Score // of the present level alone
	for _, game := range s.Games {
		score += game.Readouts["score"].Value
	}
	if s.End != "limit" || s.Moves != 4 || s.Misses != 0 || s.Display.Swaps != 4 || score < 12 {
		t.Errorf("got %+v", s)
	}
}

func TestEverySolverPlays(t *testing.T) {
	t.Parallel()
	for solver, c := range map[string]struct {
		side    int
		display string
	}{
		"classic": {20, "kinds: 16"}, "greedy": {8, "kinds: 7"}, "lookahead": {10, "kinds: 5"}, "survival": {5, "kinds: 3"},
	} {
		s := run(t, 0, practice(t, c.side, c.display), "solver="+solver, "limits.moves=5")
		if s.Moves != 5 || s.Misses != 0 || s.Display.Swaps != 5 {
			t.Errorf("%s: got %+v", solver, s)
		}
	}
}

func TestRecoversFromMisses(t *testing.T) {
	t.Parallel()
	for display, set := range map[string]string{
		"takes: click": "match3.swap=drag",
		"takes: drag":  "match3.swap=click",
		"hold: 100ms":  "delays.press=10ms",
	} {
		s := run(t, 0, practice(t, 8, display), set, "limits.moves=4")
		// A busy machine may hold the button long enough unasked, so those misses are not counted on.
		if s.Moves != 4 || s.Display.Swaps != 4 || strings.HasPrefix(display, "takes") && s.Misses != 1 {
			t.Errorf("%s: got %+v", display, s)
		}
	}
}

func TestLosesABoardThatTakesNothing(t *testing.T) {
	t.Parallel()
	if s := run(t, 1, practice(t, 8, "hold: 10s")); s.End != "lost-board" || s.Moves != 0 || !strings.Contains(s.Reason, "took none") {
		t.Errorf("got %+v", s)
	}
}

func TestStuck(t *testing.T) {
	t.Parallel()
	config := practice(t, 5, "mode: untimed, kinds: 6")
	for _, mode := range []string{"wait", "stop"} {
		if s := run(t, 0, config, "solver=greedy", "match3.stuck="+mode); s.End != "finished" || s.Display.Lost != 1 || s.Moves != s.Display.Swaps {
			t.Errorf("%s: got %+v", mode, s)
		}
	}
	s := run(t, 0, config, "match3.stuck=restart", "restart=[{key: ctrl+n}]", "solver=greedy", "limits.moves=45")
	if s.End != "limit" || s.Display.Lost < 1 || s.Misses != 0 {
		t.Errorf("restart: got %+v", s)
	}
	check := testrig.Start(t, testrig.Gridpilot(t, "check", config, "--set", "match3.stuck=restart"))
	if status := check.Wait(); status != 2 || !strings.Contains(check.Stderr(), "restart") {
		t.Errorf("with no restart steps, check exits with %d", status)
	}
}

func TestRidesOutReshufflesAndWipes(t *testing.T) {
	t.Parallel()
	s := run(t, 0, practice(t, 5, "kinds: 6"), "solver=greedy", "limits.moves=40")
	if s.End != "limit" || s.Display.Level < 2 || s.Display.Lost != 0 || s.Misses != 0 || s.Display.Swaps != 40 {
		t.Errorf("got %+v", s)
	}
}

func TestDryRun(t *testing.T) {
	t.Parallel()
	s, _ := finish(t, testrig.Gridpilot(t, append(runArgs(practice(t, 8, "")), "--dry-run")...), 0)
	if s.End != "finished" || s.Moves != 1 || s.Display.Swaps != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestArena(t *testing.T) {
	t.Parallel()
	plot := filepath.Join(t.TempDir(), "arena.svg")
	config := filepath.Join(testrig.Root(), "configs", "match3-arena.yaml")
	_, p := finish(t, testrig.Gridpilot(t, runArgs(config, "match3.arena.games=2", "match3.arena.moves=10", "match3.arena.plot="+plot)...), 0)
	var got struct {
		Solvers []struct {
			Name            string
			Moves, Forfeits int
			Points          struct{ Mean, Low, High float64 } `json:"points_per_move"`
		}
	}
	p.LastJSON(&got)
	picture, err := os.ReadFile(plot)
	if err != nil || len(got.Solvers) != 4 {
		t.Fatalf("got %+v and %v", got, err)
	}
	for _, s := range got.Solvers {
		if s.Moves != 20 || s.Forfeits != 0 || s.Points.Mean < 3 || s.Points.Low >= s.Points.High || !strings.Contains(string(picture), s.Name) {
			t.Errorf("got %+v", s)
		}
	}
}

func TestTunedSectionCanBePasted(t *testing.T) {
	t.Parallel()
	tuning := testrig.Start(t, testrig.Gridpilot(t, "run", testrig.WriteFile(t, "tune.yaml", `
game: match3
solver: {use: lookahead, nodes: 100, threads: 1}
match3: {mode: arena, arena: {games: 1, moves: 10, tune: {depth: [1, 2]}}}
`)))
	if status := tuning.Wait(); status != 0 {
		t.Fatalf("exit status %d", status)
	}
	section := tuning.Expect(`(?m)^solver:\n(  .*\n)+`)[0]
	check := testrig.Start(t, testrig.Gridpilot(t, "check", testrig.WriteFile(t, "pasted.yaml", "game: match3\n"+section)))
	if status := check.Wait(); status != 0 || !strings.Contains(section, "nodes: 100") {
		t.Errorf("check exits with %d on\n%s", status, section)
	}
}
