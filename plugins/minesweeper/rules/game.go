package rules

import (
	"math/rand/v2"
	"slices"

	"github.com/gridpilot/gridpilot/sdk"
)

// A Game is a field with its mines. They are laid at the first click, which is always safe.
type Game struct {
	// Field is what the player sees.
	Field
	// Lost says that a mine was opened.
	Lost bool

	seed  uint64
	mined []bool
}

// NewGame returns a closed field. It must have more cells than mines. With opening, the first
// click opens an area, if there is room for one. Games of one seed differ only around that click.
func NewGame(cols, rows, mines int, opening bool, seed uint64) *Game {
	grid := sdk.Grid{Cols: cols, Rows: rows, Pieces: slices.Repeat([]sdk.Piece{Closed}, cols*rows)}
	return &Game{Field: Field{Grid: grid, Mines: mines, Opening: opening}, seed: seed}
}

// Over reports whether the game is won or lost.
func (g *Game) Over() bool { return g.Lost || g.Cleared() }

// Mined reports whether a cell holds a mine.
func (g *Game) Mined(c sdk.Cell) bool { return g.mined != nil && g.mined[c.Y*g.Cols+c.X] }

// Open opens a closed cell, and the neighbours of each 0 that it finds.
func (g *Game) Open(c sdk.Cell) {
	if g.At(c) != Closed || g.Lost {
		return
	}
	if g.mined == nil {
		g.lay(c)
	}
	if g.Lost = g.Mined(c); g.Lost {
		return
	}
	mines := 0
	for n := range g.Around(c) {
		if g.Mined(n) {
			mines++
		}
	}
	g.Set(c, Number(mines))
	if mines == 0 {
		for n := range g.Around(c) {
			g.Open(n)
		}
	}
}

func (g *Game) lay(first sdk.Cell) {
	spared := []sdk.Cell{first}
	if area := slices.AppendSeq(spared, g.Around(first)); g.Opening && len(area)+g.Mines <= len(g.Pieces) {
		spared = area
	}
	g.mined = make([]bool, len(g.Pieces))
	left := g.Mines
	for _, i := range rand.New(rand.NewPCG(g.seed, 0)).Perm(len(g.Pieces)) {
		if left > 0 && !slices.Contains(spared, g.Cell(i)) {
			g.mined[i] = true
			left--
		}
	}
}
