package nnue

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

func scattered(t *rapid.T, b *board.Board) {
	for range rapid.IntRange(1, min(60, b.Area()/3)).Draw(t, "stones") {
		b.Play(rapid.SampledFrom(b.AppendEmpty(nil)).Draw(t, "point"))
	}
}

func takeBackSome(t *rapid.T, b *board.Board) {
	for range rapid.IntRange(0, b.Stones()).Draw(t, "taken back") {
		b.Undo()
	}
}

func anyFormat(t *rapid.T) board.Format {
	side := rapid.IntRange(5, board.MaxSize)
	return board.Format{Cols: side.Draw(t, "cols"), Rows: side.Draw(t, "rows"), Rule: board.Rule(rapid.IntRange(0, 2).Draw(t, "rule"))}
}

func ranksOf(e *Evaluator) []int32 {
	moves := e.board.AppendEmpty(nil)
	ranks := make([]int32, len(moves))
	e.Rank(ranks, moves)
	return ranks
}

// extreme returns a network whose sums overflow and saturate.
func extreme() *Network {
	w := FittedWeights()
	for shapes := range w.Shapes {
		for i := range w.Shapes[shapes] {
			w.Shapes[shapes][i] *= 50
		}
	}
	return NewNetwork(w)
}

func TestVectorKernelsAgreeWithPlainGo(t *testing.T) {
	networks := []*Network{Fitted(), extreme()}
	property.Check(t, func(t *rapid.T) {
		net, b := networks[rapid.IntRange(0, 1).Draw(t, "network")], board.New(anyFormat(t))
		got, want := NewEvaluator(net, b), NewEvaluator(net, b)
		want.kernels = plainKernels
		for range 2 {
			takeBackSome(t, b)
			scattered(t, b)
			if got, want := got.Value(), want.Value(); got != want {
				t.Fatalf("value %d, want %d", got, want)
			}
			if got, want := ranksOf(got), ranksOf(want); !slices.Equal(got, want) {
				t.Fatalf("ranks %v, want %v", got, want)
			}
			if got.field != want.field || got.regions != want.regions || got.pool != want.pool {
				t.Fatal("the features differ")
			}
		}
	})
}

func TestAnswersDoNotDependOnEarlierPositions(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		b := board.New(anyFormat(t))
		used := NewEvaluator(Fitted(), b)
		for range 3 {
			takeBackSome(t, b)
			scattered(t, b)
			used.Value()
		}
		if fresh := NewEvaluator(Fitted(), b); used.Value() != fresh.Value() || !slices.Equal(ranksOf(used), ranksOf(fresh)) {
			t.Fatalf("value %d, but %d when fresh, or else the ranks differ", used.Value(), fresh.Value())
		}
	})
}

func TestValueIsAlikeWhenTurnedWithTheColoursSwapped(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		side := rapid.SampledFrom([]int{15, 20}).Draw(t, "side")
		format := board.Format{Cols: side, Rows: side, Rule: board.Rule(rapid.IntRange(0, 1).Draw(t, "rule"))}
		b, turned := board.New(format), board.New(format)
		scattered(t, b)
		for n := b.Stones() - 1; n >= 0; n-- {
			x, y := b.Last(n).XY()
			turned.Place(board.Colour((b.Stones()-n)%2), board.At(side-1-y, x))
		}
		if got, want := NewEvaluator(Fitted(), turned).Value(), NewEvaluator(Fitted(), b).Value(); got != want {
			t.Fatalf("value %d, want %d", got, want)
		}
	})
}

func TestKnowsThatTwoThreesAreForbiddenInRenju(t *testing.T) {
	// Black is to move, and h8 would make two open threes.
	value := func(rule board.Rule) int {
		b := board.New(board.Format{Cols: 15, Rows: 15, Rule: rule})
		for i, p := range []board.Point{board.At(4, 7), board.At(5, 7), board.At(7, 9), board.At(7, 10)} {
			b.Place(board.Black, p)
			b.Place(board.White, []board.Point{board.At(5, 8), board.At(6, 9), board.At(4, 6), board.At(8, 10)}[i])
		}
		return NewEvaluator(Fitted(), b).Value()
	}
	if free, renju := value(board.Freestyle), value(board.Renju); renju > free-Logit {
		t.Errorf("%d under renju, and %d in freestyle", renju, free)
	}
}

func TestWeightsFile(t *testing.T) {
	if again, err := FittedWeights().MarshalBinary(); err != nil || !bytes.Equal(again, fitted) {
		t.Errorf("the file changed on its way through Weights: %v", err)
	}
	for cause, data := range map[string][]byte{
		"not a weights file":  fitted[1:],
		"its dimensions need": fitted[:len(fitted)-1],
		"width 64":            bytes.Replace(fitted, []byte("width 32"), []byte("width 64"), 1),
	} {
		if err := new(Weights).UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func FuzzWeightsFile(f *testing.F) {
	f.Add(fitted[:200])
	f.Fuzz(func(t *testing.T, data []byte) {
		if new(Weights).UnmarshalBinary(data) == nil && len(data) != len(fitted) {
			t.Errorf("%d bytes passed for weights", len(data))
		}
	})
}
