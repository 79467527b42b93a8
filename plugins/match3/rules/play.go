package rules

import "github.com/gridpilot/gridpilot/sdk"

// A Step is one round of a cascade: all runs vanish, and the pieces above them fall.
type Step struct {
	// Board is the board on which the runs stand.
	Board sdk.Grid
	Runs  []Run
	// Pieces counts the pieces that vanish, those in two runs once.
	Pieces int
}

// wildSteps is the length of cascade after which a dealer stops feeding it. On a large board
// with three kinds, random pieces would keep one going for ever.
const wildSteps = 40

// Play makes a swap and follows the cascade to its end. It returns the stable board and the
// steps that led there. The dealer refills the board after each step; nil leaves holes.
func Play(g sdk.Grid, s Swap, dealer *Dealer) (sdk.Grid, []Step) {
	g = s.Apply(g)
	var steps []Step
	for runs := Runs(g); len(runs) > 0; runs = Runs(g) {
		step := Step{Board: g.Clone(), Runs: runs}
		for _, run := range runs {
			for _, c := range run {
				if g.At(c) != sdk.Empty {
					g.Set(c, sdk.Empty)
					step.Pieces++
				}
			}
		}
		steps = append(steps, step)
		fall(g)
		if dealer != nil {
			dealer.fill(g, len(steps) >= wildSteps)
		}
	}
	return g, steps
}

// fall moves the holes of each column to its top.
func fall(g sdk.Grid) {
	for x := range g.Cols {
		floor := g.Rows - 1
		for y := floor; y >= 0; y-- {
			if p := g.At(sdk.Cell{X: x, Y: y}); p != sdk.Empty {
				g.Set(sdk.Cell{X: x, Y: y}, sdk.Empty)
				g.Set(sdk.Cell{X: x, Y: floor}, p)
				floor--
			}
		}
	}
}
