package sdk_test

import (
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

func TestLayersSurviveTheTextForm(t *testing.T) {
	pos, err := sdk.ParsePosition("Special: .-. / o..\nABC\n#BA\n")
	if err != nil {
		t.Fatal(err)
	}
	special, err := pos.Layer(sdk.Special)
	if err != nil || special.String() != ".-.\no..\n" {
		t.Fatalf("special is %q, %v", special, err)
	}
	under, err := pos.Layer(sdk.Under)
	if err != nil || under.String() != "...\n...\n" {
		t.Fatalf("a layer that is left out is %q, %v", under, err)
	}
	pos.SetLayer(sdk.Cover, special)
	pos.SetLayer(sdk.Special, under)
	if got, want := pos.String(), "cover: .-./o..\nABC\n#BA\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLayerOfAnotherSizeIsRefused(t *testing.T) {
	pos, _ := sdk.ParsePosition("under: 11/22\nABC\nCBA\n")
	if _, err := pos.Layer(sdk.Under); err == nil || !strings.Contains(err.Error(), "under has 2 rows of 2") {
		t.Errorf("got %v", err)
	}
}

func TestMissingLayerHasNoMarks(t *testing.T) {
	jelly, _ := sdk.ParseGrid("1. .2")
	layers := sdk.Layers{sdk.Under: jelly, sdk.Cover: sdk.NewGrid(2, 2)}
	if under, special := layers.At(sdk.Under, sdk.Cell{X: 1, Y: 1}), layers.At(sdk.Special, sdk.Cell{}); under != '2' || special != sdk.Empty {
		t.Errorf("the marks are %q and %q", under, special)
	}
	clone := layers.Clone()
	if len(clone) != 1 || !clone.Equal(layers) || !layers.Equal(clone) {
		t.Errorf("the clone is %v", clone)
	}
	clone[sdk.Under].Set(sdk.Cell{}, sdk.Empty)
	if clone.Equal(layers) || layers.Equal(nil) || sdk.Layers(nil).Equal(layers) {
		t.Error("different marks are equal")
	}
}

func TestABoardBecomesAPosition(t *testing.T) {
	const text = "apples: 7/24\nmoves_left: 0\nunder: 1./.2\nAB\n#*\n"
	pos, _ := sdk.ParsePosition("rules: modern\ncover: ../..\n" + text)
	board, err := sdktest.BoardOf(pos)
	if got := board.Position().String(); err != nil || got != text || board.Readouts["apples"] != (sdk.Readout{Value: 7, Total: 24}) {
		t.Errorf("got %q and %v, %v", got, board.Readouts, err)
	}
	wait := sdk.Wait{Unlike: board.Grid}
	if !wait.Skips(board.Grid, board.Layers) {
		t.Error("layers count, though the wait does not ask for that")
	}
	wait.ByLayers = true
	if wait.Skips(board.Grid, board.Layers) || !wait.Skips(board.Grid, nil) {
		t.Error("layers do not count")
	}
}
