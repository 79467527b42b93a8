package gomoku_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// A machine is a network namespace with one end of a cable.
type machine struct {
	t                      *testing.T
	ipTool                 string
	name, address, station string
}

func (m machine) ip(format string, args ...any) {
	m.t.Helper()
	if out, err := exec.Command(m.ipTool, strings.Fields(fmt.Sprintf(format, args...))...).CombinedOutput(); err != nil {
		m.t.Fatalf("ip %s: %v: %s", format, err, out)
	}
}

// twoMachines makes two namespaces that reach each other and nothing else.
func twoMachines(t *testing.T) (ms [2]machine) {
	if os.Geteuid() != 0 {
		t.Skip("only root can make network namespaces")
	}
	for i := range ms {
		m := machine{t, testrig.Need(t, "ip"), fmt.Sprintf("gridpilot-%d-%d", os.Getpid(), i), fmt.Sprint("192.0.2.", i+1), fmt.Sprint("02:00:00:00:00:0", i+1)}
		if out, err := exec.Command(m.ipTool, "netns", "add", m.name).CombinedOutput(); err != nil && os.Getenv("TEST_GRIDPILOT_DESKTOP") == "" {
			t.Skipf("no network namespace can be made here: %s", out)
		}
		t.Cleanup(func() { m.ip("netns delete %s", m.name) })
		ms[i] = m
	}
	ms[0].ip("link add cable netns %s address %s type veth peer name cable netns %s address %s", ms[0].name, ms[0].station, ms[1].name, ms[1].station)
	for _, m := range ms {
		m.ip("-n %s address add %s/24 dev cable", m.name, m.address)
		m.ip("-n %s link set cable up", m.name)
		m.ip("-n %s link set lo up", m.name)
	}
	return ms
}

// sendTo says which station gets the frames for a machine. With a wrong one they vanish, and neither
// system reports anything.
func (m machine) sendTo(other machine, station string) {
	m.ip("-n %s neighbour replace %s lladdr %s dev cable", m.name, other.address, station)
}

func (m machine) run(config string, sets ...string) *testrig.Process {
	args := []string{"run", shipped(config), "--json", "--verbose"}
	for _, set := range append(sets, "gomoku.player=classic", "gomoku.games=0", "gomoku.timeout=1s", "gomoku.secret=word", "delays.think=30ms") {
		args = append(args, "--set", set)
	}
	cmd := testrig.Gridpilot(m.t, args...)
	cmd.Path, cmd.Args = m.ipTool, append([]string{"ip", "netns", "exec", m.name, cmd.Path}, cmd.Args[1:]...)
	return testrig.Start(m.t, cmd)
}

func TestAGameAcrossTwoNetworksOutlastsASilentLink(t *testing.T) {
	t.Parallel()
	ms := twoMachines(t)
	server := ms[0].run("gomoku-server.yaml", "gomoku.address=0.0.0.0:7015", "gomoku.rule=renju", "gomoku.size=11", "gomoku.clock=1h", "seed=1")
	client := ms[1].run("gomoku-client.yaml", "gomoku.address="+server.Expect(`connects to (192\.0\.2\.1:7015)`)[1], "seed=1")
	server.Expect(`"moves":1\}`)
	cuts := [2]int{strings.Count(server.Stderr(), "the link is down"), strings.Count(client.Stderr(), "the link is down")}
	for i, m := range ms {
		m.sendTo(ms[1-i], "02:00:00:00:00:ff")
	}
	for i, p := range []*testrig.Process{server, client} {
		testrig.Eventually(t, "each end to miss the other", func() bool { return strings.Count(p.Stderr(), "the link is down") > cuts[i] })
	}
	const result = "the player had"
	games := server.Count(result) + 1 // the last is the one that the silence has held up
	for i, m := range ms {
		m.sendTo(ms[1-i], ms[1-i].station)
	}
	testrig.Eventually(t, "the end of that game", func() bool { return min(server.Count(result), client.Count(result)) >= games })
	var ends [2]summary
	for i, p := range []*testrig.Process{server, client} {
		_ = p.Cmd.Process.Signal(os.Interrupt)
		ends[i] = finish(t, p, 0, "stopped")
		ends[i].Games = ends[i].Games[:games]
	}
	sameRecords(t, ends[0], ends[1], games)
}
