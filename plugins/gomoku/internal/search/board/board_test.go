package board

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

var (
	stoneOf = [2]rules.Stone{rules.Black, rules.White}
	ruleOf  = [3]rules.Rule{rules.Freestyle, rules.Standard, rules.Renju}
)

func cellOf(p Point) sdk.Cell {
	x, y := p.XY()
	return sdk.Cell{X: x, Y: y}
}

// crowded draws a board with a dense patch of stones anywhere on it, and no five.
func crowded(t *rapid.T) (*Board, *rules.Board) {
	side := rapid.IntRange(5, MaxSize)
	f := Format{side.Draw(t, "cols"), side.Draw(t, "rows"), Rule(rapid.IntRange(0, 2).Draw(t, "rule"))}
	b := New(f)
	truth, err := rules.NewBoard(ruleOf[f.Rule], f.Cols, f.Rows)
	if err != nil {
		t.Fatal(err)
	}
	left, top := rapid.IntRange(0, f.Cols-5).Draw(t, "left"), rapid.IntRange(0, f.Rows-5).Draw(t, "top")
	mostly := Colour(rapid.IntRange(0, 1).Draw(t, "mostly"))
	for _, n := range rapid.Permutation(numbersBelow(81)).Draw(t, "points")[:rapid.IntRange(8, 40).Draw(t, "stones")] {
		p, c := At(left+n%9, top+n/9), mostly
		if b.Stones()%4 == 3 {
			c = c.Other()
		}
		if b.IsEmpty(p) && !truth.Wins(cellOf(p), stoneOf[c]) {
			b.Place(c, p)
			truth.Set(cellOf(p), stoneOf[c])
		}
	}
	return b, &truth
}

func numbersBelow(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

func TestFivesAndFoulsAgreeWithTheRules(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		b, truth := crowded(t)
		for c := range White + 1 {
			var fives []Point
			for _, p := range b.AppendEmpty(nil) {
				if truth.Wins(cellOf(p), stoneOf[c]) {
					fives = append(fives, p)
				}
				if got, want := b.Forbidden(c, p), truth.Check(cellOf(p), stoneOf[c]) != nil; got != want {
					t.Fatalf("forbidden at %v for %v: %v, want %v\n%v", cellOf(p), stoneOf[c], got, want, truth.Grid())
				}
			}
			got := b.AppendThreats(nil, c, Five)
			slices.Sort(got)
			slices.Sort(fives)
			if !slices.Equal(got, fives) || b.Count(c, Five) != len(fives) {
				t.Fatalf("fives of %v: %v, counted %d, want %v\n%v", stoneOf[c], got, b.Count(c, Five), fives, truth.Grid())
			}
		}
	})
}

func TestFoursMakeTheFivePointsThatTheyPromise(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		b, truth := crowded(t)
		for c := range White + 1 {
			for _, p := range b.AppendEmpty(nil) {
				if b.Count(c, Five) > 0 || b.Forbidden(c, p) {
					continue
				}
				threats := b.Threats(c, p)
				b.Place(c, p)
				fives := b.Count(c, Five)
				b.Undo()
				if (threats&Four != 0) != (fives > 0) || threats&maybeFoul == 0 && (threats&Winning != 0) != (fives > 1) {
					t.Fatalf("%v at %v has threats %07b and makes %d five points\n%v", stoneOf[c], cellOf(p), threats, fives, truth.Grid())
				}
			}
		}
	})
}

func TestDefencesLeaveOutNoMoveThatHolds(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		b, truth := crowded(t)
		for me := range White + 1 {
			opponent := me.Other()
			if b.Count(opponent, Winning) == 0 || b.Count(me, Five)+b.Count(opponent, Five) > 0 {
				continue
			}
			b.SetSide(me)
			defences := b.AppendDefences(nil)
			for _, p := range b.AppendEmpty(nil) {
				if slices.Contains(defences, p) || b.Forbidden(me, p) {
					continue
				}
				b.Play(p)
				if b.Count(opponent, Winning) == 0 || b.Count(me, Five) > 0 {
					t.Fatalf("%v holds at %v\n%v", stoneOf[me], cellOf(p), truth.Grid())
				}
				b.Undo()
			}
		}
	})
}

func TestWhiteDefendsOnAPointForbiddenToBlack(t *testing.T) {
	b := New(Format{9, 5, Renju})
	for _, x := range []int{2, 4, 5, 8} {
		b.Place(Black, At(x, 3))
	}
	if p, defences := At(6, 3), b.AppendDefences(nil); !b.Forbidden(Black, p) || !slices.Contains(defences, p) {
		t.Errorf("%v is not among %v", p, defences)
	}
}

func TestOrderOfStonesLeavesNoTrace(t *testing.T) {
	same := func(a, b *Board) bool {
		return a.patterns == b.patterns && a.fouls == b.fouls &&
			a.shapes == b.shapes && a.threats == b.threats && a.counts == b.counts && a.lines == b.lines && a.Hash() == b.Hash()
	}
	property.Check(t, func(t *rapid.T) {
		b, truth := crowded(t)
		again := New(b.Format)
		for c, stone := range truth.All() {
			if stone != rules.None {
				again.Place(Colour(slices.Index(stoneOf[:], stone)), At(c.X, c.Y))
			}
		}
		again.SetSide(b.Side())
		if !same(b, again) {
			t.Fatal("the same stones in another order give another board")
		}
		again.CopyFrom(b)
		if !same(b, again) {
			t.Fatal("a copy differs")
		}
		b.Clear()
		if !same(b, New(b.Format)) {
			t.Fatal("taking back every stone does not give the empty board")
		}
	})
}

func TestPatternsSayWhatLiesOnEachLine(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		b, truth := crowded(t)
		// The same stones, turned upside down and with the colours swapped.
		other := New(b.Format)
		for c, stone := range truth.All() {
			if stone != rules.None {
				other.Place(Colour(slices.Index(stoneOf[:], stone)).Other(), At(b.Cols-1-c.X, b.Rows-1-c.Y))
			}
		}
		for _, p := range b.AppendEmpty(nil) {
			x, y := p.XY()
			for dir, pattern := range b.Patterns()[p] {
				if got := other.Patterns()[At(b.Cols-1-x, b.Rows-1-y)][dir]; got != pattern.Swapped() {
					t.Fatalf("line %d at %v is pattern %d when turned, want %d", dir, cellOf(p), got, pattern.Swapped())
				}
				for c := range White + 1 {
					if pattern.Shape(b.Rule, c) != b.shapes[p].along(dir, c) || pattern.Shape(Freestyle, c) != pattern.Short().Shape(Freestyle, c) {
						t.Fatalf("line %d at %v has other shapes than its pattern %d", dir, cellOf(p), pattern)
					}
				}
			}
		}
	})
}
