package vision

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/tiles"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	fileVersion = 1
	// MaxFileSize is the most bytes that a looks file may have.
	MaxFileSize = 16 << 20
)

// looksFile is the stored form of a [Model]. A sheet is a PNG of cells side by side.
type looksFile struct {
	Version int          `json:"version"`
	Kinds   []storedKind `json:"kinds"`
	Scene   *tiles.Scene `json:"scene,omitempty"`
	Others  []byte       `json:"others,omitempty"`
	Bare    []byte       `json:"bare,omitempty"`
	Digits  *digits.Font `json:"digits,omitempty"`
}

type storedKind struct {
	Name  string `json:"name"`
	Color string `json:"color"`
	Looks []byte `json:"looks,omitempty"`
}

// Encode returns the model as the text of a looks file.
func (m *Model) Encode() ([]byte, error) {
	file := looksFile{Version: fileVersion, Digits: m.digits}
	var failed error
	sheet := func(cells []patch.Pixels, cols int) []byte {
		data, err := encodeSheet(cells, cols)
		failed = errors.Join(failed, err)
		return data
	}
	for _, k := range m.kinds {
		hex := fmt.Sprintf("#%02x%02x%02x", k.Color.R, k.Color.G, k.Color.B)
		file.Kinds = append(file.Kinds, storedKind{k.Name, hex, sheet(k.looks, len(k.looks))})
	}
	if m.bare != nil {
		file.Bare = sheet(m.bare.Cells, m.bare.Cols)
	} else {
		file.Scene, file.Others = &m.scene, sheet(m.others, len(m.others))
	}
	data, err := json.MarshalIndent(file, "", "  ")
	return append(data, '\n'), errors.Join(failed, err)
}

// ParseModel reads the UTF-8 text of a looks file.
func ParseModel(data []byte) (*Model, error) {
	const relearn = `delete the looks file and run "gridpilot calibrate" again`
	if len(data) > MaxFileSize {
		return nil, &sdk.Error{Message: fmt.Sprintf("a looks file has at most %d MiB", MaxFileSize>>20), Hint: relearn}
	}
	var file looksFile
	err := json.Unmarshal(data, &file)
	if file.Version > fileVersion {
		return nil, &sdk.Error{
			Message: fmt.Sprintf("the looks file is of version %d, and this gridpilot reads version %d", file.Version, fileVersion),
			Hint:    "update gridpilot, or " + relearn,
		}
	}
	var m *Model
	if err == nil {
		m, err = file.model()
	}
	if err != nil {
		return nil, &sdk.Error{Message: "not a sound looks file: " + err.Error(), Hint: relearn}
	}
	return m, nil
}

func (f *looksFile) model() (*Model, error) {
	switch {
	case f.Version != fileVersion:
		return nil, errors.New(`it has no "version"`)
	case len(f.Kinds) == 0 || len(f.Kinds) > MaxKinds:
		return nil, fmt.Errorf("it has %d kinds, not 1 to %d", len(f.Kinds), MaxKinds)
	case (f.Scene == nil) == (len(f.Bare) == 0):
		return nil, errors.New(`it needs either "scene" or "bare"`)
	case f.Scene != nil && !f.Scene.Valid():
		return nil, errors.New(`its "scene" is out of range`)
	}
	m := &Model{digits: f.Digits}
	for _, stored := range f.Kinds {
		c, err := colorful.Hex(stored.Color)
		if err != nil {
			return nil, fmt.Errorf("%.20q is not a colour", stored.Color)
		}
		looks, err := decodeSheet(stored.Looks, maxLooks, 1)
		if err != nil {
			return nil, fmt.Errorf("the looks of %.70q: %w", stored.Name, err)
		}
		r, g, b := c.RGB255()
		m.kinds = append(m.kinds, kind{Swatch{stored.Name, color.RGBA{r, g, b, 255}}, looks.Cells})
	}
	if err := checkPalette(m.Palette()); err != nil {
		return nil, err
	}
	if f.Scene == nil {
		bare, err := decodeSheet(f.Bare, sdk.MaxSide, sdk.MaxSide)
		if err != nil {
			return nil, fmt.Errorf(`"bare": %w`, err)
		}
		m.bare = bare
		return m, nil
	}
	others, err := decodeSheet(f.Others, maxLooks, 1)
	if err != nil {
		return nil, fmt.Errorf(`"others": %w`, err)
	}
	m.scene, m.others = *f.Scene, others.Cells
	return m, nil
}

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
