package tiles

import (
	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
)

// likeness is the log-odds that two cells show one thing in one state, on whatever floor.
func likeness(a, b *nets.Features) float32 {
	odds := a.Odds(b, nets.SamePiece)
	if odds < -certain {
		return odds
	}
	return min(odds, a.Odds(b, nets.SameCover)+untaught, a.Odds(b, nets.SameSpecial)+untaught)
}

func alike(a, b *nets.Features) bool { return likeness(a, b) > 0 }

// Margin returns the gap between the pieces of two looks, as a multiple of what one kind may vary by.
func (c *Classifier) Margin(a, b *patch.Pixels) float64 {
	both := c.encoder.Encode(a, b)
	return margin(&both[0], &both[1], coreOf(a), coreOf(b))
}

func margin(a, b *nets.Features, one, other core) float64 {
	gap := a.Gap(b, nets.SamePiece) / restGap
	if one.floorExplains(other) {
		return gap
	}
	return max(gap, min(float64(one.gap(other))/coreGap, 2*gap))
}
