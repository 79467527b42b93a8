package console

import (
	"errors"
	"image/color"
	"os"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
)

func playOneMove(c *Console) *Play {
	grid, _ := sdk.ParseGrid("AB ?A")
	p := c.Play()
	p.Watch(session.Shown{View: sdk.View{
		Grid: grid, Status: "swapping\n\x1b[2J", Moves: []sdk.Move{{Cells: []sdk.Cell{{X: 0, Y: 0}, {X: 1, Y: 0}}}},
		Kinds: []sdk.Kind{{Piece: 'A', Name: "red", Color: color.RGBA{R: 255}}, {Piece: 'B', Name: "blue", Color: color.RGBA{B: 255}}},
	}})
	p.Watch(session.Counted{Moves: 1, Total: session.Counts{Moves: 1}, Score: map[string]int{"level": 2, "score": 30}})
	return p
}

func TestAPipeGetsPlainLines(t *testing.T) {
	var out strings.Builder
	_ = playOneMove(New(&out, &out, false)).End(session.Summary{Game: "match3", End: sdk.Finished, Reason: "no move left", Counts: session.Counts{Moves: 1}, Seed: 7})
	want := "move 1: 0,0 1,0  (score 30, level 2)\n A  B\n ?  A\n\n A red  B blue  ? unknown\n" +
		"match3 ended (finished): no move left\n1 move, 0 misses in 0s; seed 7\n"
	if out.String() != want {
		t.Errorf("got\n%s", &out)
	}
}

func TestATerminalGetsAPanelBelowTheLog(t *testing.T) {
	var out strings.Builder
	c := New(&out, &out, false)
	c.tty, c.colour = os.Stdin, true
	p := playOneMove(c)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = true // the test draws, not the timer
	p.drawPanel()
	c.Printf("a line")

	before, after, _ := strings.Cut(out.String(), "a line\n")
	if !strings.Contains(before, "\x1b[4F") {
		t.Errorf("the panel's four lines were not erased first: %q", before)
	}
	for _, want := range []string{"[\x1b[38;5;196m●", "\x1b[38;5;21m■", `swapping \x1b[2J`, "score 30, level 2; moves 1, misses 0"} {
		if !strings.Contains(after, want) {
			t.Errorf("the panel lacks %q: %q", want, after)
		}
	}
}

type closedPipe struct{}

func (closedPipe) Write([]byte) (int, error) { return 0, errors.New("closed") }

func TestAClosedOutputIsNoticed(t *testing.T) {
	c := New(closedPipe{}, &strings.Builder{}, true)
	playOneMove(c)
	select {
	case <-c.Broken():
	default:
		t.Error("it went unnoticed")
	}
}

func TestLayersAreShown(t *testing.T) {
	grid := func(text string) sdk.Grid {
		g, _ := sdk.ParseGrid(text)
		return g
	}
	view := sdk.View{
		Grid: grid("#A 2*"), Kinds: []sdk.Kind{{Piece: 'A', Name: "red"}},
		Layers: sdk.Layers{sdk.Special: grid(".- .."), sdk.Cover: grid(".1 .."), sdk.Under: grid(".. ..")},
	}
	var out strings.Builder
	c := New(&out, &out, false)
	c.Board(view.Grid, view.Layers, view.Kinds)
	if want := " #  A\n 2  *\n\n A red  # wall\n\ncover:\n .  1\n .  .\n\nspecial:\n .  -\n .  .\n"; out.String() != want {
		t.Errorf("got\n%s", &out)
	}
	if got := c.boardLines(view, nil)[0]; got != " # 1A-" {
		t.Errorf("the panel's first row is %q", got)
	}
}
