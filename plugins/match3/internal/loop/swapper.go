package loop

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A technique is one way to make a swap with the pointer.
type technique struct {
	drag bool
	pace float64
}

func (t technique) String() string {
	style := "click"
	if t.drag {
		style = "drag"
	}
	return fmt.Sprintf("%s, delays ×%g", style, t.pace)
}

func (t technique) slower() technique {
	return technique{t.drag, paces[min(slices.Index(paces[:], t.pace)+1, len(paces)-1)]}
}

// paces are the multiples of the config's delays that are tried.
var paces = [...]float64{1, 4, 12}

const (
	// triesPerSwap is how often a swap is tried before the others get their turn.
	triesPerSwap = 2
	// maxBackoff bounds the swaps that are made slowly because a quick one was missed.
	maxBackoff = 64
)

// A swapper turns swaps into gestures. It learns which technique a game accepts, and which swaps
// it refuses.
type swapper struct {
	// order holds the techniques to try, the one that last worked first.
	order []technique
	// quickest is the quickest technique that has worked. After a slower one was needed, it is
	// tried again in slowFor swaps. backoff is how long that was last, and grows each time.
	quickest         technique
	slowFor, backoff int
	// misses counts the swaps in a row that were not taken.
	misses  int
	refused map[rules.Swap]int
	// touched holds the cells of a gesture that is not known to have been taken. One of them
	// may be selected. Where there may be a selection in an unknown place, it is empty but not nil.
	touched []sdk.Cell
}

// newSwapper returns a swapper that starts with a drag or with clicks. A game that is being taken
// over in mid-play may have a piece selected.
func newSwapper(drag, midPlay bool) swapper {
	s := swapper{order: techniquesFrom(technique{drag, 1}), refused: map[rules.Swap]int{}}
	if midPlay {
		s.touched = []sdk.Cell{}
	}
	return s
}

// techniquesFrom lists all techniques: first, the other style, then the slower paces, then the faster.
func techniquesFrom(first technique) []technique {
	var order []technique
	start := slices.Index(paces[:], first.pace)
	for i := range paces {
		pace := paces[(start+i)%len(paces)]
		order = append(order, technique{first.drag, pace}, technique{!first.drag, pace})
	}
	return order
}

// technique returns the technique for the next try.
func (s *swapper) technique() technique { return s.order[s.misses%len(s.order)] }

// choose returns the best of the swaps that the game has refused least, and the moves with that
// one first. The legal swaps stand behind a solver that lists only a few.
func (s *swapper) choose(moves []sdk.Move, legal []rules.Swap) (rules.Swap, []sdk.Move) {
	var swaps []rules.Swap
	var ranked []sdk.Move
	for _, move := range moves {
		if swap, err := rules.SwapOf(move); err == nil && slices.Contains(legal, swap) {
			swaps, ranked = append(swaps, swap), append(ranked, move)
		}
	}
	best := slices.MinFunc(append(swaps, legal...), func(a, b rules.Swap) int {
		return s.refused[a]/triesPerSwap - s.refused[b]/triesPerSwap
	})
	chosen := best.Move(0)
	if i := slices.Index(swaps, best); i >= 0 {
		chosen = ranked[i]
		ranked = slices.Delete(ranked, i, i+1)
	}
	return best, slices.Insert(ranked, 0, chosen)
}

// gesture returns the next try at a swap.
//
// A selection left by an earlier try would turn the first click into a deselection, or into
// another swap. A click far from both moves that selection to where it does no harm. A drag is
// repeated from its other end, where such a selection only helps.
func (s *swapper) gesture(level rules.Level, swap rules.Swap) sdk.Gesture {
	t := s.technique()
	cells := []sdk.Cell{swap.A, swap.B}
	if t.drag && slices.Equal(s.touched, cells) {
		slices.Reverse(cells)
	}
	if !t.drag && s.touched != nil {
		if far, ok := farFrom(level, append(s.touched, cells...)); ok {
			cells = slices.Insert(cells, 0, far)
		}
	}
	s.touched = slices.Clone(cells)
	return sdk.Gesture{Cells: cells, Drag: t.drag, Pace: t.pace}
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
		far := sdk.Cell{X: i % level.Grid.Cols, Y: i / level.Grid.Cols}
		ordinary := rules.IsKind(p) && level.Special.At(far) == sdk.Empty && level.Cover.At(far) == sdk.Empty
		if ordinary && !slices.ContainsFunc(cells, func(c sdk.Cell) bool { return rules.Distance(c, far) < 2 }) {
			return far, true
		}
	}
	return sdk.Cell{}, false
}

// missed notes that the game did not take a swap.
func (s *swapper) missed(swap rules.Swap) {
	swap, _ = rules.SwapOf(swap.Move(0)) // in reading order
	s.misses++
	s.refused[swap]++
}

// taken records that the game accepted a swap, and keeps the technique that worked. Refusals are
// remembered while their pieces stay in place.
func (s *swapper) taken(before, after sdk.Grid) {
	// A game that has taken a style will go on taking it, so a miss is put down first to haste,
	// then to the swap, and only then to the style.
	kept := s.nextTechnique()
	s.order = slices.Insert(techniquesFrom(kept), 1, kept.slower(), kept)
	s.misses, s.touched = 0, nil
	maps.DeleteFunc(s.refused, func(swap rules.Swap, _ int) bool {
		moved := func(c sdk.Cell) bool {
			return !before.Contains(c) || !after.Contains(c) || before.At(c) != after.At(c)
		}
		return moved(swap.A) || moved(swap.B)
	})
}

// nextTechnique returns the technique that has just worked, or a quicker one that is due another try.
func (s *swapper) nextTechnique() technique {
	worked := s.technique()
	switch {
	case s.quickest.pace == 0 || worked.drag != s.quickest.drag || worked.pace <= s.quickest.pace:
		s.quickest = worked
	case s.misses > 0:
		s.backoff = min(max(4*s.backoff, 4), maxBackoff)
		s.slowFor = s.backoff
	default:
		s.slowFor--
		if s.slowFor == 0 {
			return s.quickest
		}
	}
	return worked
}

// reset drops what was learnt of one game's board, and keeps the technique.
func (s *swapper) reset() {
	s.misses, s.touched = 0, nil
	clear(s.refused)
}
