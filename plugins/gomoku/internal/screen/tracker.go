package screen

import (
	"cmp"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// The two marks, as the host names them. Neither tells which side it is.
const markA, markB sdk.Piece = 'A', 'B'

// An owner is who played a stone, as far as the way in which it arrived shows.
type owner uint8

const (
	anyone owner = iota
	us
	them
)

type stone struct {
	cell  sdk.Cell
	owner owner
	// underClick says that it appeared under a click of ours.
	underClick bool
}

// A tracker follows one game through readings of the screen. It takes nothing from the look
// of a mark: a stone that appears under our click is ours, one that appears alone elsewhere
// is theirs, and the marks, the colours and the turn follow from that.
type tracker struct {
	rule rules.Rule
	// marks holds each stone's mark, or Unknown for a stone whose mark has not been legible yet.
	marks sdk.Grid
	// stones is in the order of play, but for the first few, which were there when we joined.
	stones []stone
	joined int
	// ours is our mark, or zero. configuredSide is our side if the config gives it.
	ours           sdk.Piece
	configuredSide rules.Stone
	// ignored lists cells that were illegible on our turn, and so hide no new stone of theirs.
	ignored []sdk.Cell
	// unclicked counts stones with our mark that we did not click.
	unclicked int
}

// join starts to follow the game in a reading. One illegible cell is taken for the last move
// under its marker.
func join(reading sdk.Grid, rule rules.Rule, configuredSide rules.Stone) *tracker {
	t := &tracker{rule: rule, marks: sdk.NewGrid(reading.Cols, reading.Rows), configuredSide: configuredSide}
	cells, illegible := t.newCells(reading)
	if len(illegible) == 1 {
		cells = append(cells, illegible[0])
	}
	for _, c := range cells {
		t.add(c, reading.At(c), anyone)
	}
	t.joined = len(t.stones)
	return t
}

func (t *tracker) add(c sdk.Cell, mark sdk.Piece, by owner) {
	t.marks.Set(c, mark)
	t.stones = append(t.stones, stone{cell: c, owner: by})
}

// newCells returns the cells without a known stone that now show one, and those that are illegible.
func (t *tracker) newCells(reading sdk.Grid) (stones, illegible []sdk.Cell) {
	for i, piece := range reading.Pieces {
		switch c := (sdk.Cell{X: i % reading.Cols, Y: i / reading.Cols}); {
		case t.marks.At(c) != sdk.Empty || piece == sdk.Empty:
		case piece == markA || piece == markB:
			stones = append(stones, c)
		case !slices.Contains(t.ignored, c):
			illegible = append(illegible, c)
		}
	}
	return stones, illegible
}

// continues reports whether a reading keeps every stone that has been read so far.
func (t *tracker) continues(reading sdk.Grid) bool {
	if reading.Cols != t.marks.Cols || reading.Rows != t.marks.Rows {
		return false
	}
	return !slices.ContainsFunc(t.stones, func(s stone) bool {
		was, is := t.marks.At(s.cell), reading.At(s.cell)
		return was != is && was != sdk.Unknown && is != sdk.Unknown
	})
}

// A click is a move of ours that has yet to show.
type click struct {
	cell sdk.Cell
	// late says that it has not shown at once, and interrupted that it may not have been made.
	late, interrupted bool
}

// observe applies a reading that continues the game, and reports whether the click, which may be
// nil, has become a stone. A steady reading is one that has stood for a tick.
func (t *tracker) observe(reading sdk.Grid, pending *click, steady bool) (landed bool) {
	t.reread(reading)
	fresh, illegible := t.newCells(reading)
	if pending != nil && (slices.Contains(fresh, pending.cell) || slices.Contains(illegible, pending.cell)) {
		mark, by := reading.At(pending.cell), us
		switch {
		case t.ours != 0 && mark == other(t.ours):
			by = them
		case pending.late && t.side() == rules.None && !slices.ContainsFunc(fresh, func(c sdk.Cell) bool { return c != pending.cell }):
			by = anyone // they may have been thinking, and have chosen the same point
		}
		t.add(pending.cell, mark, by)
		t.stones[len(t.stones)-1].underClick, landed = true, by != them
		fresh, illegible = t.newCells(reading)
	}
	t.reassignFirstClick()
	for _, c := range fresh {
		by := anyone
		if mark := reading.At(c); mark == t.ours {
			t.unclicked++
		} else if len(fresh) == 1 {
			by = them
		}
		t.add(c, reading.At(c), by)
	}
	t.dropWrongGuesses()
	if mayBeTheirTurn := t.side() != rules.SideAt(len(t.stones)); steady && mayBeTheirTurn && !t.over() {
		t.guessTheirs(illegible)
	}
	t.inferOurMark()
	return landed
}

// reread fills in the marks that were illegible, and removes a stone whose cell turns out to be
// empty.
func (t *tracker) reread(reading sdk.Grid) {
	for i, s := range slices.Backward(t.stones) {
		c := s.cell
		if t.marks.At(c) != sdk.Unknown {
			continue
		}
		t.marks.Set(c, reading.At(c))
		if reading.At(c) == sdk.Empty {
			t.remove(i)
		}
	}
}

// reassignFirstClick gives them the stone under our first click, if the one that we claimed next
// turns out to have the other mark: they took that first point in the instant that we did.
func (t *tracker) reassignFirstClick() {
	var claimed []*stone
	for i := range t.stones {
		if t.stones[i].owner == us {
			claimed = append(claimed, &t.stones[i])
		}
	}
	if len(claimed) == 2 && t.marks.At(claimed[0].cell) == other(t.marks.At(claimed[1].cell)) {
		claimed[0].owner = them
		t.inferOurMark()
	}
}

// dropWrongGuesses takes back guesses that later play has disproved: a cell that is still
// illegible although a marker would have moved on, and that the turns do not need.
func (t *tracker) dropWrongGuesses() {
	for i := len(t.stones) - 2; i >= 0; i-- {
		s, lead := t.stones[i], t.marks.Count(markA)-t.marks.Count(markB)
		if t.marks.At(s.cell) != sdk.Unknown {
			continue
		}
		movedTwice := s.owner == them && (t.stones[i+1].owner == them || i > 0 && t.stones[i-1].owner == them)
		if movedTwice || s.owner == anyone && len(t.stones) > t.joined && max(lead, -lead) <= t.marks.Count(sdk.Unknown) {
			t.ignored = append(t.ignored, s.cell)
			t.remove(i)
		}
	}
}

func (t *tracker) remove(i int) {
	t.marks.Set(t.stones[i].cell, sdk.Empty)
	t.stones = slices.Delete(t.stones, i, i+1)
	if i < t.joined {
		t.joined--
	}
}

// guessTheirs finds their move under a marker: the only illegible cell, or among several the
// one that wins, since a line drawn through a five spoils its neighbours too.
func (t *tracker) guessTheirs(illegible []sdk.Cell) {
	p := t.position()
	if i := slices.IndexFunc(illegible, func(c sdk.Cell) bool { return len(illegible) == 1 || p.Board.Wins(c, p.Side) }); i >= 0 {
		by := them
		if t.side() == rules.None {
			by = anyone // a guess is no ground for knowing our side
		}
		t.add(illegible[i], sdk.Unknown, by)
	}
}

// theirWin returns a point that would win for them, if it is their turn.
func (t *tracker) theirWin() (sdk.Cell, bool) {
	if p := t.position(); t.side() == p.Side.Other() {
		for c := range p.Legal() {
			if p.Board.Wins(c, p.Side) {
				return c, true
			}
		}
	}
	return sdk.Cell{}, false
}

// inferOurMark sets our mark from the stones whose owner is known.
func (t *tracker) inferOurMark() {
	for _, s := range t.stones {
		switch mark := t.marks.At(s.cell); {
		case mark == sdk.Unknown:
		case s.owner == us: // a click outweighs a stone that a person may have played for us
			t.ours = mark
			return
		case s.owner == them && t.ours == 0:
			t.ours = other(mark)
		}
	}
}

// sideRestsOnClicks reports whether the only evidence of our side is stones under our clicks. The
// opponent may have played those points at the same moment, and be waiting for us.
func (t *tracker) sideRestsOnClicks() bool {
	return t.configuredSide == rules.None && t.clicked() > 0 && !slices.ContainsFunc(t.stones, func(s stone) bool { return s.owner != anyone && !s.underClick })
}

// changeSides swaps the owner of every stone that has one.
func (t *tracker) changeSides() {
	for i, s := range t.stones {
		if s.owner != anyone {
			t.stones[i].owner = us + them - s.owner
		}
	}
	t.ours = 0
	t.inferOurMark()
}

func other(mark sdk.Piece) sdk.Piece { return markA + markB - mark }

// side returns our side, or None while nothing shows it.
func (t *tracker) side() rules.Stone {
	for i, s := range slices.Backward(t.stones) {
		switch s.owner {
		case us:
			return rules.SideAt(i)
		case them:
			return rules.SideAt(i).Other()
		}
	}
	return t.configuredSide
}

// ourTurn is true while our side is not known: a board that stands still is likely to be waiting for us.
func (t *tracker) ourTurn() bool { return t.side() != rules.SideAt(len(t.stones)).Other() }

// clicked counts the stones that appeared under our clicks.
func (t *tracker) clicked() (n int) {
	for _, s := range t.stones {
		if s.owner == us {
			n++
		}
	}
	return n
}

// playsItself reports whether "our" stones mostly appear unasked, as in a demonstration.
func (t *tracker) playsItself() bool { return t.unclicked > t.clicked()+1 }

// played reports whether this is a game of ours.
func (t *tracker) played() bool { return t.clicked() > t.unclicked }

// plausible reports whether the sides can have moved in turn, with nothing hidden that matters.
func (t *tracker) plausible(reading sdk.Grid) bool {
	lead := t.marks.Count(markA) - t.marks.Count(markB)
	_, illegible := t.newCells(reading)
	return max(lead, -lead) <= 1+t.marks.Count(sdk.Unknown) && (len(illegible) <= 1 || t.played() && t.ourTurn())
}

// struckThrough reports whether the illegible cells make a five, as a won game's marking does.
func (t *tracker) struckThrough(reading sdk.Grid) bool {
	board, _ := rules.NewBoard(rules.Freestyle, t.marks.Cols, t.marks.Rows) // the size was checked on reading
	_, illegible := t.newCells(reading)
	for _, c := range illegible {
		board.Set(c, rules.Black)
	}
	return len(illegible) < 10 && board.Winner() != rules.None
}

// ourMark returns our mark, or the best guess at it. It is not sure if either would fit.
func (t *tracker) ourMark() (mark sdk.Piece, sure bool) {
	lead := t.marks.Count(markA) - t.marks.Count(markB)
	if t.ours != 0 || lead == 0 {
		return cmp.Or(t.ours, markA), t.ours != 0 || t.marks.Count(markA) == 0
	}
	// The mark that leads has just moved, unless the other has caught up under a marker.
	leader := markA
	if lead < 0 {
		leader = markB
	}
	if leaderMoves := t.marks.Count(sdk.Unknown)%2 == 1; leaderMoves == t.ourTurn() {
		return leader, true
	}
	return other(leader), true
}

// position returns the game in colours.
func (t *tracker) position() *rules.Position {
	board, _ := rules.NewBoard(t.rule, t.marks.Cols, t.marks.Rows) // the size was checked on reading
	p := &rules.Position{Board: board, Side: rules.SideAt(len(t.stones))}
	side := cmp.Or(t.side(), p.Side)
	mark, _ := t.ourMark()
	for i, s := range t.stones {
		colour := side.Other()
		if is := t.marks.At(s.cell); is == mark || is == sdk.Unknown && rules.SideAt(i) == side {
			colour = side
		}
		p.Board.Set(s.cell, colour)
		if i >= t.joined {
			p.History = append(p.History, s.cell)
		}
	}
	return p
}

func (t *tracker) over() bool { return t.position().Over() }

// moves lists the stones with the sides in turn. Those that we found on joining are in no true order.
func (t *tracker) moves() []sdk.Cell {
	p := t.position()
	var bySide [rules.White + 1][]sdk.Cell
	for _, s := range t.stones {
		side := p.Board.At(s.cell)
		bySide[side] = append(bySide[side], s.cell)
	}
	moves := []sdk.Cell{}
	for i := range len(t.stones) {
		for _, cells := range bySide {
			if i < len(cells) {
				moves = append(moves, cells[i])
			}
		}
	}
	return moves
}
