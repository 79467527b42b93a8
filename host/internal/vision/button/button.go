// Package button finds a small picture in a large one, at whatever place and scale.
//
// A search has three steps. A sweep lists the places where a few blocks of colour are about right.
// Each is aligned to a fraction of a pixel. Then it is verified patch by patch, so that one other
// letter rules it out. Colours are compared as they are: a button that is dimmed, disabled or
// still fading in is not that button.
package button

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/internal/problem"
)

const (
	// A picture has sides from minSide to maxSide pixels. It is found from 1/maxScale to maxScale
	// times that size, but no smaller than minSide.
	minSide, maxSide = 12, 2048
	maxScale         = 3
	// rim is the share of a picture's shorter side that is ignored all round, since a crop takes
	// in some of what lies behind a button.
	rim = 0.15
	// leastContrast is the least that some patch of a picture must vary by.
	leastContrast = 8
)

// A Template is the picture of a button. It is safe for concurrent use.
type Template struct {
	table table
	// whole is the picture, and core that less its rim.
	whole, core box
	blocks      []block
	grid        image.Point // of the blocks
}

// New returns the template of a picture. It fails if that could not be told from other things.
func New(picture *image.RGBA) (*Template, error) {
	const hint = "crop the whole button from a screenshot, close to its edge"
	bounds := visible(picture)
	if size := bounds.Size(); min(size.X, size.Y) < minSide || max(size.X, size.Y) > maxSide {
		return nil, problem.New(hint, "the picture has %d×%d pixels, but each side must have from %d to %d", size.X, size.Y, minSide, maxSide)
	}
	t := &Template{whole: boxOf(bounds)}
	edge := rim * min(t.whole.w, t.whole.h)
	t.core = t.whole.grown(-edge, -edge)
	if inner := picture.SubImage(t.core.grown(-edge, -edge).rect()).(*image.RGBA); !inner.Opaque() {
		return nil, problem.New(hint, "the picture has transparent parts")
	}
	t.table.fill(picture, bounds, 1)
	if size := cellsFor(t.core, 1); contrast(t.table.sample(t.core, size), size) < leastContrast {
		return nil, problem.New(hint, "the picture has no text or sign to know it by")
	}
	t.grid, t.blocks = t.divide()
	return t, nil
}

// visible returns the bounds of a picture less any transparent border.
func visible(picture *image.RGBA) (bounds image.Rectangle) {
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y++ {
		for x := picture.Rect.Min.X; x < picture.Rect.Max.X; x++ {
			if picture.RGBAAt(x, y).A > math.MaxUint8/2 {
				bounds = bounds.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return bounds
}

// A Scene is a picture that is ready to be searched. The zero value is empty. It is for one goroutine.
type Scene struct {
	picture *image.RGBA
	// coarse covers the whole picture, and fine the place that is being verified.
	coarse, fine table
}

// Show makes it the scene of a picture, which must not change while it is searched.
func (s *Scene) Show(picture *image.RGBA) {
	const mostSquares = 600_000
	area := float64(picture.Rect.Dx() * picture.Rect.Dy())
	s.picture = picture
	s.coarse.fill(picture, picture.Rect, max(1, int(math.Ceil(math.Sqrt(area/mostSquares)))))
}

// Find returns where a scene surely shows the button.
func (t *Template) Find(scene *Scene) (image.Rectangle, bool) {
	for _, rough := range t.sweep(&scene.coarse) {
		if found, ok := t.confirm(scene, rough); ok {
			return found, true
		}
	}
	return image.Rectangle{}, false
}

// FindAt is like Find, but looks only around where the button was found before. It is far quicker.
func (t *Template) FindAt(scene *Scene, was image.Rectangle) (image.Rectangle, bool) {
	edge := rim * float64(min(was.Dx(), was.Dy()))
	return t.confirm(scene, boxOf(was).grown(-edge, -edge))
}

// confirm aligns and verifies a rough place of the core, and returns that of the whole picture.
func (t *Template) confirm(scene *Scene, rough box) (image.Rectangle, bool) {
	if !rough.rect().In(scene.picture.Rect) {
		return image.Rectangle{}, false
	}
	scene.fine.fill(scene.picture, rough.grown(rough.w/4+2, rough.h/2+2).rect(), 1)
	core, ok := t.align(&scene.fine, rough)
	if !ok || t.mismatch(&scene.fine, core) > 1 {
		return image.Rectangle{}, false
	}
	edge := (t.core.x - t.whole.x) * core.h / t.core.h
	return core.grown(edge, edge).rect(), true
}
