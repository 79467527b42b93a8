package odds

import (
	"errors"
	"math"
	"math/bits"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// smallField draws a field with up to 14 closed cells. Some of its numbers or flags may be wrong.
func smallField(t *rapid.T) rules.Field {
	cols, rows := rapid.IntRange(1, 6).Draw(t, "cols"), rapid.IntRange(2, 5).Draw(t, "rows")
	f := rules.Field{Grid: sdk.NewGrid(cols, rows)}
	mined, closed := map[sdk.Cell]bool{}, 0
	for i := range f.Pieces {
		switch state := rapid.IntRange(0, 9).Draw(t, "state"); {
		case state == 9:
			f.Pieces[i], mined[f.Cell(i)] = rules.Flagged, true
		case state < 6 && closed < 14:
			f.Pieces[i], mined[f.Cell(i)] = rules.Closed, state < 2
			closed++
		}
		if mined[f.Cell(i)] {
			f.Mines++
		}
	}
	for i, p := range f.Pieces {
		if p == sdk.Empty {
			f.Pieces[i] = rules.Number(len(slices.DeleteFunc(slices.Collect(f.Around(f.Cell(i))), func(c sdk.Cell) bool { return !mined[c] })))
		}
	}
	switch i := rapid.IntRange(0, len(f.Pieces)-1).Draw(t, "cell"); rapid.IntRange(0, 5).Draw(t, "fault") {
	case 4:
		f.Mines = i
	case 5:
		if rules.IsNumber(f.Pieces[i]) {
			f.Pieces[i] = rules.Number(rapid.IntRange(0, 4).Draw(t, "number"))
		}
	}
	return f
}

// enumerate returns the closed cells, and as their bits every layout that fits.
func enumerate(f rules.Field) (closed []sdk.Cell, layouts []uint64) {
	for i, p := range f.Pieces {
		if p == rules.Closed {
			closed = append(closed, f.Cell(i))
		}
	}
	for layout := range uint64(1) << len(closed) {
		fits := bits.OnesCount64(layout)+f.Count(rules.Flagged) == f.Mines
		for i := 0; i < len(f.Pieces) && fits; i++ {
			mines := 0
			for c := range f.Around(f.Cell(i)) {
				if at := slices.Index(closed, c); f.At(c) == rules.Flagged || at >= 0 && layout>>at&1 == 1 {
					mines++
				}
			}
			fits = !rules.IsNumber(f.Pieces[i]) || f.Pieces[i] == rules.Number(mines)
		}
		if fits {
			layouts = append(layouts, layout)
		}
	}
	return closed, layouts
}

func TestChancesAreThoseOfEnumeration(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		f := smallField(t)
		closed, layouts := enumerate(f)
		b := New(f)
		count, err := b.Count(math.MaxInt)
		if len(layouts) == 0 {
			if !errors.Is(err, rules.ErrImpossible) {
				t.Fatalf("%v: got %v for an impossible field", f.Position(), err)
			}
			return
		}
		if err != nil || math.Abs(math.Exp(count.Log)/float64(len(layouts))-1) > 1e-9 {
			t.Fatalf("%v: %v layouts and %v, want %d", f.Position(), math.Exp(count.Log), err, len(layouts))
		}
		listed := count.Layouts(b.Cells(Unknown))
		if slices.Sort(listed); len(slices.Compact(listed)) != len(layouts) {
			t.Fatalf("%v: %d layouts are listed, want %d", f.Position(), len(listed), len(layouts))
		}
		exact, rough := Risks(f, math.MaxInt), Risks(f, 0)
		for i, c := range closed {
			mined := len(slices.DeleteFunc(slices.Clone(layouts), func(l uint64) bool { return l>>i&1 == 0 }))
			want := float64(mined) / float64(len(layouts))
			certain := want == 0 || want == 1
			if math.Abs(exact[c]-want) > 1e-9 || certain && exact[c] != want {
				t.Fatalf("%v: %v has the chance %v, want %v", f.Position(), c, exact[c], want)
			}
			if (rough[c] == 0 || rough[c] == 1) && rough[c] != want {
				t.Fatalf("%v: with no time, %v is called certain at %v, but has %v", f.Position(), c, rough[c], want)
			}
		}
	})
}

func TestUndoTakesBackSuppositions(t *testing.T) {
	b := New(rules.NewGame(5, 4, 4, false, 1).Field)
	before, _ := b.Count(math.MaxInt)
	mark, sum := b.Mark(), 0.0
	for mines := range 4 {
		b.Reveal(b.Cell(sdk.Cell{}), mines)
		after, _ := b.Count(math.MaxInt)
		sum += math.Exp(after.Log - before.Log)
		b.Undo(mark)
	}
	if math.Abs(sum-0.8) > 1e-9 {
		t.Errorf("the corner's numbers have the chance %v together, want its safety of 0.8", sum)
	}
}

// A number in every other cell of every other row ties the whole field into one web.
func TestATangledFieldGetsSoundEstimates(t *testing.T) {
	game := rules.NewGame(rules.MaxSide, rules.MaxSide, 3000, false, 1)
	for i := range game.Pieces {
		if c := game.Cell(i); c.X%2 == 0 && c.Y%2 == 0 && !game.Mined(c) {
			game.Open(c)
		}
	}
	b := New(game.Field)
	a, err := b.Analyse(Work(50 * time.Millisecond))
	if err != nil || a.Exact {
		t.Fatalf("exact: %t, with %v", a.Exact, err)
	}
	for i, p := range game.Pieces {
		c := game.Cell(i)
		if risk := a.Risks[b.Cell(c)]; p == rules.Closed && (!(risk >= 0 && risk <= 1) || risk == 0 && game.Mined(c) || risk == 1 && !game.Mined(c)) {
			t.Fatalf("%v has the chance %v, and mined is %t", c, risk, game.Mined(c))
		}
	}
}

// The counts of a long frontier are far beyond the range of floats.
func TestChancesOnALargeFieldSumToItsMines(t *testing.T) {
	game := rules.NewGame(rules.MaxSide, rules.MaxSide, 2500, false, 1)
	for i := range game.Pieces {
		if c := game.Cell(i); c.Y%4 == 0 && !game.Mined(c) && c.X%25 != 24 {
			game.Open(c)
		}
	}
	sum := 0.0
	for _, risk := range Risks(game.Field, math.MaxInt) {
		sum += risk
	}
	if !(math.Abs(sum-2500) < 1e-6) {
		t.Errorf("the chances sum to %v", sum)
	}
}
