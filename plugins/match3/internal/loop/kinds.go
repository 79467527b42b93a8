package loop

import (
	"slices"

	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A suspect kind gets another try after retryMoves, since its swaps may have met locked cells.
const retryMoves = 50

// kindRecords holds, for each kind, how the game has answered swaps into a run of it. Blockers and
// special pieces can look like a kind, and only those answers show that they never match.
type kindRecords map[sdk.Piece]kindRecord

type kindRecord struct {
	record
	// suspectFor counts down the moves for which the kind is suspect.
	suspectFor int
}

// add records the answer to a swap.
func (k kindRecords) add(level rules.Level, swap rules.Swap, taken bool) {
	if kind, ok := matchedKind(level, swap); ok {
		r := k[kind]
		r.add(taken)
		r.suspectFor = 0
		if r.hopeless() {
			r.suspectFor = retryMoves
		}
		k[kind] = r
	}
}

// suspect reports whether a swap rests on a kind that seems never to match.
func (k kindRecords) suspect(level rules.Level, swap rules.Swap) bool {
	if k[level.Grid.At(swap.A)].suspectFor == 0 && k[level.Grid.At(swap.B)].suspectFor == 0 {
		return false
	}
	kind, ok := matchedKind(level, swap)
	return ok && k[kind].suspectFor > 0
}

// age counts a move.
func (k kindRecords) age() {
	for kind, r := range k {
		r.suspectFor = max(r.suspectFor-1, 0)
		k[kind] = r
	}
}

// matchedKind returns the kind of the runs that a swap makes, if it is legal by those of one kind alone.
func matchedKind(level rules.Level, swap rules.Swap) (kind sdk.Piece, ok bool) {
	after := swap.Apply(level.Grid)
	var kinds []sdk.Piece
	for _, run := range rules.Runs(after) {
		if slices.Contains(run, swap.A) || slices.Contains(run, swap.B) {
			kinds = append(kinds, after.At(run[0]))
		}
	}
	if len(kinds) == 0 || slices.Min(kinds) != slices.Max(kinds) || level.Combines(swap) {
		return 0, false
	}
	return kinds[0], true
}
