package tiles

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

var layerAspects = [len(patch.Layers)]nets.Aspect{nets.SameSpecial, nets.SameCover, nets.SameFloor}

// mark returns a cell's mark in one layer, or zero. If its piece is known, by the look own, only
// looks of that piece speak against a special mark or a cover: a plain piece of one kind can be
// much like a special one of another.
func (c *Classifier) mark(cell *patch.Pixels, f *nets.Features, layer int, own *look) (mark sdk.Piece) {
	if !c.taught[layer] {
		return 0
	}
	marked, plain := float32(-math.MaxFloat32), float32(0)
	if own != nil && own.kind >= 0 && layer != patch.Under {
		// Little of a special mark shows through a cover, and most covered pieces have none.
		plain = -doubtful
		if layer == patch.Special {
			plain += 3 * doubtful * f.Chance(nets.Covered)
		}
	}
	for _, l := range c.looks {
		said := l.Marks[layer]
		switch {
		case l.kind < 0 && (said == 0 || layer == patch.Special):
			continue
		case !patch.IsMark(said) && layer != patch.Under && own != nil && l.rivals(own):
			continue
		}
		// A mark changes few pixels, so only a close twin speaks for it.
		twin := l.bonus
		if layer == patch.Under && twin > 0 {
			twin = bonus(cell.RimDistance(&l.Pixels))
		}
		odds := f.Odds(&l.features, layerAspects[layer]) + twin*twin/twinBonus
		switch {
		case said == 0:
			plain = max(plain, odds-untaught)
		case said == sdk.Empty:
			plain = max(plain, odds)
		case odds > marked:
			mark, marked = said, odds
		}
	}
	if marked <= plain {
		return 0
	}
	return mark
}

// hidden reports whether a piece lies under a cover that was never taught. It would not move.
func (c *Classifier) hidden(f *nets.Features, middle core, like *look, marks patch.Marks) bool {
	covered := f.Chance(nets.Covered)
	if like.kind < 0 || marks[patch.Cover] != 0 || covered < maybeCovered || covered < f.Chance(nets.Decorated) {
		return false
	}
	for _, l := range c.looks {
		if l.kind != like.kind || patch.IsMark(l.Marks[patch.Cover]) {
			continue
		}
		// A cover tints the piece or crosses it out, where a floor leaves its middle alone.
		untinted := middle.gap(l.core) <= coreNoise || !l.core.solid
		if odds := f.Odds(&l.features, nets.SameCover); odds > certain || untinted && (odds > 0 || covered < 0.5) {
			return false
		}
	}
	return true
}
