package vision

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image/color"
	"slices"
	"strings"

	"github.com/lucasb-eyer/go-colorful"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	fileVersion = 2
	// MaxFileSize is the most bytes that a looks file may have.
	MaxFileSize = 16 << 20
)

// looksFile is the stored form of a [Model]. A sheet is a PNG of cells side by side.
type looksFile struct {
	Version int          `json:"version"`
	Kinds   []storedKind `json:"kinds"`
	Others  []byte       `json:"others,omitempty"`
	// OtherLabels goes with Others as Labels does with a kind's looks.
	OtherLabels string       `json:"other_labels,omitempty"`
	Bare        []byte       `json:"bare,omitempty"`
	Digits      *digits.Font `json:"digits,omitempty"`
}

type storedKind struct {
	Name  string `json:"name"`
	Color string `json:"color"`
	Looks []byte `json:"looks,omitempty"`
	// Labels has a word for each look, unless nothing is known of any.
	Labels string `json:"labels,omitempty"`
	Unseen bool   `json:"unseen,omitempty"`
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
		file.Kinds = append(file.Kinds, storedKind{k.Name, hex, sheet(pixelsOf(k.looks), len(k.looks)), encodeLabels(k.looks, 0), k.unseen})
	}
	if m.bare != nil {
		file.Bare = sheet(m.bare.Cells, m.bare.Cols)
	} else {
		file.Others, file.OtherLabels = sheet(pixelsOf(m.others), len(m.others)), encodeLabels(m.others, sdk.Unknown)
	}
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(file)
	return out.Bytes(), errors.Join(failed, err)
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
	case f.Version < 1:
		return nil, errors.New(`it has no "version"`)
	case len(f.Kinds) == 0 || len(f.Kinds) > maxKinds:
		return nil, fmt.Errorf("it has %d kinds, not 1 to %d", len(f.Kinds), maxKinds)
	}
	m := &Model{digits: f.Digits}
	for _, stored := range f.Kinds {
		c, err := colorful.Hex(stored.Color)
		if err != nil {
			return nil, fmt.Errorf("%.20q is not a colour", stored.Color)
		}
		looks, err := decodeLooks(stored.Looks, stored.Labels, 0, maxLooks-m.countLooks())
		if err != nil {
			return nil, fmt.Errorf("the looks of %.70q: %w", stored.Name, err)
		}
		r, g, b := c.RGB255()
		m.kinds = append(m.kinds, kind{Swatch{stored.Name, color.RGBA{r, g, b, 255}}, looks, stored.Unseen && len(looks) == 0})
	}
	err := checkPalette(m.Palette())
	if err != nil {
		return nil, err
	}
	if len(f.Bare) > 0 {
		if m.bare, err = decodeSheet(f.Bare, sdk.MaxSide, sdk.MaxSide); err != nil {
			return nil, fmt.Errorf(`"bare": %w`, err)
		}
	} else if m.others, err = decodeLooks(f.Others, f.OtherLabels, sdk.Unknown, maxLooks-m.countLooks()); err != nil {
		return nil, fmt.Errorf(`"others": %w`, err)
	}
	return m, nil
}

// unsaid stands for zero in the word of a look, which is its piece and then its marks. No grid holds it.
const unsaid = ':'

// encodeLabels returns "" if all the looks are of the usual piece, with nothing said of their marks.
func encodeLabels(looks []patch.Look, usual sdk.Piece) string {
	if !slices.ContainsFunc(looks, func(l patch.Look) bool { return l.Piece != usual || l.Marks != patch.Marks{} }) {
		return ""
	}
	words := make([]string, len(looks))
	for i, l := range looks {
		words[i] = strings.ReplaceAll(string(append([]sdk.Piece{l.Piece}, l.Marks[:]...)), "\x00", string(unsaid))
	}
	return strings.Join(words, " ")
}

// decodeLooks reads a sheet and its labels. With a usual piece of zero they are a kind's, and name no other.
func decodeLooks(sheet []byte, labels string, usual sdk.Piece, most int) ([]patch.Look, error) {
	board, err := decodeSheet(sheet, most, 1)
	if err != nil {
		return nil, err
	}
	looks, words := patch.Looks(usual, board.Cells...), strings.Fields(labels)
	if len(words) > 0 && len(words) != len(looks) {
		return nil, fmt.Errorf("%d labels go with %d looks", len(words), len(looks))
	}
	for i, word := range words {
		label := []sdk.Piece(strings.ReplaceAll(word, string(unsaid), "\x00"))
		if len(label) != 1+len(patch.Layers) || checkLabel(label[0], patch.Marks(label[1:])) != nil || usual == 0 && label[0] != 0 {
			return nil, fmt.Errorf("%.20q is not a label", word)
		}
		looks[i].Piece, looks[i].Marks = label[0], patch.Marks(label[1:])
	}
	return looks, nil
}
