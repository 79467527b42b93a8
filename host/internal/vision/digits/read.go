// Package digits reads the number in a region of a picture: a score, a counter, a count such as
// "7/24" or a clock, with or without a label beside it.
//
// The net of package spot finds the lines of text and names their characters. A [Font] corrects it
// with pictures of characters that the user has named. The characters are spelt out, and the text
// must hold exactly one number, with nothing doubtful in or beside it. Anything else is unknown.
package digits

import (
	"bytes"
	"image"
	"image/draw"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
	"github.com/gridpilot/gridpilot/sdk"
)

// Read returns the number in a region of the picture, and whether there is one that can be read for
// certain. There is none in a region that is not wholly in the picture.
func (f *Font) Read(picture *image.RGBA, region image.Rectangle) (sdk.Readout, bool) {
	return new(Reader).Read(f, picture, region)
}

// A Reader reads one region again and again. It spares itself pixels that have not changed, and
// looks first where the last number stood. The zero value is ready, and it is for one goroutine.
type Reader struct {
	font    *Font
	picture *image.RGBA
	last    reading
}

// A reading is what one line says.
type reading struct {
	line
	chars  []spot.Spot
	number sdk.Readout
	// count is how many numbers there seem to be, and ok says that there is one and it was read.
	count int
	ok    bool
}

// fitsText reports whether the characters do stand on the line that they were read on.
func (r reading) fitsText() bool { return r.near(r.centred(r.chars)) }

// Read returns what [Font.Read] would for that font, which may be nil.
func (r *Reader) Read(font *Font, picture *image.RGBA, region image.Rectangle) (sdk.Readout, bool) {
	if region.Empty() || !region.In(picture.Rect) {
		return sdk.Readout{}, false
	}
	picture = cut(picture, region)
	familiar := r.picture != nil && r.font == font && r.picture.Rect == picture.Rect
	if familiar && bytes.Equal(r.picture.Pix, picture.Pix) {
		return r.last.number, r.last.ok
	}
	var got reading
	if familiar && r.last.ok {
		got = font.readLine(picture, r.last.line)
	}
	if !got.ok || !got.fitsText() {
		got = only(font.readLines(picture))
	}
	r.font, r.picture, r.last = font, picture, got
	return got.number, got.ok
}

// cut returns a copy of a region, with its corner at zero.
func cut(picture *image.RGBA, region image.Rectangle) *image.RGBA {
	out := image.NewRGBA(image.Rectangle{Max: region.Size()})
	draw.Draw(out, out.Rect, picture, region.Min, draw.Src)
	return out
}

// readLines reads the lines that were taught in a region of this size, and if no number stands on
// any, those that a search finds.
func (f *Font) readLines(picture *image.RGBA) (all []reading) {
	for _, l := range f.linesFor(picture.Rect.Size()) {
		if got := f.readLine(picture, l); got.ok && got.fitsText() {
			return []reading{got}
		} else if got.count > 0 && got.fitsText() {
			all = append(all, got)
		}
	}
	if len(all) > 0 {
		return all
	}
	for _, l := range findLines(picture) {
		all = append(all, f.readLine(picture, l))
	}
	return all
}

func (f *Font) readLine(picture *image.RGBA, l line) reading {
	got := reading{line: l, chars: f.correct(l.characters(picture), picture, l)}
	l.doubtEdges(got.chars, picture)
	got.number, got.count, got.ok = findNumber(spell(got.chars, l.Height))
	return got
}

// only returns the one line that has a number, or nothing.
func only(lines []reading) reading {
	lines = slices.DeleteFunc(lines, func(r reading) bool { return r.count == 0 })
	if len(lines) != 1 {
		return reading{}
	}
	return lines[0]
}
