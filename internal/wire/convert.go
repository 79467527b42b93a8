package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"

	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

// A point is an image.Point or an sdk.Cell.
type point interface{ ~struct{ X, Y int } }

// FromPoint converts an image.Point or an sdk.Cell.
func FromPoint[P point](p P) *pb.Point {
	xy := image.Point(p)
	return &pb.Point{X: int32(xy.X), Y: int32(xy.Y)}
}

// ToPoint is the reverse of [FromPoint].
func ToPoint[P point](p *pb.Point) P { return P{X: int(p.GetX()), Y: int(p.GetY())} }

// FromRect converts a rectangle.
func FromRect(r image.Rectangle) *pb.Rect {
	return &pb.Rect{Min: FromPoint(r.Min), Max: FromPoint(r.Max)}
}

// ToRect is the reverse of [FromRect].
func ToRect(r *pb.Rect) image.Rectangle {
	return image.Rectangle{Min: ToPoint[image.Point](r.GetMin()), Max: ToPoint[image.Point](r.GetMax())}.Canon()
}

// FromImage converts a picture. The message shares its pixels unless its rows are padded.
func FromImage(img *image.RGBA) (*pb.Image, error) {
	if img == nil {
		return nil, errors.New("there is no picture")
	}
	row, rows := 4*img.Rect.Dx(), img.Rect.Dy()
	if img.Stride == row {
		return &pb.Image{Bounds: FromRect(img.Rect), Rgba: img.Pix[:row*rows]}, nil
	}
	pix := make([]byte, 0, row*rows)
	for y := range rows {
		pix = append(pix, img.Pix[y*img.Stride:][:row]...)
	}
	return &pb.Image{Bounds: FromRect(img.Rect), Rgba: pix}, nil
}

// ToImage is the reverse of [FromImage].
func ToImage(img *pb.Image) (*image.RGBA, error) {
	r := ToRect(img.GetBounds())
	if len(img.GetRgba()) != 4*r.Dx()*r.Dy() {
		return nil, fmt.Errorf("a picture of %v came with %d bytes", r.Size(), len(img.GetRgba()))
	}
	return &image.RGBA{Pix: img.GetRgba(), Stride: 4 * r.Dx(), Rect: r}, nil
}

// FromRects converts a list of rectangles.
func FromRects(rects []image.Rectangle) *pb.RectList {
	return &pb.RectList{Rects: Map(rects, FromRect)}
}

// ToRects is the reverse of [FromRects].
func ToRects(list *pb.RectList) []image.Rectangle { return Map(list.GetRects(), ToRect) }

// FromPieces converts the pieces of a grid that has cols columns.
func FromPieces[P ~byte](cols int, pieces []P) *pb.Grid {
	return &pb.Grid{Cols: uint32(cols), Pieces: Map(pieces, func(p P) byte { return byte(p) })}
}

// ToPieces is the reverse of [FromPieces]. It drops the pieces that do not fill a row.
func ToPieces[P ~byte](g *pb.Grid) (cols, rows int, pieces []P) {
	cols = int(g.GetCols())
	if cols > 0 {
		rows = len(g.GetPieces()) / cols
	}
	return cols, rows, Map(g.GetPieces()[:cols*rows], func(b byte) P { return P(b) })
}

// FromColor converts an opaque colour.
func FromColor(c color.RGBA) uint32 { return uint32(c.R)<<16 | uint32(c.G)<<8 | uint32(c.B) }

// ToColor is the reverse of [FromColor].
func ToColor(c uint32) color.RGBA {
	return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}
}

// FromChoice converts a choice of solver.
func FromChoice(c settings.Choice) *pb.Section {
	return &pb.Section{Key: c.Key, Name: c.Name, Set: c.Set}
}

// ToChoice is the reverse of [FromChoice].
func ToChoice(s *pb.Section) settings.Choice {
	return settings.Choice{Key: s.GetKey(), Name: s.GetName(), Set: s.GetSet()}
}

// FromMoves converts a list of sdk.Move.
func FromMoves[M any](moves []M) (*pb.Moves, error) {
	data, err := json.Marshal(moves)
	if err != nil {
		return nil, fmt.Errorf("a move's score and terms must be finite: %w", err)
	}
	return &pb.Moves{Json: data}, nil
}

// ToMoves is the reverse of [FromMoves].
func ToMoves[M any](moves *pb.Moves) ([]M, error) {
	var list []M
	if len(moves.GetJson()) == 0 {
		return nil, nil
	}
	if err := json.Unmarshal(moves.GetJson(), &list); err != nil {
		return nil, fmt.Errorf("reading moves: %w", err)
	}
	return list, nil
}

// Map converts each item of a list. An empty list becomes nil.
func Map[A, B any](list []A, convert func(A) B) []B {
	if len(list) == 0 {
		return nil
	}
	out := make([]B, len(list))
	for i, item := range list {
		out[i] = convert(item)
	}
	return out
}

// MapValues converts each value of a map, and the type of its keys. An empty map becomes nil.
func MapValues[To, From ~string, A, B any](values map[From]A, convert func(A) B) map[To]B {
	if len(values) == 0 {
		return nil
	}
	out := make(map[To]B, len(values))
	for key, value := range values {
		out[To(Clean(string(key)))] = convert(value)
	}
	return out
}
