package display

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	_ "image/gif" // a screenshot may come in any of these formats
	_ "image/jpeg"
	_ "image/png"
	"io"
	"os"

	_ "golang.org/x/image/bmp" // or in these
	_ "golang.org/x/image/webp"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxPixels bounds a picture file. It is room for three 8K monitors.
const maxPixels = 100 << 20

var errPicture = problem.New("add --dry-run", "a picture cannot be played on")

// A Picture is a screen that shows one still image. It has no windows and takes no input.
type Picture struct{ Image *image.RGBA }

// OpenPicture reads a PNG, JPEG, BMP, GIF or WebP file.
func OpenPicture(path string) (Picture, error) {
	f, err := os.Open(path)
	if err != nil {
		return Picture{}, err
	}
	defer f.Close()
	size, _, err := image.DecodeConfig(f)
	if errors.Is(err, image.ErrFormat) {
		return Picture{}, problem.New("save the screenshot as PNG", "%s is not a PNG, JPEG, BMP, GIF or WebP picture", path)
	} else if err != nil {
		return Picture{}, fmt.Errorf("%s: %w", path, err)
	}
	if size.Width*size.Height > maxPixels {
		return Picture{}, problem.New("crop it", "%s has %d×%d pixels, over the limit of %d megapixels", path, size.Width, size.Height, maxPixels>>20)
	}
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return Picture{}, err
	}
	img, format, err := image.Decode(f)
	if err != nil {
		return Picture{}, fmt.Errorf("%s: %w", path, err)
	}
	if format == "webp" {
		widenRange(img)
	}
	return Picture{Copy(img, img.Bounds())}, nil
}

// widenRange mends a lossy WebP. That has the narrow ranges of Rec. 601, but its decoder hands the
// samples on as if they had JPEG's.
func widenRange(img image.Image) {
	if withAlpha, ok := img.(*image.NYCbCrA); ok {
		img = &withAlpha.YCbCr
	}
	widen := func(samples []uint8, from, to, span int) {
		for i, s := range samples {
			samples[i] = uint8(min(max(to+(int(s)-from)*255/span, 0), 255))
		}
	}
	if lossy, ok := img.(*image.YCbCr); ok {
		widen(lossy.Y, 16, 0, 219)
		widen(lossy.Cb, 128, 128, 224)
		widen(lossy.Cr, 128, 128, 224)
	}
}

// Copy returns a new picture of the part r of img.
func Copy(img image.Image, r image.Rectangle) *image.RGBA {
	out := image.NewRGBA(r)
	draw.Draw(out, r, img, r.Min, draw.Src)
	return out
}

// Still marks the screen for [IsStill].
func (Picture) Still() {}

// Bounds implements [sdk.Screen].
func (p Picture) Bounds(context.Context) (image.Rectangle, error) { return p.Image.Rect, nil }

// Capture implements [sdk.Screen].
func (p Picture) Capture(_ context.Context, r image.Rectangle) (*image.RGBA, error) {
	if !r.In(p.Image.Rect) {
		return nil, fmt.Errorf("%v is outside the picture, which is %v", r, p.Image.Rect)
	}
	return Copy(p.Image, r), nil
}

// Windows returns none.
func (Picture) Windows(context.Context) ([]sdk.Window, error) { return nil, nil }

// Pointer returns a point that never changes.
func (Picture) Pointer(context.Context) (image.Point, error) { return image.Point{}, nil }

// MoveTo fails.
func (Picture) MoveTo(context.Context, image.Point) error { return errPicture }

// Button fails.
func (Picture) Button(context.Context, bool) error { return errPicture }

// Press fails.
func (Picture) Press(context.Context, string) error { return errPicture }

// Close does nothing.
func (Picture) Close() error { return nil }
