package driver

import (
	"bytes"
	"image"
	"testing"

	"pgregory.net/rapid"

	"github.com/gridpilot/gridpilot/internal/testrig/property"
)

func TestFastConversionAgreesWithMasks(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		size := 4 * rapid.IntRange(0, 40).Draw(t, "pixels")
		src := rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "row")
		got, want := make([]byte, size), make([]byte, size)
		convertBGRX(got, src)
		BGRX.convertByMasks(want, src)
		if !bytes.Equal(got, want) {
			t.Fatalf("got %x, want %x", got, want)
		}
		clear(got)
		if done := convertStepsGo(got, src); size-done >= step || !bytes.Equal(got[:done], want[:done]) {
			t.Fatalf("plain Go gives %x, want %x", got, want)
		}
	})
}

func TestCopyToKeepsToBothStrides(t *testing.T) {
	rgb565 := Format{Bytes: 2, Red: 0xf800, Green: 0x07e0, Blue: 0x001f}
	whole := image.NewRGBA(image.Rect(0, 0, 2, 2))
	Frame{Pix: []byte{0x00, 0xf8, 9, 9, 0xff, 0x07}, Stride: 4, Format: rgb565}.CopyTo(whole.SubImage(image.Rect(1, 0, 2, 2)).(*image.RGBA))
	if want := []byte{0, 0, 0, 0, 255, 0, 0, 255, 0, 0, 0, 0, 0, 255, 255, 255}; !bytes.Equal(whole.Pix, want) {
		t.Errorf("got %v, want %v", whole.Pix, want)
	}
}
