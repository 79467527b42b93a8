package digits

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/digits/spot"
)

// margin is how far a view reaches beyond the sides of a region, in its own pixels.
const margin = spot.Window/2 - 1

// A line is where text stands in a region: the middle and the height of its digits, in pixels.
type line struct {
	Y      float64 `json:"y"`
	Height float64 `json:"height"`
}

// near reports whether two lines are views of the same text.
func (l line) near(other line) bool {
	return math.Abs(l.Y-other.Y) < nearShift*l.Height && math.Abs(math.Log2(l.Height/other.Height)) < nearOctaves
}

// crosses reports whether two lines share so much of their height that only one can be text.
func (l line) crosses(other line) bool {
	return math.Abs(l.Y-other.Y) < crossShare*(l.Height+other.Height)
}

// fits reports whether digits on the line can be read in a region of that size.
func (l line) fits(size image.Point) bool {
	return l.Height >= minHeight*heightSlack && l.Height <= 2*float64(size.Y) && l.Height*maxLength >= float64(size.X) && l.Y > 0 && l.Y < float64(size.Y)
}

// view returns a view of the line's whole length that is so many pixels high, and its width.
func (l line) view(picture *image.RGBA, height int) (view spot.View, width int) {
	step := l.Height / spot.Height
	return spot.View{X: -margin * step, Y: l.Y - float64(height)/2*step, Step: step}, max(int(float64(picture.Rect.Dx())/step)+2*margin, spot.Window)
}

// findLines returns the lines that may hold digits, the likeliest first. Like all else here, it
// takes a picture whose corner is at zero.
func findLines(picture *image.RGBA) (lines []line) {
	const most, reach = 4, 1.2 // the net answers for digits from 1/reach to reach times its own size
	size := picture.Rect.Size()
	var spots []spot.Spot
	for height := float64(size.Y) / reach; height*reach >= max(minHeight, float64(size.Y)/maxLines, float64(size.X)/maxLength); height /= math.Sqrt2 {
		rows := max(int(float64(size.Y)/height*spot.Height)+spot.Window-spot.Height+spot.Stride, spot.Window)
		view, cols := line{float64(size.Y) / 2, height}.view(picture, rows)
		spots = append(spots, view.Scan(picture, cols, rows)...)
	}
	for i := range spots {
		spots[i].Presence *= letterWeight + (1-letterWeight)*spots[i].Numeric()
	}
	for _, group := range cluster(spots, func(first, other spot.Spot) bool { return lineOf(first).near(lineOf(other)) }) {
		l := lineOf(spot.Mean(group))
		if len(lines) == most || len(lines) > 0 && group[0].Presence < possible {
			break
		}
		if l.fits(size) && !slices.ContainsFunc(lines, l.crosses) {
			l = l.centred(l.characters(picture))
			if l.fits(size) {
				lines = append(lines, l)
			}
		}
	}
	return lines
}

func lineOf(s spot.Spot) line { return line{s.Y, s.Height} }

// cluster groups spots around the most present ones. Groups and their spots are in that order.
func cluster(spots []spot.Spot, together func(first, other spot.Spot) bool) (groups [][]spot.Spot) {
	slices.SortStableFunc(spots, func(a, b spot.Spot) int { return cmp.Compare(b.Presence, a.Presence) })
	for _, s := range spots {
		if i := slices.IndexFunc(groups, func(group []spot.Spot) bool { return together(group[0], s) }); i >= 0 {
			groups[i] = append(groups[i], s)
		} else {
			groups = append(groups, []spot.Spot{s})
		}
	}
	return groups
}

// characters returns what the net sees on the line, one spot for each character, from the left.
// It asks at every pixel along the line, a little above and below its middle.
func (l line) characters(picture *image.RGBA) (chars []spot.Spot) {
	const rows, votes = spot.Window + spot.Stride, 4
	view, cols := l.view(picture, rows)
	spots := view.Scan(picture, cols, rows)
	view.X += view.Step
	spots = append(spots, view.Scan(picture, cols, rows)...)
	for _, group := range cluster(spots, func(first, other spot.Spot) bool {
		return math.Abs(first.X-other.X) < max(2*view.Step, voteReach*first.Width)
	}) {
		char := spot.Mean(group[:min(votes, len(group))])
		char.Presence /= votes
		chars = append(chars, char)
	}
	// Between two characters the net may answer faintly for a blend of them.
	all := slices.Clone(chars)
	chars = slices.DeleteFunc(chars, func(c spot.Spot) bool {
		return c.Presence < present && slices.ContainsFunc(all, func(other spot.Spot) bool {
			return other.Presence >= present && math.Abs(other.X-c.X) < overlapShare*(other.Width+c.Width)
		})
	})
	slices.SortFunc(chars, func(a, b spot.Spot) int { return cmp.Compare(a.X, b.X) })
	return chars
}

// centred returns the line on which the digits among some characters stand.
func (l line) centred(chars []spot.Spot) line {
	chars = slices.Clone(chars)
	for i := range chars {
		chars[i].Presence *= chars[i].Presence * (centringWeight + chars[i].Numeric())
	}
	if len(chars) == 0 {
		return l
	}
	return lineOf(spot.Mean(chars))
}
