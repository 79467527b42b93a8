package synth

import (
	"image"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// drawScenery fills the stage with what lies behind the board.
func (s *Screen) drawScenery(level Level) {
	d, c := s.dice, s.stage
	top, bottom := d.Colour(), d.Colour()
	style := d.IntN(10)
	if style == 0 && len(level.Cells) == level.Count(isCell) { // the board is told by its pieces alone
		top = s.Theme.floor.paint
	}
	for s.Theme.floor.paint.Gap(top) < 60 && style > 0 {
		top = d.Colour()
	}
	if style < 3 {
		bottom = top
	}
	for y := range c.Rect.Dy() {
		c.Fill(image.Rect(0, y, c.Rect.Dx(), y+1), top.Towards(bottom, float64(y)/float64(c.Rect.Dy())))
	}
	switch {
	case style == 3:
		s.drawWallpaper(top)
	case style > 4:
		s.drawHills()
		s.drawThings(top)
	}
	if style > 1 && d.Chance(0.4) {
		s.drawHaze(top)
	}
}

// drawHaze lays soft light and shade over the scenery, in patches or in streaks.
func (s *Screen) drawHaze(ground sketch.Paint) {
	d, size := s.dice, s.stage.Rect.Size()
	clouds, stretch, depth := ripple(d, d.Between(1.5, 7)), pick(d, 1, 0.2, 4), d.Between(0.1, 0.5)
	sharp, opacity := pick(d, 1.0, 1, 5), d.Between(0.3, 1)
	haze := newSprite(40).lay(spriteReach, func(x, y float64) (sketch.Paint, float64) {
		return ground.Lit(depth * max(min(sharp*clouds(x*stretch, y), 1), -1)), opacity
	})
	haze.draw(s.stage, place{float64(size.X) / 2, float64(size.Y) / 2, float64(size.X) * 0.8, float64(size.Y) * 0.8})
}

// drawWallpaper repeats a faint motif, at a pitch of its own.
func (s *Screen) drawWallpaper(ground sketch.Paint) {
	d := s.dice
	pitch := s.Width * pick(d, d.Between(0.4, 0.85), d.Between(1.2, 2.5))
	motif := newSprite(min(pitch, 40))
	detail{anyShape(d).at(0, 0, d.Between(0.15, 0.5)), ground.Towards(d.Colour(), 0.6), d.Between(0.2, 0.8)}.draw(motif)
	for y := -pitch * d.Float64(); y < float64(s.stage.Rect.Dy())+pitch; y += pitch {
		for x := 0.0; x < float64(s.stage.Rect.Dx())+pitch; x += pitch {
			motif.draw(s.stage, place{x, y, pitch, pitch})
		}
	}
}

func (s *Screen) drawHills() {
	d, c := s.dice, s.stage
	height := float64(c.Rect.Dy())
	for range d.From(0, 3) {
		paint, level, rise, ridge := d.Colour(), d.Between(0.2, 1)*height, d.Between(0.3, 2.5)*s.Height, ripple(d, d.Between(0.05, 0.4)/s.Width)
		for y := int(level + 2*rise); y < c.Rect.Dy(); y++ {
			c.Fill(image.Rect(0, y, c.Rect.Dx(), y+1), paint.Lit(-0.3*(float64(y)-level-2*rise)/height))
		}
		for x := range c.Rect.Dx() {
			c.Fill(image.Rect(x, int(level+rise*ridge(float64(x), 0)), x+1, int(level+2*rise)+1), paint)
		}
	}
}

// drawThings scatters a few large things, or many of about a piece's size.
func (s *Screen) drawThings(ground sketch.Paint) {
	d, size := s.dice, s.stage.Rect.Size()
	count, least, most := d.From(3, 10), 1.0, 5.0
	if d.Chance(0.35) {
		count, least, most = d.From(15, 200), 0.3, pick(d, 1, 1.5, 2.5)
	}
	things, haze := make([]*sprite, d.From(2, 5)), perhaps(d, 0.6, 0, 0.6)
	for i := range things {
		thing := stranger(d)
		thing.details = thing.details[:d.IntN(2)]
		thing.outline *= d.Float64()
		if d.Chance(0.3) { // a flower
			thing.body, thing.paint = lobed(d.From(4, 8), d.Between(0.1, 0.3)).at(0, 0, thing.radius), pick(d, thing.paint, sketch.White)
			thing.details = []detail{{shape(disc).at(0, 0, d.Between(0.08, 0.2)), vivid(d), 1}}
		}
		things[i] = thing.draw(newSprite(pick(d, 10.0, 24, 32))).stain(sketch.Flat(ground, haze))
	}
	for range count {
		width := s.Width * d.Between(least, most)
		pick(d, things...).draw(s.stage, place{d.Between(0, float64(size.X)), d.Between(0, float64(size.Y)), width, width * d.Between(0.5, 1.4)})
	}
}
