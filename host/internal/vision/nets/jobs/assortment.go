package jobs

import (
	"image"
	"math"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/nets"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/synth"
	"github.com/gridpilot/gridpilot/sdk"
)

// A specimen is one cell as it was sampled, with the truth about it.
type specimen struct {
	synth.Cell
	pixels patch.Pixels
	sort   nets.Sort
	paint  sketch.Paint
	// floorShows is false where the piece or its cover hides the floor.
	floorShows bool
}

const assortmentSide = 8

// newAssortment returns some of everything in one game, each seen in two ways.
func newAssortment(d sketch.Dice) (all []specimen) {
	pitch := 15 * math.Exp(1.2*math.Sqrt(d.Float64()))
	theme := synth.NewTheme(d, []int{3, 4, 5, 6, 7, d.From(3, 12)}[d.IntN(6)], pitch)
	level := assort(d, len(theme.Paints))
	moving := setMoving(d, level)
	height := pitch
	if d.Chance(0.3) {
		height *= d.Between(0.9, 1.22)
	}
	screen := synth.NewScreen(d, theme, level, pitch, height, 1.2)
	picture := screen.Draw(level)
	screen.Furnish(picture, level)
	var board patch.Board
	for _, scale := range []int{1, 1 + d.IntN(1+min(int(pitch/30), 1))} {
		off := func() float64 { return d.Between(-0.07, 0.07) * d.Float64() }
		seen, region := synth.Spoil(d, picture.RGBA), screen.Box(off()-1, off(), assortmentSide+off(), assortmentSide+off())
		if scale == 2 {
			seen, region = nets.Halve(seen), image.Rectangle{Min: region.Min.Div(2), Max: region.Max.Div(2)}
		}
		board.Sample(seen, region, assortmentSide+1, assortmentSide)
		for i, pixels := range board.Cells {
			s := specimen{Cell: synth.Cell{Piece: sdk.Wall}, sort: nets.Scenery}
			if x, y := i%board.Cols-1, i/board.Cols; x >= 0 {
				s = describe(theme, level.Cells[y*level.Cols+x], moving[y*level.Cols+x])
			} else if y%2 == 0 {
				continue
			}
			gain := d.Between(0.96, 1.04)
			s.pixels.Amplify(&pixels, patch.Gain{gain * d.Between(0.99, 1.01), gain, gain * d.Between(0.99, 1.01)})
			all = append(all, s)
		}
	}
	return all
}

func assort(d sketch.Dice, kinds int) synth.Level {
	level, jelly := synth.Plain(assortmentSide, assortmentSide), d.Chance(0.75)
	oneOf := func(options string) sdk.Piece { return sdk.Piece(options[d.IntN(len(options))]) }
	for i := range level.Cells {
		c := &level.Cells[i]
		switch roll := d.Float64(); {
		case roll < 0.74:
			c.Piece = sdk.Piece('A' + d.IntN(kinds))
		case roll < 0.86:
			c.Piece = oneOf(synth.Blockers)
		case roll < 0.95:
			c.Piece = oneOf(synth.Oddities + string(synth.Rainbow))
		}
		if synth.IsKind(c.Piece) && d.Chance(0.3) {
			c.Special = oneOf(synth.Specials + synth.Specials + string(synth.Disguise))
		}
		if c.Piece != sdk.Empty && d.Chance(0.16) {
			c.Cover = oneOf(synth.Covers)
		} else if synth.IsKind(c.Piece) && d.Chance(0.2) {
			c.Animate(d)
		}
		if jelly && d.Chance(0.4) {
			c.Under = oneOf(synth.Unders)
		}
	}
	return level
}

// setMoving has pieces of the level swap, fall and vanish, and says which.
func setMoving(d sketch.Dice, level synth.Level) []bool {
	moving := make([]bool, len(level.Cells))
	move := func(i int, dx, dy, swell float64) {
		c := &level.Cells[i]
		if !synth.IsKind(c.Piece) {
			c.Piece = 'A'
		}
		c.Cover, c.Effect, c.DX, c.DY, c.Swell, moving[i] = sdk.Empty, synth.None, dx, dy, swell, true
	}
	x, by := d.IntN(level.Cols), d.Between(0.22, 0.78)
	for y := range d.From(1, 3) {
		move(y*level.Cols+x, 0, -by, 0)
	}
	i, by := d.From(3, level.Rows-2)*level.Cols+d.IntN(level.Cols-1), d.Between(0.2, 0.5)
	if d.Chance(0.5) {
		move(i, by, 0, 0)
		move(i+1, -by, 0, 0)
	} else {
		move(i, 0, by, 0)
		move(i+level.Cols, 0, -by, 0)
	}
	i = d.IntN(len(moving))
	if !moving[i] {
		move(i, 0, 0, -d.Between(0.38, 0.7))
	}
	return moving
}

func describe(theme *synth.Theme, c synth.Cell, moving bool) specimen {
	s := specimen{Cell: c, floorShows: !moving && c.Cover == sdk.Empty && (!theme.Filled || c.Piece == sdk.Empty)}
	if synth.IsKind(c.Piece) {
		s.paint = theme.Paints[c.Piece-'A']
	}
	switch {
	case moving:
		s.sort = nets.Displaced
	case c.Piece == sdk.Empty:
		s.sort = nets.Empty
	case c.Cover != sdk.Empty:
		s.sort = nets.Covered
	case strings.ContainsRune(synth.Blockers, rune(c.Piece)):
		s.sort, s.floorShows = nets.Blocker, false
	case c.Special != sdk.Empty:
		s.sort = nets.Decorated
	}
	return s
}
