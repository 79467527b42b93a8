package synth

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A decoration draws a piece as a special one, on an empty sprite.
type decoration func(s *sprite, p design) *sprite

// An ink gives the paint of a decoration from that of its piece.
type ink func(piece sketch.Paint) sketch.Paint

func newInk(d sketch.Dice) ink {
	if d.Chance(0.2) {
		fixed := pick(d, sketch.Paint{255, 215, 60}, sketch.Paint{255, 140, 20}, vivid(d))
		return func(sketch.Paint) sketch.Paint { return fixed }
	}
	light := pick(d, 1, 1, 1, 0.9, 0.75, -0.7, -1)
	return func(piece sketch.Paint) sketch.Paint {
		if piece.Lit(light).Gap(piece) < 130 {
			return piece.Lit(-0.6 * math.Copysign(1, light))
		}
		return piece.Lit(light)
	}
}

// newLines returns the decorations of pieces that clear a row, and a column.
func newLines(d sketch.Dice) (across, down decoration) {
	paint, opacity := newInk(d), d.Between(0.75, 1)
	period, duty, bend, phase := d.Between(0.17, 0.3), d.Between(0.3, 0.62), perhaps(d, 0.5, -0.6, 0.6), d.Float64()
	width, tip := d.Between(0.04, 0.11), d.Between(0.3, 0.48)
	var lines shape
	free := false
	switch d.IntN(7) {
	case 0:
		lines, free = func(x, y float64) float64 { return max(math.Abs(y)-width, math.Abs(x)-tip) }, d.Chance(0.5)
	case 1:
		lines = func(_, y float64) float64 { return math.Abs(math.Abs(y)-period*0.6) - width/2 - 0.01 }
	case 2: // arrows
		lines, free = func(x, y float64) float64 {
			return max(math.Abs(x)+math.Abs(y)-tip, min(tip-0.2-math.Abs(x), math.Abs(y)-width/2))
		}, true
	default:
		lines = func(x, y float64) float64 { return (wave((y+bend*x*x)/period+phase) + 1 - 2*duty) * period / 4 }
	}
	along := func(lines shape) decoration {
		return func(s *sprite, p design) *sprite {
			ink := paint(p.paint)
			shader := func(x, y float64) (sketch.Paint, float64) { return ink, opacity * s.inside(lines(x, y)) }
			if free {
				return p.draw(s).lay(0.5, shader)
			}
			return p.draw(s).stain(func(x, y float64) (sketch.Paint, float64) {
				return ink, opacity * s.inside(max(lines(x, y), p.body(x, y)))
			})
		}
	}
	return along(lines), along(lines.turned(math.Pi / 2))
}

// bursts each draw a way to mark a piece that has no direction.
var bursts = []func(d sketch.Dice) decoration{newWrapper, newHalo, newBadge, newRing, newFlare}

func newWrapper(d sketch.Dice) decoration {
	bag, light, opacity := box(d.Between(0.05, 0.3)).narrowed(d.Between(0.88, 1.1)).at(0, 0, d.Between(0.37, 0.46)), d.Between(0, 0.45), d.Between(0.6, 1)
	folds, film, frill := ripple(d, d.Between(2, 6)), d.Between(0.1, 0.4), perhaps(d, 0.7, 0.15, 0.5)
	return func(s *sprite, p design) *sprite {
		paint := p.paint
		wrap := func(opacity float64) sketch.Shader {
			return func(x, y float64) (sketch.Paint, float64) {
				return paint.Lit(min(light+0.2*folds(x, y)+frill*unit(20*(math.Abs(x)-0.32)), 1)), opacity * s.inside(bag(x, y))
			}
		}
		p.body, p.radius = p.body.at(0, 0, 0.85), 0.85*p.radius
		return p.draw(s.lay(0.52, wrap(opacity))).lay(0.52, wrap(film))
	}
}

func newHalo(d sketch.Dice) decoration {
	paint, width, tongues, glow := newInk(d), d.Between(0.08, 0.2), ripple(d, d.Between(2, 6)), d.Between(0.15, 0.45)
	return func(s *sprite, p design) *sprite {
		ink := paint(p.paint)
		s.lay(spriteReach, func(x, y float64) (sketch.Paint, float64) {
			return ink, 1.2 - p.body(x, y)/(width*(1+0.4*tongues(x, y)))
		})
		return p.draw(s).stain(func(x, y float64) (sketch.Paint, float64) {
			return ink, unit(0.7+10*p.body(x, y)) + glow*unit(1-4*length(x, y))
		})
	}
}

func newBadge(d sketch.Dice) decoration {
	paint, aside := newInk(d), perhaps(d, 0.35, 0.18, 0.28)
	mark := anyShape(d).at(aside, aside*pick(d, -1.0, 1), d.Between(0.15, 0.23))
	return func(s *sprite, p design) *sprite {
		detail{mark, paint(p.paint), 1}.draw(p.draw(s))
		return s
	}
}

func newRing(d sketch.Dice) decoration {
	paint, around, width := newInk(d), pick(d, disc, disc, box(0.3), polygon(4, math.Pi/4, 0.8)).at(0, 0, d.Between(0.2, 0.36)), d.Between(0.025, 0.05)
	return func(s *sprite, p design) *sprite {
		detail{func(x, y float64) float64 { return math.Abs(around(x, y)) - width }, paint(p.paint), 1}.draw(p.draw(s))
		return s
	}
}

func newFlare(d sketch.Dice) decoration {
	paint, reach, turn := newInk(d), d.Between(0.55, 0.9), pick(d, 0, math.Pi/4)
	star := shape(func(x, y float64) float64 { return math.Sqrt(math.Abs(x)/reach) + math.Sqrt(math.Abs(y)/reach) }).turned(turn)
	return func(s *sprite, p design) *sprite {
		ink := paint(p.paint)
		return p.draw(s).lay(spriteReach, func(x, y float64) (sketch.Paint, float64) { return ink, 4 * (1 - star(x, y)) })
	}
}

// newDisguise returns a decoration that keeps nothing of a piece but its colour, as a rocket does.
func newDisguise(d sketch.Dice) decoration {
	body := anyShape(d).narrowed(d.Between(0.5, 0.8)).turned(d.Between(0, 2*math.Pi)).at(0, 0, 0.46)
	fin, paint := anyShape(d).at(d.Between(-0.25, 0.25), d.Between(-0.25, 0.25), d.Between(0.1, 0.18)), newInk(d)
	return func(s *sprite, p design) *sprite {
		p.body, p.radius, p.details = body, 0.46, []detail{{fin, paint(p.paint), 0.9}}
		return p.draw(s)
	}
}
