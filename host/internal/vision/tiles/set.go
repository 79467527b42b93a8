package tiles

import (
	"cmp"
	"image"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A sample is a cell that is being learnt from.
type sample struct {
	cell int
	at   image.Point
	*nets.Features
	core
}

// A set is some samples that are taken to show the same, the most typical first.
type set []sample

func (c *Classifier) samples(board *patch.Board, cells []int) (all set) {
	pixels := make([]*patch.Pixels, len(cells))
	for n, i := range cells {
		pixels[n] = &board.Cells[i]
	}
	features := c.encoder.Encode(pixels...)
	for n, i := range cells {
		all = append(all, sample{i, image.Pt(i%board.Cols, i/board.Cols%board.Rows), &features[n], coreOf(pixels[n])})
	}
	return all
}

func (s set) cells() (cells []int) {
	for _, one := range s {
		cells = append(cells, one.cell)
	}
	return cells
}

func (s set) chance(sort nets.Sort) (mean float32) {
	for _, one := range s {
		mean += one.Chance(sort) / float32(len(s))
	}
	return mean
}

// odds compares some of two sets, and returns the mean.
func (s set) odds(other set, compare func(a, b *nets.Features) float32) (mean float32) {
	s, other = s[:min(len(s), mostCompared)], other[:min(len(other), mostCompared)]
	for _, a := range s {
		for _, b := range other {
			mean += max(compare(a.Features, b.Features), -4*certain) / float32(len(s)*len(other))
		}
	}
	return mean
}

func bySize(a, b set) int { return cmp.Compare(len(b), len(a)) }
