package browser

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
	_ "image/jpeg" // the two formats of a frame
	_ "image/png"
	"sync"
)

// A frame is one picture of the page, decoded only as far as it is looked at.
type frame struct {
	data []byte
	size image.Point
	// density is the number of its pixels to one of the browser's own.
	density float64

	mu      sync.Mutex
	picture image.Image
}

func (f *frame) seen() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.picture != nil
}

// copyTo fills dst with the part of the frame at its bounds.
func (f *frame) copyTo(dst *image.RGBA) (err error) {
	if !dst.Rect.In(image.Rectangle{Max: f.size}) {
		return away("the page has shrunk to %d×%d", f.size.X, f.size.Y)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.picture == nil || !dst.Rect.In(f.picture.Bounds()) {
		if f.picture, _, err = image.Decode(bytes.NewReader(topRows(f.data, dst.Rect.Max.Y))); err != nil {
			return err
		}
	}
	draw.Draw(dst, dst.Rect, f.picture, dst.Rect.Min, draw.Src)
	return nil
}

// topRows lowers the height in the header of a baseline JPEG, so that a decoder stops there and
// passes over the rest. Decoding is most of what a frame costs. It returns other files as they are.
func topRows(file []byte, rows int) []byte {
	const marker, baselineFrame, heightAt = 0xff, 0xc0, 5
	for at := 2; at+heightAt+2 <= len(file) && file[at] == marker; at += 2 + int(binary.BigEndian.Uint16(file[at+2:])) {
		if file[at+1] == baselineFrame {
			file = bytes.Clone(file)
			binary.BigEndian.PutUint16(file[at+heightAt:], uint16(rows))
			break
		}
	}
	return file
}
