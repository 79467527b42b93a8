package ruled

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// A colour is red, green and blue.
type colour [3]float64

func (f *field) colourAt(x, y float64) colour {
	c := f.picture.RGBAAt(min(max(int(x), 0), f.size[across]-1), min(max(int(y), 0), f.size[down]-1))
	return colour{float64(c.R), float64(c.G), float64(c.B)}
}

func (c colour) gap(d colour) float64 {
	return math.Abs(c[0]-d[0]) + math.Abs(c[1]-d[1]) + math.Abs(c[2]-d[2])
}

func medianColour(colours []colour) (median colour) {
	values := make([]float64, len(colours))
	for c := range median {
		for i := range colours {
			values[i] = colours[i][c]
		}
		median[c] = patch.Quantile(values, 0.5)
	}
	return median
}

// colourAlong returns the usual colour between the lines, so many cells past a side.
func (f *field) colourAlong(l lattice, s side, depth float64) colour {
	colours := make([]colour, l[1-s.dir].cells)
	for i := range colours {
		colours[i] = f.colourPast(l, s, depth, float64(i)+0.5)
	}
	return medianColour(colours)
}

// colourPast returns the colour so many cells past a side, and so many along it.
func (f *field) colourPast(l lattice, s side, depth, along float64) colour {
	var at [2]float64
	at[s.dir], at[1-s.dir] = l.past(s, depth), l[1-s.dir].at(along)
	return f.colourAt(at[across], at[down])
}
