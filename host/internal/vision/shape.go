package vision

import (
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A shape is what the cells of a full board are to it, judged among their neighbours.
type shape struct {
	surveyor nets.Surveyor
	// walls are decided on first, the first frame of a layout, and are nil until then.
	walls []bool
	first []patch.Pixels
	// sites are up to date for the unknown cells.
	sites []nets.Site
}

// survey takes the sites of a first frame, with what the picture shows around the board.
func (s *shape) survey(picture *image.RGBA, layout Layout) {
	all := image.Rect(0, 0, layout.Cols, layout.Rows)
	window := all
	for _, grown := range [4]image.Rectangle{{Min: image.Pt(-1, 0)}, {Min: image.Pt(0, -1)}, {Max: image.Pt(1, 0)}, {Max: image.Pt(0, 1)}} {
		for range nets.Reach {
			if next := (image.Rectangle{Min: window.Min.Add(grown.Min), Max: window.Max.Add(grown.Max)}); layout.part(next).Core().In(picture.Rect) {
				window = next
			}
		}
	}
	var around patch.Board
	around.Sample(picture, layout.part(window).Region, window.Dx(), window.Dy())
	sites := s.surveyor.Examine(&around)
	s.walls, s.sites = nil, nil
	for y := range layout.Rows {
		s.sites = append(s.sites, sites[(y-window.Min.Y)*window.Dx()-window.Min.X:][:layout.Cols]...)
	}
}

// update brings the sites up to date with the cells that have just been named. The first time, it finds the walls.
func (s *shape) update(frame *patch.Board, verdicts []patch.Verdict, renamed []int) {
	const fewPieces = 2 // that need no survey to be taken for what they seem
	if s.walls == nil {
		s.walls, s.first = findWalls(s.sites, verdicts, frame.Cols), slices.Clone(frame.Cells)
		return
	}
	unknown := slices.DeleteFunc(slices.Clone(renamed), func(i int) bool { return s.walls[i] || verdicts[i].Known() })
	if len(unknown) > fewPieces || slices.ContainsFunc(unknown, func(i int) bool { return !verdicts[i].Thing }) {
		s.sites = s.surveyor.Survey(frame)
		return
	}
	for _, i := range unknown {
		s.sites[i] = nets.Site{Chance: [nets.Roles]float32{nets.Piece: 1}}
	}
}

// findWalls returns the cells that are no part of the board. There are none unless the rest is a
// whole board that reaches every side.
func findWalls(sites []nets.Site, verdicts []patch.Verdict, cols int) []bool {
	walls := make([]bool, len(sites))
	var bounds image.Rectangle
	for i, site := range sites {
		v, limit := verdicts[i], 0.5
		switch {
		case v.Piece == sdk.Wall:
			limit = 1 - namedThing
		case v.Kind >= 0 || v.Piece != 0 && v.Piece != sdk.Empty, v.Doubt == patch.Sliding, v.Thing && v.Doubt == patch.Displaced:
			limit = namedThing
		case v.Thing:
			limit = unnamedThing
		}
		walls[i] = site.OnBoard() < limit
		if !walls[i] {
			bounds = bounds.Union(image.Rect(i%cols, i/cols, i%cols+1, i/cols+1))
		}
	}
	if nets.ShowsCut(sites, cols) || bounds.Size() != image.Pt(cols, len(sites)/cols) {
		clear(walls)
	}
	return walls
}

// explain returns a verdict with what the cell's place adds to it.
func (s *shape) explain(frame *patch.Board, i int, v patch.Verdict) patch.Verdict {
	if s.walls == nil {
		return v
	}
	switch site := s.sites[i]; {
	case s.walls[i] && (v.Kind < 0 || !frame.Cells[i].Differs(&s.first[i])):
		return patch.Verdict{Kind: patch.Unnamed, Piece: sdk.Wall, Doubt: patch.Familiar, Confidence: 1}
	case v.Piece == sdk.Wall: // it looks like one, but the board goes on here
		return patch.Verdict{Kind: patch.Unnamed}
	case v.Known():
	case v.Doubt == patch.Sliding:
		v.Doubt = patch.Displaced
	case v.Thing && v.Doubt == patch.Displaced && site.Chance[nets.Obstacle] < sureObstacle:
	case site.Chance[nets.Obstacle] > 0.5, v.Thing && site.Chance[nets.Obstacle]+site.Chance[nets.Gap] > 0.5:
		v.Doubt = patch.Fixed
	case site.Chance[nets.Gap] > 0.5 && v.Doubt != patch.Displaced:
		v.Doubt = patch.Blank
	case site.Chance[nets.Outside]+site.Chance[nets.Cut] > 0.5 && v.Doubt != patch.Displaced:
		v.Doubt = patch.Obscured
	}
	return v
}
