package synth

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// An artwork draws something on an empty sprite.
type artwork func(s *sprite) *sprite

// patterns each draw the relief of a blocker, as light from -1 to 1.
var patterns = []func(d sketch.Dice) shape{
	func(d sketch.Dice) shape { // swirl
		arms, twist := float64(pick(d, 4, 4, 4, 2, 3, 5, 8)), d.Between(-4, 4)
		return func(x, y float64) float64 {
			turn := arms*math.Atan2(y, x)/(2*math.Pi) + twist*length(x, y)
			return 1 - 2*(turn-math.Floor(turn))
		}
	},
	func(d sketch.Dice) shape { // smaller blocks, as of chocolate
		n, bond, joint := float64(pick(d, 2, 2, 2, 3)), pick(d, 0, 0, 0.5), d.Between(3, 8)
		return func(x, y float64) float64 {
			x, y = (x+0.5)*n, (y+0.5)*n
			return min(joint*(min(wave(x+bond*math.Floor(y)), wave(y))+0.7), 0.4-0.5*(y-math.Floor(y)))
		}
	},
	func(d sketch.Dice) shape { // four lumps, as of cream or of berries
		lump, turn, odd := pick(d, disc, box(0.6), anyShape(d)).at(0.24, 0.24, d.Between(0.24, 0.32)), d.Between(-1.5, 1.5), d.Float64()
		return func(x, y float64) float64 {
			sin, cos := math.Sincos(turn * (0.5 - length(x, y)))
			x, y = x*cos+y*sin, y*cos-x*sin
			return min(-14*lump(math.Abs(x), math.Abs(y))-0.8, 1) - odd*(1+math.Copysign(1, x*y))
		}
	},
	func(d sketch.Dice) shape { // planks with braces
		n, both := float64(d.From(2, 5)), d.Chance(0.6)
		return func(x, y float64) float64 {
			if math.Abs(x-y) < 0.1 || both && math.Abs(x+y) < 0.1 || max(math.Abs(x), math.Abs(y)) > 0.37 {
				return 0.7
			}
			return min(5*(wave(y*n)+0.7), -0.2)
		}
	},
	func(d sketch.Dice) shape { // rings
		around, n := pick(d, disc, box(0.6), box(0.1)), d.Between(3, 9)
		return func(x, y float64) float64 { return wave(n * (around(2*x, 2*y) + 1) / 2) }
	},
	func(d sketch.Dice) shape { return ripple(d, d.Between(1.5, 7)) },
	func(d sketch.Dice) shape { // cracks
		cracks := ripple(d, d.Between(1, 3))
		return func(x, y float64) float64 { return pickSign(cracks(0, 0)) * (1 - unit(7*math.Abs(cracks(x, y)))) }
	},
	func(d sketch.Dice) shape { // boss
		boss := anyShape(d).at(0, 0, d.Between(0.15, 0.36))
		return func(x, y float64) float64 { return 1 - 1.4*unit(0.5+20*boss(x, y)) }
	},
	func(sketch.Dice) shape { return func(x, y float64) float64 { return -x - y } },
	func(d sketch.Dice) shape { // a lid on a base
		seam, lid := d.Between(-0.2, 0.2), ripple(d, d.Between(2, 6))
		return func(x, y float64) float64 { return 1.5 - 3*unit(0.5+20*(y-seam)) + 0.8*lid(x, y) }
	},
}

func pickSign(v float64) float64 { return math.Copysign(1, v) }

// newBlocker returns the stages of one blocker, from the weakest.
func newBlocker(d sketch.Dice, stages int, paint sketch.Paint) (all []artwork) {
	outline := pick(d, box(d.Between(0.05, 0.5)), box(d.Between(0.05, 0.5)), box(d.Between(0, 0.2)), box(d.Between(0.4, 0.8)), lobed(4, 0.08).turned(math.Pi/4).at(0, 0, 1.15), lobed(4, 0.14).turned(math.Pi/4).at(0, 0, 1.25), polygon(8, 0, 1))
	body, relief, depth := outline.at(0, 0, d.Between(0.42, 0.51)), pick(d, append(patterns[:3:3], patterns...)...)(d), d.Between(0.1, 0.6)
	rim, rimLight, opacity := d.Between(0.02, 0.12), pick(d, -0.6, -0.3, -0.15, 0.3, 0.6), 1-perhaps(d, 0.15, 0, 0.3)
	second := pick(d, vivid(d), paint.Lit(-0.5), paint.Lit(0.6))
	for second.Gap(paint) < 150 {
		second = vivid(d)
	}
	sign := stranger(d)
	mottle := perhaps(d, 0.4, 0.3, 1)
	signed := d.Chance(0.25) // a picture on a tile says what it is
	if signed {
		depth, sign.body, sign.radius = depth/4, sign.body.at(0, 0, 0.85), 0.85*sign.radius
	}
	for stage := range stages {
		share, own := float64(stage)/float64(max(stages-1, 1)), relief
		if stage > 0 && d.Chance(0.5) {
			own = pick(d, patterns...)(d)
		}
		all = append(all, func(s *sprite) *sprite {
			s.lay(0.54, func(x, y float64) (sketch.Paint, float64) {
				distance, light := body(x, y), max(min(own(x, y), 1), -1)
				p := paint.Towards(second, unit(share*(0.8+0.5*light)-mottle*light)).Lit(depth * light)
				return p.Lit(rimLight * unit(1+distance/rim)), opacity * s.inside(distance)
			})
			if signed {
				sign.draw(s)
			}
			return s
		})
	}
	return all
}

