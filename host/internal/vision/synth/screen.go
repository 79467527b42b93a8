package synth

import (
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Screen is a game's window with room for a board of one size. It is for one goroutine.
type Screen struct {
	Theme *Theme
	// Left and Top are where the board starts, and Width and Height those of a cell.
	Left, Top, Width, Height float64

	dice sketch.Dice
	// stage is all that does not move, and snap puts pieces on whole pixels.
	stage sketch.Canvas
	snap  bool
}

// NewScreen returns a screen for the deals of a level, with up to margin cells around the board.
func NewScreen(d sketch.Dice, theme *Theme, level Level, width, height, margin float64) *Screen {
	s := &Screen{Theme: theme, Width: width, Height: height, dice: d, snap: d.Chance(0.4)}
	room := func(pitch float64) float64 { return pitch * pick(d, margin, d.Between(0.15, margin)) }
	s.Left, s.Top = room(width), room(height)
	if d.Chance(0.5) {
		s.Left, s.Top = math.Round(s.Left), math.Round(s.Top)
	}
	size := s.Box(0, 0, float64(level.Cols), float64(level.Rows)).Max.Add(image.Pt(int(room(width)), int(room(height))))
	s.stage = sketch.Canvas{RGBA: image.NewRGBA(image.Rectangle{Max: size})}
	s.drawScenery(level)
	s.drawPanels(level)
	s.drawFloor(s.stage, level)
	return s
}

// Box returns the pixels between two points of the board, which count in cells.
func (s *Screen) Box(x0, y0, x1, y1 float64) image.Rectangle {
	round := func(v float64) int { return int(math.Round(v)) }
	return image.Rect(round(s.Left+x0*s.Width), round(s.Top+y0*s.Height), round(s.Left+x1*s.Width), round(s.Top+y1*s.Height))
}

func (s *Screen) place(col, row int) place {
	return place{s.Left + (float64(col)+0.5)*s.Width, s.Top + (float64(row)+0.5)*s.Height, s.Width, s.Height}
}

// Draw returns a picture of a deal of the screen's level.
func (s *Screen) Draw(level Level) sketch.Canvas {
	c := s.stage.Clone()
	each := func(visit func(cell *Cell, at place)) {
		for i := range level.Cells {
			if cell := &level.Cells[i]; cell.Piece != sdk.Wall {
				visit(cell, s.place(i%level.Cols, i/level.Cols))
			}
		}
	}
	each(func(cell *Cell, at place) {
		if cell.Under != sdk.Empty {
			s.Theme.sprite(spriteKey{layer: sdk.Under, mark: cell.Under}).draw(c, at)
		}
		drawGlow(s.dice, c, at, cell.Effect)
	})
	each(func(cell *Cell, at place) {
		if cell.Piece == sdk.Empty {
			return
		}
		at = at.moved(cell.DX, cell.DY).scaled(1 + cell.Swell)
		if s.snap {
			at.x, at.y = math.Round(at.x), math.Round(at.y)
		}
		s.Theme.sprite(spriteKey{piece: cell.Piece, mark: cell.Special}).draw(c, at)
	})
	each(func(cell *Cell, at place) {
		if cell.Cover != sdk.Empty {
			s.Theme.sprite(spriteKey{layer: sdk.Cover, mark: cell.Cover}).draw(c, at)
		}
		drawEffect(s.dice, c, at, cell.Effect)
	})
	return c
}

// Furnish adds what stands beside the columns of some levels: dispensers above, and arrows below.
func (s *Screen) Furnish(c sketch.Canvas, level Level) {
	d := s.dice
	above, below, arrow := perhaps(d, 0.6, 0.15, 1), perhaps(d, 0.5, 0.3, 1), stranger(d)
	exit, size := arrow.draw(newSprite(s.Theme.size/2)), d.Between(0.25, 0.5)
	for i, cell := range level.Cells {
		x, y := i%level.Cols, i/level.Cols
		if cell.Piece != sdk.Wall && level.piece(x, y-1) == sdk.Wall && d.Chance(above) {
			s.Theme.sprite(spriteKey{piece: sdk.Wall}).draw(c, s.place(x, y-1))
		}
		if cell.Piece != sdk.Wall && level.piece(x, y+1) == sdk.Wall && d.Chance(below) {
			exit.draw(c, s.place(x, y).moved(0, 0.5+size/2).scaled(size))
		}
	}
}

// Spoil returns a picture as it may reach a screen: noisy, compressed, or as it is.
func Spoil(d sketch.Dice, picture *image.RGBA) *image.RGBA {
	switch d.IntN(12) {
	case 0, 1:
		return sketch.Noisy(picture, d.From(2, 8), d.Uint64())
	case 2:
		return sketch.Compressed(picture, d.From(70, 95))
	}
	return picture
}
