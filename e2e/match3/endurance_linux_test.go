package match3_test

import (
	"context"
	"flag"
	"fmt"
	"image"
	"os"
	"os/signal"
	"slices"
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

func isDesk(pid int) bool {
	args, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", pid))
	return strings.Contains(string(args), serveArg)
}

func movesOf(p *testrig.Process) int { return p.Count(`"event":"move"`) }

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
		if err := syscall.Kill(pick(p.Children()), signal); err != nil {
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

var soakMoves = flag.Int("moves", 50, "the length of the soak")

func TestSoak(t *testing.T) {
	t.Parallel()
	moves := *soakMoves
	args := runArgs(practice(t, 8, "clock: 24h"), "solver={use: lookahead, nodes: 200}", "restart=[{key: ctrl+n}]")
	p := testrig.Start(t, testrig.Gridpilot(t, append(args, "--verbose")...))
	var first testrig.Footprint
	for fifth := 1; fifth <= 5; fifth++ {
		awaitMoves(t, p, moves*fifth/5)
		now := p.Footprint()
		t.Logf("%d moves: %+v", moves*fifth/5, now)
		if moves < 1000 { // heaps and thread pools are still finding their size
			now.ResidentKiB, now.Threads = 0, 0
		}
		if moves < 20_000 { // the first sample may come before any goroutines are logged
			now.Goroutines = 0
		}
		if fifth == 1 {
			first = now
		}
		if now.Outgrew(first) {
			t.Errorf("it grew from %+v", first)
		}
	}
	if misses := p.Count(`"event":"miss"`); misses > 0 {
		t.Errorf("%d misses", misses)
	}
}
