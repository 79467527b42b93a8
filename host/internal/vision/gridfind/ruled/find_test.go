package ruled_test

import (
	"image"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind/ruled"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
)

const pitch = 24

// goban is where drawGoban puts its board.
var goban = vision.Layout{Region: image.Rect(40, 40, 40+11*pitch, 40+11*pitch), Rows: 11, Cols: 11}

// drawGoban draws a board with two stones, whose lines reach so many pixels past the outer ones.
func drawGoban(overhang int) sketch.Canvas {
	c := sketch.Canvas{RGBA: image.NewRGBA(goban.Region.Inset(-40))}
	c.Fill(c.Rect, sketch.Paint{200, 160, 90})
	first := goban.Region.Min.X + pitch/2
	last := first + (goban.Cols-1)*pitch
	for at := first; at <= last; at += pitch {
		c.Fill(image.Rect(at, first-overhang, at+1, last+overhang+1), sketch.Black)
		c.Fill(image.Rect(first-overhang, at, last+overhang+1, at+1), sketch.Black)
	}
	for i, paint := range []sketch.Paint{sketch.Black, sketch.White} {
		c.Stamp(float64(first+(4+i)*pitch), float64(first+5*pitch), pitch, 0.5, func(x, y float64) (sketch.Paint, float64) {
			return paint, sketch.Inside(x*x+y*y-0.18, pitch)
		})
	}
	return c
}

func TestABoardThatFillsThePictureIsWhole(t *testing.T) {
	for _, overhang := range []int{0, pitch / 2} {
		picture, _ := drawGoban(overhang).SubImage(goban.Region).(*image.RGBA)
		if board, ok := best(picture); !ok || board.Cut || board.Guessed || !visiontest.SameGrid(board.Layout, goban) {
			t.Errorf("overhang %d: found %v, want %v", overhang, board, goban)
		}
	}
}

func TestABoardIsCutWhereverTheCutFalls(t *testing.T) {
	for _, overhang := range []int{0, pitch / 2} {
		for depth := pitch; depth < 2*pitch; depth += 2 {
			c, edge := drawGoban(overhang), goban.Region.Max.X-depth
			cropped, _ := c.Clone().SubImage(image.Rect(0, 0, edge, c.Rect.Max.Y)).(*image.RGBA)
			c.Fill(image.Rect(edge, 0, c.Rect.Max.X, c.Rect.Max.Y), sketch.White)
			for by, picture := range map[string]*image.RGBA{"the picture's edge": cropped, "a cover": c.RGBA} {
				if board, ok := best(picture); !ok || !board.Cut {
					t.Errorf("overhang %d, %d pixels lost to %s: found %v, want a cut board", overhang, depth, by, board)
				}
			}
		}
	}
}

func best(picture *image.RGBA) (board ruled.Board, ok bool) {
	if found := ruled.Find(picture, visiontest.Stones, vision.Layout{}); len(found) > 0 {
		return found[0], true
	}
	return board, false
}
