package visiontest

import (
	"fmt"
	"image"
	"math"
	"strconv"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A stoneGame is a theme for a ruled board.
type stoneGame struct {
	*stage
	// pens says that the players draw crosses and rings rather than lay stones.
	pens, numbered, glossy bool
	paints                 [2]sketch.Paint
	radius                 float64
	lastMark               string
	// under, if it is set, draws what lies beneath a stone at x, y: its shadow or its halo.
	under func(c sketch.Canvas, x, y float64, last bool)
}

func ruledSize(d sketch.Dice) (cols, rows int) {
	cols = []int{15, 15, 15, 19, 19, 13, 9, 20, d.From(7, 26)}[d.IntN(9)]
	if d.Chance(0.1) {
		return cols, min(max(cols+d.From(-4, 4), 7), 26)
	}
	return cols, cols
}

func generateStones(d sketch.Dice) Set {
	cols, rows := ruledSize(d)
	g := &stoneGame{stage: newStage(d, cols, rows, 1), pens: d.Chance(0.3), glossy: d.Chance(0.6), radius: d.Between(0.38, 0.49)}
	g.paints = [2]sketch.Paint{sketch.Black.Lit(d.Between(0, 0.15)), sketch.White.Lit(-d.Between(0, 0.08))}
	g.lastMark = []string{"none", "dot", "ring", "cross", "frame"}[d.IntN(5)]
	g.numbered = !g.pens && g.width >= 28 && d.Chance(0.3)
	board := sketch.HSV(d.Between(25, 45), d.Between(0.4, 0.7), d.Between(0.7, 0.92))
	switch {
	case g.pens:
		board = sketch.HSV(d.Between(0, 360), d.Between(0, 0.12), d.Between(0.9, 1))
		g.paints, g.radius = [2]sketch.Paint{sketch.HSV(0, 1, 0.75), sketch.HSV(230, 1, 0.7)}, d.Between(0.28, 0.37)
		g.lastMark = []string{"none", "tint", "frame"}[d.IntN(3)]
		if d.Chance(0.3) {
			g.paints = [2]sketch.Paint{sketch.Black, sketch.Black}
		}
	case d.Chance(0.3):
		board = sketch.HSV(d.Between(0, 360), d.Between(0.3, 0.7), d.Between(0.5, 0.75))
	}
	crossings := !g.pens && d.Chance(0.8)
	g.drawBoard(board, crossings)
	return g.play(crossings)
}

// play returns the shots of some games on the board that has been drawn.
func (g *stoneGame) play(crossings bool) Set {
	set := Set{Looks: Stones, Layout: g.layout()}
	set.Name = fmt.Sprintf("stones %s crossings %v pens %v numbered %v last %s", g.about, crossings, g.pens, g.numbered, g.lastMark)
	set.Lessons = []Shot{g.shot("1", 0), g.shot("2", g.From(4, 12))}
	set.Exams = []Shot{g.shot("3", g.From(13, max(g.cols*g.rows/3, 14))), g.shot("4", 1)}
	middle := sketch.Canvas{RGBA: set.Exams[0].Picture}
	set.Exams = append(set.Exams, g.covered(middle), g.paused(middle))
	return set
}

func (g *stoneGame) drawBoard(board sketch.Paint, crossings bool) {
	grain, depth := g.Texture(g.Between(1.5, 6), g.Between(20, 200)), 0.0
	if !g.pens && g.Chance(0.6) {
		depth = g.Between(0.02, 0.1)
	}
	g.Shade(g.layout().Region.Inset(-g.From(0, int(g.width))), func(x, y float64) (sketch.Paint, float64) { return board.Lit(depth * grain(x, y)), 1 })
	ink, thickness, inset := board.Lit(-g.Between(0.35, 1)), 1+g.IntN(1+int(g.width/30)), 0.0
	if crossings {
		inset = 0.5
	}
	rule := func(r image.Rectangle) {
		g.Fill(image.Rect(r.Min.X, r.Min.Y, r.Max.X+thickness, r.Max.Y+thickness).Sub(image.Pt(thickness/2, thickness/2)), ink)
	}
	cols, rows := float64(g.cols), float64(g.rows)
	for x := inset; x <= cols; x++ {
		rule(g.box(x, inset, x, rows-inset))
	}
	for y := inset; y <= rows; y++ {
		rule(g.box(inset, y, cols-inset, y))
	}
	g.annotate(ink, inset)
}

// annotate may add star points and coordinates. inset is how far inside the region the outer lines lie.
func (g *stoneGame) annotate(ink sketch.Paint, inset float64) {
	cols, rows := float64(g.cols), float64(g.rows)
	if inset > 0 && g.Chance(0.7) {
		for _, star := range [][2]float64{{3, 3}, {cols - 4, 3}, {3, rows - 4}, {cols - 4, rows - 4}, {math.Floor(cols / 2), math.Floor(rows / 2)}} {
			x, y := g.at(star[0]+0.5, star[1]+0.5)
			g.Stamp(x, y, g.width, 0.2, func(x, y float64) (sketch.Paint, float64) { return ink, sketch.Inside(math.Hypot(x, y)-0.12, g.width) })
		}
	}
	if g.width > 24 && g.Chance(0.4) {
		for i := range g.rows {
			x, y := g.at(inset-0.55, float64(i)+0.5)
			g.Text(int(x)-12, int(y)+4, fmt.Sprintf("%2d", i+1), ink)
		}
		for i := range g.cols {
			x, y := g.at(float64(i)+0.5, inset-0.55)
			g.Text(int(x)-3, int(y), string(rune('A'+i)), ink)
		}
	}
}

// shot plays moves that mostly stay near each other.
func (g *stoneGame) shot(name string, moves int) Shot {
	c, grid := g.Clone(), sdk.NewGrid(g.cols, g.rows)
	cell := sdk.Cell{X: g.cols / 2, Y: g.rows / 2}
	for move := 0; move < moves; {
		next := sdk.Cell{X: cell.X + g.From(-2, 2), Y: cell.Y + g.From(-2, 2)}
		if g.Chance(0.1) {
			next = sdk.Cell{X: g.IntN(g.cols), Y: g.IntN(g.rows)}
		}
		if grid.Contains(next) && grid.At(next) == sdk.Empty {
			cell = next
			grid.Set(cell, sdk.Piece("XO"[move%2]))
			g.drawMove(c, cell, move, move == moves-1)
			move++
		}
	}
	return Shot{Name: name, Picture: g.spoil(c.RGBA), Truth: grid}
}

func (g *stoneGame) drawMove(c sketch.Canvas, cell sdk.Cell, move int, last bool) {
	x, y := g.at(float64(cell.X)+0.5, float64(cell.Y)+0.5)
	own, stroke := g.paints[move%2], max(0.04, 0.8/g.width)
	if last && g.lastMark == "tint" {
		c.Shade(g.layout().Cell(cell).Inset(1), sketch.Flat(sketch.Paint{255, 230, 60}, 0.3))
	}
	if g.under != nil {
		g.under(c, x, y, last)
	}
	// A pen mark comes out a little different each time.
	radius, lean := g.radius*g.Between(0.92, 1.05), g.Between(-0.12, 0.12)
	c.Stamp(x, y, g.width, 0.5, func(x, y float64) (sketch.Paint, float64) {
		switch {
		case g.pens && move%2 == 0:
			return own, sketch.Inside(max(math.Abs(math.Abs(x+lean*y)-math.Abs(y))*0.7-stroke, math.Abs(y)-0.9*radius), g.width)
		case g.pens:
			return own, sketch.Inside(math.Abs(math.Hypot(x*(1+lean/2), y)-radius)-stroke, g.width)
		case g.glossy:
			return own.Lit(-0.45 * math.Hypot(x+0.15, y+0.15)).Lit(max(0.45-1.8*math.Hypot(x+0.15, y+0.15), 0)), sketch.Inside(math.Hypot(x, y)-g.radius, g.width)
		}
		return own, sketch.Inside(math.Hypot(x, y)-g.radius, g.width)
	})
	if g.numbered {
		number := strconv.Itoa(move + 1)
		c.Text(int(x)-7*len(number)/2, int(y)+4, number, g.paints[1-move%2])
	}
	if last {
		c.Stamp(x, y, g.width, 0.55, func(x, y float64) (sketch.Paint, float64) {
			long, short := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
			switch g.lastMark {
			case "dot":
				return sketch.Paint{230, 20, 20}, sketch.Inside(math.Hypot(x, y)-0.14, g.width)
			case "ring":
				return g.paints[1-move%2], sketch.Inside(math.Abs(math.Hypot(x, y)-0.2)-0.03, g.width)
			case "cross":
				return sketch.Paint{230, 20, 20}, sketch.Inside(max(short-0.04, long-0.25), g.width)
			case "frame":
				return sketch.Paint{230, 20, 20}, sketch.Inside(math.Abs(long-0.47)-0.025, g.width)
			}
			return sketch.Black, 0
		})
	}
}
