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

// drawPanels puts around the board what games show there: a frame, goals, boosters, bars and
// buttons, and the edges of other windows.
func (s *Screen) drawPanels(level Level) {
	d, cols, rows := s.dice, float64(level.Cols), float64(level.Rows)
	if plain := len(level.Cells) == level.Count(isCell); plain && d.Chance(0.12) {
		s.drawOrnaments(level)
	} else if plain && d.Chance(0.4) {
		s.drawFrame(cols, rows)
	}
	for side := range 4 {
		along := [2]float64{cols, rows}[side%2]
		// strip returns an area beside the board, between two distances from it.
		strip := func(from, to, near, far float64) image.Rectangle {
			near, far = -near, -far
			if across := [2]float64{rows, cols}[side%2]; side >= 2 {
				near, far = across-near, across-far
			}
			if side%2 == 1 {
				return s.Box(near, from, far, to)
			}
			return s.Box(from, near, to, far)
		}
		gap := pick(d, d.Between(0.12, 0.5), d.Between(0.2, 1.8))
		for d.Chance(0.6-0.1*float64(side%2)) && gap < 3 {
			depth := pick(d, d.Between(0.2, 0.7), d.Between(0.9, 1.4), d.Between(0.9, 1.4), d.Between(1.4, 2.4), 4)
			s.drawPanel(s.stage, strip(d.Between(-2.5, along*0.3), along-d.Between(-2.5, along*0.3), gap, gap+depth))
			gap += depth + d.Between(0, 0.5)
		}
		if d.Chance(0.3) {
			button, at := stranger(d), strip(pick(d, -0.6, along+0.6, d.Between(0, along)), 0, d.Between(0.7, 2), 9)
			button.plate = &detail{shape(disc).at(0, 0, 0.5), vivid(d), 1}
			middle := [4]image.Point{{at.Max.X, at.Max.Y}, {at.Max.X, at.Max.Y}, {at.Max.X, at.Min.Y}, {at.Min.X, at.Max.Y}}[side]
			size := s.Width * d.Between(0.7, 1.3)
			button.draw(newSprite(min(size, 28))).draw(s.stage, place{float64(middle.X), float64(middle.Y), size, size})
		}
		if d.Chance(0.2) {
			s.stage.Fill(strip(-99, 99, d.Between(0.6, 2.5), 99), pick(d, sketch.Black, d.Colour(), d.Colour().Lit(-0.6)))
		}
	}
}

// drawFrame surrounds the board: plainly, with grain, or with the floor's own paint.
func (s *Screen) drawFrame(cols, rows float64) {
	d := s.dice
	paint, grain := pick(d, d.Colour(), d.Colour(), s.Theme.floor.paint), ripple(d, d.Between(0.5, 3)/s.Width)
	depth, x, y := perhaps(d, 0.5, 0.1, 0.5), d.Between(0.1, 1.2), d.Between(0.1, 1.2)
	if d.Chance(0.6) {
		x = min(x, y)
		y = x
	}
	for _, side := range [][4]float64{{-x, -y, cols + x, 0}, {-x, rows, cols + x, rows + y}, {-x, 0, 0, rows}, {cols, 0, cols + x, rows}} {
		s.stage.Shade(s.Box(side[0], side[1], side[2], side[3]), func(x, y float64) (sketch.Paint, float64) { return paint.Lit(depth * grain(x, y) / 1.5), 1 })
	}
}

// drawOrnaments goes on with the floor's paint for a cell to each side of the board, and draws
// faint things there in step with its rows.
func (s *Screen) drawOrnaments(level Level) {
	d, f := s.dice, &s.Theme.floor
	s.stage.Fill(s.Box(-d.Between(1, 1.3), -f.margin, float64(level.Cols)+d.Between(1, 1.3), float64(level.Rows)+f.margin), f.paint)
	motifs, paint := make([]*sprite, d.From(1, 4)), f.paint.Towards(pick(d, f.paint.Lit(0.6), f.other, vivid(d)), d.Between(0.2, 0.5))
	for i := range motifs {
		motifs[i] = newSprite(min(s.Width, 24))
		if thing := stranger(d); d.Chance(0.5) {
			thing.draw(motifs[i])
		} else {
			newBlocker(d, 1, vivid(d))[0](motifs[i])
		}
		motifs[i].stain(sketch.Flat(paint, d.Between(0.8, 0.95)))
	}
	size := d.Between(0.7, 1)
	for i := range 2 * level.Rows {
		pick(d, motifs...).draw(s.stage, s.place(i%2*(level.Cols+1)-1, i/2).moved(d.Between(-0.1, 0.1), d.Between(-0.1, 0.1)).scaled(size))
	}
}

// drawPlate fills an area with round corners, a rim, and paint that changes from top to bottom.
func (s *Screen) drawPlate(c sketch.Canvas, area image.Rectangle, paint sketch.Paint) {
	d := s.dice
	radius := min(float64(min(area.Dx(), area.Dy()))/2, s.Width*pick(d, 0, 0, 0.2, 0.45, 0.7))
	rim, rimPaint, slope := int(perhaps(d, 0.7, 0.02, 0.12)*s.Width+0.9), paint.Lit(pick(d, -0.5, -0.25, 0.5)), perhaps(d, 0.5, -0.4, 0.4)
	for y := max(area.Min.Y, c.Rect.Min.Y); y < min(area.Max.Y, c.Rect.Max.Y); y++ {
		edge := min(y-area.Min.Y, area.Max.Y-1-y)
		into := max(radius-float64(edge)-0.5, 0)
		in := int(radius - math.Sqrt(radius*radius-into*into))
		c.Fill(image.Rect(area.Min.X+in, y, area.Max.X-in, y+1), rimPaint)
		if edge >= rim && 2*(in+rim) < area.Dx() {
			c.Fill(image.Rect(area.Min.X+in+rim, y, area.Max.X-in-rim, y+1), paint.Lit(slope*(float64(y-area.Min.Y)/float64(area.Dy())-0.5)))
		}
	}
}

