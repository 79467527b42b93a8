package tiled

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// sure is the chance from which the surveyor's word on a cell leaves no doubt.
const sure = 0.8

func (s *survey) site(cell image.Point) nets.Site {
	if !cell.In(s.window) {
		return nets.Site{Chance: [nets.Roles]float32{nets.Outside: 1}}
	}
	return s.sites[s.index(cell)]
}

// support is the chance that a cell is whole, is on the board and shows that the board reaches so far.
// Bare floor is much like scenery, so it shows that only where nothing would fall into it: under
// an obstacle, or in a whole row above the pieces.
func (s *survey) support(cell image.Point) float64 {
	site := s.site(cell)
	gap, above := float64(site.Chance[nets.Gap]), cell.Sub(image.Pt(0, 1))
	for s.site(above).Chance[nets.Gap] > 0.5 {
		above.Y--
	}
	if s.site(above).Chance[nets.Obstacle] > 0.5 || s.bareRow(cell.Y) {
		gap = 0
	}
	return site.OnBoard() - gap - float64(site.Chance[nets.Cut])
}

// bareRow reports whether a row is floor from side to side, with the board going on below it.
func (s *survey) bareRow(y int) bool {
	var gaps, below float64
	for x := s.bounds.Min.X; x < s.bounds.Max.X; x++ {
		gaps, below = gaps+float64(s.site(image.Pt(x, y)).Chance[nets.Gap]), below+s.site(image.Pt(x, y+1)).OnBoard()
	}
	return min(gaps, below) > sure*float64(s.bounds.Dx())
}

// gather finds the board that holds most of the present bounds: the cells that a chain of near ones joins.
func (s *survey) gather() {
	var on []image.Point
	for cell := range s.each() {
		if support := s.support(cell); support > sure || support > 0.5 && s.hasNeighbour(cell) {
			on = append(on, cell)
		}
	}
	var best []int
	most := 0
	for _, set := range patch.Link(len(on), func(a, b int) bool { return on[a].In(around(on[b]).Inset(-islandReach)) }) {
		if inside := len(slices.DeleteFunc(slices.Clone(set), func(i int) bool { return !on[i].In(s.bounds) })); inside > most {
			best, most = set, inside
		}
	}
	s.members, s.bounds = map[image.Point]bool{}, image.Rectangle{}
	for _, i := range best {
		s.bounds = s.bounds.Union(around(on[i]))
	}
	for cell, site := range s.each() {
		if cell.In(s.bounds) && site.OnBoard() > 0.5 {
			s.members[cell] = true
		}
	}
}

// hasNeighbour reports whether a cell touches another that is likely on the board.
func (s *survey) hasNeighbour(cell image.Point) bool {
	for i := range 9 {
		if i != 4 && s.site(cell.Add(image.Pt(i%3-1, i/3-1))).OnBoard() > 0.5 {
			return true
		}
	}
	return false
}

func around(cell image.Point) image.Rectangle {
	return image.Rectangle{Min: cell, Max: cell.Add(image.Pt(1, 1))}
}

// cut reports whether part of the board is beyond the picture or under a cover.
func (s *survey) cut(picture image.Rectangle) bool {
	sites := make([]nets.Site, len(s.sites))
	// A piece that lacks only its rim at the picture's edge is not cut, though it looks so.
	inside, whole := s.cellsIn(picture, 1), s.cellsIn(picture, wholeInSight)
	for cell, site := range s.each() {
		if cell.In(s.bounds.Inset(-islandReach)) && (cell.In(inside) || !cell.In(whole)) {
			sites[s.index(cell)] = site
		}
	}
	return nets.ShowsCut(sites, s.window.Dx()) || !s.bounds.In(whole) || slices.ContainsFunc(ways[:], s.goesOn)
}

// certain returns the rectangle around the cells that surely are on the board.
func (s *survey) certain() (cells image.Rectangle) {
	for cell := range s.members {
		if s.support(cell) > sure {
			cells = cells.Union(around(cell))
		}
	}
	return cells
}

// doubtful returns the cells, counted from the board's corner, on which its size hangs and of which
// the surveyor is not sure.
func (s *survey) doubtful() (cells []sdk.Cell) {
	certain := s.certain()
	for cell := range s.each() {
		if !cell.In(certain) && cell.In(s.bounds.Inset(-1)) && s.support(cell) > 1-sure {
			cells = append(cells, sdk.Cell(cell.Sub(s.bounds.Min)))
		}
	}
	return cells
}
