package report

import (
	"bytes"
	"encoding/base64"
	"html/template"
	"image"
	"image/jpeg"

	"golang.org/x/image/draw"
)

// The longer side of a thumbnail, at most, and its quality. A pop-up's words can still be read.
const (
	thumbnailSide    = 400
	thumbnailQuality = 60
)

// A Thumbnail is a small picture. The zero value is none.
type Thumbnail struct {
	JPEG []byte
	Size image.Point
}

// Shrink returns the thumbnail of a picture.
func Shrink(picture *image.RGBA) Thumbnail {
	size := picture.Rect.Size()
	if side := max(size.X, size.Y); side > thumbnailSide {
		size = image.Pt(max(size.X*thumbnailSide/side, 1), max(size.Y*thumbnailSide/side, 1))
	}
	small := image.NewRGBA(image.Rectangle{Max: size})
	draw.BiLinear.Scale(small, small.Rect, picture, picture.Rect, draw.Src, nil)
	var data bytes.Buffer
	_ = jpeg.Encode(&data, small, &jpeg.Options{Quality: thumbnailQuality}) // it fails only on a huge picture
	return Thumbnail{bytes.Clone(data.Bytes()), size}
}

// Source returns the attribute that puts the picture into an img element.
func (t Thumbnail) Source() template.HTMLAttr {
	return template.HTMLAttr(`src="data:image/jpeg;base64,` + base64.StdEncoding.EncodeToString(t.JPEG) + `"`)
}
