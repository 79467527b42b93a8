package gridfind_test

import (
	"image"
	"slices"
	"testing"

	"golang.org/x/image/draw"

	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/visiontest"
)

func TestScreenshotsCalibrateWithNoHints(t *testing.T) {
	for _, set := range visiontest.Samples(t) {
		if result, why := calibrateAndRead(set); result != right {
			t.Errorf("%s: %s", set.Name, why)
		}
	}
}

// altered returns the board's surroundings in each shot at another scale, and spoilt.
func altered(set visiontest.Set, scale float64, spoil func(*image.RGBA) *image.RGBA) visiontest.Set {
	scaled := func(r image.Rectangle) image.Rectangle {
		by := func(v int) int { return int(float64(v)*scale + 0.5) }
		return image.Rect(by(r.Min.X), by(r.Min.Y), by(r.Max.X), by(r.Max.Y))
	}
	set.Lessons, set.Exams = slices.Clone(set.Lessons), slices.Clone(set.Exams)
	for _, shots := range [][]visiontest.Shot{set.Lessons, set.Exams} {
		for i, shot := range shots {
			from := set.Layout.Region.Inset(-80).Intersect(shot.Picture.Rect)
			out := image.NewRGBA(scaled(from))
			draw.ApproxBiLinear.Scale(out, out.Rect, shot.Picture, from, draw.Src, nil)
			shots[i].Picture = spoil(out)
		}
	}
	set.Layout.Region = scaled(set.Layout.Region)
	return set
}

func TestAlteredScreenshots(t *testing.T) {
	if !*alterations {
		t.Skip("this takes a while; ask for it with -altered")
	}
	for _, set := range visiontest.Samples(t) {
		for name, variant := range map[string]visiontest.Set{
			"smaller and dim":  altered(set, 0.67, func(p *image.RGBA) *image.RGBA { return sketch.Lit(p, 0.7, 0.65, 0.55) }),
			"larger and noisy": altered(set, 1.25, func(p *image.RGBA) *image.RGBA { return sketch.Noisy(p, 6, uint64(p.Pix[len(p.Pix)/2])) }),
			"compressed":       altered(set, 1, func(p *image.RGBA) *image.RGBA { return sketch.Compressed(p, 75) }),
		} {
			if result, why := calibrateAndRead(variant); result != right {
				t.Errorf("%s, %s: %s", set.Name, name, why)
			}
		}
	}
}

func BenchmarkFindInScreenshots(b *testing.B) {
	for _, set := range visiontest.Samples(b) {
		b.Run(set.Name, func(b *testing.B) {
			for b.Loop() {
				gridfind.Find(set.Lessons[0].Picture, set.Looks)
			}
		})
	}
}
