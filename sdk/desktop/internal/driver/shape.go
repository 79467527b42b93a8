package driver

import (
	"image"

	"github.com/gridpilot/gridpilot/sdk"
)

// Clip narrows a window to what it has in common with region, whose rectangles count from
// origin. Frame becomes the bounding box of that, and Shape is nil unless it says more.
func Clip(w *sdk.Window, region []image.Rectangle, origin image.Point) {
	before := []image.Rectangle{w.Frame}
	if w.Shape != nil {
		before = w.Shape.Parts
	}
	w.Frame, w.Shape = image.Rectangle{}, &sdk.Shape{}
	for _, r := range region {
		for _, part := range before {
			if both := part.Intersect(r.Add(origin)); !both.Empty() {
				w.Frame, w.Shape.Parts = w.Frame.Union(both), append(w.Shape.Parts, both)
			}
		}
	}
	if len(w.Shape.Parts) == 1 {
		w.Shape = nil
	}
}
