package rules

import (
	"math/rand/v2"

	"github.com/gridpilot/gridpilot/sdk"
)

// A Dealer supplies random pieces, each kind as often as any other.
type Dealer struct {
	kinds []sdk.Piece
	rand  *rand.Rand
}

// NewDealer returns a dealer of the given kinds, of which there must be [MinKinds] or more.
func NewDealer(kinds []sdk.Piece, seed uint64) *Dealer {
	return &Dealer{kinds: kinds, rand: rand.New(rand.NewPCG(seed, 0))}
}

// Letters returns the first n kinds: 'A', 'B' and so on.
func Letters(n int) []sdk.Piece {
	kinds := make([]sdk.Piece, n)
	for i := range kinds {
		kinds[i] = 'A' + sdk.Piece(i)
	}
	return kinds
}

// Deal returns a full board with no run and at least one legal swap. Neither side may be
// below [MinSide].
func (d *Dealer) Deal(cols, rows int) sdk.Grid {
	for {
		g := sdk.NewGrid(cols, rows)
		d.fill(g, true)
		if len(Swaps(g)) > 0 {
			return g
		}
	}
}

// fill puts a piece in each hole. If calm, it avoids those that would make a run, where it can.
func (d *Dealer) fill(g sdk.Grid, calm bool) {
	for c := range cells(g) {
		if g.At(c) == sdk.Empty {
			d.put(g, c, calm)
		}
	}
}

func (d *Dealer) put(g sdk.Grid, c sdk.Cell, calm bool) {
	choice := d.kinds
	if calm {
		choice = d.calmKinds(g, c)
	}
	g.Set(c, choice[d.rand.IntN(len(choice))])
}

func (d *Dealer) calmKinds(g sdk.Grid, c sdk.Cell) []sdk.Piece {
	var calm []sdk.Piece
	for _, p := range d.kinds {
		if !completes(g, c, p, c) {
			calm = append(calm, p)
		}
	}
	if len(calm) == 0 {
		return d.kinds
	}
	return calm
}

// refill gives the new pieces their kinds. Without a dealer they are unknown.
func (l *Level) refill(dealer *Dealer, calm bool) {
	for c := range cells(l.Grid) {
		switch {
		case l.Grid.At(c) != undealt:
		case dealer == nil:
			l.Grid.Set(c, sdk.Unknown)
		default:
			dealer.put(l.Grid, c, calm)
		}
	}
}

// maxDeals bounds the tries at a board with a swap, which a level's shape may rule out.
const maxDeals = 200

// Begin returns l with a piece in each empty cell, ready to play: with its [Level.Aim] as its goal,
// no new run and a legal swap. It reports whether it found such a board.
func (d *Dealer) Begin(l Level) (Level, bool) {
	l.Goal = l.Aim()
	return d.redeal(l, func(c sdk.Cell) bool { return l.Grid.At(c) == sdk.Empty })
}

// Reshuffle returns l with its plain, uncovered pieces dealt anew, so that there is no new run and a
// legal swap. It reports whether it found such a board.
func (d *Dealer) Reshuffle(l Level) (Level, bool) {
	return d.redeal(l, func(c sdk.Cell) bool {
		return IsKind(l.Grid.At(c)) && l.Special.At(c) == sdk.Empty && l.Cover.At(c) == sdk.Empty
	})
}

// redeal deals the chosen cells. If that never gives a board to play on, it returns l as it is.
func (d *Dealer) redeal(l Level, chosen func(sdk.Cell) bool) (Level, bool) {
	blank := l.Clone()
	for c := range cells(l.Grid) {
		if chosen(c) {
			blank.Grid.Set(c, undealt)
		}
	}
	for range maxDeals {
		dealt := blank.Clone()
		dealt.refill(d, true)
		if len(Runs(dealt.Grid)) <= len(Runs(blank.Grid)) && len(dealt.Swaps()) > 0 {
			return dealt, true
		}
	}
	return l, false
}
