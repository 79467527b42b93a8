package synth

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Game is one moment of some level of some game.
type Game struct {
	*Screen
	Level   Level
	Picture sketch.Canvas
}

// NewGame returns any game at all, however hard to read, with cells of that width and up to
// margin cells around its board.
func NewGame(d sketch.Dice, width, margin float64) Game {
	cols, rows := d.From(6, 9), d.From(6, 10)
	if d.Chance(0.15) {
		cols, rows = d.From(3, 12), d.From(3, 12)
	}
	theme := NewTheme(d, pick(d, 3, 4, 4, 5, 5, 6, 6, 7, d.From(3, 12)), width)
	var plan Plan
	if d.Chance(0.72) && min(cols, rows) > 4 {
		plan = Plan{Walls: d.From(0, 5), Blockers: pick(d, 0, 1, 2, 4, 7, 10), Covers: pick(d, 0, 0, 1, 2, 5), Unders: pick(d, 0, 0, 2, 4, 8)}
		if theme.floor.marksCells() || theme.floor.margin+theme.floor.border > 0.08 {
			plan.Gaps = pick(d, 0, 0, 0, 0, 1, 1)
		}
	}
	level := NewLevel(d, cols, rows, plan)
	if plan.Gaps > 0 && !theme.floor.marksCells() { // bare floor that does not show its cells says nothing of the board's size
		level.fillEdges()
	}
	if theme.floor.marksCells() && plan == (Plan{}) && d.Chance(0.12) { // a board that is not filled up again
		for x := range cols {
			for y := range min(d.From(1, 4), rows-2) {
				level.Cells[y*cols+x].Piece = sdk.Unknown
			}
		}
	}
	g := Game{Screen: NewScreen(d, theme, level, width, width*math.Exp(perhaps(d, 0.35, -0.14, 0.22)), margin), Level: level.Deal(d, len(theme.Paints))}
	g.Level.Sprinkle(d, pick(d, 0, 1, 3, 6), func(c *Cell) { c.Special = pick(d, []sdk.Piece(Specials+string(Disguise))...) })
	g.Level.Sprinkle(d, pick(d, 0, 0, 1, 3), func(c *Cell) { c.Piece = pick(d, []sdk.Piece(Oddities+string(Rainbow)+string(Rainbow))...) })
	g.Level.Sprinkle(d, pick(d, 0, 1, 4), func(c *Cell) { c.Animate(d) })
	if d.Chance(0.15) {
		g.Level.disturb(d)
	}
	g.Picture = g.Draw(g.Level)
	if plan.Blockers > 0 && d.Chance(0.15) {
		g.addLargeBlocker()
	}
	if plan.Walls > 0 && d.Chance(0.5) || d.Chance(0.15) {
		g.Furnish(g.Picture, g.Level)
	}
	return g
}

// addLargeBlocker puts a blocker of several cells each way on the board, if the place that it tries has room.
func (g Game) addLargeBlocker() {
	d, l, side := g.dice, g.Level, pick(g.dice, 2, 2, 3)
	x, y := d.IntN(l.Cols-side+1), d.IntN(l.Rows-side+1)
	var cells []int
	for i := range side * side {
		cells = append(cells, (y+i/side)*l.Cols+x+i%side)
	}
	if slices.ContainsFunc(cells, func(i int) bool { return l.Cells[i].Piece == sdk.Wall }) {
		return
	}
	for _, i := range cells {
		l.Cells[i].Piece = sdk.Piece(Blockers[0])
	}
	emblem, half := stranger(d), float64(side-1)/2
	emblem.draw(newBlocker(d, 1, vivid(d))[0](newSprite(g.Theme.size))).draw(g.Picture, g.place(x, y).moved(half, half).scaled(float64(side)))
}
