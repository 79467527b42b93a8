package button

import (
	"image"
	"math"
)

const (
	// Pictures are compared in cells of at least leastCell pixels, and at most mostCells along the
	// shorter side. A patch has patchSide×patchSide of them.
	leastCell, mostCells, patchSide = 1.6, 28, 5
	// mostStretch is how much more one side may be scaled than the other, as text is set anew at each size.
	mostStretch = 1.08
	// A patch may differ by patchSlack plus patchShare of the template's contrast, and the mean
	// colour of the whole by tintSlack.
	patchSlack, patchShare, tintSlack = 3, 0.36, 12
)

// cellsFor returns the cells in which a core is compared with one of scale times its size.
func cellsFor(core box, scale float64) image.Point {
	return cellsOf(core, max(leastCell/min(scale, 1), min(core.w, core.h)/mostCells))
}

func cellsOf(b box, side float64) image.Point {
	return image.Pt(max(int(math.Round(b.w/side)), 2), max(int(math.Round(b.h/side)), 2))
}

// align moves the edges of a rough place to where the scene is most like the core, in ever finer
// cells. ok is false if it is hardly like it even there.
func (t *Template) align(scene *table, place box) (_ box, ok bool) {
	const mostRounds = 12
	finest := cellsFor(t.core, place.h/t.core.h)
	for side := min(t.core.w, t.core.h) / (2 * blocksAcross); ; side /= 2 {
		size := cellsOf(t.core, side)
		if size.Y >= finest.Y {
			size = finest
		}
		want := t.table.sample(t.core, size)
		cost := func(b box) float32 {
			if stretch := b.w / b.h * t.core.h / t.core.w; stretch > mostStretch || stretch < 1/mostStretch {
				return math.MaxFloat32
			}
			return meanGap(want, scene.sample(b, size), size, image.Rectangle{Max: size})
		}
		least, cell := cost(place), place.h/float64(size.Y)
		for reach, rounds := cell/2, 0; reach > cell/5 && rounds < mostRounds; rounds++ {
			before, wide := least, reach*place.w/max(place.w, place.h)
			for _, by := range [...]float64{reach, -reach} {
				both := math.Copysign(wide, by)
				for _, next := range [...]box{
					place.moved(by, 0), place.moved(0, by), place.grown(both, both*place.h/place.w), place.grown(by, 0), place.grown(0, by),
				} {
					if gap := cost(next); gap < least {
						place, least = next, gap
					}
				}
			}
			if least == before {
				reach /= 2
			}
		}
		if least > tintSlack+contrast(want, size)/2 {
			return place, false
		} else if size == finest {
			return place, true
		}
	}
}

// mismatch returns how much an aligned place differs from the core, as a share of what it may. Each
// patch may lie half a cell off, as letters do when they are set at another size.
func (t *Template) mismatch(scene *table, place box) float32 {
	size := cellsFor(t.core, place.h/t.core.h)
	want, half := t.table.sample(t.core, size), place.h/float64(size.Y)/2
	var shifted [][]colour
	for _, dy := range [...]float64{0, -half, half} {
		for _, dx := range [...]float64{0, -half, half} {
			shifted = append(shifted, scene.sample(place.moved(dx, dy), size))
		}
	}
	var worst float32
	for _, patch := range patches(size) {
		least := float32(math.MaxFloat32)
		for _, got := range shifted {
			least = min(least, meanGap(want, got, size, patch))
		}
		worst = max(worst, least)
	}
	return max(worst/(patchSlack+patchShare*contrast(want, size)), mean(want).gap(mean(shifted[0]))/tintSlack)
}

// patches covers size cells with patches that overlap.
func patches(size image.Point) (all []image.Rectangle) {
	const stride = patchSide / 2
	for y := 0; y == 0 || y+patchSide-stride < size.Y; y += stride {
		for x := 0; x == 0 || x+patchSide-stride < size.X; x += stride {
			all = append(all, image.Rect(x, y, min(x+patchSide, size.X), min(y+patchSide, size.Y)))
		}
	}
	return all
}

func meanGap(a, b []colour, size image.Point, part image.Rectangle) (gap float32) {
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for i := y*size.X + part.Min.X; i < y*size.X+part.Max.X; i++ {
			gap += a[i].gap(b[i])
		}
	}
	return gap / float32(part.Dx()*part.Dy())
}

// contrast is how much the cells of the liveliest patch differ from its mean.
func contrast(cells []colour, size image.Point) (most float32) {
	var inside []colour
	for _, patch := range patches(size) {
		inside = inside[:0]
		for y := patch.Min.Y; y < patch.Max.Y; y++ {
			inside = append(inside, cells[y*size.X:][patch.Min.X:patch.Max.X]...)
		}
		var gaps float32
		middle := mean(inside)
		for _, c := range inside {
			gaps += c.gap(middle)
		}
		most = max(most, gaps/float32(len(inside)))
	}
	return most
}
