package nnue

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search/board"
)

func scattered(t *rapid.T, b *board.Board) {
	for range rapid.IntRange(1, 40).Draw(t, "stones") {
		b.Play(rapid.SampledFrom(b.AppendEmpty(nil)).Draw(t, "point"))
	}
}

var format = board.Format{Cols: 13, Rows: 13}

func TestAssemblyAgreesWithPlainGo(t *testing.T) {
	net := Fitted()
	property.Check(t, func(t *rapid.T) {
		b := board.New(format)
		scattered(t, b)
		var got, want pool
		for n := 1; n <= b.Stones(); n++ {
			update(&got, &got, &net.lines, b.Changes(n))
			updateGo(&want, &want, &net.lines, b.Changes(n))
		}
		if got != want {
			t.Fatalf("pool %v, want %v", got, want)
		}
		if got, want := forward(&net.head, &got[1], &got[0]), forwardGo(&net.head, &got[1], &got[0]); got != want {
			t.Fatalf("value %d, want %d", got, want)
		}
		moves := b.AppendEmpty(nil)
		gotRanks, wantRanks := make([]int32, len(moves)), make([]int32, len(moves))
		project(gotRanks, moves, b.Shapes(), &net.lines, int(b.Side()), &net.points[0])
		projectGo(wantRanks, moves, b.Shapes(), &net.lines, int(b.Side()), &net.points[0])
		if !slices.Equal(gotRanks, wantRanks) {
			t.Fatalf("ranks %v, want %v", gotRanks, wantRanks)
		}
	})
}

func TestValueDependsOnThePositionAlone(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		b := board.New(format)
		used := NewEvaluator(Fitted(), b)
		scattered(t, b)
		used.Value()
		for range rapid.IntRange(0, b.Stones()).Draw(t, "taken back") {
			b.Undo()
		}
		scattered(t, b)

		turned := board.New(format)
		for n := b.Stones() - 1; n >= 0; n-- {
			x, y := b.Last(n).XY()
			turned.Place(board.Colour((b.Stones()-n)%2), board.At(format.Rows-1-y, x))
		}
		if got, want := used.Value(), NewEvaluator(Fitted(), turned).Value(); got != want {
			t.Fatalf("value %d, but %d on a fresh board that is turned, with the colours swapped", got, want)
		}
	})
}

func TestWeightsFileRoundTrips(t *testing.T) {
	var w Weights
	if err := w.UnmarshalBinary(fitted); err != nil {
		t.Fatal(err)
	}
	if again, err := w.MarshalBinary(); err != nil || !bytes.Equal(again, fitted) {
		t.Errorf("the file changed on its way through Weights: %v", err)
	}
	if w.UnmarshalBinary(fitted[:len(fitted)-1]) == nil || w.UnmarshalBinary(fitted[1:]) == nil {
		t.Error("a damaged file was accepted")
	}
}
