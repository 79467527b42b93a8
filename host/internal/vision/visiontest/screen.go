package visiontest

import (
	"fmt"
	"image"
	"math"

	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/sketch"
)

// A stage is a generated desktop with room for a board.
type stage struct {
	sketch.Dice
	sketch.Canvas
	cols, rows int
	// left and top are where the board starts, and width and height those of a cell.
	left, top, width, height float64
	// spoil is what the way to the screen does to every picture.
	spoil func(*image.RGBA) *image.RGBA
	about string
}

// Generate returns the screen of a seed: a game with a random theme and scale, among other
// windows. One seed in three gives a game of stones.
func Generate(seed uint64) Set {
	d := sketch.NewDice(seed)
	generate := generateTiles
	if seed%3 == 2 {
		generate = generateStones
	}
	set := generate(d)
	set.Name = fmt.Sprintf("%d %s", seed, set.Name)
	return set
}

// Desktop returns a screen with windows and wallpaper but no board.
func Desktop(seed uint64, width, height int) *image.RGBA {
	return sketch.NewDice(seed).Desktop(width, height).RGBA
}

func newStage(d sketch.Dice, cols, rows int, aspect float64) *stage {
	s := &stage{Dice: d, cols: cols, rows: rows}
	largest := min(200, 1000/float64(max(cols, rows)))
	s.width = 16 * math.Pow(largest/16, d.Float64())
	if d.Chance(0.4) {
		s.width = math.Round(s.width)
	}
	s.height = s.width * aspect
	margin := int(s.width*d.Between(0.1, 1.2)) + 2
	size := image.Pt(int(s.width*float64(cols))+2*margin, int(s.height*float64(rows))+2*margin+24)
	s.Canvas = d.Desktop(size.X+d.From(0, 400), size.Y+d.From(0, 260))
	window := image.Rectangle{Max: size}.Add(image.Pt(d.From(0, s.Rect.Dx()-size.X), d.From(0, s.Rect.Dy()-size.Y)))
	d.Window(s.Canvas, window, d.Colour())
	s.left, s.top = float64(window.Min.X+margin), float64(window.Min.Y+margin+24)
	s.about = fmt.Sprintf("%dx%d of %.1f", cols, rows, s.width)
	s.spoil = func(picture *image.RGBA) *image.RGBA { return picture }
	switch amount, quality := d.From(2, 8), d.From(75, 95); d.IntN(5) {
	case 0:
		s.about += fmt.Sprint(" noise ", amount)
		s.spoil = func(picture *image.RGBA) *image.RGBA { return sketch.Noisy(picture, amount, d.Uint64()) }
	case 1:
		s.about += fmt.Sprint(" jpeg ", quality)
		s.spoil = func(picture *image.RGBA) *image.RGBA { return sketch.Compressed(picture, quality) }
	}
	return s
}

// at returns a point of the board, counted in cells.
func (s *stage) at(x, y float64) (float64, float64) { return s.left + x*s.width, s.top + y*s.height }

func (s *stage) box(x0, y0, x1, y1 float64) image.Rectangle {
	left, top := s.at(x0, y0)
	right, bottom := s.at(x1, y1)
	return image.Rect(int(math.Round(left)), int(math.Round(top)), int(math.Round(right)), int(math.Round(bottom)))
}

func (s *stage) layout() vision.Layout {
	return vision.Layout{Region: s.box(0, 0, float64(s.cols), float64(s.rows)), Cols: s.cols, Rows: s.rows}
}

// covered puts another window over a good part of the board.
func (s *stage) covered(c sketch.Canvas) Shot {
	c = c.Clone()
	x, y := s.Between(0, 0.3), s.Between(0, 0.3)
	w, h := float64(s.cols), float64(s.rows)
	s.Clutter(c, s.box(x*w, y*h, (x+s.Between(0.5, 0.7))*w, (y+s.Between(0.5, 0.7))*h))
	return Shot{Name: "covered", Picture: s.spoil(c.RGBA)}
}

// paused dims the board, as games do behind a message.
func (s *stage) paused(c sketch.Canvas) Shot {
	c = c.Clone()
	c.Shade(s.layout().Region, sketch.Flat(sketch.Black, s.Between(0.55, 0.8)))
	x, y := s.at(float64(s.cols)/2, float64(s.rows)/2)
	c.Text(int(x)-21, int(y), "Paused", sketch.White)
	return Shot{Name: "paused", Picture: s.spoil(c.RGBA)}
}
