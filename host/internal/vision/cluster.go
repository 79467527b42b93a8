package vision

import (
	"image/color"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/tiles"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Cluster is some unknown cells that look alike. [Model.Adopt] makes a kind of it.
type Cluster struct {
	// Swatch has its colour, and a name that the palette does not have yet.
	Swatch
	Cells []sdk.Cell
	// places are the cells in reading order.
	places []int
	looks  []patch.Pixels
}

// Candidates returns the clusters of the last frame's unknown pieces that may be new kinds, the
// largest first. Those that look and lie like blockers are left out.
func (r *Reader) Candidates() []Cluster {
	clusters := r.cluster(r.unnamed(Strange, Fixed, Tolerated))
	return slices.DeleteFunc(clusters, func(c Cluster) bool {
		full, isFull := r.classifier.(*tiles.Classifier)
		return isFull && full.Dealt(&r.lit, r.shape.sites, c.places) < leastDealt
	})
}

// Unknowns sorts all of the last frame's unknown cells that show something into clusters, the largest first.
func (r *Reader) Unknowns() []Cluster {
	return r.cluster(r.unnamed(Strange, Familiar, Tolerated, Fixed, Displaced))
}

func (r *Reader) cluster(cells []int) (clusters []Cluster) {
	if len(cells) == 0 || !r.surveyed {
		return nil
	}
	for _, g := range r.classifier.Discover(&r.lit, cells) {
		c := Cluster{Swatch: Swatch{hue.Names([]color.RGBA{g.Color}, r.model.names())[0], g.Color}, places: g.Cells, looks: g.Looks}
		for _, i := range g.Cells {
			c.Cells = append(c.Cells, sdk.Cell{X: i % r.lit.Cols, Y: i / r.lit.Cols})
		}
		clusters = append(clusters, c)
	}
	return clusters
}

// Same reports whether two clusters differ by less than one kind may vary.
func (r *Reader) Same(a, b Cluster) bool { return r.classifier.Margin(&a.looks[0], &b.looks[0]) < 1 }

// GapToKinds returns how far a cluster is from the nearest kind, in what one kind may vary by.
func (r *Reader) GapToKinds(c Cluster) float64 {
	least := math.Inf(1)
	for _, k := range r.model.kinds {
		for i := range k.looks {
			least = min(least, r.classifier.Margin(&k.looks[i].Pixels, &c.looks[0]))
		}
	}
	return least
}
