package browser

import (
	"bytes"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"testing"
)

func TestPartsOfAFrameAreThoseOfTheWhole(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 70, 90))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix) // it never fails
	var lossy, lossless bytes.Buffer
	if err := errors.Join(jpeg.Encode(&lossy, noise, &jpeg.Options{Quality: jpegQuality}), png.Encode(&lossless, noise)); err != nil {
		t.Fatal(err)
	}
	for _, data := range [][]byte{lossy.Bytes(), lossless.Bytes()} {
		whole, format, err := image.Decode(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		f := frame{data: data, size: noise.Rect.Max}
		for bottom := 1; bottom <= f.size.Y; bottom++ {
			r := image.Rect(3, bottom/2, 60, bottom)
			got, want := image.NewRGBA(r), image.NewRGBA(r)
			draw.Draw(want, r, whole, r.Min, draw.Src)
			if err := f.copyTo(got); err != nil || !bytes.Equal(got.Pix, want.Pix) {
				t.Fatalf("%v of the %s differs: %v", r, format, err)
			}
			if decoded := f.picture.Bounds().Dy(); format == "jpeg" && decoded != bottom {
				t.Fatalf("%d rows were decoded for %v", decoded, r)
			}
		}
	}
}

func FuzzTopRows(f *testing.F) {
	f.Add([]byte("\xff\xd8\xff\xe0\x00\x02\xff\xc0\x00\x11\x08\x03\x84"))
	f.Fuzz(func(t *testing.T, file []byte) {
		before := bytes.Clone(file)
		if cut := topRows(file, 1); len(cut) != len(file) || !bytes.Equal(file, before) {
			t.Error("the file was changed, or its copy has another length")
		}
	})
}
