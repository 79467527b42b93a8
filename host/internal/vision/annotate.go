package vision

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// Doubtful is the confidence below which a named cell is worth a second look.
const Doubtful = 0.5

var (
	gridColor     = color.RGBA{0, 200, 255, 255}
	doubtfulColor = color.RGBA{255, 190, 0, 255}
	unknownColor  = color.RGBA{255, 30, 30, 255}
)

// Annotate returns a copy of the picture with the grid and each piece's name drawn on it. Unknown
// cells are framed in red and doubtful ones in amber, as are any further cells that are given,
// on the grid or around it. Walls are left bare. A name that does not fit, or is not ASCII, gives
// way to the kind's letter, and marks stand above it in the order special, cover, under.
func Annotate(picture *image.RGBA, layout Layout, reading Reading, kinds []sdk.Kind, doubtful ...sdk.Cell) *image.RGBA {
	out := image.NewRGBA(picture.Rect)
	draw.Draw(out, out.Rect, picture, picture.Rect.Min, draw.Src)
	cell := func(i int) sdk.Cell { return sdk.Cell{X: i % layout.Cols, Y: i / layout.Cols} }
	for i := range layout.Cols * layout.Rows {
		if box := layout.Cell(cell(i)); i >= len(reading.Grid.Pieces) || reading.Grid.Pieces[i] != sdk.Wall {
			outline(out, image.Rectangle{Min: box.Min, Max: box.Max.Add(image.Pt(1, 1))}, 1, gridColor)
		}
	}
	for i, piece := range reading.Grid.Pieces {
		box := layout.Cell(cell(i))
		switch {
		case piece == sdk.Unknown:
			outline(out, box.Inset(1), 2, unknownColor)
		case i < len(reading.Confidence) && reading.Confidence[i] < Doubtful:
			outline(out, box.Inset(1), 2, doubtfulColor)
		}
		if piece != sdk.Empty && piece != sdk.Wall {
			label(out, box, caption(piece, kinds, box.Dx()))
		}
		var marks []sdk.Piece
		for _, layer := range patch.Layers {
			marks = append(marks, reading.Layers.At(layer, cell(i)))
		}
		if slices.ContainsFunc(marks, patch.IsMark) {
			label(out, box.Sub(image.Pt(0, basicfont.Face7x13.Height)), string(marks))
		}
	}
	for _, c := range doubtful {
		outline(out, layout.Cell(c).Inset(3), 3, doubtfulColor)
	}
	return out
}

func caption(piece sdk.Piece, kinds []sdk.Kind, width int) string {
	for _, k := range kinds {
		if k.Piece == piece && len(k.Name)*basicfont.Face7x13.Advance < width-4 && !slices.ContainsFunc([]byte(k.Name), func(b byte) bool { return b > '~' }) {
			return k.Name
		}
	}
	return string(rune(piece))
}

func label(out *image.RGBA, box image.Rectangle, text string) {
	face := basicfont.Face7x13
	plate := image.Rect(box.Min.X+1, box.Max.Y-face.Height, box.Min.X+3+len(text)*face.Advance, box.Max.Y)
	draw.Draw(out, plate, image.NewUniform(color.RGBA{A: 190}), image.Point{}, draw.Over)
	pen := font.Drawer{Dst: out, Src: image.White, Face: face, Dot: fixed.P(plate.Min.X+1, plate.Min.Y+face.Ascent)}
	pen.DrawString(text)
}

func outline(out *image.RGBA, box image.Rectangle, width int, c color.RGBA) {
	in := box.Inset(width)
	for _, side := range []image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, in.Min.Y), image.Rect(box.Min.X, in.Max.Y, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, in.Min.X, box.Max.Y), image.Rect(in.Max.X, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(out, side, image.NewUniform(c), image.Point{}, draw.Src)
	}
}
