package loop

import (
	"context"
	"encoding/json"

	"github.com/gridpilot/gridpilot/sdk"
)

// A memory is what is learnt of a game for later runs.
type memory struct {
	// Swap is the config's style when this was learnt. A user who changes that has the last word.
	Swap  string `json:"swap"`
	Pacer pacer  `json:"pacer"`
	// The records of the moves that not every game has.
	Combinations record `json:"combinations"`
	Taps         record `json:"taps"`
	Pushes       record `json:"pushes"`
}

// A record counts the recent tries of one sort of move.
type record struct {
	Taken   int `json:"taken"`
	Refused int `json:"refused"`
}

func (r *record) add(taken bool) {
	const most = 12 // so that an old verdict can be overturned
	if taken {
		r.Taken, r.Refused = min(r.Taken+1, most), max(r.Refused-1, 0)
	} else {
		r.Refused = min(r.Refused+1, most)
	}
}

// chance estimates how likely the next try is to be taken.
func (r record) chance() float64 { return float64(r.Taken+1) / float64(r.Taken+r.Refused+2) }

// hopeless reports whether the game seems not to have this sort of move.
func (r record) hopeless() bool { return r.Taken == 0 && r.Refused >= 3 }

// recall returns what earlier runs have learnt, or else a fresh start in the config's style.
func recall(stored json.RawMessage, swap string) (m memory) {
	if json.Unmarshal(stored, &m) != nil || m.Swap != swap || !m.Pacer.valid() {
		return memory{Swap: swap, Pacer: pacer{Kept: technique{swap == swapDrag, paces[0]}}}
	}
	return m
}

// lasting returns the memory less what holds only in this run.
func (m memory) lasting() memory {
	m.Pacer = pacer{Kept: m.Pacer.Kept, Backoff: m.Pacer.Backoff}
	return m
}

// count adds to the run's tally, having stored whatever the move or miss has taught.
func (p *player) count(ctx context.Context, tally sdk.Tally) error {
	if now := p.swapper.lasting(); now != p.stored {
		p.stored = now
		if err := p.host.Remember(ctx, now); err != nil {
			return err
		}
	}
	return p.host.Count(ctx, tally)
}
