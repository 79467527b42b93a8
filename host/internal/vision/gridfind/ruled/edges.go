package ruled

import (
	"image"
	"math"
)

// The two directions. Code that treats both alike indexes with them.
const (
	across = 0
	down   = 1
)

// A field is a picture with its edges summed, so that the edges in any box cost four look-ups.
// Its coordinates start at 0, 0.
type field struct {
	picture *image.RGBA
	size    [2]int
	// sums holds the change of colour across, and down, in the box from the origin to each point.
	// They may wrap around: the differences are still right.
	sums [][2]uint32
}

// strength flattens a change of colour, so that a faint line counts beside a bold letter.
var strength = func() (table [3*255 + 1]uint32) {
	for change := range table {
		table[change] = uint32(255 * change / (change + halfStrength))
	}
	return table
}()

func newField(picture *image.RGBA) *field {
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	f := &field{
		picture: &image.RGBA{Pix: picture.Pix, Stride: picture.Stride, Rect: image.Rect(0, 0, width, height)},
		size:    [2]int{width, height},
		sums:    make([][2]uint32, (width+1)*(height+1)),
	}
	change := func(a, b uint8) int { return max(int(a)-int(b), int(b)-int(a)) }
	for y := range height {
		line, above := picture.Pix[y*picture.Stride:][:4*width], picture.Pix[max(y-1, 0)*picture.Stride:][:4*width]
		last, next := f.sums[y*(width+1)+1:][:width], f.sums[(y+1)*(width+1)+1:][:width]
		var sumAcross, sumDown uint32
		r, g, b := line[0], line[1], line[2]
		for x := range next {
			here, up := line[4*x:4*x+3:4*x+3], above[4*x:4*x+3:4*x+3]
			sumAcross += strength[change(here[0], r)+change(here[1], g)+change(here[2], b)]
			r, g, b = here[0], here[1], here[2]
			sumDown += strength[change(r, up[0])+change(g, up[1])+change(b, up[2])]
			next[x] = [2]uint32{last[x][across] + sumAcross, last[x][down] + sumDown}
		}
	}
	return f
}

// index turns a coordinate into an index of the sums. The edge between two pixels is kept with
// the second, half a pixel further on than it lies.
func (f *field) index(dir int, at float64) int { return min(max(int(at+1), 0), f.size[dir]) }

// box returns the edges of both directions between two pairs of indices: along dir, and the other way.
func (f *field) box(dir, from, to, sideFrom, sideTo int) [2]float64 {
	step, sideStep := 1, f.size[across]+1
	if dir == down {
		step, sideStep = sideStep, step
	}
	a, b := f.sums[from*step+sideFrom*sideStep], f.sums[to*step+sideFrom*sideStep]
	c, d := f.sums[from*step+sideTo*sideStep], f.sums[to*step+sideTo*sideStep]
	return [2]float64{float64(d[0] - b[0] - c[0] + a[0]), float64(d[1] - b[1] - c[1] + a[1])}
}

// A profile is the mean edge strength at each pixel along a band of the picture. It counts the
// edges that a walk along the band crosses.
type profile struct {
	start  int
	values []float64
}

func (f *field) profile(dir int, from, to, sideFrom, sideTo float64) profile {
	p := profile{start: f.index(dir, from)}
	lo, hi := f.index(1-dir, sideFrom), f.index(1-dir, sideTo)
	p.values = make([]float64, f.index(dir, to)-p.start)
	for i := range p.values {
		p.values[i] = f.box(dir, p.start+i, p.start+i+1, lo, hi)[dir] / float64(max(hi-lo, 1))
	}
	return p
}

// at interpolates, and is zero outside the profile.
func (p profile) at(position float64) float64 {
	position -= float64(p.start)
	i := int(position)
	if position < 0 || i+1 >= len(p.values) {
		return 0
	}
	return p.values[i] + (p.values[i+1]-p.values[i])*(position-float64(i))
}

// correlation is Pearson's, and zero where either series is flat.
func correlation(a, b []float64) float64 {
	var sumA, sumB, aa, bb, ab float64
	for i, x := range a {
		y := b[i]
		sumA, sumB, aa, bb, ab = sumA+x, sumB+y, aa+x*x, bb+y*y, ab+x*y
	}
	n := float64(len(a))
	spreadA, spreadB := aa-sumA*sumA/n, bb-sumB*sumB/n
	if spreadA < 1e-3*n || spreadB < 1e-3*n {
		return 0
	}
	return (ab - sumA*sumB/n) / math.Sqrt(spreadA*spreadB)
}
