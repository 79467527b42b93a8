package match3_test

import (
	"flag"
	"os"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

var levelCount = flag.Int("levels", 5, "how many practice levels to pass")

// TestLevelAfterLevel holds the host's list of games against the practice game's own count.
func TestLevelAfterLevel(t *testing.T) {
	t.Parallel()
	p := testrig.Start(t, testrig.Gridpilot(t, "demo", "--json", "--set", "limits={moves: 0, time: 0s}", "--set", "seed=1",
		"--set", "display.animations=false", "--set", "solver={use: lookahead, nodes: 1000, time: 10s}"))
	won := func() int { return p.Count(`"result":"won"`) }
	var first testrig.Footprint
	for fifth := 1; fifth <= 5; fifth++ {
		for won() < *levelCount*fifth/5 {
			awaitMoves(t, p, movesOf(p)+1)
		}
		now := p.Footprint()
		t.Logf("%d levels: %+v", won(), now)
		if fifth == 1 {
			first = now
		}
		if *levelCount >= 100 && now.Outgrew(first) { // until then, heaps are still finding their size
			t.Errorf("it grew from %+v", first)
		}
	}
	if err := p.Cmd.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	var s struct {
		Moves, Misses int
		Seconds       float64
		Games         []struct{ Result string }
		Display       struct{ Won, Lost, Replays, Strays, Popup int }
	}
	p.Wait()
	p.LastJSON(&s)
	results := map[string]int{}
	for _, game := range s.Games {
		results[game.Result]++
	}
	t.Logf("%v after %d moves and %d misses in %.0f s; the game says %+v", results, s.Moves, s.Misses, s.Seconds, s.Display)
	unlisted := s.Display.Won - results["won"] + s.Display.Lost - results["lost"]
	if s.Display.Strays+s.Display.Replays > 0 || 20*s.Misses > s.Moves || results["won"] > s.Display.Won || results["lost"] > s.Display.Lost || unlisted > s.Display.Popup {
		t.Error("it clicked astray, missed too often, or counted other results")
	}
}
