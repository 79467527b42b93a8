package faces

import (
	"image"
	"math"
	"math/cmplx"

	"github.com/gridpilot/gridpilot/host/internal/vision"
)

// An aligner redraws a board with tiles of one whole size. Toolkits spread spare pixels over the
// first columns and rows, so true tiles can lie some way off an even grid.
type aligner struct {
	// from has, for each axis, the pixel of the region that each one of the picture is taken from.
	from    [2][]int
	picture *image.RGBA
}

// measure finds where the tiles of a frame truly are.
func (a *aligner) measure(frame *image.RGBA, layout vision.Layout) {
	for dir, cells := range [2]int{layout.Cols, layout.Rows} {
		edges := edgesAlong(frame, layout.Region, dir)
		pitch := float64(len(edges)) / float64(cells)
		side := max(int(math.Round(pitch)), 1)
		a.from[dir] = a.from[dir][:0]
		for cell := range cells {
			middle := (float64(cell) + 0.5) * pitch
			if len(edges)%cells != 0 { // else there are no spare pixels
				middle += drift(edges, cell, cells)
			}
			for i := range side {
				a.from[dir] = append(a.from[dir], min(max(int(math.Round(middle-float64(side)/2))+i, 0), len(edges)-1))
			}
		}
	}
	a.picture = image.NewRGBA(image.Rect(0, 0, len(a.from[0]), len(a.from[1])))
}

// edgesAlong returns the square of the contrast before each pixel of a region, along an axis.
func edgesAlong(frame *image.RGBA, region image.Rectangle, dir int) []float64 {
	const fullEdge = 16 // so that digits weigh no more than faint seams
	edges, step := make([]float64, [2]int{region.Dx(), region.Dy()}[dir]), [2]int{4, frame.Stride}[dir]
	for y := 1; y < region.Dy(); y++ {
		at := frame.PixOffset(region.Min.X, region.Min.Y+y) + 1 // green
		for x := 1; x < region.Dx(); x++ {
			here, before := frame.Pix[at+4*x], frame.Pix[at+4*x-step]
			edges[[2]int{x, y}[dir]] += float64(min(max(here, before)-min(here, before), fullEdge))
		}
	}
	for i := range edges {
		edges[i] *= edges[i]
	}
	return edges
}

// drift returns how far the seams around a cell lie from those of the even grid. It takes several,
// since digits can outweigh a faint one, but not the outermost, which are only partly in sight.
func drift(edges []float64, cell, cells int) float64 {
	const most, reach = 0.3, 2 // cells
	var sum complex128
	pitch, near := float64(len(edges))/float64(cells), max(min(reach, cell, cells-1-cell), 1)
	for x := int((float64(max(cell-near, 0)) + 0.5) * pitch); x < int((float64(min(cell+near, cells-1))+0.5)*pitch); x++ {
		sum += cmplx.Rect(edges[x], 2*math.Pi*float64(x)/pitch)
	}
	if off := cmplx.Phase(sum) / (2 * math.Pi); math.Abs(off) < most {
		return off*pitch + 0.01 // a tie rounds the same way for every tile
	}
	return 0
}

// redraw returns the aligned picture of a frame. The next call overwrites it.
func (a *aligner) redraw(frame *image.RGBA, region image.Rectangle) *image.RGBA {
	for y, fromY := range a.from[1] {
		from, to := frame.Pix[frame.PixOffset(region.Min.X, region.Min.Y+fromY):], a.picture.Pix[y*a.picture.Stride:]
		for x, fromX := range a.from[0] {
			*(*[4]byte)(to[4*x:]) = [4]byte(from[4*fromX:])
		}
	}
	return a.picture
}
