package console

import (
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/sdk"
)

// shapes tell kinds apart where their colours do not.
var shapes = []rune("●■▲◆★♥♣♠▼✚◗◖◉▰✖♦")

var (
	darkGround = color.RGBA{R: 28, G: 28, B: 28}
	// floorGround is the ground of a cell that has a mark under it.
	floorGround = color.RGBA{R: 95, G: 0, B: 95}
)

// Board prints a grid, what its pieces stand for, and the marks of each layer as a grid of their own.
func (c *Console) Board(grid sdk.Grid, layers sdk.Layers, kinds []sdk.Kind) {
	lines := c.boardLines(sdk.View{Grid: grid, Kinds: kinds}, nil)
	var legend []string
	explain := func(piece sdk.Piece, name string) {
		legend = append(legend, strings.TrimRight(c.cell(cell{piece: piece}, kinds), " ")+" "+oneLine(name))
	}
	for _, kind := range kinds {
		explain(kind.Piece, kind.Name)
	}
	if grid.Count(sdk.Wall) > 0 && len(kinds) > 0 && !slices.ContainsFunc(kinds, func(k sdk.Kind) bool { return k.Piece == sdk.Wall }) {
		explain(sdk.Wall, "wall")
	}
	if grid.Count(sdk.Unknown) > 0 {
		explain(sdk.Unknown, "unknown")
	}
	lines = append(lines, "", strings.Join(legend, " "))
	layers = layers.Clone() // without those that have no marks
	for _, layer := range slices.Sorted(maps.Keys(layers)) {
		lines = append(lines, "", oneLine(string(layer))+":")
		lines = append(lines, c.boardLines(sdk.View{Grid: layers[layer]}, nil)...)
	}
	c.write(c.text(), strings.Join(append(lines, ""), "\n"))
}

// boardLines draws a view. A cover stands to the left of its piece and a special mark to the right,
// unless the cell is marked, and a floor colours the ground.
func (c *Console) boardLines(view sdk.View, marked []sdk.Cell) []string {
	lines := make([]string, view.Grid.Rows)
	for y := range view.Grid.Rows {
		for x := range view.Grid.Cols {
			at := sdk.Cell{X: x, Y: y}
			lines[y] += c.cell(cell{
				piece: view.Grid.At(at), marked: slices.Contains(marked, at),
				cover: view.Layers.At(sdk.Cover, at), special: view.Layers.At(sdk.Special, at), floor: view.Layers.At(sdk.Under, at) != sdk.Empty,
			}, view.Kinds)
		}
		if !c.colour {
			lines[y] = strings.TrimRight(lines[y], " ")
		}
	}
	return lines
}

// A cell is what is drawn of one. Zero is no mark, as [sdk.Empty] is.
type cell struct {
	piece, cover, special sdk.Piece
	floor, marked         bool
}

func markText(mark sdk.Piece) string {
	if mark <= ' ' || mark > '~' || mark == sdk.Empty {
		return " "
	}
	return string(rune(mark))
}

// cell returns a piece, three columns wide. On a board with an empty kind, the others are stones.
func (c *Console) cell(at cell, kinds []sdk.Kind) string {
	left, right, side := markText(at.cover), markText(at.special), "\x1b[38;5;231m"
	if at.marked {
		left, right, side = "[", "]", "\x1b[38;5;196m"
	}
	glyph := oneLine(string(rune(at.piece)))
	if !c.colour {
		return left + glyph + right
	}
	ground, ink := darkGround, color.RGBA{R: 220, G: 220, B: 220}
	index := func(p sdk.Piece) int { return slices.IndexFunc(kinds, func(k sdk.Kind) bool { return k.Piece == p }) }
	i, empty := index(at.piece), index(sdk.Empty)
	if empty >= 0 {
		ground = kinds[empty].Color
	} else if at.floor {
		ground = floorGround
	}
	switch {
	case at.piece == sdk.Empty:
		glyph, ink = "·", color.RGBA{R: 70, G: 70, B: 70}
	case at.piece == sdk.Wall:
		ground, ink = color.RGBA{}, color.RGBA{R: 70, G: 70, B: 70}
	case at.piece == sdk.Unknown:
		ink = color.RGBA{R: 128, G: 128, B: 128}
	case i >= 0 && empty >= 0:
		glyph, ink = "●", kinds[i].Color
	case i >= 0:
		glyph, ink = string(shapes[i%len(shapes)]), kinds[i].Color
	}
	return fmt.Sprintf("\x1b[48;5;%dm%s%s\x1b[38;5;%dm%s%s%s\x1b[0m", xterm(ground), side, left, xterm(ink), glyph, side, right)
}

// xterm returns the nearest of the 256 colours that every terminal has.
func xterm(c color.RGBA) int {
	if high, low := max(c.R, c.G, c.B), min(c.R, c.G, c.B); high-low < 16 && high > 4 && low < 240 {
		return 232 + min(23, max(0, (int(c.G)-3)/10))
	}
	step := func(v uint8) int { // the steps are 0, 95, 135, 175, 215 and 255
		if v < 48 {
			return 0
		}
		return max(1, (int(v)-35)/40)
	}
	return 16 + 36*step(c.R) + 6*step(c.G) + step(c.B)
}
