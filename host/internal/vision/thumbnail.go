package vision

import (
	"image"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

const thumbnailSide = 32

// A Thumbnail is the mean colour of each of 32×32 parts of a picture.
type Thumbnail [thumbnailSide * thumbnailSide]patch.Tone

// ThumbnailOf reduces a picture.
func ThumbnailOf(picture *image.RGBA) (t Thumbnail) {
	r := picture.Rect
	edge := func(n int) image.Point { return r.Min.Add(r.Size().Mul(n).Div(thumbnailSide)) }
	for i := range t {
		x, y := i%thumbnailSide, i/thumbnailSide
		part := image.Rect(edge(x).X, edge(y).Y, edge(x+1).X, edge(y+1).Y)
		var sum [3]int
		for y := part.Min.Y; y < part.Max.Y; y++ {
			for row := picture.Pix[picture.PixOffset(part.Min.X, y):][:4*part.Dx()]; len(row) > 0; row = row[4:] {
				sum = [3]int{sum[0] + int(row[0]), sum[1] + int(row[1]), sum[2] + int(row[2])}
			}
		}
		n := max(part.Dx()*part.Dy(), 1)
		t[i] = patch.ToneOf([3]uint8{uint8(sum[0] / n), uint8(sum[1] / n), uint8(sum[2] / n)})
	}
	return t
}

// Changed returns the share of the parts that look different in another thumbnail.
func (t *Thumbnail) Changed(other Thumbnail) float64 {
	const noise = 8
	changed := 0
	for i, tone := range t {
		if tone.Minus(other[i]).Size() > noise {
			changed++
		}
	}
	return float64(changed) / float64(len(t))
}
