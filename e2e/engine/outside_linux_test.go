package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// against starts an arena with an engine that runs a shell command when asked for a move. It
// also returns the engine's folder.
func against(t *testing.T, command string) (*testrig.Process, string) {
	script := testrig.WriteFile(t, "engine.sh", `while read -r word rest; do case $word in
		ABOUT) echo 'name="script"';; START) echo OK;; DONE?) `+command+`;; esac; done`)
	folder := filepath.Dir(script)
	config := testrig.WriteFile(t, "c.yaml", fmt.Sprintf(`game: gomoku
gomoku:
  mode: arena
  games: 2
  player: classic
  opponent: {use: pbrain, time: 1m, engine: /bin/sh, engine_args: [-c, 'cd "%s" && . ./engine.sh']}`, folder))
	return testrig.Start(t, testrig.Gridpilot(t, "run", "--json", config)), folder
}

func TestAnIllegalMoveIsAForfeitWithItsCause(t *testing.T) {
	p, _ := against(t, "echo 99,99")
	p.Expect("forfeits game 1: .*engine sh: .*99,99: the point is off the board")
	p.Wait()
	var s summary
	p.LastJSON(&s)
	if s.Arena.Opponent.Forfeits != 2 || s.Arena.Won != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestAnEngineDiesWithAKilledHost(t *testing.T) {
	p, folder := against(t, "echo $$ > pid; exec sleep 600")
	var pid []byte
	testrig.Eventually(t, "the engine's turn", func() bool {
		pid, _ = os.ReadFile(filepath.Join(folder, "pid"))
		return len(pid) > 0
	})
	p.Kill()
	testrig.Eventually(t, "the engine's end", func() bool {
		stat, err := os.ReadFile("/proc/" + strings.TrimSpace(string(pid)) + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ")
	})
}
