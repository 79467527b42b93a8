package rules

import "github.com/gridpilot/gridpilot/sdk"

// undealt stands for a new piece until it has come to rest and is given a kind.
const undealt sdk.Piece = '+'

// gravity lets the pieces of a level fall.
type gravity struct {
	*Level
	// from is nil, or becomes [Stage.From].
	from map[sdk.Cell]sdk.Cell
	// entered counts the new pieces of each column.
	entered [MaxSide]int
}

// settle lets pieces fall and drops leave until nothing moves. New pieces are undealt. If traced, it
// returns where each piece came from.
func (l *Level) settle(traced bool) map[sdk.Cell]sdk.Cell {
	g := gravity{Level: l}
	if traced {
		g.from = map[sdk.Cell]sdk.Cell{}
	}
	for moved := true; moved; moved = g.collectDrops() || g.slide(-1) || g.slide(1) {
		for x := range l.Grid.Cols {
			g.fall(x)
		}
	}
	return g.from
}

// blocks reports whether nothing falls from, into or past a cell.
func (l *Level) blocks(c sdk.Cell) bool { return Blows(l.Grid.At(c)) > 0 || l.Cover.At(c) != sdk.Empty }

func (l *Level) isGap(c sdk.Cell) bool { return l.Grid.At(c) == sdk.Empty && !l.blocks(c) }

// isLoose reports whether a cell holds a piece that can fall.
func (l *Level) isLoose(c sdk.Cell) bool {
	return l.Grid.Contains(c) && l.Grid.At(c) != sdk.Empty && l.Grid.At(c) != sdk.Wall && !l.blocks(c)
}

// fall fills each gap of a column with the next piece above it, or a new one, unless the way is blocked.
func (g *gravity) fall(x int) {
	for gap := (sdk.Cell{X: x, Y: g.Grid.Rows - 1}); gap.Y >= 0; gap.Y-- {
		if !g.isGap(gap) {
			continue
		}
		above := gap
		for above.Y >= 0 && !g.isLoose(above) && !g.blocks(above) {
			above.Y--
		}
		if above.Y < 0 {
			g.Grid.Set(gap, undealt)
			g.entered[x]++
			g.trace(sdk.Cell{X: x, Y: -g.entered[x]}, gap)
		} else if g.isLoose(above) {
			g.move(above, gap)
		}
	}
}

// slide lets every gap take the piece diagonally above it, dx columns away, and reports whether any did.
func (g *gravity) slide(dx int) bool {
	var gaps []sdk.Cell
	for c := range cells(g.Grid) {
		if g.isGap(c) && g.isLoose(sdk.Cell{X: c.X + dx, Y: c.Y - 1}) {
			gaps = append(gaps, c)
		}
	}
	for _, c := range gaps {
		g.move(sdk.Cell{X: c.X + dx, Y: c.Y - 1}, c)
	}
	return len(gaps) > 0
}

// collectDrops removes the drops that have only walls beneath them, and reports whether there were any.
func (g *gravity) collectDrops() (found bool) {
	for x := range g.Grid.Cols {
		c := sdk.Cell{X: x, Y: g.Grid.Rows - 1}
		for c.Y > 0 && g.Grid.At(c) == sdk.Wall {
			c.Y--
		}
		if g.Grid.At(c) == Drop && g.isLoose(c) {
			g.Grid.Set(c, sdk.Empty)
			g.Goal.count(Drops)
			delete(g.from, c)
			found = true
		}
	}
	return found
}

func (g *gravity) move(from, to sdk.Cell) {
	for _, layer := range [...]sdk.Grid{g.Grid, g.Special} {
		layer.Set(to, layer.At(from))
		layer.Set(from, sdk.Empty)
	}
	g.trace(from, to)
}

func (g *gravity) trace(from, to sdk.Cell) {
	if g.from == nil {
		return
	}
	g.from[to] = from
	if first, ok := g.from[from]; ok {
		g.from[to] = first
		delete(g.from, from)
	}
}
