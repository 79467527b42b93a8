package repeats

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestANightOfOneThingTakesAFewLinesThatCountItAll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f Filter
		lines, told := 0, 0
		const seconds = 8 * 3600
		for range seconds {
			f.Say("again", func(times int) { lines, told = lines+1, told+times })
			time.Sleep(time.Second)
		}
		f.Flush()
		if lines > 8 || told != seconds {
			t.Errorf("%d lines told of %d times", lines, told)
		}
	})
}

func TestWhatHappensRarelyIsAlwaysSaid(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var f Filter
		lines := 0
		for i := range 2 * maxKeys {
			f.Say("rare", func(int) { lines++ })
			f.Say(fmt.Sprint(i), func(int) { lines++ })
			time.Sleep(firstQuiet)
		}
		if lines != 4*maxKeys || len(f.things) > maxKeys {
			t.Errorf("%d lines, and %d things are kept", lines, len(f.things))
		}
	})
}

func TestTheLog(t *testing.T) {
	var f Filter
	var out strings.Builder
	log := slog.New(f.Handler(slog.NewTextHandler(&out, nil)))
	a, b := log.With("plugin", "a"), log.With("plugin", "b")
	for i := range 3 {
		log.Info(fmt.Sprintf("found a board at %d,%d", i, -i))
		log.InfoContext(Exempt(t.Context()), "reloaded")
		a.Info("missed", "swap", i)
		b.Info("missed", "swap", i)
		a.Info(fmt.Sprint("depth ", i))
	}
	f.Flush()
	for text, want := range map[string]int{"found": 2, "reloaded": 3, "missed": 4, "depth": 3, "plugin=b swap=2 times=2": 1} {
		if got := strings.Count(out.String(), text); got != want {
			t.Errorf("%q is there %d times, not %d:\n%s", text, got, want, &out)
		}
	}
}
