package practice

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"strconv"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// The field's corner on the screen, and the least width of that.
const fieldLeft, fieldTop, leastWidth = 24, 72, 320

// Two pieces that only a lost game shows.
const mine, blast sdk.Piece = '*', '!'

func rgb(hex uint32) color.RGBA {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
}

var (
	ground, closedTile, openTile = rgb(0x1b2033), rgb(0x5672b8), rgb(0xe9ecf4)
	red, green                   = rgb(0xdc3849), rgb(0x2a9d54)
	inks                         = []color.RGBA{1: rgb(0x2456d6), rgb(0x1d8342), red, rgb(0x5b2ea6), rgb(0x99421c), rgb(0x0f7f88), ground, rgb(0x666c80)}
)

// A painter draws a game of one size.
type painter struct {
	screen, field, button image.Rectangle
	cell                  int
	tiles                 map[sdk.Piece]*image.RGBA
	words                 font.Face
}

func newPainter(cols, rows, cell int) (*painter, error) {
	p := &painter{cell: cell, field: image.Rect(0, 0, cols*cell, rows*cell).Add(image.Pt(fieldLeft, fieldTop)), tiles: map[sdk.Piece]*image.RGBA{}}
	p.screen = image.Rect(0, 0, max(p.field.Max.X+fieldLeft, leastWidth), p.field.Max.Y+fieldLeft)
	p.button = image.Rect(p.screen.Max.X-fieldLeft-190, 18, p.screen.Max.X-fieldLeft, 54)
	bold, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return nil, err
	}
	digits, err := opentype.NewFace(bold, &opentype.FaceOptions{Size: 0.75 * float64(cell), DPI: 72})
	if err != nil {
		return nil, err
	}
	for piece, face := range map[sdk.Piece]color.RGBA{rules.Closed: closedTile, rules.Flagged: closedTile, mine: openTile, blast: red} {
		p.tiles[piece] = newTile(cell, face)
	}
	for n, ink := range inks {
		tile := newTile(cell, openTile)
		if p.tiles[rules.Number(n)] = tile; n > 0 {
			write(tile, tile.Rect, digits, strconv.Itoa(n), ink)
		}
	}
	ball := func(x, y float64) float64 {
		return min(math.Hypot(x, y)-0.23, max(min(math.Abs(x), math.Abs(y), 0.7*math.Abs(math.Abs(x)-math.Abs(y)))-0.035, math.Hypot(x, y)-0.34))
	}
	fill(p.tiles[mine], ground, ball)
	fill(p.tiles[blast], ground, ball)
	fill(p.tiles[rules.Flagged], openTile, func(x, y float64) float64 { return max(math.Abs(x+0.16)-0.04, math.Abs(y)-0.3) })
	fill(p.tiles[rules.Flagged], rgb(0xffbe2e), func(x, y float64) float64 { return max(-x-0.12, math.Abs(y+0.13)+0.42*(x-0.3)) })
	p.words, err = opentype.NewFace(bold, &opentype.FaceOptions{Size: 20, DPI: 72})
	return p, err
}

func newTile(side int, face color.RGBA) *image.RGBA {
	const half, round = 0.46, 0.12
	tile := image.NewRGBA(image.Rect(0, 0, side, side))
	draw.Draw(tile, tile.Rect, image.NewUniform(ground), image.Point{}, draw.Src)
	fill(tile, face, func(x, y float64) float64 {
		return math.Hypot(max(math.Abs(x)-half+round, 0), max(math.Abs(y)-half+round, 0)) - round
	})
	return tile
}

// fill paints a shape, given by the signed distance from it in tiles from the middle.
func fill(tile *image.RGBA, ink color.RGBA, distance func(x, y float64) float64) {
	side, mask := tile.Rect.Dx(), image.NewAlpha(tile.Rect)
	for i := range mask.Pix {
		pixels := float64(side) * distance((float64(i%side)+0.5)/float64(side)-0.5, (float64(i/side)+0.5)/float64(side)-0.5)
		mask.Pix[i] = uint8(255 * min(max(0.5-pixels, 0), 1))
	}
	draw.DrawMask(tile, tile.Rect, image.NewUniform(ink), image.Point{}, mask, image.Point{}, draw.Over)
}

// write puts a text in the middle of an area.
func write(picture *image.RGBA, area image.Rectangle, face font.Face, text string, ink color.RGBA) {
	middle := area.Min.Add(area.Max)
	dot := fixed.Point26_6{X: (fixed.I(middle.X) - font.MeasureString(face, text)) / 2, Y: (fixed.I(middle.Y) + face.Metrics().CapHeight) / 2}
	(&font.Drawer{Dst: picture, Src: image.NewUniform(ink), Face: face, Dot: dot}).DrawString(text)
}

func (p *painter) cellAt(at image.Point) (c sdk.Cell, onField bool) {
	return sdk.Cell(at.Sub(p.field.Min).Div(p.cell)), at.In(p.field)
}

// paint draws a part of the screen. In a lost game, opened is the mine that was.
func (p *painter) paint(area image.Rectangle, game *rules.Game, opened sdk.Cell) *image.RGBA {
	picture := image.NewRGBA(area)
	if !area.In(p.field) {
		draw.Draw(picture, area, image.NewUniform(ground), image.Point{}, draw.Src)
		write(picture, image.Rect(fieldLeft, p.button.Min.Y, fieldLeft+64, p.button.Max.Y), p.words, strconv.Itoa(game.Mines-game.Count(rules.Flagged)), openTile)
		if text, face := "Cleared! Again", green; game.Over() {
			if game.Lost {
				text, face = "Boom. Try again", red
			}
			draw.Draw(picture, p.button, image.NewUniform(face), image.Point{}, draw.Src)
			write(picture, p.button, p.words, text, openTile)
		}
	}
	for i, piece := range game.Pieces {
		c := game.Cell(i)
		if game.Lost && c == opened {
			piece = blast
		} else if game.Lost && piece == rules.Closed && game.Mined(c) {
			piece = mine
		}
		tile := p.tiles[piece]
		draw.Draw(picture, tile.Rect.Add(p.field.Min).Add(image.Point(c).Mul(p.cell)), tile, image.Point{}, draw.Src)
	}
	return picture
}
