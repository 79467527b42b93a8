// Package digits reads the number in a region of a picture.
package digits

import (
	"encoding/json"
	"fmt"
	"strings"
)

const (
	// A glyph's picture has this size, with digits of the usual height in its middle.
	glyphWidth, glyphHeight = 12, 18
	// maxGlyphs bounds what a font keeps.
	maxGlyphs = 160
)

// A Font is what has been taught about a game's numbers. It never changes, and nil is untaught.
type Font struct{ glyphs []glyph }

// A glyph is the picture of one character.
type glyph struct {
	// Char is a digit, a separator, or a space for something that is no part of a number.
	Char string `json:"char"`
	// Pixels holds red, green and blue in reading order.
	Pixels []byte `json:"pixels"`
}

type storedFont struct {
	Glyphs []glyph `json:"glyphs"`
}

// MarshalJSON returns the font as a looks file keeps it.
func (f *Font) MarshalJSON() ([]byte, error) { return json.Marshal(storedFont{f.glyphs}) }

// UnmarshalJSON reads what [Font.MarshalJSON] returned, and refuses anything else.
func (f *Font) UnmarshalJSON(data []byte) error {
	var stored storedFont
	if err := json.Unmarshal(data, &stored); err != nil {
		return fmt.Errorf("the digits: %w", err)
	}
	if len(stored.Glyphs) > maxGlyphs {
		return fmt.Errorf("the digits have %d glyphs, not up to %d", len(stored.Glyphs), maxGlyphs)
	}
	for _, g := range stored.Glyphs {
		if len(g.Char) != 1 || !strings.Contains(" 0123456789,:/-", g.Char) || len(g.Pixels) != 3*glyphWidth*glyphHeight {
			return fmt.Errorf("the digits have a glyph %.10q of %d bytes", g.Char, len(g.Pixels))
		}
	}
	f.glyphs = stored.Glyphs
	return nil
}
