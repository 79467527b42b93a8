package synth

import (
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A manner is what the kinds of one game have in common.
type manner int

const (
	// gems differ in shape and colour, and marbles in colour alone.
	gems manner = iota
	marbles
	// tokens have one shape, and each an emblem.
	tokens
	// fruit have nothing in common.
	fruit
	// tiles fill their cells, and cards are pictures on tiles of one colour.
	tiles
	cards
)

// leastGap is how far apart the paints of two kinds are, unless they are muted or meant to be alike.
const leastGap = 95

// newPaints returns paints that stand out from each other and from a floor.
func newPaints(d sketch.Dice, count int, floor sketch.Paint) (paints []sketch.Paint) {
	hue, saturation, value, spread, gap := d.Between(0, 360), d.Between(0.45, 1), d.Between(0.75, 0.9), 0.17, float64(leastGap)
	if d.Chance(0.3) { // muted, and all of one lightness
		saturation, value, spread, gap = d.Between(0.3, 0.65), d.Between(0.6, 1), 0.02, 45
	}
	for tries := 0; len(paints) < count; tries++ {
		own := hue + 360*(float64(len(paints))+d.Between(-0.45, 0.45))/float64(count)
		if len(paints) == 2 && d.Chance(0.4) { // orange beside red
			own = hue + d.Between(-40, 40)
		}
		p := sketch.HSV(own, min(saturation+d.Between(-spread, spread), 1), min(value+d.Between(-spread, spread), 1))
		if d.Chance(0.1) || tries > 4*count {
			p = sketch.HSV(d.Between(0, 360), pick(d, 0, 0.15, 0.5, 0.9), d.Between(0.2, 1))
		}
		if p.Gap(floor) > 1.25*gap+30 && !slices.ContainsFunc(paints, func(q sketch.Paint) bool { return p.Gap(q) < gap }) {
			paints = append(paints, p)
		}
	}
	return paints
}

// newKinds returns the ordinary pieces of a game. With alike, the first two differ in one way only.
func newKinds(d sketch.Dice, m manner, paints []sketch.Paint, alike bool) []design {
	f, radius, common := newFinish(d), d.Between(0.32, 0.48), pick(d, disc, disc, box(d.Between(0.1, 0.6)), anyShape(d))
	if m == tiles {
		radius, common, f.shadow = d.Between(0.45, 0.505), box(perhaps(d, 0.7, 0, 0.35)), 0
	}
	emblemLight, emblemSize := pick(d, -0.6, -0.35, 0.4, 0.7, 1), d.Between(0.45, 0.7)*radius
	emblems, card := m == tokens || m == tiles && d.Chance(0.5), detail{box(d.Between(0, 0.4)).at(0, 0, d.Between(0.44, 0.5)), sketch.White.Lit(-pick(d, 0.05, 0.8)), 1}
	families := d.Perm(plainFamilies)
	for _, family := range d.Perm(len(shapeFamilies) - plainFamilies) {
		families = slices.Insert(families, d.From(2, len(families)), plainFamilies+family)
	}
	kinds := make([]design, len(paints))
	for i, paint := range paints {
		own := shapeFamilies[families[i]](d)
		if alike && i == 1 {
			paint = paints[0]
			if m == marbles || m == tiles || m == tokens {
				paint = paint.Lit(math.Copysign(d.Between(0.22, 0.4), pick(d, 330.0, 330, 250, 450)-paint.Gap(sketch.Black)))
			}
		}
		switch m {
		case gems:
			kinds[i] = newDesign(d, f, own, radius*d.Between(0.96, 1.04), paint)
		case fruit, cards:
			f.blush, f.grain = perhaps(d, 0.6, 0.2, 0.8), perhaps(d, 0.4, 0.05, 0.35)
			kinds[i] = newDesign(d, f, own, min(radius, 0.44)*d.Between(0.9, 1.05), paint)
			kinds[i].garnish(d)
		default:
			kinds[i] = newDesign(d, f, common, radius, paint)
		}
		if emblems {
			kinds[i].details = []detail{{own.at(0, 0, emblemSize), paint.Lit(emblemLight), 1}}
		}
		if m == cards {
			kinds[i].plate = &card
		}
	}
	return kinds
}
