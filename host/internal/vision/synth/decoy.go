package synth

import (
	"image"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// Decoy returns a picture that is no board, and the width and height at which it repeats from
// its corner: a terminal's text, or a folder of icons with their names.
func Decoy(d sketch.Dice) (picture *image.RGBA, pitch [2]float64) {
	const cells, letter = 12, 7
	ground, ink := sketch.White.Lit(-d.Between(0, 0.1)), sketch.Black
	if d.Chance(0.5) {
		ground, ink = sketch.Black.Lit(d.Between(0, 0.15)), pick(d, sketch.White, vivid(d))
	}
	width, height, icons := letter*d.From(2, 3), d.From(13, 20), d.Chance(0.35)
	if icons {
		width = d.From(34, 44)
		height = width + d.From(0, 6)
	}
	c := sketch.Canvas{RGBA: image.NewRGBA(image.Rect(0, 0, cells*width, cells*height))}
	c.Fill(c.Rect, ground)
	art, digits := make([]*sprite, d.From(1, 8)), d.Chance(0.5)
	for i := range art {
		icon := stranger(d)
		art[i] = icon.draw(newSprite(20))
	}
	for i := range cells * cells {
		x, y := i%cells*width, i/cells*height
		switch {
		case icons:
			pick(d, art...).draw(c, place{float64(x + width/2), float64(y + height/3), 0.6 * float64(width), 0.6 * float64(width)})
			c.Text(x+width/2-2*letter, y+height-3, d.Words(4), ink)
		case digits:
			c.Text(x+(width-letter)/2, y+(height+9)/2, string(rune('0'+d.IntN(8))), ink)
		default:
			c.Text(x, y+(height+9)/2, d.Words(width/letter), ink)
		}
	}
	return c.RGBA, [2]float64{float64(width), float64(height)}
}
