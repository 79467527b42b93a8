package match3_test

import (
	"context"
	"flag"
	"fmt"
	"image"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/plugins/match3"
	"github.com/gridpilot/gridpilot/sdk"
)

// serveArg makes the test binary a display plugin.
const serveArg = "serve-desk"

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, serveArg) {
		sdk.Serve(sdk.Display{Name: "desk", New: func() sdk.Screen { return new(desk) }})
		return
	}
	m.Run()
}

// A desk is the practice display with a person at it, who bumps the mouse on SIGUSR1.
type desk struct {
	Practice string `yaml:"practice" doc:"The practice display's settings."`
	game
}

type game interface {
	sdk.Screen
	sdk.Starter
	sdk.Scorekeeper
}

func (d *desk) Start(ctx context.Context, seed uint64) error {
	for _, part := range match3.Parts() {
		if display, ok := part.(sdk.Display); ok {
			d.game = display.New().(game)
		}
	}
	if err := sdk.DecodeSettings(d.game, d.Practice, "."); err != nil {
		return err
	}
	if err := d.game.Start(ctx, seed); err != nil {
		return err
	}
	bumps := make(chan os.Signal, 1)
	signal.Notify(bumps, syscall.SIGUSR1)
	go func() {
		for n := 1; ; n++ {
			<-bumps
			_ = d.MoveTo(context.Background(), image.Pt(40+n*97%370, 100+n*61%370)) // it cannot fail
		}
	}()
	return nil
}

// children returns the processes that a run has started, oldest first.
func children(p *testrig.Process) (pids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Cmd.Process.Pid)) // the pattern is sound
	for _, list := range lists {
		text, _ := os.ReadFile(list) // a thread may have ended
		for field := range strings.FieldsSeq(string(text)) {
			pid, _ := strconv.Atoi(field)
			pids = append(pids, pid)
		}
	}
	slices.Sort(pids)
	return pids
}

func isDesk(pid int) bool {
	args, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Contains(string(args), serveArg)
}

func movesOf(p *testrig.Process) int { return strings.Count(p.Stdout(), `"event":"move"`) }

func awaitMoves(t *testing.T, p *testrig.Process, moves int) {
	t.Helper()
	for seen := movesOf(p); seen < moves; seen = movesOf(p) {
		testrig.Eventually(t, "the next move", func() bool { return movesOf(p) > seen || p.Exited() })
		if p.Exited() {
			t.Fatal("the run has ended")
		}
	}
}

// TestSurvivesBumpsAndKills is a race against the game's clock only in its long form.
func TestSurvivesBumpsAndKills(t *testing.T) {
	t.Parallel()
	rounds, settings := 2, "{animations: false, clock: 1h}"
	if *long {
		rounds, settings = 20, "{clock: 3s}"
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	p := testrig.Start(t, testrig.Gridpilot(t, runArgs(testrig.WriteFile(t, "desk.yaml", fmt.Sprintf(`
game: match3
display: {path: %q, args: [%s], window: Practice, practice: %q}
board: {region: {x: 32, y: 96, width: 384, height: 384}, rows: 8, cols: 8}
`, self, serveArg, settings)))...))

	disturb := func(pick func([]int) int, signal syscall.Signal) {
		awaitMoves(t, p, movesOf(p)+2)
		if err := syscall.Kill(pick(children(p)), signal); err != nil {
			t.Fatal(err)
		}
	}
	for round := range rounds {
		disturb(func(pids []int) int { return pids[slices.IndexFunc(pids, isDesk)] }, syscall.SIGUSR1)
		disturb(func(pids []int) int { return slices.DeleteFunc(pids, isDesk)[round%2] }, syscall.SIGKILL) // the game, then its solver
	}
	awaitMoves(t, p, movesOf(p)+2)
	if err := p.Cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	var s summary
	p.Wait()
	p.LastJSON(&s)
	bumps := strings.Count(p.Stdout(), "mouse")
	t.Logf("%+v, with %d bumps noticed", s, bumps)
	if s.End != "stopped" || s.Display.Lost != 0 || s.Restarts != rounds/2 {
		t.Error("it did not play on, or not all kills told")
	}
}

// A footprint is what the processes of a run hold, together.
type footprint struct{ Processes, KiB, Handles, Threads int }

func footprintOf(t *testing.T, p *testrig.Process) (f footprint) {
	t.Helper()
	for _, pid := range append(children(p), p.Cmd.Process.Pid) {
		status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if err != nil {
			t.Fatal(err)
		}
		figure := func(name string) int {
			n, _ := strconv.Atoi(string(regexp.MustCompile(name + `:\s*(\d+)`).FindSubmatch(status)[1]))
			return n
		}
		handles, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
		f = footprint{f.Processes + 1, f.KiB + figure("VmRSS"), f.Handles + len(handles), f.Threads + figure("Threads")}
	}
	return f
}

var soakMoves = flag.Int("moves", 50, "the length of the soak")

// TestSoak finds leaked goroutines by their stacks: one a move would be 100 MiB in 50,000 moves.
func TestSoak(t *testing.T) {
	t.Parallel()
	moves := *soakMoves
	p := testrig.Start(t, testrig.Gridpilot(t, runArgs(practice(t, 8, "clock: 24h"), "solver={use: lookahead, nodes: 200}", "restart=[{key: ctrl+n}]")...))
	var first footprint
	for fifth := 1; fifth <= 5; fifth++ {
		awaitMoves(t, p, moves*fifth/5)
		now := footprintOf(t, p)
		t.Logf("%d moves: %+v", moves*fifth/5, now)
		if fifth == 1 {
			first = now
		}
		// Heaps are still finding their size in a short soak.
		if now.Processes != first.Processes || now.Handles > first.Handles+4 || moves >= 1000 && now.KiB > first.KiB*5/4 {
			t.Errorf("it grew from %+v", first)
		}
	}
	if misses := strings.Count(p.Stdout(), `"event":"miss"`); misses > 0 {
		t.Errorf("%d misses", misses)
	}
}
