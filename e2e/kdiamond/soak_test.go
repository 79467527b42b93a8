//go:build linux

package kdiamond

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
)

var soak = flag.Duration("soak", 0, "play for this long, and report memory, threads, handles and segments")

func (tb *table) signalPlugins(signal syscall.Signal) {
	for _, id := range tb.bot.Children() {
		_ = syscall.Kill(id, signal) // it may have just ended
	}
}

// signalPlugin signals the game or the solver.
func (tb *table) signalPlugin(r *rand.Rand, signal syscall.Signal) {
	var ids []int
	tb.await("the game and the solver to run", func() bool { ids = tb.bot.Children(); return len(ids) >= 2 })
	_ = syscall.Kill(ids[r.IntN(len(ids))], signal) // it may have just ended
}

// usage is what the host and its plugins hold together.
type usage struct{ Processes, ResidentKB, Threads, Handles, Segments int }

func (tb *table) usage() (u usage) {
	for _, id := range append(tb.bot.Children(), tb.bot.Cmd.Process.Pid) {
		read := func(name string) string {
			text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name))
			tb.must(err)
			return string(text)
		}
		status := func(key string) int {
			n, err := strconv.Atoi(regexp.MustCompile(key + `:\s*(\d+)`).FindStringSubmatch(read("status"))[1])
			tb.must(err)
			return n
		}
		handles, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", id))
		tb.must(err)
		u.Processes++
		u.ResidentKB += status("VmRSS")
		u.Threads += status("Threads")
		u.Handles += len(handles)
		u.Segments += strings.Count(read("maps"), "/SYSV")
	}
	return u
}

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("give -soak")
	}
	tb := newCalibratedTable(t, kdiamond.Options{})
	tb.play("restart=[{key: ctrl+n}]", "match3.stuck=restart")
	const samples = 10
	var history []usage
	for i := range samples {
		time.Sleep(*soak / samples)
		tb.awaitPoints()
		tb.audit(tb.game.Board())
		history = append(history, tb.usage())
		t.Logf("%v: %+v", *soak/samples*time.Duration(i+1), history[i])
	}
	tb.x.Tap(keyF8)
	t.Logf("%+v, %d points", tb.finish("stopped"), tb.game.Points())
	early, last := history[1], history[samples-1] // the first is left for warming up
	if last.ResidentKB > early.ResidentKB*5/4 || last.Threads > early.Threads+6 || last.Handles > early.Handles || last.Segments > early.Segments {
		t.Errorf("usage grew from %+v to %+v", early, last)
	}
}
