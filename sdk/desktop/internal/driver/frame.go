package driver

import (
	"encoding/binary"
	"image"
	"math/bits"
)

// A Format says how a pixel is stored: as a little-endian number with a mask for each colour.
type Format struct {
	Bytes            int
	Red, Green, Blue uint32
}

// The two formats that convert quickly, named by the order of their bytes.
var (
	BGRX = Format{Bytes: 4, Red: 0xff0000, Green: 0xff00, Blue: 0xff}
	RGBA = Format{Bytes: 4, Red: 0xff, Green: 0xff00, Blue: 0xff0000}
)

// A Frame is pixels as the system delivers them.
type Frame struct {
	Pix    []byte
	Stride int
	Format Format
}

// CopyTo fills dst, which has the frame's size, with opaque pixels.
func (f Frame) CopyTo(dst *image.RGBA) {
	width := dst.Rect.Dx()
	convert := f.Format.convertByMasks
	if f.Format == BGRX {
		convert = convertBGRX
	}
	for y := range dst.Rect.Dy() {
		convert(dst.Pix[y*dst.Stride:][:4*width], f.Pix[y*f.Stride:][:f.Format.Bytes*width])
	}
}

// step is the number of bytes that are converted at once.
const step = 32

func convertBGRX(dst, src []byte) {
	for i := convertSteps(dst, src); i < len(src); i += 4 {
		dst[i], dst[i+1], dst[i+2], dst[i+3] = src[i+2], src[i+1], src[i], 0xff
	}
}

// convertStepsGo takes two pixels in a word. Reversing B0 G0 R0 X0 B1 G1 R1 X1 and turning it
// by three bytes gives R0 G0 B0 X1 R1 G1 B1 X0.
func convertStepsGo(dst, src []byte) (done int) {
	const opaque = 0xff000000_ff000000
	be, le := binary.BigEndian, binary.LittleEndian
	for ; done+step <= len(src); done += step {
		d, s := (*[step]byte)(dst[done:]), (*[step]byte)(src[done:])
		le.PutUint64(d[0:], bits.RotateLeft64(be.Uint64(s[0:]), 24)|opaque)
		le.PutUint64(d[8:], bits.RotateLeft64(be.Uint64(s[8:]), 24)|opaque)
		le.PutUint64(d[16:], bits.RotateLeft64(be.Uint64(s[16:]), 24)|opaque)
		le.PutUint64(d[24:], bits.RotateLeft64(be.Uint64(s[24:]), 24)|opaque)
	}
	return done
}

func (f Format) convertByMasks(dst, src []byte) {
	for ; len(src) > 0; dst, src = dst[4:], src[f.Bytes:] {
		var pixel uint32
		for i, b := range src[:f.Bytes] {
			pixel |= uint32(b) << (8 * i)
		}
		dst[0], dst[1], dst[2], dst[3] = channel(pixel, f.Red), channel(pixel, f.Green), channel(pixel, f.Blue), 0xff
	}
}

// channel scales the bits under a mask to 0..255.
func channel(pixel, mask uint32) byte {
	shift := bits.TrailingZeros32(mask)
	value, full := pixel&mask>>shift, mask>>shift
	if full == 0xff {
		return byte(value)
	}
	return byte((value*0xff + full/2) / full)
}
