//go:build linux

package kdiamond

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig/kdiamond"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
)

var disturbanceCount = flag.Int("disturbances", 0, "disturb one game this many times, and report how soon play resumes")

// lasting is how long the game stays covered or minimised: time for a wrong click to happen.
const lasting = time.Second

// A disturbance returns when it is over, and audits the clicks made meanwhile.
type disturbance struct {
	name string
	do   func(*table, *rand.Rand)
}

var disturbances = []disturbance{
	{"bump", func(tb *table, r *rand.Rand) {
		for range 5 {
			at, _ := tb.x.Pointer()
			tb.x.MoveMouse(image.Pt(min(max(at.X+r.IntN(81)-40, 20), 1260), min(max(at.Y+10+r.IntN(30), 20), 1000)))
			time.Sleep(10 * time.Millisecond)
		}
	}},
	{"move", func(tb *table, r *rand.Rand) { tb.place(r, tb.game.Content().Size()) }},
	{"resize", func(tb *table, r *rand.Rand) {
		width := 400 + r.IntN(400)
		tb.place(r, image.Pt(width, width+100+r.IntN(60)))
	}},
	{"cover", func(tb *table, r *rand.Rand) {
		board := tb.game.Board()
		letter := xvfb.PaneOptions{Title: "letter", Content: board.Inset(r.IntN(board.Dx() / 4)), Pixel: r.Uint32N(1 << 24), Popup: r.IntN(2) == 0}
		pane := tb.x.OpenPane(letter)
		if !letter.Popup {
			pane.Activate() // the window manager may open it behind one that is being clicked in
		}
		tb.audit(board)
		time.Sleep(lasting)
		tb.audit()
		if clicks := pane.Clicks(); len(clicks) > 0 {
			tb.Errorf("the covering window got the clicks %v", clicks)
		}
		pane.Close()
	}},
	{"minimise", func(tb *table, _ *rand.Rand) {
		board, content := tb.game.Board(), tb.game.Content()
		tb.game.Minimise()
		tb.audit(board)
		time.Sleep(lasting)
		tb.audit()
		tb.game.Activate()
		tb.await("the window to be back", func() bool { return tb.game.Content() == content })
	}},
	{"plugin killed", func(tb *table, r *rand.Rand) { tb.signalPlugin(r, syscall.SIGKILL) }},
	{"plugin stopped", func(tb *table, r *rand.Rand) { tb.signalPlugin(r, syscall.SIGSTOP) }},
}

// place puts the window anywhere that it fits.
func (tb *table) place(r *rand.Rand, size image.Point) {
	old := tb.game.Board()
	corner := image.Pt(10+r.IntN(1260-size.X), 30+r.IntN(985-size.Y))
	tb.game.Place(image.Rectangle{Max: size}.Add(corner))
	tb.audit(old, tb.game.Board())
}

// A resumption is the time to the first press after a disturbance.
type resumption struct {
	// sinceEnd counts from its end. sinceRest leaves out what the game itself then takes to
	// finish a cascade or to redraw its window, when no move could be made.
	sinceEnd, sinceRest time.Duration
}

// disturb returns once the game has scored again.
func (tb *table) disturb(d disturbance, r *rand.Rand) (took resumption) {
	tb.Helper()
	d.do(tb, r)
	// A press this soon belongs to a gesture that had begun before.
	const underWay = 30 * time.Millisecond
	board := tb.game.Board()
	// Every cascade ends with pieces falling through the top row.
	line := image.Rect(0, 0, board.Dx(), 1).Add(board.Min).Add(image.Pt(0, board.Dy()/24))
	last := tb.x.Capture(line).Pix
	_, end := tb.audit(board)
	rest := end
	tb.await("a press after the "+d.name, func() bool {
		pixels := tb.x.Capture(line).Pix
		presses, now := tb.audit(board)
		if len(presses) > 0 {
			took = resumption{presses[0].Time - end, presses[0].Time - rest}
		} else if !bytes.Equal(pixels, last) {
			last, rest = pixels, now
		}
		return took.sinceEnd > underWay
	})
	tb.awaitPoints()
	if tb.game.Over() {
		tb.Fatalf("the game was lost to the %s", d.name)
	}
	return took
}

func TestEachDisturbanceInMidDrag(t *testing.T) {
	t.Parallel()
	tb := newCalibratedTable(t, kdiamond.Options{Untimed: true})
	tb.play()
	r := rand.New(rand.NewPCG(1, 1))
	for _, d := range disturbances {
		tb.awaitDrag()
		tb.disturb(d, r)
	}
	tb.x.Tap(keyF8)
	tb.finish("stopped")
	tb.audit(tb.game.Board())
}

func TestManyDisturbances(t *testing.T) {
	if *disturbanceCount == 0 {
		t.Skip("give -disturbances")
	}
	tb := newCalibratedTable(t, kdiamond.Options{})
	tb.play()
	tb.awaitPoints()
	r := rand.New(rand.NewPCG(2, 2))
	var all resumptions
	each := map[string]resumptions{}
	for len(all) < *disturbanceCount {
		for _, i := range r.Perm(len(disturbances))[:min(len(disturbances), *disturbanceCount-len(all))] {
			time.Sleep(time.Duration(r.IntN(2500)) * time.Millisecond) // to any moment of a move
			d := disturbances[i]
			took := tb.disturb(d, r)
			all, each[d.name] = append(all, took), append(each[d.name], took)
		}
	}
	tb.x.Tap(keyF8)
	t.Logf("%+v, %d points", tb.finish("stopped"), tb.game.Points())
	for _, d := range disturbances {
		t.Logf("%s: %v", d.name, each[d.name])
	}
	t.Logf("all: %v", all)
}

type resumptions []resumption

func (rs resumptions) String() string {
	var sinceEnd, sinceRest durations
	for _, r := range rs {
		sinceEnd, sinceRest = append(sinceEnd, r.sinceEnd), append(sinceRest, r.sinceRest)
	}
	return fmt.Sprintf("from its end: %v; from the board's rest: %v", sinceEnd, sinceRest)
}

type durations []time.Duration

func (d durations) String() string {
	if len(d) == 0 {
		return "none"
	}
	sorted := slices.Sorted(slices.Values(d))
	return fmt.Sprintf("%d times, median %v, worst %v", len(d), sorted[len(d)/2], sorted[len(d)-1])
}
