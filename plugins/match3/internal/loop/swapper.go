package loop

import (
	"slices"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A swapper turns swaps into gestures, and adapts them to what a game has refused.
type swapper struct {
	memory
	// fixed holds the cells that have refused a swap, and the others those that a probe has not moved.
	fixed, tapped, pushed refusals
	kinds                 kindRecords
	// again is a missed swap that is to be tried once more before its cells count as fixed.
	again *rules.Swap
	// hasty counts the second tries that were taken, and locked those that were not.
	hasty, locked int
	// shaky says that the last move that was taken came after a miss.
	shaky bool
	// touched holds the cells of a gesture that is not known to have been taken. One of them
	// may be selected. Where there may be a selection in an unknown place, it is empty but not nil.
	touched []sdk.Cell
}

// newSwapper returns a swapper with a memory. A game that is being taken over in mid-play may have
// a piece selected.
func newSwapper(m memory, midPlay bool) swapper {
	s := swapper{memory: m, fixed: refusals{}, tapped: refusals{}, pushed: refusals{}, kinds: kindRecords{}}
	if midPlay {
		s.touched = []sdk.Cell{}
	}
	return s
}

// doubt is above zero for a swap that the game is likely to refuse, and higher the likelier that is.
func (s *swapper) doubt(level rules.Level, swap rules.Swap) int {
	doubt := s.fixed.at(level, swap.A) + s.fixed.at(level, swap.B)
	if level.Combines(swap) && s.Combinations.hopeless() || s.kinds.suspect(level, swap) {
		doubt++
	}
	return doubt
}

// withFixed returns a level with a cover on each fixed piece, so that a solver plans around those
// and works to free them. A plain board stays so, since its solver may know no covers.
func (s *swapper) withFixed(level rules.Level) rules.Level {
	if len(s.fixed) == 0 || level.IsPlain() {
		return level
	}
	const oneBlow = '1'
	covered := level.Clone()
	for c := range s.fixed {
		if s.fixed.at(level, c) > 0 && level.Cover.At(c) == sdk.Empty && rules.CheckMark(sdk.Cover, oneBlow, level.Grid.At(c)) == nil {
			covered.Cover.Set(c, oneBlow)
		}
	}
	if len(covered.Swaps()) == 0 {
		return level
	}
	return covered
}

// choose returns the best of the least doubtful swaps, and the moves with that one first. The legal
// swaps stand behind a solver that lists only a few.
func (s *swapper) choose(level rules.Level, moves []sdk.Move, legal []rules.Swap) (rules.Swap, []sdk.Move) {
	var swaps []rules.Swap
	var ranked []sdk.Move
	for _, move := range moves {
		if swap, err := rules.SwapOf(move); err == nil && slices.Contains(legal, swap) {
			swaps, ranked = append(swaps, swap), append(ranked, move)
		}
	}
	best := slices.MinFunc(append(swaps, legal...), func(a, b rules.Swap) int { return s.doubt(level, a) - s.doubt(level, b) })
	if s.again != nil && slices.Contains(legal, *s.again) {
		best = *s.again
	}
	chosen := best.Move(0)
	if i := slices.Index(swaps, best); i >= 0 {
		chosen = ranked[i]
		ranked = slices.Delete(ranked, i, i+1)
	}
	return best, slices.Insert(ranked, 0, chosen)
}

// gesture returns a try at a swap of two cells, or at a tap on one.
//
// A selection left by an earlier try would turn the first click into a deselection, or into
// another swap. A click far from both moves that selection to where it does no harm. A drag is
// repeated from its other end, where such a selection only helps.
func (s *swapper) gesture(level rules.Level, t technique, cells ...sdk.Cell) sdk.Gesture {
	drag := t.Drag && len(cells) > 1
	if drag && slices.Equal(s.touched, cells) {
		slices.Reverse(cells)
	}
	if !drag && s.touched != nil {
		if far, ok := farFrom(level, append(s.touched, cells...)); ok {
			cells = slices.Insert(cells, 0, far)
		}
	}
	s.touched = slices.Clone(cells)
	return sdk.Gesture{Cells: cells, Drag: drag, Pace: t.Pace}
}

// deselect returns a click that takes the selection off the cells last touched, if there may be one.
func (s *swapper) deselect(level rules.Level) (sdk.Gesture, bool) {
	far, ok := farFrom(level, s.touched)
	if s.touched == nil || !ok {
		return sdk.Gesture{}, false
	}
	s.touched = []sdk.Cell{far}
	return sdk.Gesture{Cells: s.touched, Pace: paces[1]}, true
}

// farFrom returns an ordinary piece that neither is nor borders on any of the cells.
// A covered piece cannot be selected, and in some games a click sets a special one off.
func farFrom(level rules.Level, cells []sdk.Cell) (sdk.Cell, bool) {
	for i, p := range level.Grid.Pieces {
		far := cellAt(level.Grid, i)
		ordinary := rules.IsKind(p) && level.Special.At(far) == sdk.Empty && level.Cover.At(far) == sdk.Empty
		if ordinary && !slices.ContainsFunc(cells, func(c sdk.Cell) bool { return rules.Distance(c, far) < 2 }) {
			return far, true
		}
	}
	return sdk.Cell{}, false
}

// missed notes that the game did not take a swap. That gets a second try, unless in this game a
// miss has more often meant a fixed cell than haste.
func (s *swapper) missed(level rules.Level, swap rules.Swap) {
	swap, _ = rules.SwapOf(swap.Move(0)) // in reading order
	second := s.again != nil && *s.again == swap
	s.again = nil
	s.Pacer.misses++
	if !second && (s.locked <= s.hasty || s.shaky || s.Pacer.misses > 1) {
		s.again = &swap
		return
	}
	s.fixed.add(level, swap.A, swap.B)
	if !s.Pacer.proven || s.Pacer.misses > 2 {
		return // the technique may be at fault, or the whole game busy
	}
	if second {
		s.locked++
	}
	if level.Combines(swap) {
		s.Combinations.add(false)
	}
	s.kinds.add(level, swap, false)
}

// taken records that the game accepted a swap, which has led to another level. Unless the swap
// explains that, a game that was only busy must not be taken for one that needs another technique.
func (s *swapper) taken(before rules.Level, swap rules.Swap, after rules.Level, explained bool) {
	if before.Combines(swap) {
		s.Combinations.add(true)
	}
	if explained {
		s.kinds.add(before, swap, true)
	}
	misses, lastTry := s.Pacer.misses, s.Pacer.next()
	if misses == 1 && s.again != nil && s.Pacer.proven && explained {
		s.hasty++
	}
	// Where only another technique got through, the cells were not to blame.
	excused := misses == 1 && s.again == nil || s.Pacer.proven && !explained
	if !excused && lastTry != s.Pacer.Kept {
		clear(s.fixed)
	}
	s.Pacer.taken(excused)
	s.moved(after)
	s.shaky = misses > 0
}

// moved notes that the board has changed by a move.
func (s *swapper) moved(level rules.Level) {
	s.Pacer.misses, s.again, s.touched = 0, nil, nil
	s.fixed.prune(level)
	s.tapped.prune(level)
	s.pushed.prune(level)
	s.kinds.age()
}

// reset drops what was learnt of one game's board, and keeps the technique.
func (s *swapper) reset() { s.moved(rules.Level{}) }