// newRainbow returns a piece of all colours.
func newRainbow(d sketch.Dice) artwork {
	body, ground := pick(d, disc, disc, anyShape(d)).at(0, 0, d.Between(0.38, 0.48)), sketch.HSV(d.Between(0, 60), d.Between(0, 0.7), d.Between(0.1, 0.4))
	sprinkled, spots, hues := d.Chance(0.6), ripple(d, d.Between(4, 8)), ripple(d, 3)
	return func(s *sprite) *sprite {
		return s.lay(0.54, func(x, y float64) (sketch.Paint, float64) {
			if sprinkled {
				return ground.Towards(sketch.HSV(360+200*hues(x, y), 0.8, 1), unit(5*spots(x, y)-0.7)), s.inside(body(x, y))
			}
			return sketch.HSV(180+math.Atan2(y, x)*180/math.Pi, 0.8, 1), s.inside(body(x, y))
		})
	}
}

// newPane returns a see-through tile, such as ice or jelly, of about that opacity.
func newPane(d sketch.Dice, paint sketch.Paint, opacity float64) artwork {
	body := pick(d, box(d.Between(0.05, 0.45)), box(d.Between(0.05, 0.45)), box(0)).at(0, 0, d.Between(0.45, 0.5))
	streaks, depth := pick(d, patterns[5:]...)(d), d.Between(0.05, 0.35)
	rim, rimLight, rimOpacity := d.Between(0.03, 0.2), pick(d, -0.3, 0, 0.2, 0.6), d.Between(0.1, 0.6)
	return func(s *sprite) *sprite {
		return s.lay(0.52, func(x, y float64) (sketch.Paint, float64) {
			distance := body(x, y)
			edge := unit(1 + distance/rim)
			return paint.Lit(depth * max(min(streaks(x, y), 1), -1)).Lit(rimLight * edge), min(opacity+rimOpacity*edge, 1) * s.inside(distance)
		})
	}
}

// newCover returns what may lie over a piece: a pane, or bars of some sort.
func newCover(d sketch.Dice, pane bool) artwork {
	if pane {
		return newPane(d, pick(d, sketch.HSV(d.Between(180, 220), d.Between(0.1, 0.45), 1), sketch.HSV(d.Between(15, 55), d.Between(0.5, 0.9), 1), vivid(d)), d.Between(0.28, 0.58))
	}
	paint, width, links := pick(d, sketch.Black.Lit(d.Between(0, 0.2)), sketch.Black.Lit(d.Between(0.3, 0.9)), d.Colour()), d.Between(0.03, 0.07), perhaps(d, 0.5, 3, 9)
	cross := shape(func(x, y float64) float64 { return math.Abs(math.Abs(x)-math.Abs(y)) * 0.7 })
	bars := pick(d, cross, cross, cross, cross.turned(math.Pi/4),
		func(x, _ float64) float64 { return (wave(3.5*x) + 1) / 14 },
		func(x, y float64) float64 { return (min(wave(2*(x+y)), wave(2*(x-y)))+1)/11 + 0.015 })
	frame, lock := pick(d, 0.45, 0.45, 9), perhaps(d, 0.5, 0.07, 0.14)
	return func(s *sprite) *sprite {
		return s.lay(0.52, func(x, y float64) (sketch.Paint, float64) {
			long := max(math.Abs(x), math.Abs(y))
			distance := min(bars(x, y)-width, math.Abs(long-frame)-width*0.8, length(x, y)-lock)
			return paint.Lit(0.15*wave(links*long) - 3*max(distance, -0.07)), s.inside(max(distance, long-0.49))
		})
	}
}

// newDispenser returns a hood that stands on top of a column, outside the board.
func newDispenser(d sketch.Dice) artwork {
	paint, face, top := vivid(d), pick(d, sketch.White, sketch.White.Lit(-0.15), d.Colour()), d.Between(-0.35, 0.15)
	rounding, half, rim, icon := d.Between(0.15, 0.45), d.Between(0.38, 0.5), d.Between(0.04, 0.1), stranger(d)
	sign := detail{icon.body.at(0, (top+0.45)/2, d.Between(0.25, 0.5)), icon.paint, 1}
	return func(s *sprite) *sprite {
		s.lay(spriteReach, func(x, y float64) (sketch.Paint, float64) {
			distance := length(max(math.Abs(x)-half+rounding, 0), max(top+rounding-y, 0)) - rounding
			return face.Lit(-0.3*x*x).Towards(paint, max(s.inside(-distance-rim), s.inside(0.38-y))), s.inside(max(distance, y-0.6))
		})
		sign.draw(s)
		return s
	}
}
