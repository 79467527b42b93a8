package visiontest

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
	"github.com/gridpilot/gridpilot/host/internal/vision/synth"
	"github.com/gridpilot/gridpilot/sdk"
)

// A LevelGame is a generated game with levels. The nets are trained on other games of its sort.
type LevelGame struct {
	dice          sketch.Dice
	Theme         *synth.Theme
	width, height float64
	spoil         uint64
}

// NewLevelGame returns the game of a seed, with cells from least to most pixels wide.
func NewLevelGame(seed uint64, least, most float64) *LevelGame {
	d := sketch.NewDice(^seed) // training counts its seeds up from 1
	g := &LevelGame{dice: d, width: least * math.Pow(most/least, d.Float64()), spoil: d.Uint64()}
	g.height = g.width
	if d.Chance(0.3) {
		g.height *= d.Between(0.92, 1.2)
	}
	g.Theme = synth.NewTheme(d, d.From(4, 6), g.width)
	return g
}

// A Stage is one level of a game, on its screen.
type Stage struct {
	*LevelGame
	screen *synth.Screen
	level  synth.Level
	Layout vision.Layout
}

// Stage returns a level of that size, of which at least half the cells are free.
func (g *LevelGame) Stage(cols, rows int) Stage {
	d := g.dice
	for {
		plan := synth.Plan{Walls: d.From(0, 4), Blockers: d.From(0, 3), Covers: d.IntN(2), Unders: d.From(0, 3)}
		level := synth.NewLevel(d, cols, rows, plan)
		free := 0
		for _, c := range level.Cells {
			if c.Piece == sdk.Empty && c.Cover == sdk.Empty {
				free++
			}
		}
		// In a picture, many drops cannot be told from a kind.
		if 2*free >= len(level.Cells) && level.Count(func(p sdk.Piece) bool { return p == '@' }) < 2 {
			return g.StageOf(level)
		}
	}
}

// StageOf returns a screen for a given level.
func (g *LevelGame) StageOf(level synth.Level) Stage {
	screen := synth.NewScreen(g.dice, g.Theme, level, g.width, g.height, 3)
	return Stage{g, screen, level, vision.Layout{Region: screen.Box(0, 0, float64(level.Cols), float64(level.Rows)), Cols: level.Cols, Rows: level.Rows}}
}

// Deal returns a deal with so many special pieces and effects, in which each kind is plain three times.
func (s Stage) Deal(specials, effects int) synth.Level {
	d, kinds := s.dice, len(s.Theme.Paints)
	for {
		level, next := s.level.Deal(d, kinds), d.IntN(len(synth.Specials))
		level.Sprinkle(d, specials, func(c *synth.Cell) {
			c.Special = sdk.Piece(synth.Specials[next%len(synth.Specials)])
			next++
		})
		level.Sprinkle(d, min(specials, d.IntN(2)), func(c *synth.Cell) { c.Piece = synth.Rainbow })
		level.Sprinkle(d, effects, func(c *synth.Cell) { c.Animate(d) })
		counts := make([]int, kinds)
		for _, c := range level.Cells {
			if synth.IsKind(c.Piece) && c.Special == sdk.Empty && c.Cover == sdk.Empty {
				counts[c.Piece-'A']++
			}
		}
		if slices.Min(counts) >= 3 {
			return level
		}
		specials = max(specials-d.IntN(2), 0)
		if d.Chance(0.02) { // the level has too little room for so many kinds
			return level
		}
	}
}

// Draw returns a picture of a deal, spoilt as all of the game's are.
func (s Stage) Draw(level synth.Level) *image.RGBA { return s.spoilt(s.screen.Draw(level)) }

func (s Stage) spoilt(c sketch.Canvas) *image.RGBA {
	return synth.Spoil(sketch.NewDice(s.spoil), c.RGBA)
}

// shot has the truth for a reader that was taught nothing: blockers and covered pieces are unknown.
func (s Stage) shot(name string, level synth.Level) Shot {
	c, truth := s.screen.Draw(level), level.Position().Grid
	if s.spoil%3 == 0 {
		s.screen.Furnish(c, level)
	}
	for i, cell := range level.Cells {
		if cell.Piece != sdk.Wall && (!synth.IsKind(cell.Piece) || cell.Cover != sdk.Empty) {
			truth.Pieces[i] = sdk.Unknown
		}
	}
	return Shot{Name: name, Picture: s.spoilt(c), Truth: truth}
}

// GenerateLevel returns the screen of a seed: a level with walls, blockers, covers, floors,
// special pieces and effects, among scenery and panels.
func GenerateLevel(seed uint64) Set {
	g := NewLevelGame(seed, 24, 90)
	d := g.dice
	s := g.Stage(d.From(7, 9), d.From(7, 9))
	set := Set{Looks: Tiles, Layout: s.Layout, Name: fmt.Sprintf("%d level %dx%d of %.1f", seed, s.Layout.Cols, s.Layout.Rows, g.width)}
	set.Lessons = []Shot{s.shot("1", s.Deal(d.From(0, 2), d.From(0, 2)))}
	set.Exams = []Shot{s.shot("2", s.Deal(d.From(1, 4), d.From(0, 3)))}

	still, falling := s.Deal(0, 0), s.Deal(0, 0)
	by := d.Between(0.25, 0.5)
	falling.Sprinkle(d, d.From(4, 10), func(c *synth.Cell) { c.DY = -by })
	paused := s.screen.Draw(still)
	paused.Shade(paused.Rect, sketch.Flat(sketch.Black, d.Between(0.55, 0.8)))
	set.Exams = append(set.Exams, Shot{Name: "fall", Picture: s.Draw(falling)}, Shot{Name: "paused", Picture: s.spoilt(paused)})

	cropped, covered := s.screen.Draw(still), s.screen.Draw(still)
	s.screen.DrawCover(covered, s.cutOff(covered.Rect))
	hidden := s.cutOff(cropped.Rect)
	if hidden.Min.X > 0 {
		cropped.Rect.Max.X = hidden.Min.X
	} else {
		cropped.Rect.Max.Y = hidden.Min.Y
	}
	set.Cuts = []*image.RGBA{s.spoilt(cropped), s.spoilt(covered)}
	return set
}

// cutOff returns the part of a picture that lies right of, or below, a line through several cells.
// A line between two rows would leave a whole, smaller board.
func (s Stage) cutOff(picture image.Rectangle) image.Rectangle {
	d, l := s.dice, s.level
	for least := 4; ; least -= d.IntN(20) / 19 {
		x, y, down, crossed := d.From(l.Cols/2, l.Cols-1), d.From(l.Rows/2, l.Rows-1), d.Chance(0.5), 0
		for i, c := range l.Cells {
			if c.Piece != sdk.Wall && (down && i%l.Cols == x || !down && i/l.Cols == y) {
				crossed++
			}
		}
		into := d.Between(0.25, 0.65)
		switch corner := s.screen.Box(float64(x)+into, float64(y)+into, 99, 99).Min; {
		case crossed < least:
		case down:
			return image.Rectangle{Min: image.Pt(corner.X, 0), Max: picture.Max}
		default:
			return image.Rectangle{Min: image.Pt(0, corner.Y), Max: picture.Max}
		}
	}
}
