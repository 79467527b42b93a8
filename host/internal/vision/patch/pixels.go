package patch

// Pixels is a cell as it was seen: the mean red, green and blue of each bin, in reading order.
type Pixels [Bins][3]uint8

// Offset returns where a bin lies from the middle of its cell, in cells.
func Offset(bin int) (x, y float64) {
	return (float64(bin%Side)+0.5)/Side - 0.5, (float64(bin/Side)+0.5)/Side - 0.5
}

// Differs reports whether two sightings of a cell differ by more than noise does.
func (p *Pixels) Differs(q *Pixels) bool {
	if *p == *q {
		return false
	}
	const noise, enough = 20, 150 // summed over the channels of a bin, and over the bins
	total := 0
	for i := range p {
		d := abs(int(p[i][0])-int(q[i][0])) + abs(int(p[i][1])-int(q[i][1])) + abs(int(p[i][2])-int(q[i][2]))
		total += max(d-noise, 0)
		if total > enough {
			return true
		}
	}
	return false
}

// Distance returns the mean difference of a channel between two cells, but for their rims.
func (p *Pixels) Distance(q *Pixels) float32 {
	const rim = 2
	sum := 0
	for y := rim; y < Side-rim; y++ {
		a, b := p[y*Side+rim:][:Side-2*rim], q[y*Side+rim:][:Side-2*rim]
		for x := range a {
			sum += abs(int(a[x][0])-int(b[x][0])) + abs(int(a[x][1])-int(b[x][1])) + abs(int(a[x][2])-int(b[x][2]))
		}
	}
	return float32(sum) / (3 * (Side - 2*rim) * (Side - 2*rim))
}

// RimDistance is [Pixels.Distance] for the outermost bins but one, where the floor shows.
func (p *Pixels) RimDistance(q *Pixels) float32 {
	sum := 0
	for n := 1; n < Side-2; n++ {
		for _, bin := range [4]int{Side + n, n*Side + Side - 2, Bins - 1 - Side - n, Bins - 1 - n*Side - Side + 2} {
			sum += abs(int(p[bin][0])-int(q[bin][0])) + abs(int(p[bin][1])-int(q[bin][1])) + abs(int(p[bin][2])-int(q[bin][2]))
		}
	}
	return float32(sum) / (3 * 4 * (Side - 3))
}

// A Gain multiplies red, green and blue.
type Gain [3]float64

// Neutral is the gain that changes nothing.
var Neutral = Gain{1, 1, 1}

// Amplify sets p to from under a gain.
func (p *Pixels) Amplify(from *Pixels, gain Gain) {
	if gain == Neutral {
		*p = *from
		return
	}
	for c, g := range gain {
		factor := int(g * 256)
		for i := range p {
			p[i][c] = uint8(min((int(from[i][c])*factor+128)>>8, 255))
		}
	}
}

// Median returns the bin-by-bin median of some cells, which drops whatever only a few of them show.
func Median(cells []Pixels, which []int) Pixels {
	var out Pixels
	if len(which) < 3 {
		return cells[which[0]]
	}
	for i := range out {
		var counts [3][256]uint16
		lowest := [3]uint8{255, 255, 255}
		for _, cell := range which {
			for c, value := range cells[cell][i] {
				counts[c][value]++
				lowest[c] = min(lowest[c], value)
			}
		}
		for c, value := range lowest {
			for seen := int(counts[c][value]); 2*seen < len(which); seen += int(counts[c][value]) {
				value++
			}
			out[i][c] = value
		}
	}
	return out
}

func abs(v int) int { return max(v, -v) }
