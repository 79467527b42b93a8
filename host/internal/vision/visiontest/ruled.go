package visiontest

import (
	"fmt"
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// GenerateRuled returns a screen with a game of stones as commercial games draw it: on strong wood
// grain, dark glass or pale card, in uneven light, with shadows and halos. Half of the sets have
// one lesson only, which may be a crowded board; some have the board at the picture's edge; all have Cuts.
func GenerateRuled(seed uint64) Set {
	d := sketch.NewDice(seed)
	cols, rows := ruledSize(d)
	g := &stoneGame{stage: newStage(d, cols, rows, 1), glossy: d.Chance(0.6), radius: d.Between(0.33, 0.49)}
	g.paints = [2]sketch.Paint{sketch.Black.Lit(d.Between(0, 0.06)), sketch.White.Lit(-d.Between(0, 0.12))}
	g.lastMark = []string{"none", "dot", "ring", "cross", "frame", "halo", "halo"}[d.IntN(7)]
	g.numbered = g.width >= 28 && d.Chance(0.15)
	material, crossings := []func() surface{g.wood, g.wood, g.glass, g.glass, g.card}[d.IntN(5)](), d.Chance(0.85)
	g.drawSurface(material, crossings)
	g.about += " " + material.name + g.lightStones()

	set := g.play(crossings)
	set.Cuts = []*image.RGBA{g.cutByEdge(set.Lessons[1].Picture), g.cutByCover(set.Lessons[1].Picture)}
	if d.Chance(0.5) {
		set.Lessons, set.Exams = set.Lessons[1:], append(set.Exams, set.Lessons[0])
		if d.Chance(0.3) {
			set.Name += " crowded"
			set.Lessons[0], set.Exams[0] = set.Exams[0], set.Lessons[0]
		}
	}
	if d.Chance(0.15) {
		set.Name += " at the edge"
		set.crop(g.without(g.IntN(4), 0))
	}
	set.Name = fmt.Sprintf("%d %s lessons %d", seed, set.Name, len(set.Lessons))
	return set
}

// lightStones chooses the stones' shadows and halos, and describes them.
func (g *stoneGame) lightStones() (about string) {
	var shadow float64
	offset, blur := g.Between(0, 0.1), g.Between(0.04, 0.14)
	if g.Chance(0.6) {
		shadow, about = g.Between(0.25, 0.7), " shadows"
	}
	glow := []sketch.Paint{sketch.White, {255, 220, 90}, g.Colour().Lit(0.4)}[g.IntN(3)]
	glare, spread, allGlow := g.Between(0.4, 0.9), g.Between(0.08, 0.2), g.Chance(0.12)
	if allGlow {
		about += " halos"
	}
	g.under = func(c sketch.Canvas, x, y float64, last bool) {
		c.Stamp(x, y, g.width, 0.75, func(x, y float64) (sketch.Paint, float64) {
			return sketch.Black, shadow * fade((math.Hypot(x-offset/2, y-offset)-g.radius)/blur/2+0.5)
		})
		if allGlow || last && g.lastMark == "halo" {
			c.Stamp(x, y, g.width, 0.75, func(x, y float64) (sketch.Paint, float64) {
				return glow, glare * fade((math.Hypot(x, y)-g.radius)/spread)
			})
		}
	}
	return about
}

// fade falls smoothly from 1 at 0 to 0 at 1.
func fade(at float64) float64 {
	at = min(max(at, 0), 1)
	return 1 - at*at*(3-2*at)
}

// without returns the screen up to so many cells inside one of the board's four sides.
func (s *stage) without(side int, cells float64) image.Rectangle {
	kept, inner := s.Rect, s.box(cells, cells, float64(s.cols)-cells, float64(s.rows)-cells)
	switch side {
	case 0:
		kept.Min.X = inner.Min.X
	case 1:
		kept.Min.Y = inner.Min.Y
	case 2:
		kept.Max.X = inner.Max.X
	default:
		kept.Max.Y = inner.Max.Y
	}
	return kept
}

// cutDepth returns how many cells a cut takes away.
func (s *stage) cutDepth() float64 { return s.Between(0.6, 0.45*float64(min(s.cols, s.rows))) }

func (s *stage) cutByEdge(picture *image.RGBA) *image.RGBA {
	kept := s.without(s.IntN(4), s.cutDepth())
	if s.Chance(0.25) {
		kept = kept.Intersect(s.without(s.IntN(4), s.cutDepth()))
	}
	return cropped(picture, kept)
}

// cutByCover lays a window or a plain panel over one side of the board, or over a corner.
func (s *stage) cutByCover(picture *image.RGBA) *image.RGBA {
	side, c := s.IntN(4), sketch.Canvas{RGBA: picture}.Clone()
	cover := s.without((side+2)%4, float64([]int{s.cols, s.rows}[side%2])-s.cutDepth())
	cover = cover.Intersect(s.layout().Region.Inset(-s.From(10, 200)))
	if s.Chance(0.3) {
		cover = cover.Intersect(s.without((side+1+2*s.IntN(2))%4, s.cutDepth()))
	}
	if s.Chance(0.5) {
		s.Clutter(c, cover)
	} else {
		c.Fill(cover, s.Colour())
	}
	return c.RGBA
}

// crop cuts every shot down to an area, which keeps its coordinates.
func (s Set) crop(area image.Rectangle) {
	for _, shots := range [][]Shot{s.Lessons, s.Exams} {
		for i := range shots {
			shots[i].Picture = cropped(shots[i].Picture, area)
		}
	}
}

func cropped(picture *image.RGBA, area image.Rectangle) *image.RGBA {
	part, _ := picture.SubImage(area).(*image.RGBA)
	return part
}
