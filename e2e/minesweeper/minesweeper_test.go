// Package minesweeper_test runs the minesweeper plugin through the real binaries.
package minesweeper_test

import (
	"flag"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

var (
	games = flag.Int("games", 2, "games of sgt-mines to play")
	field = flag.String("field", "9x9n10", "its field: 30x16n99 is expert")
)

type summary struct {
	End, Reason      string
	Misses, Blunders int
	StandIns         int `json:"stand_ins"`
	Games            []struct{ Result string }
	// Display holds the practice field's own figures.
	Display struct{ Won, Lost, Strays, Flags int }
	Solvers []struct {
		Name                           string
		Games, Won, Blunders, Forfeits int
	}
}

func (s summary) count(result string) (n int) {
	for _, g := range s.Games {
		if g.Result == result {
			n++
		}
	}
	return n
}

// args returns the arguments that give a command a shipped config, with settings laid over it.
func args(command, config string, set ...string) []string {
	all := []string{command, filepath.Join(testrig.Root(), "configs", config+".yaml"), "--json"}
	for _, s := range set {
		all = append(all, "--set", s)
	}
	return all
}

func finish(t *testing.T, cmd *exec.Cmd, last any) {
	t.Helper()
	p := testrig.Start(t, cmd)
	if status := p.Wait(); status != 0 {
		t.Fatalf("exit status %d", status)
	}
	p.LastJSON(last)
}

// The field has no usual size, so its mines come from the readout, which each flag lowers.
func TestThePracticeFieldAgreesOnTheResults(t *testing.T) {
	t.Parallel()
	for mines, usual := range map[string]string{"7": "won", "35": "lost"} {
		var s summary
		finish(t, testrig.Gridpilot(t, args("run", "minesweeper",
			"seed=2", "display.cols=10", "display.rows=7", "display.mines="+mines, "minesweeper.games=2", "minesweeper.flags=true")...), &s)
		if d := s.Display; d.Won+d.Lost != 2 || s.count("won") != d.Won || s.count("lost") != d.Lost || s.count(usual) == 0 || d.Flags == 0 || d.Strays+s.Blunders > 0 {
			t.Errorf("with %s mines: %+v", mines, s)
		}
	}
}

func TestReadGivesWhatSolveTakes(t *testing.T) {
	t.Parallel()
	var reading struct {
		Position string
		AtRest   bool `json:"at_rest"`
	}
	finish(t, testrig.Gridpilot(t, args("read", "minesweeper", "display.cols=6", "display.rows=5", "display.mines=7")...), &reading)
	if want := "mines: 7\nopening: true\n" + strings.Repeat("######\n", 5); reading.Position != want || !reading.AtRest {
		t.Errorf("read %+v, want %q", reading, want)
	}
}

func TestSolveListsEverySafeCell(t *testing.T) {
	t.Parallel()
	cmd := testrig.Gridpilot(t, args("solve", "minesweeper")...)
	cmd.Stdin = strings.NewReader("mines: 3\n#####\n11211\n00011\n0001F\n")
	var answer struct {
		Moves []struct {
			Cells [][2]int
			Terms map[string]float64
		}
	}
	finish(t, cmd, &answer)
	var safe string
	for _, m := range answer.Moves {
		if risk, given := m.Terms["risk"]; given && risk == 0 && m.Cells[0][1] == 0 {
			safe += strconv.Itoa(m.Cells[0][0])
		}
	}
	if safe != "024" || len(answer.Moves) != 3 {
		t.Errorf("answer %+v", answer)
	}
}

// The outside solver gives no risks, and opens the first closed cell.
func TestTheArenaTakesAnOutsideSolver(t *testing.T) {
	t.Parallel()
	testrig.Need(t, "python3")
	script := testrig.WriteFile(t, "first.py", `
import json, sys
rows = []
for line in map(str.strip, sys.stdin):
    if not line:
        y = next(y for y, row in enumerate(rows) if "#" in row)
        print(json.dumps({"moves": [{"cells": [[rows[y].index("#"), y]]}]}), flush=True)
        rows = []
    elif ":" not in line:
        rows.append(line)
`)
	var s summary
	finish(t, testrig.Gridpilot(t, args("run", "minesweeper-arena",
		"minesweeper.arena={games: 20, cols: 9, rows: 9, mines: 10, solvers: [lookahead, {use: command, path: python3, args: ["+strconv.Quote(script)+"]}]}")...), &s)
	if r := s.Solvers; len(r) != 2 || r[0].Won < 15 || r[1].Games != 20 || r[1].Won > 2 || r[0].Blunders+r[1].Blunders+r[0].Forfeits+r[1].Forfeits > 0 {
		t.Errorf("summary %+v", s)
	}
}

// Its fields never need a guess, so a game that is not won was misread or misplayed.
func TestSimonTathamsMines(t *testing.T) {
	t.Parallel()
	x := xvfb.Start(t, xvfb.Options{})
	x.Launch("/usr/games/sgt-mines", *field)
	x.Find("^Mines$")
	var s summary
	finish(t, x.Gridpilot(args("run", "sgt-mines", "minesweeper.games="+strconv.Itoa(*games), "minesweeper.flags=true")...), &s)
	if s.count("won") != *games || len(s.Games) != *games {
		t.Errorf("summary %+v", s)
	}
}
