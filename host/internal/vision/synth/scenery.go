package synth

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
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
	count, least, most := d.From(2, 7), 1.5, 5.0
	if d.Chance(0.3) {
		count, least, most = d.From(15, 90), 0.3, 1.5
	}
	things, haze := make([]*sprite, d.From(2, 4)), d.Between(0, 0.6)
	for i := range things {
		thing := stranger(d)
		thing.details = thing.details[:d.IntN(2)]
		things[i] = thing.draw(newSprite(pick(d, 10.0, 24, 32))).stain(sketch.Flat(ground, haze))
	}
	for range count {
		width := s.Width * d.Between(least, most)
		pick(d, things...).draw(s.stage, place{d.Between(0, float64(size.X)), d.Between(0, float64(size.Y)), width, width * d.Between(0.5, 1.4)})
	}
}

// drawPanels puts around the board what games show there: a frame, goals, boosters and bars.
func (s *Screen) drawPanels(level Level) {
	d, cols, rows := s.dice, float64(level.Cols), float64(level.Rows)
	if len(level.Cells) == level.Count(isCell) && d.Chance(0.35) {
		paint, grain, width := d.Colour(), ripple(d, d.Between(0.5, 3)/s.Width), d.Between(0.1, 0.8)
		depth := perhaps(d, 0.6, 0.1, 0.5)
		for _, side := range [][4]float64{{-width, -width, cols + width, 0}, {-width, rows, cols + width, rows + width}, {-width, 0, 0, rows}, {cols, 0, cols + width, rows}} {
			s.stage.Shade(s.Box(side[0], side[1], side[2], side[3]), func(x, y float64) (sketch.Paint, float64) { return paint.Lit(depth * grain(x, y) / 1.5), 1 })
		}
	}
	for side := range 4 {
		if d.Chance(0.45) {
			continue
		}
		gap, depth := pick(d, d.Between(0.1, 0.5), d.Between(0.2, 1.6)), pick(d, d.Between(0.3, 0.7), d.Between(0.9, 1.5), d.Between(0.9, 1.5), 4)
		along := [2]float64{cols, rows}[side%2]
		from, to, near, far := d.Between(-2, along*0.3), along-d.Between(-2, along*0.3), -gap-depth, -gap
		if side >= 2 {
			near = [2]float64{rows, cols}[side%2] + gap
			far = near + depth
		}
		area := s.Box(from, near, to, far)
		if side%2 == 1 {
			area = s.Box(near, from, far, to)
		}
		s.DrawPanel(s.stage, area)
	}
}

// DrawPanel draws a plate with icons, words or buttons on it, as a game's pop-up or status bar has.
func (s *Screen) DrawPanel(c sketch.Canvas, area image.Rectangle) {
	d := s.dice
	paint := pick(d, d.Colour(), d.Colour(), sketch.White.Lit(-d.Between(0, 0.1)), sketch.Black.Lit(d.Between(0, 0.2)))
	if d.Chance(0.85) {
		c.Fill(area, paint.Lit(pick(d, -0.5, 0, 0.5)))
		c.Fill(area.Inset(int(d.Between(0.02, 0.12)*s.Width)+1), paint)
	}
	s.drawContents(c, area, paint)
}

// DrawCover hides an area: behind a pop-up, another window, or the black beyond a screen.
func (s *Screen) DrawCover(c sketch.Canvas, area image.Rectangle) {
	d := s.dice
	paint := pick(d, d.Colour(), d.Colour(), sketch.White.Lit(-d.Between(0, 0.1)), sketch.Black)
	c.Fill(area, paint)
	switch d.IntN(3) {
	case 0:
		s.DrawPanel(c, area)
	case 1:
		d.Clutter(c, area)
	}
}

func (s *Screen) drawContents(c sketch.Canvas, area image.Rectangle, ground sketch.Paint) {
	d := s.dice
	part, _ := c.SubImage(area).(*image.RGBA)
	// Icons are not at the board's pitch, or nobody could tell them from an island.
	step := min(s.Width*pick(d, d.Between(0.6, 0.88), d.Between(1.1, 1.6)), 1.05*float64(min(area.Dx(), area.Dy())))
	button := newDesign(d, newFinish(d), pick(d, disc, disc, box(0.3)), d.Between(0.4, 0.48), vivid(d))
	buttons, words, lines := d.Chance(0.55), d.Between(0, 0.7), d.From(1, 2)
	origin, way := [2]float64{float64(area.Min.X) + step*d.Between(0.5, 1), float64(area.Min.Y+area.Max.Y) / 2}, 0
	if area.Dy() > area.Dx() {
		origin, way = [2]float64{float64(area.Min.X+area.Max.X) / 2, float64(area.Min.Y) + step*d.Between(0.5, 1)}, 1
	}
	for n := range lines * d.From(1, 7) {
		at := origin
		at[way] += step * float64(n/lines)
		at[1-way] += 1.3 * step * (float64(n%lines) - float64(lines-1)/2)
		spot := place{at[0], at[1], step, step}
		if !image.Pt(int(at[0]), int(at[1])).In(part.Rect.Inset(-int(step / 2))) {
			continue
		}
		switch {
		case d.Chance(words):
			s.word(ground).draw(sketch.Canvas{RGBA: part}, spot)
		case buttons:
			icon := stranger(d)
			button.details = []detail{{icon.body.at(0, 0, 0.7), icon.paint, 1}, {shape(disc).at(0.3, 0.3, 0.16), sketch.White, float64(n % 2)}}
			button.draw(newSprite(min(step, 24))).draw(sketch.Canvas{RGBA: part}, spot)
		default: // a goal
			piece := pick(d, []sdk.Piece("ABC"+Blockers[:2])...)
			s.Theme.sprite(spriteKey{piece: piece}).draw(sketch.Canvas{RGBA: part}, spot.scaled(d.Between(0.55, 0.75)))
		}
	}
}

// word returns a few letters or digits that stand out from a ground.
func (s *Screen) word(ground sketch.Paint) *sprite {
	face, text := basicfont.Face7x13, pick(s.dice, s.dice.Words(3), "27", "140", "5")
	mask := image.NewAlpha(image.Rect(0, 0, 24, 24))
	(&font.Drawer{Dst: mask, Src: image.NewUniform(color.Opaque), Face: face, Dot: fixed.P(12-len(text)*face.Advance/2, 16)}).DrawString(text)
	ink, zoom := ground.Lit(math.Copysign(0.9, 380-ground.Gap(sketch.Black))), s.dice.Between(16, 24)
	return newSprite(20).lay(0.6, func(x, y float64) (sketch.Paint, float64) {
		return ink, float64(mask.AlphaAt(int(12+x*zoom), int(12+y*zoom)).A|mask.AlphaAt(int(12.6+x*zoom), int(12+y*zoom)).A) / 255
	})
}
