package adb

import (
	"encoding/binary"
	"fmt"
	"image"
)

// The pixel formats that screencap writes, as in Android's graphics-base.h.
const (
	rgba8888 = 1
	rgbx8888 = 2
	rgb888   = 3
	rgb565   = 4
	bgra8888 = 5
)

var pixelSizes = map[uint32]int{rgba8888: 4, rgbx8888: 4, rgb888: 3, rgb565: 2, bgra8888: 4}

// maxSide bounds the width and the height of a frame.
const maxSide = 16384

// A frame is the raw output of screencap. It is the screen as it is turned now, in the
// coordinates that "input" takes.
type frame struct {
	bounds image.Rectangle
	format uint32
	pixels []byte
}

// parseFrame reads a width, a height and a format, since Android 8.1 a colour space, and then the rows.
func parseFrame(raw []byte) (frame, error) {
	const oldHeader, header = 12, 16
	if len(raw) < oldHeader {
		return frame{}, fmt.Errorf("screencap gave no picture, as it may for a locked screen or a protected app: %q", raw)
	}
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(raw[4*i:]) }
	width, height, format := word(0), word(1), word(2)
	if width == 0 || height == 0 || max(width, height) > maxSide {
		return frame{}, fmt.Errorf("screencap gave no picture, but %.100q", raw)
	}
	if pixelSizes[format] == 0 {
		return frame{}, fmt.Errorf("screencap gave pixels in the unknown format %d", format)
	}
	size := int(width) * int(height) * pixelSizes[format]
	if len(raw) != oldHeader+size && len(raw) != header+size {
		return frame{}, fmt.Errorf("screencap gave %d bytes for a picture of %d×%d", len(raw), width, height)
	}
	return frame{bounds: image.Rect(0, 0, int(width), int(height)), format: format, pixels: raw[len(raw)-size:]}, nil
}

// copyTo fills dst, which lies within the frame.
func (f frame) copyTo(dst *image.RGBA) {
	size := pixelSizes[f.format]
	for y := dst.Rect.Min.Y; y < dst.Rect.Max.Y; y++ {
		from, to := f.pixels[size*(y*f.bounds.Dx()+dst.Rect.Min.X):], dst.Pix[dst.PixOffset(dst.Rect.Min.X, y):]
		for x := range dst.Rect.Dx() {
			p, q := from[size*x:], to[4*x:4*x+4]
			switch f.format {
			case rgb565:
				v := int(binary.LittleEndian.Uint16(p))
				q[0], q[1], q[2] = byte(v>>11*255/31), byte(v>>5&63*255/63), byte(v&31*255/31)
			case bgra8888:
				q[0], q[1], q[2] = p[2], p[1], p[0]
			default:
				q[0], q[1], q[2] = p[0], p[1], p[2]
			}
			q[3] = 0xff
		}
	}
}
