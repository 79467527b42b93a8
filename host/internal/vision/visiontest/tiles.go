package visiontest

import (
	"fmt"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A tileGame is a theme for a board with a piece in every cell.
type tileGame struct {
	*stage
	kinds []sketch.Icon
	// snap puts pieces on whole pixels, and glitter is the share of them that sparkle.
	snap    bool
	glitter float64
	// disguised holds the kinds of the special pieces that were last drawn, by their cells.
	disguised map[int]sdk.Piece
}

func generateTiles(d sketch.Dice) Set {
	cols := d.From(6, 12)
	if d.Chance(0.15) {
		cols = d.From(5, 20)
	}
	rows, aspect := cols, 1.0
	if d.Chance(0.4) {
		rows = min(max(cols+d.From(-3, 4), 5), 20)
	}
	if d.Chance(0.15) {
		aspect = d.Between(1, 1.2)
	}
	g := &tileGame{stage: newStage(d, cols, rows, aspect), snap: d.Chance(0.5)}
	g.chooseKinds(g.drawBackdrop())
	if d.Chance(0.25) {
		g.glitter, g.about = d.Between(0.05, 0.25), g.about+" glitter"
	}
	set := Set{Looks: Tiles, Layout: g.layout(), Name: "tiles " + g.about}
	set.Lessons = []Shot{g.shot("1", d.IntN(2)*d.IntN(2), d.Chance(0.2))}
	set.Exams = []Shot{g.shot("2", 0, true), g.shot("3", d.From(1, 1+cols*rows/40), false)}

	grid := g.deal()
	still := g.draw(grid, func(_, _ int) (float64, float64) { return 0, 0 })
	x0, y0, by := d.IntN(cols-1), d.From(1, rows-1), d.Between(0.25, 0.5)
	swap := g.draw(grid, func(x, y int) (float64, float64) {
		if y == y0 && (x == x0 || x == x0+1) {
			return by * float64(1-2*(x-x0)), 0
		}
		return 0, 0
	})
	fall := g.draw(grid, func(x, y int) (float64, float64) {
		if y <= y0 && x >= x0-1 && x <= x0+1 {
			return 0, -by
		}
		return 0, 0
	})
	set.Exams = append(set.Exams, Shot{Name: "swap", Picture: g.spoil(swap.RGBA)}, Shot{Name: "fall", Picture: g.spoil(fall.RGBA)}, g.covered(still), g.paused(still))
	return set
}

// drawBackdrop returns its main paint.
func (g *tileGame) drawBackdrop() sketch.Paint {
	base := sketch.HSV(g.Between(0, 360), g.Between(0, 0.7), g.Between(0.08, 0.45))
	if g.Chance(0.25) {
		base = sketch.HSV(g.Between(0, 360), g.Between(0, 0.15), g.Between(0.85, 1))
	}
	other := base.Towards(sketch.Paint{128, 128, 128}, g.Between(0.15, 0.4))
	grain := g.Texture(g.Between(2, 30), g.Between(2, 30))
	style := []string{"flat", "gradient", "chequered", "textured", "plates"}[g.IntN(5)]
	g.about += " " + style
	g.Shade(g.layout().Region.Inset(-g.From(0, 2)), func(px, py float64) (sketch.Paint, float64) {
		x, y := (px-g.left)/g.width, (py-g.top)/g.height
		switch style {
		case "gradient":
			return base.Towards(other, 2*y/float64(g.rows)), 1
		case "chequered":
			return base.Towards(other, float64((int(x)+int(y))%2)), 1
		case "textured":
			return base.Towards(other, 0.5+0.7*grain(px, py)), 1
		case "plates":
			return base.Towards(other, sketch.Inside(max(math.Abs(x-math.Floor(x)-0.5), math.Abs(y-math.Floor(y)-0.5))-0.45, g.width)), 1
		}
		return base, 1
	})
	return base
}

func (g *tileGame) chooseKinds(backdrop sketch.Paint) {
	count := g.From(4, 7)
	if g.Chance(0.15) {
		count = g.From(3, 12)
	}
	count = min(count, g.cols*g.rows/6)
	first := sketch.Icon{Shape: g.IntN(len(sketch.Shapes)), Finish: g.IntN(sketch.Finishes), Radius: g.Between(0.32, 0.45)}
	oneShape := g.Chance(0.4)
	if g.Chance(0.15) {
		first.Shape, first.Radius, oneShape, g.about = 1, g.Between(0.49, 0.545), true, g.about+" filled"
	}
	hue, saturation := g.Between(0, 360), g.Between(0.5, 1)
	for i := range count {
		kind := first
		if !oneShape {
			kind.Shape = (first.Shape + i) % len(sketch.Shapes)
		}
		for kind.Paint = backdrop; kind.Paint.Gap(backdrop) < 130; {
			kind.Paint = sketch.HSV(hue+360*(float64(i)+g.Between(-0.15, 0.15))/float64(count), min(saturation+g.Between(-0.1, 0.2), 1), g.Between(0.7, 1))
		}
		g.kinds = append(g.kinds, kind)
	}
	if g.Chance(0.3) {
		// Two kinds that differ in shape alone, or else only a little in colour.
		g.about += " alike"
		g.kinds[1].Paint = g.kinds[0].Paint
		if oneShape {
			g.kinds[1].Paint = g.kinds[0].Paint.Lit(-0.25)
		}
	}
	g.about += fmt.Sprintf(" %d kinds finish %d", count, first.Finish)
}

// deal returns a board with no three in a line, on which each kind stands at least three times.
func (g *tileGame) deal() sdk.Grid {
	for {
		grid, counts := sdk.NewGrid(g.cols, g.rows), make([]int, len(g.kinds))
		for i, p := 0, grid.Pieces; i < len(p); {
			kind := g.IntN(len(g.kinds))
			p[i] = sdk.Piece('A' + kind)
			if (i%g.cols < 2 || p[i-1] != p[i] || p[i-2] != p[i]) && (i < 2*g.cols || p[i-g.cols] != p[i] || p[i-2*g.cols] != p[i]) {
				counts[kind]++
				i++
			}
		}
		if slices.Min(counts) >= 3 {
			return grid
		}
	}
}

func (g *tileGame) shot(name string, specials int, selected bool) Shot {
	grid := g.deal()
	for range specials {
		if i := g.IntN(len(grid.Pieces)); grid.Count(grid.Pieces[i]) > 3 {
			grid.Pieces[i] = sdk.Unknown
		}
	}
	c := g.draw(grid, func(_, _ int) (float64, float64) { return 0, 0 })
	if selected {
		x, y := g.at(float64(g.IntN(g.cols))+0.5, float64(g.IntN(g.rows))+0.5)
		frame := []sketch.Paint{sketch.White, {255, 220, 0}, {255, 0, 0}}[g.IntN(3)]
		c.Stamp(x, y, g.width, 0.6, func(x, y float64) (sketch.Paint, float64) {
			return frame, sketch.Inside(math.Abs(max(math.Abs(x), math.Abs(y)*g.width/g.height)-0.47)-0.03, g.width)
		})
	}
	shot := Shot{Name: name, Picture: g.spoil(c.RGBA), Truth: grid}
	for i, kind := range g.disguised {
		grid.Pieces[i], shot.Disguised = kind, append(shot.Disguised, i)
	}
	return shot
}

func (g *tileGame) draw(grid sdk.Grid, offset func(x, y int) (dx, dy float64)) sketch.Canvas {
	c := g.Clone()
	g.disguised = map[int]sdk.Piece{}
	for i, piece := range grid.Pieces {
		dx, dy := offset(i%g.cols, i/g.cols)
		x, y := g.at(float64(i%g.cols)+0.5+dx, float64(i/g.cols)+0.5+dy)
		if g.snap {
			x, y = math.Round(x), math.Round(y)
		}
		colour := g.IntN(len(g.kinds))
		kind := g.kinds[colour]
		kind.Finish, kind.Shape = sketch.Striped, 0
		if piece != sdk.Unknown {
			kind = g.kinds[piece-'A']
		} else {
			g.disguised[i] = sdk.Piece('A' + colour)
		}
		kind.Draw(c, x, y, g.width)
		if g.Chance(g.glitter) {
			c.Stamp(x+g.Between(-0.2, 0.2)*g.width, y+g.Between(-0.2, 0.2)*g.width, g.width*g.Between(0.08, 0.18), 1, func(x, y float64) (sketch.Paint, float64) {
				return sketch.White, min(max(2.5*(1-math.Sqrt(math.Abs(x))-math.Sqrt(math.Abs(y)))+0.4*(1-math.Hypot(x, y)), 0), 1)
			})
		}
	}
	return c
}
