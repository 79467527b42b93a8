//go:build linux

package kdiamond

import (
	"flag"
	"math/rand/v2"
	"syscall"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
)

var soak = flag.Duration("soak", 0, "play for this long, and report what the processes hold")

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

func TestSoak(t *testing.T) {
	if *soak == 0 {
		t.Skip("give -soak")
	}
	tb := newCalibratedTable(t, kdiamond.Options{})
	tb.play("restart=[{key: ctrl+n}]", "match3.stuck=restart")
	const samples = 10
	var history []testrig.Footprint
	for i := range samples {
		time.Sleep(*soak / samples)
		tb.awaitPoints()
		tb.audit(tb.game.Board())
		history = append(history, tb.bot.Footprint())
		t.Logf("%v: %+v", *soak/samples*time.Duration(i+1), history[i])
	}
	tb.x.Tap(keyF8)
	t.Logf("%+v, %d points", tb.finish("stopped"), tb.game.Points())
	early, last := history[1], history[samples-1] // the first is left for warming up
	if last.Outgrew(early) || last.Handles > early.Handles {
		t.Errorf("usage grew from %+v to %+v", early, last)
	}
}
