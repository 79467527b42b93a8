package sketch

import (
	"bytes"
	"image"
	"image/draw"
	"image/jpeg"
	"math/rand/v2"
)

// Noisy returns the picture with each channel of each pixel off by up to amount.
func Noisy(picture *image.RGBA, amount int, seed uint64) *image.RGBA {
	out, source := Canvas{picture}.Clone(), rand.NewPCG(seed, 1)
	for i := 0; i < len(out.Pix); i += 4 {
		bits := source.Uint64()
		for c := range 3 {
			out.Pix[i+c] = uint8(min(max(int(out.Pix[i+c])+int(bits>>(16*c)&0xffff)*(2*amount+1)>>16-amount, 0), 255))
		}
	}
	return out.RGBA
}

// Lit returns the picture with red, green and blue multiplied.
func Lit(picture *image.RGBA, r, g, b float64) *image.RGBA {
	out := Canvas{picture}.Clone()
	for c, gain := range []float64{r, g, b} {
		for i := c; i < len(out.Pix); i += 4 {
			out.Pix[i] = uint8(min(float64(out.Pix[i])*gain+0.5, 255))
		}
	}
	return out.RGBA
}

// Compressed returns the picture as it comes out of a JPEG file.
func Compressed(picture *image.RGBA, quality int) *image.RGBA {
	var file bytes.Buffer
	if err := jpeg.Encode(&file, picture, &jpeg.Options{Quality: quality}); err != nil {
		panic(err)
	}
	decoded, err := jpeg.Decode(&file)
	if err != nil {
		panic(err)
	}
	out := image.NewRGBA(picture.Rect)
	draw.Draw(out, out.Rect, decoded, image.Point{}, draw.Src)
	return out
}
