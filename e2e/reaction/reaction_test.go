//go:build linux

// Package reaction times gridpilot from outside, on a board that the test itself draws in an X
// window, and so knows to the microsecond when it came to rest.
package reaction

import (
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
	"github.com/gridpilot/gridpilot/internal/testrig/xvfb"
	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

var (
	moves = flag.Int("moves", 3, "how many reactions to time")
	idle  = flag.Duration("idle", 0, "leave the board still for this long, and report the processor time used")
)

const (
	side, cell, margin = 8, 88, 40
	settle             = 60 * time.Millisecond
)

var colours = []uint32{0xdc2828, 0x28be3c, 0x325ae6, 0xebd732, 0xbe3cd2}

// A board is a window of coloured discs.
type board struct {
	*xvfb.Pane
	t    *testing.T
	x    *xvfb.Server
	rand *rand.Rand
	pen  xproto.Gcontext
	// next is drawn out of sight, so that a new board appears at once.
	next xproto.Pixmap
}

func newBoard(t *testing.T) *board {
	const size = side*cell + 2*margin
	x := xvfb.Start(t, xvfb.Options{})
	b := &board{t: t, x: x, rand: rand.New(rand.NewPCG(1, 1))}
	b.Pane = x.OpenPane(xvfb.PaneOptions{Title: "discs", Content: image.Rect(0, 0, size, size).Add(image.Pt(100, 100)), Pixel: 0x303030})
	var err error
	b.pen, err = xproto.NewGcontextId(x.Conn)
	b.must(err)
	b.next, err = xproto.NewPixmapId(x.Conn)
	b.must(err)
	b.must(xproto.CreateGCChecked(x.Conn, b.pen, xproto.Drawable(b.ID), xproto.GcGraphicsExposures, []uint32{0}).Check())
	b.must(xproto.CreatePixmapChecked(x.Conn, 24, b.next, xproto.Drawable(b.ID), side*cell, side*cell).Check())
	b.deal()
	return b
}

func (b *board) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// deal shows a new board that has a move and no run, and returns when it appeared.
func (b *board) deal() time.Time {
	grid := sdk.NewGrid(side, side)
	for len(rules.Swaps(grid)) == 0 || len(rules.Runs(grid)) > 0 {
		for i := range grid.Pieces {
			grid.Pieces[i] = 'A' + sdk.Piece(b.rand.IntN(len(colours)))
		}
	}
	conn, next := b.x.Conn, xproto.Drawable(b.next)
	xproto.ChangeGC(conn, b.pen, xproto.GcForeground, []uint32{0x303030})
	xproto.PolyFillRectangle(conn, next, b.pen, []xproto.Rectangle{{Width: side * cell, Height: side * cell}})
	for i, piece := range grid.Pieces {
		disc := xproto.Arc{X: int16(i%side*cell + 8), Y: int16(i/side*cell + 8), Width: cell - 16, Height: cell - 16, Angle2: 360 * 64}
		xproto.ChangeGC(conn, b.pen, xproto.GcForeground, []uint32{colours[piece-'A']})
		xproto.PolyFillArc(conn, next, b.pen, []xproto.Arc{disc})
	}
	b.must(xproto.CopyAreaChecked(conn, next, xproto.Drawable(b.ID), b.pen, 0, 0, margin, margin, side*cell, side*cell).Check())
	return time.Now()
}

func (b *board) play(args ...string) *testrig.Process {
	config := testrig.WriteFile(b.t, "discs.yaml", fmt.Sprintf(
		"game: match3\nsolver: classic\ndisplay: {window: discs}\ndelays: {settle: %v}\nmatch3: {confirm: 1m}\n", settle))
	return testrig.Start(b.t, b.x.Gridpilot(append([]string{"run", config}, args...)...))
}

// Each board is unlike what the rules predict, so the whole settling delay applies.
func TestRestToFirstPointerEvent(t *testing.T) {
	b := newBoard(t)
	b.play()
	awaitMove := func(n int) {
		testrig.Eventually(t, "a swap", func() bool {
			at, _ := b.x.Pointer()
			return len(b.Clicks()) > n && !at.In(b.Content().Inset(margin)) // it has parked
		})
	}
	awaitMove(0)
	var took []time.Duration
	for n := 1; n <= *moves; n++ {
		time.Sleep(100*time.Millisecond + time.Duration(b.rand.IntN(20000))*time.Microsecond) // the game's animation
		rest := b.deal()
		time.Sleep(2 * settle) // our own polling would be in the way
		awaitMove(n)
		motions := b.Motions()
		took = append(took, motions[slices.IndexFunc(motions, rest.Before)].Sub(rest)-settle)
	}
	if clicks := len(b.Clicks()); clicks != *moves+1 {
		t.Errorf("%d presses for %d boards", clicks, *moves+1)
	}
	slices.Sort(took)
	t.Logf("beyond the settling delay, in %d moves: least %v, median %v, nine in ten under %v", len(took), took[0], took[len(took)/2], took[len(took)*9/10])
}

func TestIdleProcessorTime(t *testing.T) {
	if *idle == 0 {
		t.Skip("give -idle")
	}
	b := newBoard(t)
	bot := b.play("--dry-run") // which shows a move, and waits for someone to make it
	bot.Expect("found")
	time.Sleep(3 * time.Second)
	ours, server := append(bot.Children(), bot.Cmd.Process.Pid), b.x.Process.Cmd.Process.Pid
	oursBefore, serverBefore := b.processorTime(ours...), b.processorTime(server)
	time.Sleep(*idle)
	share := func(used time.Duration) float64 { return 100 * used.Seconds() / idle.Seconds() }
	t.Logf("%d processes used %.1f%% of a core, and the X server %.1f%%", len(ours), share(b.processorTime(ours...)-oursBefore), share(b.processorTime(server)-serverBefore))
}

func (b *board) processorTime(ids ...int) (total time.Duration) {
	const tick, userTime = 10 * time.Millisecond, 11 // the field's place after the name, as in proc(5)
	for _, id := range ids {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
		b.must(err)
		_, rest, _ := strings.Cut(string(stat), ") ")
		for _, field := range strings.Fields(rest)[userTime:][:2] {
			ticks, err := strconv.Atoi(field)
			b.must(err)
			total += time.Duration(ticks) * tick
		}
	}
	return total
}
