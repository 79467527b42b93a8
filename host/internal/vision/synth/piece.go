package synth

import (
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A finish is how an artist draws all the pieces of one game. Zero is flat colour.
type finish struct {
	gloss, dome, slope, facets, bevel, grain, shadow float64
	// outline is a width, and outlineLight how much lighter than the piece it is.
	outline, outlineLight float64
	// blush is the share of a piece that has a neighbouring hue.
	blush float64
}

func newFinish(d sketch.Dice) finish {
	if d.Chance(0.12) {
		return finish{}
	}
	return finish{
		gloss: perhaps(d, 0.55, 0.3, 1), dome: perhaps(d, 0.5, 0.15, 0.6), slope: perhaps(d, 0.5, 0.05, 0.3), facets: perhaps(d, 0.25, 0.12, 0.45),
		bevel: perhaps(d, 0.25, 0.15, 0.5), grain: perhaps(d, 0.25, 0.05, 0.3), shadow: perhaps(d, 0.35, 0.15, 0.7),
		outline: perhaps(d, 0.45, 0.015, 0.06), outlineLight: pick(d, -1, -0.7, -0.5, -0.35, 0.5, 0.9), blush: perhaps(d, 0.3, 0.2, 0.7),
	}
}

// A design is one piece, to be drawn at any size.
type design struct {
	finish
	// body counts in cells.
	body   shape
	radius float64
	paint  sketch.Paint
	// accent is the paint of the blush, and texture the pattern of grain and facets.
	accent  sketch.Paint
	texture func(x, y float64) float64
	// details lie on top: emblems, leaves, eyes.
	details []detail
	// plate, if there is one, is a tile that the piece is drawn on.
	plate *detail
}

type detail struct {
	shape   shape
	paint   sketch.Paint
	opacity float64
}

func newDesign(d sketch.Dice, f finish, body shape, radius float64, paint sketch.Paint) design {
	accent := paint
	accent[d.IntN(3)] += d.Between(-90, 90)
	for c := range accent {
		accent[c] = 255 * unit(accent[c]/255)
	}
	return design{
		finish: f, body: body.at(d.Between(-0.012, 0.012), d.Between(-0.02, 0.02), radius), radius: radius,
		paint: paint, accent: accent, texture: ripple(d, d.Between(2, 7)),
	}
}

// stranger returns a piece in a style of its own, as an icon or a bonus is.
func stranger(d sketch.Dice) design {
	p := newDesign(d, newFinish(d), anyShape(d), d.Between(0.32, 0.48), sketch.HSV(d.Between(0, 360), d.Between(0, 1), d.Between(0.3, 1)))
	for range d.From(1, 4) {
		p.details = append(p.details, detail{anyShape(d).at(d.Between(-0.2, 0.2), d.Between(-0.2, 0.2), d.Between(0.08, 0.22)), vivid(d), 1})
	}
	return p
}

func vivid(d sketch.Dice) sketch.Paint {
	return sketch.HSV(d.Between(0, 360), d.Between(0.3, 1), d.Between(0.6, 1))
}

// garnish gives a piece what fruit and animals have: a leaf, eyes or seeds.
func (p *design) garnish(d sketch.Dice) {
	r := p.radius
	switch d.IntN(4) {
	case 0, 1:
		leaf := anyShape(d).at(d.Between(-0.5, 0.5)*r, -0.75*r, r*d.Between(0.25, 0.45))
		p.details = append(p.details, detail{leaf, pick(d, sketch.HSV(d.Between(80, 130), 0.8, d.Between(0.4, 0.8)), vivid(d)), 1})
	case 2:
		eye, ink := shape(disc).at(0.36*r, d.Between(-0.25, 0.1)*r, r*d.Between(0.12, 0.26)), pick(d, sketch.Black, sketch.White)
		mouth := anyShape(d).at(0, 0.45*r, r*d.Between(0.1, 0.3))
		p.details = append(p.details, detail{func(x, y float64) float64 { return eye(math.Abs(x), y) }, ink, 1}, detail{mouth, p.paint.Lit(-0.7), 1})
	default:
		body, seeds := p.body, ripple(d, d.Between(4, 9))
		p.details = append(p.details, detail{
			func(x, y float64) float64 { return max(body(x, y)+0.03, (0.45-seeds(x, y))/12) }, p.paint.Lit(pick(d, -0.6, 0.6)), 0.9,
		})
	}
}

// draw lays the piece on a sprite.
func (p *design) draw(s *sprite) *sprite {
	if p.plate != nil {
		p.plate.draw(s)
	}
	reach := 1.25*p.radius + 0.03
	if p.shadow > 0 {
		s.lay(reach+0.05, func(x, y float64) (sketch.Paint, float64) {
			return sketch.Black, p.shadow * unit(0.6-18*p.body(x-0.015, y-0.04))
		})
	}
	s.lay(reach, func(x, y float64) (sketch.Paint, float64) {
		distance := p.body(x, y)
		if distance*s.size > 0.5 {
			return p.paint, 0
		}
		paint := p.shade(x, y, -distance)
		if p.outline > 0 {
			paint = paint.Towards(p.paint.Lit(p.outlineLight), s.inside(-distance-p.outline))
		}
		return paint, s.inside(distance)
	})
	for _, part := range p.details {
		part.draw(s)
	}
	return s
}

func (part detail) draw(s *sprite) {
	s.lay(0.54, func(x, y float64) (sketch.Paint, float64) {
		return part.paint, part.opacity * s.inside(part.shape(x, y))
	})
}

// shade returns the paint at a point that is depth inside the outline.
func (p *design) shade(x, y, depth float64) sketch.Paint {
	u, v := x/p.radius, y/p.radius
	light := -p.slope*v + p.dome*(0.25-unit(1-2.2*depth/p.radius))
	if p.facets > 0 {
		light += p.facets * math.Sin(2.4*math.Floor(math.Atan2(y, x)*4/math.Pi)+3*math.Floor(2.5*depth/p.radius)+5*p.texture(0, 0))
	}
	if depth < 0.08 {
		light -= p.bevel * (u + v) * 0.7
	}
	if p.grain > 0 {
		light += p.grain * p.texture(x, y)
	}
	paint := p.paint.Towards(p.accent, p.blush*unit(0.4+0.6*(u+v))).Lit(max(min(light, 0.9), -0.9))
	return paint.Lit(p.gloss * unit(1.1-3*length(u+0.3, 1.3*(v+0.38))))
}
