package vision

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

func sheetPoint(cell, bin, cols int) (x, y int) {
	return cell%cols*patch.Side + bin%patch.Side, cell/cols*patch.Side + bin/patch.Side
}

func encodeSheet(cells []patch.Pixels, cols int) ([]byte, error) {
	if len(cells) == 0 {
		return nil, nil
	}
	sheet := image.NewRGBA(image.Rect(0, 0, cols*patch.Side, len(cells)/cols*patch.Side))
	for i := range cells {
		for bin, rgb := range &cells[i] {
			x, y := sheetPoint(i, bin, cols)
			sheet.SetRGBA(x, y, color.RGBA{rgb[0], rgb[1], rgb[2], 255})
		}
	}
	var out bytes.Buffer
	err := png.Encode(&out, sheet)
	return out.Bytes(), err
}

// decodeSheet checks the size before it decodes, since a small PNG can claim a huge one.
func decodeSheet(data []byte, maxCols, maxRows int) (*patch.Board, error) {
	if len(data) == 0 {
		return &patch.Board{}, nil
	}
	size, err := png.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	cols, rows := size.Width/patch.Side, size.Height/patch.Side
	if size.Width%patch.Side != 0 || size.Height%patch.Side != 0 || cols > maxCols || rows > maxRows {
		return nil, fmt.Errorf("%d×%d pixels are not up to %d×%d cells of %d", size.Width, size.Height, maxCols, maxRows, patch.Side)
	}
	sheet, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	board := &patch.Board{Cols: cols, Rows: rows, Cells: make([]patch.Pixels, cols*rows)}
	for i := range board.Cells {
		for bin := range patch.Bins {
			r, g, b, _ := sheet.At(sheetPoint(i, bin, cols)).RGBA()
			board.Cells[i][bin] = [3]uint8{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8)}
		}
	}
	return board, nil
}
