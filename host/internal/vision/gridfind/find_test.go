package gridfind_test

import (
	"image"
	"image/draw"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/board/screentest"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
	"github.com/gridpilot/gridpilot/sdk"
)

// Seeds of small screens with a board of tiles, and with stones on crossings.
const tilesSeed, otherTilesSeed, stonesSeed = 57, 6, 59

func TestADesktopHasNoBoard(t *testing.T) {
	pictures := []*image.RGBA{{}, image.NewRGBA(image.Rect(0, 0, 1, 1)), image.NewRGBA(image.Rect(0, 0, 500, 29))}
	for seed := range uint64(4) {
		pictures = append(pictures, visiontest.Desktop(seed, 640, 480))
	}
	for i, picture := range pictures {
		for _, looks := range []sdk.Looks{visiontest.Tiles, visiontest.Stones} {
			if found := gridfind.Find(picture, looks); len(found) > 0 {
				t.Errorf("picture %d: found %v", i, found)
			}
		}
	}
}

func TestTwoBoardsInAPictureThatStartsAnywhere(t *testing.T) {
	picture, at := image.NewRGBA(image.Rect(-200, 50, 300, 350)), image.Pt(-180, 90)
	var want []vision.Layout
	for _, seed := range []uint64{tilesSeed, otherTilesSeed} {
		set := visiontest.Generate(seed)
		from := set.Layout.Region
		set.Layout.Region = from.Sub(from.Min).Add(at)
		draw.Draw(picture, set.Layout.Region, set.Lessons[0].Picture, from.Min, draw.Src)
		want, at = append(want, set.Layout), at.Add(image.Pt(230, 7))
	}
	found := gridfind.Find(picture, visiontest.Tiles)
	if len(found) != 2 || !visiontest.SameGrid(found[0].Layout, want[0]) || !visiontest.SameGrid(found[1].Layout, want[1]) {
		t.Errorf("found %v, want %v with the larger first", found, want)
	}
}

func TestSnap(t *testing.T) {
	for _, seed := range []uint64{otherTilesSeed, stonesSeed} {
		set := visiontest.Generate(seed)
		picture, want := set.Lessons[len(set.Lessons)-1].Picture, set.Layout
		loose := want.Region.Inset(-7).Add(image.Pt(9, -6))
		for name, c := range map[string]struct {
			rough vision.Layout
			ok    bool
		}{
			"a loose region":      {vision.Layout{Region: loose, Rows: want.Rows, Cols: want.Cols}, true},
			"only a region":       {vision.Layout{Region: loose}, true},
			"only the size":       {vision.Layout{Rows: want.Rows, Cols: want.Cols}, true},
			"the wrong size":      {vision.Layout{Region: loose, Rows: want.Rows + 3, Cols: want.Cols}, false},
			"a region off screen": {vision.Layout{Region: loose.Add(image.Pt(5000, 0))}, false},
		} {
			if got, ok := gridfind.Snap(picture, c.rough, set.Looks); ok != c.ok || ok && !visiontest.SameGrid(got, want) {
				t.Errorf("%s, %s: got %v and %v", set.Name, name, got, ok)
			}
		}
	}
}

func TestOnlyStonesSettleWhereStonesGo(t *testing.T) {
	set := visiontest.Generate(stonesSeed)
	for i, guessed := range []bool{true, false} {
		if found := gridfind.Find(set.Lessons[i].Picture, set.Looks); len(found) != 1 || found[0].Guessed != guessed {
			t.Errorf("picture %d: found %v", i+1, found)
		}
	}
}

// BenchmarkFindAt4K looks for a small board on a large, cluttered screen.
func BenchmarkFindAt4K(b *testing.B) {
	picture, game := visiontest.Desktop(1, 3840, 2160), visiontest.Generate(0).Lessons[0].Picture
	draw.Draw(picture, game.Rect.Add(image.Pt(2000, 900)), game, image.Point{}, draw.Src)
	for b.Loop() {
		if len(gridfind.Find(picture, visiontest.Tiles)) == 0 {
			b.Fatal("no board found")
		}
	}
}

func TestWhatACoverLeavesIsNoBoard(t *testing.T) {
	for _, seed := range []uint64{otherTilesSeed, stonesSeed} {
		set := visiontest.Generate(seed)
		picture, cover := set.Lessons[len(set.Lessons)-1].Picture, set.Layout.Region.Inset(-20)
		cut := set.Layout.Cell(sdk.Cell{X: set.Layout.Cols * 2 / 3})
		cover.Min.X = cut.Min.X + cut.Dx()*2/5
		if set.Looks.Empty {
			cover.Min.X = cut.Max.X // stones stand on the lines, so this is halfway between two
		}
		draw.Draw(picture, cover, image.White, image.Point{}, draw.Src)
		if found := gridfind.Find(picture, set.Looks); len(found) > 0 && !found[0].Cut {
			t.Errorf("%s: found %v", set.Name, found)
		}
	}
}

// In these deals an outer row or column is nearly all of one kind, as a board's frame would be.
func TestAnEdgeOfFewKindsBelongsToTheBoard(t *testing.T) {
	for _, seed := range []uint64{34, 38, 147} {
		screen := screentest.New()
		screen.Change(func(s *screentest.State) { s.Grid = screentest.Deal(seed) })
		picture, err := screen.Capture(t.Context(), screen.Now().Game().Content)
		if err != nil {
			t.Fatal(err)
		}
		if found := gridfind.Find(picture, screentest.Looks); len(found) != 1 || !visiontest.SameGrid(found[0].Layout, screen.Now().Layout()) {
			t.Errorf("%d: found %v in\n%v", seed, found, screentest.Deal(seed))
		}
	}
}
