// Package engine_test runs the gomoku engine, the Gomocup protocol and the arena as users do.
package engine_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/sdk"
)

func brain(t *testing.T) string {
	path, err := exec.LookPath(filepath.Join(testrig.Bin(t), "pbrain-gridpilot"))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSolveShowsAForcedWin(t *testing.T) {
	cmd := testrig.Gridpilot(t, "solve", "--json", testrig.WriteFile(t, "c.yaml", "game: gomoku\nsolver: {use: search, nodes: 5000, time: 1m}"))
	cmd.Stdin = strings.NewReader("side: black\n........O\n....X....\n....X....\nOXXX.....\n.........\n.........\n.........\n.........\nO..O....O\n\n")
	p := testrig.Start(t, cmd)
	p.Wait()
	var answer struct{ Moves []sdk.Move }
	p.LastJSON(&answer)
	if best := answer.Moves[0]; best.Cells[0] != (sdk.Cell{X: 4, Y: 3}) || best.Terms["win_in"] != 5 || best.Terms["depth"] == 0 || len(best.Line) < 2 {
		t.Errorf("got %+v", best)
	}
}

type summary struct {
	End   string
	Games []struct{ Result, Side string }
	Arena struct {
		Won, Lost, Drawn int
		Opponent         struct {
			Name            string
			Moves, Forfeits int
		}
		File string
	}
}

func TestArenaAgainstTheEngineBehindItsProtocol(t *testing.T) {
	for _, rule := range []string{"freestyle", "renju"} {
		opponent := fmt.Sprintf("{use: pbrain, engine: '%s', engine_args: [-level, beginner], time: 1m, info: {max_memory: 1}}", brain(t))
		p := testrig.Start(t, testrig.Gridpilot(t, "run", "--json", filepath.Join(testrig.Root(), "configs", "gomoku-arena.yaml"),
			"--set", "gomoku.player={use: search, nodes: 1500, memory: 1, time: 1m}", "--set", "gomoku.opponent="+opponent, "--set", "seed=1",
			"--set", "gomoku.games=4", "--set", "gomoku.arena.parallel=2", "--set", "gomoku.rule="+rule, "--set", "gomoku.size=11"))
		status := p.Wait()
		var s summary
		p.LastJSON(&s)
		if a := s.Arena; status != 0 || len(s.Games) != 4 || a.Won+a.Lost+a.Drawn != 4 || a.Opponent.Moves < 8 || !strings.HasPrefix(a.Opponent.Name, "pbrain-gridpilot") {
			t.Errorf("%s: status %d, %+v", rule, status, s)
		}
		if saved, err := os.ReadFile(s.Arena.File); err != nil || strings.Count(string(saved), "(;") != 4 {
			t.Errorf("%s: saved %q: %v", rule, saved, err)
		}
	}
}

func TestForbiddenPointsAgreeWithOtherPrograms(t *testing.T) {
	cases, err := os.ReadFile(testrig.Data(t, "gomoku", "renju.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var script, want strings.Builder
	script.WriteString("START 15\r\nINFO rule 4\r\n")
	want.WriteString("OK\n")
	for line := range strings.Lines(string(cases)) {
		var c struct{ Black, White, Forbidden []sdk.Cell }
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		script.WriteString("yxboard\r\n")
		for i, stones := range [][]sdk.Cell{c.Black, c.White} {
			for _, stone := range stones {
				fmt.Fprintf(&script, "%v,%d\r\n", stone, 2-i)
			}
		}
		script.WriteString("done\r\nyxshowforbid\r\n")
		slices.SortFunc(c.Forbidden, func(a, b sdk.Cell) int { return 15*(a.Y-b.Y) + a.X - b.X })
		want.WriteString("FORBID ")
		for _, point := range c.Forbidden {
			fmt.Fprintf(&want, "%02d%02d", point.X, point.Y)
		}
		want.WriteString(".\n")
	}
	cmd := exec.Command(brain(t))
	cmd.Stdin = strings.NewReader(script.String())
	if got, err := cmd.Output(); err != nil || string(got) != want.String() {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, &want)
	}
}