// drawPanel draws a plate with icons, words or buttons on it, as a game's pop-up or status bar has.
func (s *Screen) drawPanel(c sketch.Canvas, area image.Rectangle) {
	d := s.dice
	paint := pick(d, d.Colour(), vivid(d), s.Theme.floor.paint, sketch.White.Lit(-d.Between(0, 0.1)), sketch.Black.Lit(d.Between(0, 0.2)))
	if d.Chance(0.9) {
		s.drawPlate(c, area, paint)
	}
	switch inner := area.Inset(int(s.Width * d.Between(0.1, 0.5))); {
	case min(inner.Dx(), inner.Dy()) < int(s.Width*0.8):
	case d.Chance(0.4): // a list
		tint := d.Between(0.1, 0.8)
		for y, step := inner.Min.Y, int(s.Height*pick(d, 1, d.Between(0.4, 1.3)))+1; y < min(inner.Max.Y, c.Rect.Max.Y); y += step {
			line, ground := image.Rect(inner.Min.X, y, inner.Max.X, y+step*9/10), paint.Towards(d.Colour(), tint)
			s.drawPlate(c, line, ground)
			for x := float64(line.Min.X) + s.Width/2; x < float64(min(line.Max.X, c.Rect.Max.X)) && d.Chance(0.8); x += s.Width * d.Between(0.4, 0.9) {
				s.word(ground).draw(c, place{x, float64(y + step/2), s.Width, s.Width}.scaled(d.Between(0.4, 0.7)))
			}
		}
		return
	case d.Chance(0.5):
		s.drawContents(c, area, paint)
		inner.Min.X, inner.Max.X = inner.Min.X+d.IntN(1+inner.Dx()/3), inner.Max.X-d.IntN(1+inner.Dx()/3)
		area, paint = inner, paint.Lit(d.Between(-0.6, 0.4))
		s.drawPlate(c, area, paint)
	}
	s.drawContents(c, area, paint)
}

// DrawCover hides an area: behind a pop-up, another window, or the black beyond a screen.
func (s *Screen) DrawCover(c sketch.Canvas, area image.Rectangle) {
	d := s.dice
	c.Fill(area, pick(d, d.Colour(), d.Colour(), sketch.White.Lit(-d.Between(0, 0.1)), sketch.Black))
	switch d.IntN(5) {
	case 0, 2:
		s.drawPanel(c, area)
	case 1, 3:
		d.Clutter(c, area)
	}
}

// drawContents lines up words, buttons or goals in an area.
func (s *Screen) drawContents(c sketch.Canvas, area image.Rectangle, ground sketch.Paint) {
	d := s.dice
	part, _ := c.SubImage(area).(*image.RGBA)
	step := min(s.Width*d.Between(0.7, 1.5), 1.05*float64(min(area.Dx(), area.Dy())))
	if step < 4 {
		return
	}
	button := newDesign(d, newFinish(d), pick(d, disc, disc, box(0.3)), d.Between(0.4, 0.48), vivid(d))
	buttons, words := d.Chance(0.5), perhaps(d, 0.7, 0, 0.7)
	at, way := [2]float64{float64(area.Min.X) + step*d.Between(0.5, 1), float64(area.Min.Y+area.Max.Y) / 2}, 0
	if area.Dy() > area.Dx() {
		at, way = [2]float64{float64(area.Min.X+area.Max.X) / 2, float64(area.Min.Y) + step*d.Between(0.5, 1)}, 1
	}
	for n := range d.From(1, 8) {
		spot, on := place{at[0], at[1], step, step}, sketch.Canvas{RGBA: part}
		at[way] += step
		switch {
		case !image.Pt(int(spot.x), int(spot.y)).In(part.Rect.Inset(-int(step / 2))):
		case d.Chance(words):
			s.word(ground).draw(on, spot.scaled(d.Between(0.8, 1.3)))
		case buttons:
			icon := stranger(d)
			button.details = []detail{{icon.body.at(0, 0, 0.7), icon.paint, 1}, {shape(disc).at(0.3, 0.3, 0.16), sketch.White, float64(n % 2)}}
			button.draw(newSprite(min(step, 24))).draw(on, spot)
		default: // a goal, with its count
			key := pick(d, spriteKey{piece: pick(d, []sdk.Piece("ABC"+Blockers)...)}, spriteKey{piece: 'A'}, spriteKey{layer: sdk.Under, mark: '2'})
			s.Theme.sprite(key).draw(on, spot.scaled(min(d.Between(0.55, 0.95)*s.Width/step, 1)))
			if d.Chance(0.7) {
				at[way] += step * d.Between(0, 0.6)
				s.word(ground).draw(on, spot.moved(d.Between(0.4, 0.7), d.Between(0, 0.3)).scaled(0.75))
			}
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
