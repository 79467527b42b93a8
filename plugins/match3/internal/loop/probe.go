package loop

import (
	"context"
	"errors"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// maxProbes bounds the probes of one board, so that one full of blockers is not poked at for long.
const maxProbes = 24

// A probe is a try at a piece of which the rules cannot say what it does: a tap on one cell, or
// a push of the first cell into the second.
type probe []sdk.Cell

// probesAt lists what is still to be tried with a cell, the likeliest first.
func (s *swapper) probesAt(level rules.Level, c sdk.Cell) []probe {
	piece := level.Grid.At(c)
	if level.Cover.At(c) != sdk.Empty || piece != sdk.Unknown && piece != rules.Rainbow && level.Special.At(c) == sdk.Empty {
		return nil
	}
	// A rainbow goes off with any neighbour, but an unknown piece of some kind only in a run.
	var pushes, intoRuns []probe
	for _, to := range [...]sdk.Cell{{X: c.X + 1, Y: c.Y}, {X: c.X - 1, Y: c.Y}, {X: c.X, Y: c.Y + 1}, {X: c.X, Y: c.Y - 1}} {
		switch {
		case !rules.IsKind(contentAt(level, to).piece) || level.Cover.At(to) != sdk.Empty:
		case piece == sdk.Unknown && mayMakeRun(level, c, to):
			intoRuns = append(intoRuns, probe{c, to})
		case len(pushes) == 0:
			pushes = append(pushes, probe{c, to})
		}
	}
	if len(intoRuns) > 0 {
		pushes = intoRuns
	}
	pushes = pushes[min(s.pushed.at(level, c), len(pushes)):]
	switch {
	case s.tapped.at(level, c) > 0:
		return pushes
	case s.Taps.chance() > s.Pushes.chance():
		return slices.Insert(pushes, 0, probe{c})
	}
	return append(pushes, probe{c})
}

// probed records whether the game took a probe.
func (s *swapper) probed(level rules.Level, try probe, taken bool) {
	sort, cells := &s.Pushes, s.pushed
	if len(try) == 1 {
		sort, cells = &s.Taps, s.tapped
	}
	sort.add(taken)
	if !taken {
		cells.add(level, try[0])
	}
}

// mayMakeRun reports whether a swap is legal for some kind in the place of an unknown piece.
func mayMakeRun(level rules.Level, unknown, to sdk.Cell) bool {
	grid := level.Grid.Clone()
	return slices.ContainsFunc(level.Kinds, func(kind sdk.Piece) bool {
		grid.Set(unknown, kind)
		return rules.Swap{A: unknown, B: to}.Legal(grid)
	})
}

// nextProbe returns an untried probe of the cell that has had fewest. Of those it takes the
// loneliest, as blockers come in crowds.
func (s *swapper) nextProbe(level rules.Level) (best probe, ok bool) {
	var bestRank [2]int
	for i := range level.Grid.Pieces {
		c := cellAt(level.Grid, i)
		probes, tried := s.probesAt(level, c), s.tapped.at(level, c)+s.pushed.at(level, c)
		if len(probes) == 0 {
			continue
		}
		if rank := [2]int{tried, unknownAround(level.Grid, c)}; best == nil || slices.Compare(rank[:], bestRank[:]) < 0 {
			best, bestRank = probes[0], rank
		}
	}
	return best, best != nil
}

func unknownAround(g sdk.Grid, c sdk.Cell) (n int) {
	for i := range 9 {
		if at := (sdk.Cell{X: c.X + i%3 - 1, Y: c.Y + i/3 - 1}); g.Contains(at) && g.At(at) == sdk.Unknown {
			n++
		}
	}
	return n
}

// probe tries the pieces that the rules know no move for, until the game takes one. If it did, or
// play has to begin anew for another reason, moved is true and the next board is returned.
func (p *player) probe(ctx context.Context, board sdk.Board) (next sdk.Board, moved bool, err error) {
	level := p.watcher.level(board)
	for range maxProbes {
		try, ok := p.swapper.nextProbe(level)
		if !ok || p.setup.DryRun {
			break
		}
		view := sdk.View{Grid: board.Grid, Layers: board.Layers, Moves: []sdk.Move{{Cells: try}}, Status: "no known move, so trying the piece at " + try[0].String()}
		if err := p.host.Show(ctx, view); err != nil {
			return board, false, err
		}
		if err := p.host.Act(ctx, p.swapper.gesture(level, p.swapper.Pacer.Kept, slices.Clone(try)...)); errors.Is(err, sdk.ErrInterrupted) {
			next, err = p.watcher.next(ctx)
			return next, true, err
		} else if err != nil {
			return board, false, err
		}
		if next, moved, err = p.watcher.awaitChange(ctx, board, sdk.Board{}, p.Confirm); err != nil {
			return next, false, err
		}
		p.swapper.probed(level, try, moved)
		if moved {
			p.swapper.moved(p.watcher.level(next))
			return next, true, p.moved(ctx)
		}
		if err := p.count(ctx, sdk.Tally{Misses: 1}); err != nil {
			return board, false, err
		}
	}
	return board, false, nil
}
