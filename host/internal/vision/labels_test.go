package vision_test

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

var (
	labelled = flag.String("labelled", "", "a folder of testN.png from 1 on, each with its position in testN.txt")
	heldOut  = flag.Bool("held-out", false, "teach the odd pictures and read the even ones; by default each odd one is read after teaching the other odd ones")
)

// An example is a picture with its truth.
type example struct {
	name    string
	picture *image.RGBA
	layout  vision.Layout
	truth   sdk.Position
}

func teachAll(t testing.TB, model *vision.Model, examples ...example) *vision.Model {
	t.Helper()
	for _, e := range examples {
		var palette []vision.Swatch
		if model != nil {
			palette = model.Palette()
		}
		model = must(t)(vision.Label(model, palette, e.picture, e.layout, e.truth))
	}
	return model
}

// A tally counts cells: pieces of some kind, and those right in kind, special and cover; cells read
// as a kind that they are not; and all cells but walls, and those right in piece and in floor.
type tally struct {
	pieces, right, misnamed, cells, rightCells, rightFloors int
	faults                                                  []string
}

func (s *tally) read(t testing.TB, model *vision.Model, e example) {
	reading := newReader(t, model.Palette(), model).Read(e.picture, e.layout)
	truth := sdk.Layers{}
	for _, layer := range []sdk.Layer{sdk.Special, sdk.Cover, sdk.Under} {
		truth[layer], _ = e.truth.Layer(layer)
	}
	isKind := func(p sdk.Piece) bool { return p >= 'A' && p <= 'Z' }
	count := func(n *int, counts bool) {
		if counts {
			*n++
		}
	}
	for i, piece := range e.truth.Grid.Pieces {
		cell := sdk.Cell{X: i % e.layout.Cols, Y: i / e.layout.Cols}
		spell := func(p sdk.Piece, l sdk.Layers) string {
			return string([]sdk.Piece{p, l.At(sdk.Special, cell), l.At(sdk.Cover, cell)})
		}
		read := reading.Grid.Pieces[i]
		got, want := spell(read, reading.Layers), spell(piece, truth)
		count(&s.pieces, isKind(piece))
		count(&s.right, isKind(piece) && got == want)
		count(&s.misnamed, isKind(read) && read != piece)
		count(&s.cells, piece != sdk.Wall)
		count(&s.rightCells, piece != sdk.Wall && read == piece)
		count(&s.rightFloors, isKind(piece) && reading.Layers.At(sdk.Under, cell) == truth.At(sdk.Under, cell))
		if got != want && (isKind(piece) || isKind(read)) {
			s.faults = append(s.faults, fmt.Sprintf("%s:%v:%s>%s", e.name, cell, want, got))
		}
	}
}

func (s *tally) String() string {
	return fmt.Sprintf("%d of %d pieces right, %d on the right floor; %d cells misnamed as a kind; %d of all %d cells hold the right piece",
		s.right, s.pieces, s.rightFloors, s.misnamed, s.rightCells, s.cells)
}

func loadLabelled(t *testing.T, first int) (examples []example) {
	for n := first; ; n += 2 {
		stem := filepath.Join(*labelled, fmt.Sprint("test", n))
		text, err := os.ReadFile(stem + ".txt")
		if err != nil {
			return examples
		}
		e := example{name: fmt.Sprint(n), picture: visiontest.Open(t, stem+".png")}
		if e.truth, err = sdk.ParsePosition(string(text)); err != nil {
			t.Fatal(err)
		}
		found := false
		if e.layout, found = gridfind.Place(e.picture, e.truth.Grid, visiontest.Tiles); !found {
			t.Errorf("%s: the labels fit no board", stem)
			continue
		}
		examples = append(examples, e)
	}
}

func TestLabelledScreenshots(t *testing.T) {
	if *labelled == "" {
		t.Skip("name a folder of labelled pictures with -labelled")
	}
	var s tally
	odd := loadLabelled(t, 1)
	if *heldOut {
		model := teachAll(t, nil, odd...)
		for _, e := range loadLabelled(t, 2) {
			s.read(t, model, e)
		}
	} else {
		for i, e := range odd {
			s.read(t, teachAll(t, teachAll(t, nil, odd[:i]...), odd[i+1:]...), e)
		}
		t.Log(s.faults)
	}
	t.Log(&s)
	if 100*s.right < 98*s.pieces || s.misnamed > 5 {
		t.Error("want at least 98% of the pieces right, and at most 5 cells misnamed")
	}
}
