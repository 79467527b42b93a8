package gomoku_test

import (
	"bufio"
	"flag"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
)

var (
	proxyGames = flag.Int("games", 8, "games to play through the bad network")
	kills      = flag.Int("kills", 4, "times to kill an end, the server and the client in turn")
)

// A dead link is noticed quickly. On a busy machine a live one may be taken for dead, which does no harm.
func solverEnd(mode, address string, games int) string {
	return fmt.Sprintf("solver: classic\ngomoku: {mode: %s, address: %q, player: solver, games: %d, timeout: 500ms, secret: two words}\n", mode, address, games)
}

func sameRecords(t *testing.T, server, client summary, games int) {
	t.Helper()
	if len(server.Games) != games || len(client.Games) != games {
		t.Fatalf("the server has %d games and the client %d, not %d", len(server.Games), len(client.Games), games)
	}
	sides := []string{"black", "white"}
	for i, s := range server.Games {
		if c := client.Games[i]; s.Result != c.Result || !slices.Equal(s.Moves, c.Moves) || s.Side != sides[i%2] || c.Side != sides[1-i%2] {
			t.Errorf("game %d is %+v at the server and %+v at the client", i+1, s, c)
		}
		replay(t, s, rules.Renju, 11)
	}
}

var renju11 = []string{"--set", "gomoku.rule=renju", "--set", "gomoku.size=11"}

func TestGamesThroughABadNetwork(t *testing.T) {
	t.Parallel()
	u, address := newUser(t), freeAddress(t)
	bad := startProxy(t, address)
	client := u.run(solverEnd("client", bad.address, *proxyGames))
	client.Expect("connecting to")
	server := u.run(solverEnd("server", address, *proxyGames), renju11...)
	for n := 1; n <= *proxyGames; n++ {
		client.Expect(fmt.Sprintf("game %d: ", n))
	}
	s, c := finish(t, server, 0, "finished"), finish(t, client, 0, "finished")
	sameRecords(t, s, c, *proxyGames)
	stones := 0
	for _, g := range s.Games {
		stones += len(g.Moves)
	}
	if s.Moves+c.Moves != stones || bad.cuts.Load() == 0 {
		t.Errorf("%d and %d moves made %d stones, with %d cuts", s.Moves, c.Moves, stones, bad.cuts.Load())
	}
	t.Logf("%d games and %d moves, through %d cuts and %d dead links", len(s.Games), stones, bad.cuts.Load(), bad.stalls.Load())
}

func TestEitherEndIsKilledAndRestarted(t *testing.T) {
	t.Parallel()
	u, address := newUser(t), freeAddress(t)
	starts := [2]func(games int) *testrig.Process{
		func(games int) *testrig.Process { return u.run(solverEnd("server", address, games), renju11...) },
		func(games int) *testrig.Process { return u.run(solverEnd("client", address, games)) },
	}
	// With no limit the match cannot end before the last kill, however late that comes.
	ends := [2]*testrig.Process{starts[0](0), starts[1](0)}
	for kill := range *kills {
		victim := kill % 2
		ends[victim].Expect(fmt.Sprintf(`"moves":%d\}`, 1+rand.N(20)))
		ends[victim].Kill()
		ends[victim] = starts[victim](0)
	}
	ends[(*kills+1)%2].Expect(`"moves":1\}`)
	ends[1].Kill()
	ends[0].Kill()
	games := len(u.saves())/2 + 2
	server, client := starts[0](games), starts[1](games)
	sameRecords(t, finish(t, server, 0, "finished"), finish(t, client, 0, "finished"), games)
	t.Logf("%d games through %d kills", games, *kills+2)
}

// TestAPersonAtATerminal types what docs/gomoku-protocol.md says, against the shipped config.
func TestAPersonAtATerminal(t *testing.T) {
	u := newUser(t)
	server := u.runFile(shipped("gomoku-server.yaml"), "--set", "gomoku.address=127.0.0.1:0", "--set", "gomoku.player=classic", "--set", "delays.think=0s")
	conn, err := net.Dial("tcp", server.Expect(`connects to ([\d.:]+)`)[1])
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.SetDeadline(time.Now().Add(testrig.Patience))
	fmt.Fprint(conn, "hello 1\r\n")
	corners := strings.Fields("a1 o1 a15 o15 a8 o8")
	for lines := bufio.NewScanner(conn); lines.Scan() && lines.Text() != "BYE"; {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "# Your move"):
			fmt.Fprintln(conn, corners[0])
			corners = corners[1:]
		case strings.HasPrefix(line, "END black five"):
			fmt.Fprintln(conn, "BYE")
		case strings.HasPrefix(line, "ERROR"):
			t.Fatal(line)
		}
	}
	_ = conn.Close()
	s := finish(t, server, 0, "finished")
	replay(t, s.Games[0], rules.Freestyle, 15)
}

func TestPastTheGraceTimeTheGameIsSaved(t *testing.T) {
	u := newUser(t)
	server := u.run("solver: classic\ndelays: {think: 0s}\ngomoku: {mode: server, address: '127.0.0.1:0', player: solver, grace: 300ms}")
	conn, err := net.Dial("tcp", server.Expect(`connects to ([\d.:]+)`)[1])
	if err != nil {
		t.Fatal(err)
	}
	fmt.Fprintln(conn, "HELLO 1")
	for lines := bufio.NewScanner(conn); lines.Scan(); {
		if lines.Text() == "MOVE h8" {
			_ = conn.Close()
		}
	}
	finish(t, server, 1, "lost-peer")
	server.Expect("did not come back within the grace time of 300ms; the game is saved in")
	if saved, err := os.ReadFile(u.saves()[0]); err != nil || !strings.Contains(string(saved), ";B[hh])") {
		t.Errorf("the save is %q: %v", saved, err)
	}
}
