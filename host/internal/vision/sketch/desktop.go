package sketch

import (
	"image"
	"math"
)

// Desktop returns a screen with windows and wallpaper but no board.
func (d Dice) Desktop(width, height int) Canvas {
	c := Canvas{image.NewRGBA(image.Rect(0, 0, width, height))}
	a, b := d.Colour(), d.Colour()
	clouds, period := d.Texture(d.Between(8, 200), d.Between(8, 200)), d.Between(20, 90)
	switch d.IntN(4) {
	case 0:
		c.Fill(c.Rect, a)
	case 1:
		c.Shade(c.Rect, func(x, y float64) (Paint, float64) { return a.Towards(b, 0.5+clouds(x, y)/2), 1 })
	case 2:
		c.Shade(c.Rect, func(x, y float64) (Paint, float64) { return a.Towards(b, (x+y)/float64(width+height)), 1 })
	default: // spots in rows and columns
		c.Shade(c.Rect, func(x, y float64) (Paint, float64) {
			x, y = x/period-math.Floor(x/period)-0.5, y/period-math.Floor(y/period)-0.5
			return a.Towards(b, Inside(math.Sqrt(x*x+y*y)-0.25, period)), 1
		})
	}
	for range d.From(1, 4) {
		corner := image.Pt(d.From(-50, width-50), d.From(-20, height-50))
		d.Clutter(c, image.Rectangle{Min: corner, Max: corner.Add(image.Pt(d.From(150, 600), d.From(120, 500)))})
	}
	return c
}

// Window draws an empty window with a title, and returns its inside.
func (d Dice) Window(c Canvas, area image.Rectangle, ground Paint) (content Canvas) {
	c.Fill(area, ground.Lit(-0.6))
	c.Fill(area.Inset(1), ground)
	c.Fill(image.Rect(area.Min.X, area.Min.Y, area.Max.X, area.Min.Y+22), HSV(215, 0.4, 0.7))
	c.Text(area.Min.X+6, area.Min.Y+15, d.Words(10), White)
	area.Min.Y += 22
	part, _ := c.SubImage(area.Inset(2)).(*image.RGBA)
	return Canvas{part}
}

// Clutter draws a window of text, a table or a folder of icons.
func (d Dice) Clutter(c Canvas, area image.Rectangle) {
	ground, ink := White.Lit(-d.Between(0, 0.1)), Black
	if d.Chance(0.3) {
		ground, ink = Black.Lit(0.1), White.Lit(-0.2)
	}
	c = d.Window(c, area, ground)
	stepX, stepY := d.From(60, 110), d.From(14, 26)
	switch r := c.Rect; d.IntN(3) {
	case 0:
		for y := r.Min.Y + 14; y < r.Max.Y; y += stepY {
			c.Text(r.Min.X+4, y, d.Words(d.From(5, 80)), ink)
		}
	case 1:
		for y := r.Min.Y; y < r.Max.Y; y += stepY {
			for x := r.Min.X; x < r.Max.X; x += stepX {
				c.Fill(image.Rect(x, y, x+stepX, y+1), ground.Towards(ink, 0.3))
				c.Fill(image.Rect(x, y, x+1, y+stepY), ground.Towards(ink, 0.3))
				c.Text(x+3, y+12, d.Words(d.From(0, 7)), ink)
			}
		}
	default:
		for y := r.Min.Y + stepX/2; y < r.Max.Y; y += stepX {
			for x := r.Min.X + stepX/2; x < r.Max.X; x += stepX {
				icon := Icon{Shape: d.IntN(len(Shapes)), Paint: d.Colour(), Radius: 0.28, Finish: d.IntN(Finishes)}
				icon.Draw(c, float64(x), float64(y), float64(stepX))
				c.Text(x-20, y+stepX/2-4, d.Words(6), ink)
			}
		}
	}
}

// Words returns text of that length.
func (d Dice) Words(length int) string {
	const letters = "    eeeettaaooiinnsshrdlcumwfgypbvk01.,"
	text := make([]byte, length)
	for i := range text {
		text[i] = letters[d.IntN(len(letters))]
	}
	return string(text)
}
