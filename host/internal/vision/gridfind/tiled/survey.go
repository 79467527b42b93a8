package tiled

import (
	"image"
	"iter"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

const (
	// islandReach is how far apart, in cells, two parts of one board may be.
	islandReach = 3
	// A cell is looked at if leastInSight of it is in the picture, and is whole from wholeInSight.
	leastInSight, wholeInSight = 0.12, 0.78
	// leastInSeed is how much of a cell must be in a seed's area for the survey to start from it.
	leastInSeed = 0.3
)

// A survey is what each cell of a window on a lattice is to the board.
type survey struct {
	lattice
	window image.Rectangle
	cells  patch.Board
	sites  []nets.Site
	// members are the cells of the board, and bounds the rectangle around them.
	members map[image.Point]bool
	bounds  image.Rectangle
}

func (s *survey) index(cell image.Point) int {
	return (cell.Y-s.window.Min.Y)*s.window.Dx() + cell.X - s.window.Min.X
}

// each yields the cells of the window in reading order.
func (s *survey) each() iter.Seq2[image.Point, nets.Site] {
	return func(yield func(image.Point, nets.Site) bool) {
		for i, site := range s.sites {
			if !yield(s.window.Min.Add(image.Pt(i%s.window.Dx(), i/s.window.Dx())), site) {
				return
			}
		}
	}
}

// follow surveys around a seed, correcting the lattice and widening the window until the board
// lies well within it. It returns nil if there is none of up to most cells a side.
func follow(picture *image.RGBA, from seed, most int) *survey {
	const rounds = 8
	s := &survey{lattice: from.lattice, bounds: from.cellsIn(from.area, leastInSeed)}
	var surveyor nets.Surveyor
	for round := range rounds {
		before := s.bounds
		s.window = s.bounds.Inset(-max(islandReach, nets.Reach)).Intersect(s.cellsIn(picture.Rect, leastInSight))
		if s.window.Empty() || max(s.bounds.Dx(), s.bounds.Dy()) > most+2 {
			return nil
		}
		layout := s.layout(s.window)
		s.cells.Sample(picture, layout.Region, layout.Cols, layout.Rows)
		if round == 0 {
			s.sites = surveyor.Survey(&s.cells)
		} else {
			s.sites = surveyor.Examine(&s.cells)
		}
		s.gather()
		if len(s.members) == 0 {
			return nil
		}
		var fits [2]line
		for cell, site := range s.each() {
			if s.members[cell] {
				box, weight := layout.Region, float64(site.Chance[nets.Piece]+site.Chance[nets.Obstacle]+site.Chance[nets.Gap]/2)
				in := cell.Sub(s.window.Min)
				fits[0].add(float64(cell.X)+0.5, float64(box.Min.X)+(float64(in.X)+0.5+float64(site.Shift[0]))*float64(box.Dx())/float64(layout.Cols), weight)
				fits[1].add(float64(cell.Y)+0.5, float64(box.Min.Y)+(float64(in.Y)+0.5+float64(site.Shift[1]))*float64(box.Dy())/float64(layout.Rows), weight)
			}
		}
		s.lattice = lattice{fits[0].axis(s.lattice[0]), fits[1].axis(s.lattice[1])}
		if round > 0 && s.bounds == before {
			break
		}
	}
	return s
}

// alike sorts the pieces and obstacles into sets that show the same.
func (s *survey) alike(encoder *nets.Encoder) (sets [][]image.Point) {
	var cells []image.Point
	var things []*patch.Pixels
	for cell, site := range s.each() {
		if s.members[cell] && site.Chance[nets.Gap] < 0.5 {
			cells, things = append(cells, cell), append(things, &s.cells.Cells[s.index(cell)])
		}
	}
	features := encoder.Encode(things...)
	for _, set := range patch.Link(len(things), func(a, b int) bool { return features[a].Odds(&features[b], nets.SamePiece) > 0 }) {
		slices.Sort(set)
		sets = append(sets, nil)
		for _, i := range set {
			sets[len(sets)-1] = append(sets[len(sets)-1], cells[i])
		}
	}
	return sets
}

// recurrence returns the share of the cells that have a twin, as icons and buttons do not. It is
// less if nearly all are alike, and zero if they are also cut off, as the motifs of wallpaper are.
func recurrence(sets [][]image.Point, cut bool) float64 {
	const mostAlike = 0.92 // of those that have a twin
	var twins, all, commonest float64
	for _, set := range sets {
		all += float64(len(set))
		if len(set) > 1 {
			twins, commonest = twins+float64(len(set)), max(commonest, float64(len(set)))
		}
	}
	switch {
	case commonest < mostAlike*twins:
		return twins / all
	case cut || len(sets) < 2:
		return 0
	}
	return twins / all / 2
}

// twins pairs cells of each set that lie well apart, up to a number that is enough to polish with.
func twins(sets [][]image.Point) (pairs [][2]image.Point) {
	const most = 12 // of a set
	for _, set := range sets {
		for i := 0; len(set) > 1 && i < min(len(set), most); i++ {
			at := i * len(set) / min(len(set), most)
			pairs = append(pairs, [2]image.Point{set[at], set[(at+len(set)/2)%len(set)]})
		}
	}
	return pairs
}
