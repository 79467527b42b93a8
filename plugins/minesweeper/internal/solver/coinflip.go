package solver

import (
	"slices"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
)

// A coinFlip is a possible 50/50: the mines lie either in heads or in tails, and every cell that
// could tell which is a mine too. Of two such layouts only one is won, whenever the guess is made.
type coinFlip struct {
	heads, tails []odds.Cell
	// walls are the unknown cells that could tell.
	walls []odds.Cell
}

// coinFlips lists the possible 50/50s: two neighbours, a square, or a chain of pairs with one mine each.
func coinFlips(b *odds.Board) (flips []coinFlip) {
	right, down := b.Steps[4], b.Steps[6]
	balance := make([]int8, b.Size())
	try := func(heads, tails []odds.Cell) {
		if walls, ok := wallsOf(b, heads, tails, balance); ok {
			flips = append(flips, coinFlip{slices.Clone(heads), slices.Clone(tails), walls})
		}
	}
	unknown := func(c odds.Cell) bool { return b.State(c) == odds.Unknown }
	for _, c := range b.Cells(odds.Unknown) {
		if b.Around(c, odds.Unknown) == len(b.Steps) { // it needs three walls
			continue
		}
		if unknown(c + right) {
			try([]odds.Cell{c}, []odds.Cell{c + right})
		}
		if unknown(c + down) {
			try([]odds.Cell{c}, []odds.Cell{c + down})
		}
		if unknown(c+right) && unknown(c+down) && unknown(c+right+down) {
			try([]odds.Cell{c, c + right + down}, []odds.Cell{c + right, c + down})
		}
	}
	for _, sides := range chains(b.Pairs()) {
		listed := func(f coinFlip) bool {
			return slices.Equal(f.heads, sides[0]) && slices.Equal(f.tails, sides[1])
		}
		if len(sides[0]) == len(sides[1]) && !slices.ContainsFunc(flips, listed) {
			try(sides[0], sides[1])
		}
	}
	return flips
}

// chains joins pairs that share cells, and returns the two sides of each chain, sorted.
func chains(pairs [][2]odds.Cell) (all [][2][]odds.Cell) {
	partners, seen := map[odds.Cell][]odds.Cell{}, map[odds.Cell]bool{}
	for _, p := range pairs {
		partners[p[0]], partners[p[1]] = append(partners[p[0]], p[1]), append(partners[p[1]], p[0])
	}
	for _, p := range pairs {
		var sides [2][]odds.Cell
		var visit func(c odds.Cell, side int)
		visit = func(c odds.Cell, side int) {
			if !seen[c] {
				seen[c], sides[side] = true, append(sides[side], c)
				for _, partner := range partners[c] {
					visit(partner, 1-side)
				}
			}
		}
		if visit(p[0], 0); len(sides[0]) > 0 {
			slices.Sort(sides[0])
			slices.Sort(sides[1])
			if sides[1][0] < sides[0][0] {
				sides[0], sides[1] = sides[1], sides[0]
			}
			all = append(all, sides)
		}
	}
	return all
}

// wallsOf returns the unknown cells that could tell heads from tails. It fails if they are many,
// or if a cell that is no mine can. balance is zero before and after.
func wallsOf(b *odds.Board, heads, tails []odds.Cell, balance []int8) (walls []odds.Cell, ok bool) {
	for i := range heads {
		for _, step := range b.Steps {
			balance[heads[i]+step]++
			balance[tails[i]+step]--
		}
	}
	for i := range heads {
		balance[heads[i]], balance[tails[i]] = 0, 0
	}
	var found [maxWalls]odds.Cell
	n := 0
	for i := range 2 * len(heads) {
		for _, step := range b.Steps {
			c := [2][]odds.Cell{heads, tails}[i%2][i/2] + step
			switch state := b.State(c); {
			case balance[c] == 0, state == odds.Mine, state == odds.Outside:
			case state == odds.Unknown && n < maxWalls:
				found[n] = c
				n++
			default:
				n = maxWalls + 1
			}
			balance[c] = 0
		}
	}
	if n > maxWalls {
		return nil, false
	}
	return slices.Clone(found[:n]), true
}

// supposeHeads marks the board as if the 50/50 were there, and fell heads.
func (f coinFlip) supposeHeads(b *odds.Board) {
	for _, c := range slices.Concat(f.heads, f.walls) {
		b.Set(c, odds.Mine)
	}
	for _, c := range f.tails {
		b.Set(c, odds.Safe)
	}
}
