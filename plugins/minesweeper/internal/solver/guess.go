package solver

import (
	"cmp"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
)

// A guess is a cell that may be opened though it is not safe.
type guess struct {
	cell odds.Cell
	risk float64
	// spared is the part of the risk that lies in 50/50s, and so is run sooner or later anyway.
	spared float64
	// forced says that all of it lies in one, so that nothing is gained by waiting.
	forced bool
	// score ranks guesses. It is zero for one that was passed over.
	score float64
	// win is the chance of winning the game, if the endgame was solved.
	win float64
}

// safety is the chance of surviving, plus that of a loss that would have come anyway.
func (g guess) safety() float64 { return 1 - g.risk + sparedShare*g.spared }

// A guesser chooses among the unknown cells of a board that has no safe one.
type guesser struct {
	*odds.Board
	// work is the budget, and late says that the time is up all the same.
	work int
	late func() bool

	// log is that of the number of layouts.
	log    float64
	buffer []odds.Risk
}

// count counts the board with a share of the budget, since a guess takes many counts.
func (g *guesser) count() (odds.Count, error) { return g.Count(g.work / 10) }

// rank puts the best guesses first, and may drop some. They must be in the order of their cells.
// It returns nil if the board is too tangled to look ahead on.
func (g *guesser) rank(analysis odds.Analysis, guesses []guess) []guess {
	if !analysis.Exact {
		return nil
	}
	count, err := g.count()
	if err != nil {
		return nil
	}
	g.log = count.Log
	frontier := make([]bool, g.Size())
	for _, r := range count.Chances(nil).Frontier {
		frontier[r.Cell] = true
	}
	g.spare(guesses)
	if slices.ContainsFunc(guesses, func(x guess) bool { return x.forced }) {
		guesses = slices.DeleteFunc(guesses, func(x guess) bool { return !x.forced })
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.safety(), a.safety()) })
	g.score(guesses, frontier)
	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Compare(b.score, a.score) })
	if !guesses[0].forced {
		g.solveEndgame(guesses)
	}
	return guesses
}

// spare works out what 50/50s mean for guesses, which are in the order of their cells.
func (g *guesser) spare(guesses []guess) {
	for _, flip := range coinFlips(g.Board) {
		if g.late() {
			return
		}
		mark := g.Mark()
		flip.supposeHeads(g.Board)
		count, err := g.count()
		if g.Undo(mark); err != nil {
			continue
		}
		chance := math.Exp(count.Log - g.log)
		for i, c := range slices.Concat(flip.heads, flip.tails, flip.walls) {
			at, _ := slices.BinarySearchFunc(guesses, c, func(x guess, c odds.Cell) int { return cmp.Compare(x.cell, c) })
			x, isWall := &guesses[at], i >= 2*len(flip.heads)
			x.spared = min(x.spared+chance, x.risk)
			x.forced = x.forced || !isWall && chance > x.risk*(1-rounding)
		}
	}
}

// rounding is the share by which two equal counts may differ.
const rounding = 1e-9

// score scores those guesses that may be the best. They are in the order of their safety.
func (g *guesser) score(guesses []guess, frontier []bool) {
	var tried [9]bool // cells far from the frontier differ only in their number of neighbours
	best := 0.0
	for i := range guesses {
		x := &guesses[i]
		if x.safety()*(1+progress) <= best || g.late() {
			return
		}
		if !frontier[x.cell] {
			near := slices.DeleteFunc(slices.Clone(g.Steps[:]), func(step odds.Cell) bool { return !frontier[x.cell+step] })
			unseen := g.Around(x.cell, odds.Unknown) - len(near)
			if len(near) == 0 && tried[unseen] && x.spared == 0 || unseen > maxUnseen && best > 0 {
				continue
			}
			tried[unseen] = tried[unseen] || len(near) == 0
		}
		boost := x.safety() / (1 - x.risk)
		worth, tells := g.open(*x, best/boost)
		if x.score = worth * boost; !tells {
			x.score *= deadFactor
		}
		best = max(best, x.score)
	}
}

// open returns the mean worth of the boards that a guess leads to, with zero for a mine, and
// whether there is more than one. It gives up once that cannot be above floor.
func (g *guesser) open(x guess, floor float64) (worth float64, tells bool) {
	mark, rest := g.Mark(), 1-x.risk
	for mines := 0; mines <= g.Around(x.cell, odds.Unknown) && rest > negligible; mines++ {
		if worth+rest*(1+progress) <= floor {
			return worth, true
		}
		g.Reveal(x.cell, mines)
		if count, err := g.count(); err == nil {
			chance := math.Exp(count.Log - g.log)
			tells = tells || chance < (1-x.risk)*(1-rounding)
			worth, rest = worth+chance*g.worth(count), rest-chance
		}
		g.Undo(mark)
	}
	return worth + rest*(1-x.risk), tells
}

// worth judges the board that was just counted, and marks its certain cells. Only cells with an
// unknown neighbour count, since others tell nothing.
func (g *guesser) worth(count odds.Count) float64 {
	chances := count.Chances(g.buffer)
	g.buffer = chances.Frontier
	for _, r := range chances.Frontier {
		switch r.Chance {
		case 0:
			g.Set(r.Cell, odds.Safe)
		case 1:
			g.Set(r.Cell, odds.Mine)
		}
	}
	// The safeties of the two best guesses. If none tells anything, a 50/50 is left.
	first, second := 0.0, 0.0
	consider := func(safety float64) { first, second = max(first, safety), max(second, min(first, safety)) }
	for range min(chances.Inside, 2) {
		consider(1 - chances.Interior)
	}
	for _, r := range chances.Frontier {
		if 1-r.Chance > second && g.Around(r.Cell, odds.Unknown) > 0 {
			consider(1 - r.Chance)
		}
	}
	if cells, mines := g.Left(); first == 1 || mines == 0 || mines == cells {
		return 1 + progress
	}
	first = cmp.Or(first, 0.5)
	return first*(1-secondShare) + cmp.Or(second, first)*secondShare
}

// solveEndgame puts the guess first that wins the most layouts, if they are few enough to tell. If
// the budget runs out, that is the best of those that were searched.
func (g *guesser) solveEndgame(guesses []guess) {
	if len(guesses) > 64 || g.log > math.Log(float64(g.work/workPerLayout)) || g.late() {
		return
	}
	count, err := g.count()
	if err != nil {
		return
	}
	cells := g.Cells(odds.Unknown)
	layouts, e := count.Layouts(cells), newEndgame(g.Board, cells, g.work/workPerLook, g.late)
	best, most := 0, 0
	for i, x := range guesses {
		cell, _ := slices.BinarySearch(cells, x.cell)
		if i > 0 && ((1-x.risk)*float64(len(layouts)) < float64(most)+0.5 || !e.tells(layouts, cell)) {
			continue
		}
		wins := e.guess(layouts, cell, 1<<len(cells)-1, most)
		if e.work < 0 {
			most = 0
			break
		}
		if wins > most {
			best, most = i, wins
		}
	}
	winner := guesses[best]
	winner.win = float64(most) / float64(len(layouts))
	copy(guesses[1:], guesses[:best])
	guesses[0] = winner
}
