package animation

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"iter"
	"slices"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/sdk"
)

func each(entries ...record.Entry) iter.Seq2[record.Entry, error] {
	return func(yield func(record.Entry, error) bool) {
		for _, e := range entries {
			if !yield(e, nil) {
				return
			}
		}
	}
}

func plain(ms int64, side int, c color.RGBA) record.Entry {
	picture := image.NewRGBA(image.Rect(10, 10, 10+side, 10+side))
	draw.Draw(picture, picture.Rect, image.NewUniform(c), image.Point{}, draw.Src)
	return record.Entry{Millis: ms, Frame: &record.Frame{Board: record.NewBoard(sdk.NewGrid(4, 4), nil, nil), Region: *config.RegionOf(picture.Rect), Picture: picture}}
}

func TestTheFilmShowsEachBoardAndMarksTheMove(t *testing.T) {
	red, blue := color.RGBA{200, 0, 0, 255}, color.RGBA{0, 0, 200, 255}
	var data bytes.Buffer
	if _, err := Write(&data, "any", each(
		plain(5000, minBoard, red),
		record.Entry{Millis: 5600, Shown: &record.Shown{Move: []sdk.Cell{{X: 1, Y: 1}, {X: 2, Y: 1}}}},
		record.Entry{Millis: 5610, Acted: &record.Acted{Cells: []sdk.Cell{{X: 1, Y: 1}, {X: 2, Y: 1}}}},
		plain(60_000, 50, blue), // the window has shrunk
	)); err != nil {
		t.Fatal(err)
	}
	decoded, err := gif.DecodeAll(&data)
	if err != nil {
		t.Fatal(err)
	}
	if want := []int{60, 146, 150}; !slices.Equal(decoded.Delay, want) {
		t.Fatalf("the delays are %v, want %v", decoded.Delay, want)
	}
	screen := image.NewRGBA(decoded.Image[0].Rect)
	for i, want := range []color.RGBA{red, accent, blue} {
		draw.Draw(screen, screen.Rect, decoded.Image[i], image.Point{}, draw.Over)
		got := screen.RGBAAt(margin+minBoard/2, margin+minBoard/4) // on the top edge of the move
		if r, g, b := int(got.R)-int(want.R), int(got.G)-int(want.G), int(got.B)-int(want.B); r*r+g*g+b*b > 100 {
			t.Errorf("frame %d has %v, want %v", i, got, want)
		}
	}
}

func TestNothingToFilm(t *testing.T) {
	if _, err := Write(new(bytes.Buffer), "any", each(record.Entry{Millis: time.Hour.Milliseconds(), Shown: &record.Shown{Status: "idle"}})); !errors.Is(err, ErrNoBoard) {
		t.Errorf("got %v", err)
	}
}

func TestASketchShowsWallsAndLayers(t *testing.T) {
	grid, _ := sdk.ParseGrid("#A A2")
	under, _ := sdk.ParseGrid(".1 ..")
	cover, _ := sdk.ParseGrid(".. 1.")
	s, err := newScene("any")
	if err != nil {
		t.Fatal(err)
	}
	s.apply(record.Entry{Shown: &record.Shown{Board: record.NewBoard(grid, sdk.Layers{sdk.Under: under, sdk.Cover: cover}, []sdk.Kind{{Piece: 'A', Name: "red"}})}})
	for cell, want := range map[sdk.Cell]color.RGBA{{}: backdrop, {X: 1}: floor, {Y: 1}: ink, {X: 1, Y: 1}: groove} {
		corner := s.layout.Cell(cell).Min.Add(image.Pt(8, 8))
		if got := s.board.RGBAAt(corner.X, corner.Y); got != want {
			t.Errorf("the corner of %v is %v, want %v", cell, got, want)
		}
	}
}
