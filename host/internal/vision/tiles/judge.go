package tiles

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A ranking keeps the look that fits best, and the odds of the best that shows something else.
type ranking struct {
	best        *look
	odds, rival float32
}

func newRanking() ranking { return ranking{odds: -math.MaxFloat32, rival: -math.MaxFloat32} }

func (r *ranking) add(l *look, odds float32) {
	rivals := r.best != nil && l.rivals(r.best)
	switch {
	case odds > r.odds:
		if rivals {
			r.rival = r.odds
		}
		r.best, r.odds = l, odds
	case rivals:
		r.rival = max(r.rival, odds)
	}
}

// decisive reports whether the best look likely fits, and is clearly ahead.
func (r *ranking) decisive() bool { return r.odds > 0 && r.odds-r.rival > leastLead }

// identify ranks the looks by how well they fit a cell's piece, and notes each look's bonus.
func (c *Classifier) identify(cell *patch.Pixels, f *nets.Features, middle core) ranking {
	piece := newRanking()
	for _, l := range c.looks {
		odds := f.Odds(&l.features, nets.SamePiece)
		switch {
		case odds < -certain:
		case l.kind >= 0:
			odds += l.judgeCore(middle, odds) * f.Chance(nets.Ordinary) * l.features.Chance(nets.Ordinary)
		case l.Piece == sdk.Unknown: // it may be a kind's piece in some state, and stands only for that
			odds = likeness(f, &l.features)
		}
		l.bonus = 0
		if odds > -certain {
			l.bonus = bonus(cell.Distance(&l.Pixels))
		}
		if l.kind >= 0 || l.Piece != 0 {
			piece.add(l, odds+l.bonus)
		}
	}
	return piece
}

func (c *Classifier) judge(cell *patch.Pixels, f *nets.Features) patch.Verdict {
	middle := coreOf(cell)
	piece := c.identify(cell, f, middle)
	var own *look
	if piece.decisive() {
		own = piece.best
	}
	v := patch.Verdict{Kind: patch.Unnamed, Thing: f.Chance(nets.Empty)+f.Chance(nets.Scenery) < mostBare}
	for layer := range v.Marks {
		v.Marks[layer] = c.mark(cell, f, layer, own)
	}
	disguised := v.Marks[patch.Special] != 0 && f.Chance(nets.Decorated) > 0.5
	if own == nil && v.Thing && (disguised || v.Marks[patch.Cover] != 0 && piece.odds > -doubtful/2) {
		piece = c.byColour(f, piece)
	}
	if f.Chance(nets.Decorated) > 0.5 && piece.decisive() && piece.odds < certain && c.sharesHue(piece.best) {
		piece.rival = piece.odds // the mark may hide the shape or the shade that tells the two apart
	}
	switch {
	case f.Chance(nets.Displaced) > 0.5 && (piece.odds < certain || !piece.decisive()):
		return patch.Verdict{Kind: patch.Unnamed, Doubt: patch.Displaced, Thing: f.Chance(nets.Displaced) > surelyDisplaced}
	case !piece.decisive() || c.hidden(f, middle, piece.best, v.Marks):
		v.Doubt = doubtOf(f)
	case piece.best.Piece == sdk.Unknown:
		v.Doubt = patch.Tolerated
		if f.Chance(nets.Empty) > 0.5 {
			v.Piece, v.Doubt, v.Confidence = sdk.Empty, patch.Familiar, 1
		} else if piece.best.Taught() {
			v.Doubt = patch.Familiar
		}
	default:
		v.Kind, v.Piece, v.Doubt = piece.best.kind, piece.best.Piece, patch.Familiar
		v.Confidence = min(leastConfidence+(1-leastConfidence)*min(piece.odds, piece.odds-piece.rival)/(2*certain), 1)
		if v.Kind >= 0 && alike(f, &piece.best.features) && f.Odds(&piece.best.features, nets.SameFloor) > 0 {
			v.Like = &piece.best.Pixels
		}
	}
	if v.Kind < 0 {
		v.Marks[patch.Special] = 0
	}
	return v
}

// doubtOf says what a cell seems to be that is like nothing known.
func doubtOf(f *nets.Features) patch.Doubt {
	switch {
	case f.Chance(nets.Empty) > 0.5:
		return patch.Blank
	case f.Chance(nets.Blocker)+f.Chance(nets.Covered) > likelyFixed:
		return patch.Fixed
	}
	return patch.Strange
}

// sharesHue reports whether another kind has the hue of a look's.
func (c *Classifier) sharesHue(own *look) bool {
	return own.kind >= 0 && slices.ContainsFunc(c.looks, func(l *look) bool {
		angle, ok := turn(l.colour, own.colour)
		return l.kind >= 0 && l.kind != own.kind && l.usual && ok && angle < hueGap/2
	})
}

// judgeCore returns what the core of a plain cell adds to the odds that it shows a plain look's piece.
func (l *look) judgeCore(middle core, odds float32) float32 {
	switch {
	case l.core.floorExplains(middle):
	case l.core.otherHue(middle) && odds < 2*certain, l.core.gap(middle) > 2*coreGap && odds < certain/2:
		return -2 * certain
	case odds > 0:
		return max(l.core.bonus(middle), 0)
	}
	return 0
}

func bonus(distance float32) float32 { return twinBonus * max(1-distance/twinReach, 0) }

// byColour finds the kind of a cell that has a known mark, but that the mark has changed too much
// to be sure of its piece. Its colour then counts as well.
func (c *Classifier) byColour(f *nets.Features, piece ranking) ranking {
	if piece.best != nil && piece.best.kind < 0 && piece.odds > -doubtful {
		return piece // more like a covered blocker
	}
	colour := newRanking()
	for _, l := range c.looks {
		if l.kind >= 0 {
			colour.add(l, f.Odds(&l.features, nets.SameColour)+max(f.Odds(&l.features, nets.SamePiece), -certain)/2+certain/2)
		}
	}
	return colour
}
