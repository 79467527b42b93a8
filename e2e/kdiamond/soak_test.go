//go:build linux

package kdiamond

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

var soak = flag.Duration("soak", 0, "play for this long, and report memory, threads, handles and segments")

// plugins returns the IDs of the host's living children.
func (tb *table) plugins() (ids []int) {
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", tb.bot.Cmd.Process.Pid)) // the pattern is sound
	for _, list := range lists {
		text, _ := os.ReadFile(list) // a thread that has ended has none
		for field := range strings.FieldsSeq(string(text)) {
			id, err := strconv.Atoi(field)
			tb.must(err)
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func (tb *table) signalPlugins(signal syscall.Signal) {
	for _, id := range tb.plugins() {
		_ = syscall.Kill(id, signal) // it may have just ended
	}
}

// signalPlugin signals the game or the solver.
func (tb *table) signalPlugin(r *rand.Rand, signal syscall.Signal) {
	var ids []int
	tb.await("the game and the solver to run", func() bool { ids = tb.plugins(); return len(ids) >= 2 })
	_ = syscall.Kill(ids[r.IntN(len(ids))], signal) // it may have just ended
}

// usage is what the host and its plugins hold together.
type usage struct{ Processes, ResidentKB, Threads, Handles, Segments int }

func (tb *table) usage() (u usage) {
	for _, id := range append(tb.plugins(), tb.bot.Cmd.Process.Pid) {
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
	tb := newCalibratedTable(t, "default")
	tb.play("restart=[{key: enter}, {wait: 500ms}, {key: ctrl+n}]", "match3.stuck=restart")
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
