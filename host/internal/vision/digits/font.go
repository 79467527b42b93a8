package digits

import (
	"encoding/json"
	"fmt"
	"image"
	"strings"
)

const (
	// A glyph's picture has this height, with digits of the net's usual height in its middle.
	glyphHeight                  = 18
	minGlyphWidth, maxGlyphWidth = 6, 20
	// A font keeps so many glyphs of one character, and so many lines. The oldest go first.
	maxVariants, maxPlaces = 8, 16
	// taught lists what a glyph may stand for. A space is something that is no part of a number.
	taught = "0123456789,:/- "
)

// A Font is what has been taught about a game's numbers. It never changes, and nil is untaught.
// It holds only pictures, so it outlasts a change of the net.
type Font struct{ stored }

type stored struct {
	Glyphs []glyph `json:"glyphs"`
	Places []place `json:"places"`
}

// A glyph is the picture of one character.
type glyph struct {
	Char string `json:"char"`
	// Pixels holds levels of grey, column by column.
	Pixels []byte `json:"pixels"`
}

// A place is the line on which a number was taught, in a region of some size. A glyph looks the
// same again only if it is seen on the very same line.
type place struct {
	Size [2]int `json:"size"`
	Line line   `json:"line"`
}

func (f *Font) linesFor(size image.Point) (lines []line) {
	if f == nil {
		return nil
	}
	for _, p := range f.Places {
		if p.Size == [2]int{size.X, size.Y} {
			lines = append(lines, p.Line)
		}
	}
	return lines
}

// MarshalJSON returns the font as a looks file keeps it.
func (f *Font) MarshalJSON() ([]byte, error) { return json.Marshal(f.stored) }

// UnmarshalJSON reads what [Font.MarshalJSON] returned, and refuses anything else.
func (f *Font) UnmarshalJSON(data []byte) error {
	var s stored
	if err := json.Unmarshal(data, &s); err != nil {
		return fmt.Errorf("the digits: %w", err)
	}
	if len(s.Glyphs) > maxVariants*len(taught) || len(s.Places) > maxPlaces {
		return fmt.Errorf("the digits have %d glyphs and %d places, which is too many", len(s.Glyphs), len(s.Places))
	}
	for _, g := range s.Glyphs {
		if n := len(g.Pixels); len(g.Char) != 1 || !strings.Contains(taught, g.Char) || n%glyphHeight != 0 || n < minGlyphWidth*glyphHeight || n > maxGlyphWidth*glyphHeight {
			return fmt.Errorf("the digits have a glyph %.10q of %d bytes", g.Char, n)
		}
	}
	for _, p := range s.Places {
		if !p.Line.fits(image.Pt(p.Size[0], p.Size[1])) {
			return fmt.Errorf("the digits have a line that does not fit its region of %d×%d pixels", p.Size[0], p.Size[1])
		}
	}
	f.stored = s
	return nil
}
