// Package gomoku_test plays gomoku through the real binaries, sockets and a browser.
package gomoku_test

import (
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

type played struct {
	Result, Side, By string
	Moves            []sdk.Cell
}

type summary struct {
	Game, End, Autosave string
	Moves, Misses       int
	Games               []played
}

// A user has one data folder for all their runs.
type user struct {
	t    *testing.T
	data string
}

func newUser(t *testing.T) user { return user{t, t.TempDir()} }

// run starts gomoku with the given lines of YAML.
func (u user) run(config string, args ...string) *testrig.Process {
	u.t.Helper()
	return u.runFile(testrig.WriteFile(u.t, "game.yaml", "game: gomoku\n"+config), args...)
}

func (u user) runFile(path string, args ...string) *testrig.Process {
	u.t.Helper()
	cmd := testrig.Gridpilot(u.t, append([]string{"run", path, "--json"}, args...)...)
	cmd.Env = append(cmd.Env, "XDG_DATA_HOME="+u.data)
	return testrig.Start(u.t, cmd)
}

// saves returns the user's autosaved games.
func (u user) saves() []string {
	paths, _ := filepath.Glob(filepath.Join(u.data, "gridpilot", "gomoku", "*", "*.sgf"))
	return paths
}

func shipped(name string) string { return filepath.Join(testrig.Root(), "configs", name) }

// finish waits for a run to end as expected, and checks its games against the rules.
func finish(t *testing.T, p *testrig.Process, status int, end string) summary {
	t.Helper()
	if got := p.Wait(); got != status {
		t.Fatalf("the exit status is %d, not %d", got, status)
	}
	var s summary
	p.LastJSON(&s)
	if s.Game != "gomoku" || s.End != end || s.Games == nil {
		t.Fatalf("the summary is %+v; want the end %q", s, end)
	}
	if left, _ := os.ReadDir(p.Cmd.Dir); len(left) > 0 {
		t.Errorf("the run left %v in the current folder", left)
	}
	return s
}

// replay checks that a game of the summary is legal, and was won as it says.
func replay(t *testing.T, g played, rule rules.Rule, size int) {
	t.Helper()
	game, err := rules.NewGame(rule, size, g.Moves...)
	if err != nil || game.Result().String() != g.Result {
		t.Errorf("%+v does not replay: %v", g, err)
	}
}

// freeAddress is for tests that need the address before its server is up, or across restarts.
func freeAddress(t *testing.T) string {
	t.Helper()
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer ln.Close()
	return ln.Addr().String()
}

func points(t *testing.T, names string, size int) []sdk.Cell {
	t.Helper()
	var cells []sdk.Cell
	for name := range strings.FieldsSeq(names) {
		c, err := rules.ParsePoint(name, size)
		if err != nil {
			t.Fatal(err)
		}
		cells = append(cells, c)
	}
	return cells
}
