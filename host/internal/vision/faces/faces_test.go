package faces_test

import (
	"flag"
	"image"
	"slices"
	"strconv"
	"testing"

	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomonobold"
	"golang.org/x/image/font/gofont/goregular"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/digits/lettering"
	"github.com/gridpilot/gridpilot/host/internal/vision/faces"
	"github.com/gridpilot/gridpilot/host/internal/vision/faces/facetest"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

var boards = flag.Int("boards", 30, "generated boards to find and read")

var looks = sdk.Looks{MinSide: 5, Faces: true}

// A screen is a desktop with a board on it. Its truth has '#' and '.' for two plain tiles, and '*' for a picture.
type screen struct {
	sketch.Canvas
	layout vision.Layout
	truth  sdk.Grid
}

// newScreen draws a board whose spare pixels go to its first columns. The fonts are none that the net has seen.
func newScreen(t *testing.T, seed uint64) screen {
	d := sketch.NewDice(seed)
	face, err := lettering.ParseFace([][]byte{gobold.TTF, goregular.TTF, gomonobold.TTF}[seed%3])
	if err != nil {
		t.Fatal(err)
	}
	pitch := d.From(16, 36)
	cols, rows := d.From(8, 640/pitch), d.From(8, 400/pitch)
	spare := d.IntN(2) * d.IntN(cols/2)
	s := screen{Canvas: d.Desktop(800, 560), truth: sdk.NewGrid(cols, rows)}
	s.layout = vision.Layout{Region: image.Rect(0, 0, cols*pitch+spare, rows*pitch).Add(image.Pt(d.From(50, 90), d.From(60, 100))), Cols: cols, Rows: rows}
	closed := facetest.NewTile(d, float64(pitch))
	open := closed
	for open.Bevel = 0; open.Face.Gap(closed.Face) < 60 || open.Face.Gap(open.Seam) < 60; {
		open.Face = facetest.Paint(d)
	}
	s.Fill(s.layout.Region.Inset(-pitch-4), closed.Seam)
	for i := range s.truth.Pieces {
		col, tile, piece := i%cols, closed, sdk.Piece("###########..12345678*"[d.IntN(22)])
		if seed%2 == 0 || col > cols/2 {
			piece = '#'
		} else if piece != '#' && piece != '*' {
			tile = open
		}
		cell := image.Rect(0, 0, pitch, pitch).Add(s.layout.Region.Min).Add(image.Pt(col*pitch+min(col, spare), i/cols*pitch))
		tile.Draw(s.Canvas, cell, float64(cell.Min.X), float64(cell.Min.Y), float64(pitch))
		part, _ := s.SubImage(cell).(*image.RGBA)
		spot := facetest.Spot{Canvas: sketch.Canvas{RGBA: part}, X: float64(cell.Min.X+cell.Max.X) / 2, Y: float64(cell.Min.Y+cell.Max.Y) / 2, Pitch: float64(pitch), Ground: tile.Face}
		if marks := sketch.NewDice(seed<<8 + uint64(piece)); piece == '*' {
			spot.Picture(marks, face)
		} else if piece != '#' && piece != '.' {
			spot.Write(marks, face, strconv.Itoa(int(piece-'0')), max(spot.Height(marks), 8))
		}
		s.truth.Pieces[i] = piece
	}
	return s
}

// compare counts the cells that are unknown and those that are wrong. A letter must stand for one thing.
func (s screen) compare(read sdk.Grid) (unknown, wrong int) {
	meanings := map[sdk.Piece]sdk.Piece{}
	for i, got := range read.Pieces {
		switch want := s.truth.Pieces[i]; {
		case got == sdk.Unknown:
			unknown++
		case got >= 'A' && got <= 'Z' && want == '*', got == want:
		case got >= 'a' && got <= 'z' && (want == '#' || want == '.') && (meanings[got] == 0 || meanings[got] == want):
			meanings[got] = want
		default:
			wrong++
		}
	}
	return unknown, wrong
}

func TestGeneratedBoards(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(*boards) {
		s, verdict := newScreen(t, seed), "refused"
		if found := gridfind.Find(s.RGBA, looks); len(found) > 0 && !found[0].Cut {
			verdict = "misplaced"
			if l := found[0].Layout; l.Cols == s.layout.Cols && l.Rows == s.layout.Rows && l.Core().In(s.layout.Region) {
				unknown, wrong := s.compare(new(faces.Reader).Read(s.RGBA, l).Grid)
				verdict = map[[2]bool]string{{false, false}: "right", {true, false}: "unknown cells"}[[2]bool{unknown > 0, wrong > 0}]
				if wrong > 0 {
					verdict = "misread"
				}
			}
		}
		if counts[verdict]++; verdict != "right" {
			t.Logf("seed %d: %s", seed, verdict)
		}
	}
	t.Log(counts)
	if 10*counts["right"] < 8**boards || 15*(counts["misread"]+counts["misplaced"]) > *boards {
		t.Errorf("of %d boards: %v", *boards, counts)
	}
}

func TestABoardThatIsCutOffIsMarked(t *testing.T) {
	for seed := range uint64(6) {
		s := newScreen(t, 2*seed)
		last := s.layout.Centre(sdk.Cell{X: s.layout.Cols - 1})
		part, _ := s.SubImage(image.Rect(0, 0, last.X, s.Rect.Max.Y)).(*image.RGBA)
		if found := gridfind.Find(part, looks); len(found) == 0 || !found[0].Cut {
			t.Errorf("seed %d: found %+v", 2*seed, found)
		}
	}
}

func TestDesktopsHaveNoBoard(t *testing.T) {
	for seed := range uint64(20) {
		if found := gridfind.Find(sketch.NewDice(seed).Desktop(800, 560).RGBA, looks); len(found) > 0 {
			t.Errorf("seed %d: found %+v", seed, found)
		}
	}
}

// However many looks come and go, those in sight keep their letters, and a new one gets its own.
func TestLettersOutlastPassingLooks(t *testing.T) {
	s, reader := newScreen(t, 0), new(faces.Reader)
	first := reader.Read(s.RGBA, s.layout).Grid
	for i := range 80 {
		s.Fill(s.layout.Cell(sdk.Cell{X: 2, Y: 2}), sketch.HSV(float64(47*i), 0.9, 0.4+0.2*float64(i%4)))
		now := reader.Read(s.RGBA, s.layout).Grid
		if got := now.At(sdk.Cell{X: 2, Y: 2}); got < 'a' || first.Count(got) > 0 || now.Pieces[0] != first.Pieces[0] {
			t.Fatalf("look %d gave\n%v", i, now)
		}
	}
}

func TestABackdropThatShowsThroughLeavesTilesPlain(t *testing.T) {
	s := newScreen(t, 0)
	grey := sketch.Paint{170, 170, 170}
	facetest.Tile{Face: grey, Seam: grey.Lit(0.1), Gap: 0.05}.Draw(s.Canvas, s.Rect, float64(s.layout.Region.Min.X), float64(s.layout.Region.Min.Y), float64(s.layout.Region.Dy()/s.layout.Rows))
	s.Shade(s.Rect, func(x, y float64) (sketch.Paint, float64) { return sketch.Black, 0.06 * float64(int((x+0.3*y)/70)%2) })
	if read := new(faces.Reader).Read(s.RGBA, s.layout).Grid; slices.Min(read.Pieces) < 'a' {
		t.Errorf("read\n%v", read)
	}
}

func TestBareBackgroundHasNoSeams(t *testing.T) {
	s, reader := newScreen(t, 0), new(faces.Reader)
	reader.Read(s.RGBA, s.layout)
	before := reader.Seams()
	s.Fill(s.Rect, sketch.White)
	if reader.Read(s.RGBA, s.layout); before != 1 || reader.Seams() != 0 {
		t.Errorf("the board has %v of its seams, and the background %v", before, reader.Seams())
	}
}
