package gridfind_test

import (
	"flag"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
)

var boxes = flag.String("boxes", "", `a folder with images/*/NAME.png, and labels/*/NAME.txt that give each cell a YOLO box of class 0`)

// boxedLayout returns the rectangle around the boxes of class 0, which are a little larger than cells.
func boxedLayout(t *testing.T, path string, size image.Point, like vision.Layout) vision.Layout {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var middles image.Rectangle
	for line := range strings.Lines(string(text)) {
		var class int
		var x, y float64
		if _, err := fmt.Sscan(line, &class, &x, &y); err == nil && class == 0 {
			at := image.Pt(int(x*float64(size.X)), int(y*float64(size.Y)))
			middles = middles.Union(image.Rectangle{Min: at, Max: at.Add(image.Pt(1, 1))})
		}
	}
	cell := image.Pt(like.Region.Dx()/like.Cols, like.Region.Dy()/like.Rows)
	region := image.Rectangle{Min: middles.Min.Sub(cell.Div(2)), Max: middles.Max.Add(cell.Div(2))}
	return vision.Layout{Region: region, Cols: (region.Dx() + cell.X/2) / cell.X, Rows: (region.Dy() + cell.Y/2) / cell.Y}
}

func TestBoxedBoards(t *testing.T) {
	if *boxes == "" {
		t.Skip("name a folder of labelled pictures with -boxes")
	}
	paths, _ := filepath.Glob(filepath.Join(*boxes, "images", "*", "*.png"))
	var counts [misread + 1]int
	for _, path := range paths {
		picture := visiontest.Open(t, path)
		found := gridfind.Find(picture, visiontest.Tiles)
		if len(found) == 0 {
			counts[refused]++
			t.Logf("%s: no board", path)
			continue
		}
		got, name := found[0], strings.TrimSuffix(filepath.Base(path), ".png")
		want := boxedLayout(t, filepath.Join(*boxes, "labels", filepath.Base(filepath.Dir(path)), name+".txt"), picture.Rect.Size(), got.Layout)
		slack := got.Region.Dx() / got.Cols / 4 // the boxes are rough
		same := got.Fits(want) && got.Region.In(want.Region.Inset(-slack)) && want.Region.Inset(slack).In(got.Region)
		switch {
		case got.Cut || len(got.Doubtful) > 0:
			counts[refused]++
			t.Logf("%s: refused %v, right %v", path, got, same)
		case same:
			counts[right]++
		default:
			counts[misread]++
			t.Logf("%s: found %v, want %v", path, got, want)
		}
	}
	t.Logf("%d right, %d refused, %d wrong", counts[right], counts[refused], counts[misread])
	if 10*counts[right] < 9*len(paths) || 50*counts[misread] >= len(paths) {
		t.Error("want at least 90% right, and under 2% wrong")
	}
}
