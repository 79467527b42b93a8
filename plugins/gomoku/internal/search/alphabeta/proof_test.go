package alphabeta

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/nnue"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

var endgames = flag.Int("endgames", 150, "positions a rule in TestProofsHoldAgainstExhaustiveSearch")

// An exhaustive search knows only package rules, and tries every legal move.
type exhaustive struct {
	board rules.Board
	empty []sdk.Cell
	known map[question]bool
}

type question struct {
	stones uint64
	plies  int
}

func (x *exhaustive) legal(c sdk.Cell, side rules.Stone) bool { return x.board.Check(c, side) == nil }

// after asks a question with a stone on the ith of the points that were empty at the start.
func (x *exhaustive) after(i int, side rules.Stone, q question, ask func(rules.Stone, question) bool) bool {
	x.board.Set(x.empty[i], side)
	defer x.board.Set(x.empty[i], rules.None)
	return ask(side.Other(), question{q.stones | uint64(side)<<(2*i), q.plies - 1})
}

func (x *exhaustive) hasFive(side rules.Stone) bool {
	for _, c := range x.empty {
		if x.board.At(c) == rules.None && x.board.Wins(c, side) {
			return true
		}
	}
	return false
}

// wins reports whether the mover can force a five within q.plies.
func (x *exhaustive) wins(side rules.Stone, q question) bool {
	won, ok := x.known[q]
	if !ok {
		won = x.hasFive(side)
		for i := 0; i < len(x.empty) && !won && q.plies >= 3; i++ {
			won = x.legal(x.empty[i], side) && x.after(i, side, q, x.loses)
		}
		x.known[q] = won
	}
	return won
}

// loses reports whether the mover has a move, and each lets the opponent win within q.plies.
func (x *exhaustive) loses(side rules.Stone, q question) bool {
	if x.hasFive(side) {
		return false
	}
	moved := false
	for i, c := range x.empty {
		if x.legal(c, side) {
			moved = true
			if !x.after(i, side, q, x.wins) {
				return false
			}
		}
	}
	return moved
}

// endgame fills a small board, but for some points, with stones that make no four.
func endgame(random *rand.Rand, rule board.Rule, empty int) (*board.Board, *exhaustive) {
	for {
		f := board.Format{Cols: 6 + random.IntN(2), Rows: 6 + random.IntN(2), Rule: rule}
		b, x := board.New(f), &exhaustive{known: map[question]bool{}}
		x.board, _ = rules.NewBoard([]rules.Rule{rules.Freestyle, rules.Standard, rules.Renju}[rule], f.Cols, f.Rows)
		for _, n := range random.Perm(f.Area()) {
			cell, p, c := sdk.Cell{X: n % f.Cols, Y: n / f.Cols}, board.At(n%f.Cols, n/f.Cols), board.Colour(random.IntN(2))
			if b.Threats(c, p)&board.Four != 0 || b.Stones() == f.Area()-empty {
				x.empty = append(x.empty, cell)
				continue
			}
			b.Place(c, p)
			x.board.Set(cell, rules.Black+rules.Stone(c))
		}
		if len(x.empty) == empty && b.Count(board.Black, board.Four) > 1 && b.Count(board.White, board.Four) > 1 {
			b.SetSide(board.Colour(random.IntN(2)))
			return b, x
		}
	}
}

func TestProofsHoldAgainstExhaustiveSearch(t *testing.T) {
	for _, threads := range []int{1, 3} {
		t.Run(fmt.Sprint(threads, " threads"), func(t *testing.T) { checkProofs(t, threads) })
	}
}

func checkProofs(t *testing.T, threads int) {
	engine := New(Options{Network: nnue.Fitted(), Margins: Fitted, Threads: threads, TableBytes: 1 << 16})
	long := 0
	random := rand.New(rand.NewPCG(1, 0))
	for range *endgames {
		for rule := range board.Renju + 1 {
			b, x := endgame(random, rule, 9+random.IntN(6))
			engine.ClearTable(0)
			best := engine.Search(t.Context(), b, Limits{Nodes: 1 + random.Int64N(1500), ForcedNodes: 3000}, nil).Choices[0]
			side, plies := rules.Black+rules.Stone(b.Side()), WinIn(best.Score)
			if plies >= 5 {
				long++
			}
			holds := plies == 0 || plies < 0 && x.loses(side, question{plies: -plies})
			for i, c := range x.empty {
				if plies > 0 && board.At(c.X, c.Y) == best.Point {
					holds = x.board.Wins(c, side) || x.legal(c, side) && x.after(i, side, question{plies: plies}, x.loses)
				}
			}
			if !holds {
				t.Fatalf("%v under %v claims %d plies with point %d\n%v", side, x.board.Rule(), plies, best.Point, x.board.Grid())
			}
		}
	}
	t.Logf("%d wins of five plies or more", long)
	if long == 0 {
		t.Error("that proves nothing")
	}
}

func TestAStoppedSearchPlaysTheMoveThatHoldsOutLongest(t *testing.T) {
	lostIn := func(plies int) int { return -win + plies }
	for name, c := range map[string]struct {
		scores []int
		point  board.Point
		plies  int
	}{
		"the best holds":            {[]int{-50, 20, lostIn(4)}, 0, 0},
		"the best was just refuted": {[]int{lostIn(6), lostIn(8), 20}, 2, 0},
		"the best loses sooner now": {[]int{lostIn(6), lostIn(4), lostIn(10), lostIn(8)}, 2, -10},
		"all lose alike":            {[]int{lostIn(6), lostIn(6)}, 0, -6},
	} {
		var w worker
		for i, score := range c.scores {
			w.rootMoves = append(w.rootMoves, Choice{Point: board.Point(i), Score: score})
		}
		w.replaceRefuted()
		if best := w.rootMoves[0]; best.Point != c.point || WinIn(best.Score) != c.plies {
			t.Errorf("%s: got point %d and %d plies, want %d and %d", name, best.Point, WinIn(best.Score), c.point, c.plies)
		}
	}
}

func TestSearchDoesNotAllocate(t *testing.T) {
	engine := New(Options{Network: nnue.Fitted(), Margins: Fitted, Threads: 1, TableBytes: 1 << 20})
	b := board.New(board.Format{Cols: 15, Rows: 15, Rule: board.Renju})
	for _, p := range []board.Point{board.At(7, 7), board.At(8, 6), board.At(9, 8)} {
		b.Play(p)
	}
	if n := testing.AllocsPerRun(2, func() { engine.Search(context.Background(), b, Limits{Nodes: 20_000}, nil) }); n > 0 {
		t.Errorf("%v allocations a search", n)
	}
}
