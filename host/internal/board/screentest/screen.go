// Package screentest has a screen in memory for the tests of the host:
// windows, a board of coloured discs in one of them, and a pointer. It waits for nothing, so
// tests can run it on the clock of package testing/synctest.
package screentest

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/sdk"
)

// GameID is the ID of the window that shows the board.
const GameID = 1

// Looks suits the board.
var Looks = sdk.Looks{MinSide: 3, MaxSide: 20, MinKinds: 3, MaxKinds: 16}

// Colors are those of the pieces 'A', 'B' and so on.
var Colors = []color.RGBA{
	{R: 220, G: 40, B: 40, A: 255}, {R: 40, G: 190, B: 60, A: 255}, {R: 50, G: 90, B: 230, A: 255},
	{R: 235, G: 215, B: 50, A: 255}, {R: 190, G: 60, B: 210, A: 255},
}

var bounds = image.Rect(0, 0, 800, 600)

// State is all that a test can see and change.
type State struct {
	// Windows are topmost first.
	Windows display.Stack
	// Grid is drawn in Board, which counts from the content of the game's window.
	Grid  sdk.Grid
	Board image.Rectangle
	// Picture, if set, is drawn from the corner of that content instead.
	Picture *image.RGBA
	// Hover whitens the piece under the pointer.
	Hover bool
	// Overlay, unless zero, is the ID of a window that is in no list but takes every press.
	Overlay uint64
	// Lost makes every call fail as on a lost display.
	Lost bool

	Pointer image.Point
	Down    bool
	// Presses and Releases hold where the button went down and up.
	Presses, Releases []image.Point
	Keys              []string
	// React, if set, is called after each move, press, release and key.
	React func(*State)
}

// Game returns the game's window.
func (s *State) Game() *sdk.Window {
	return &s.Windows[slices.IndexFunc(s.Windows, func(w sdk.Window) bool { return w.ID == GameID })]
}

// Place moves or resizes the game's window.
func (s *State) Place(content image.Rectangle) {
	s.Game().Content, s.Game().Frame = content, content.Inset(-4)
}

// Cover opens a window on top.
func (s *State) Cover(w sdk.Window) { s.Windows = slices.Insert(s.Windows, 0, w) }

// Layout returns where the board truly is on the screen.
func (s *State) Layout() vision.Layout {
	return vision.Layout{Region: s.Board.Add(s.Windows.ByID(GameID).Content.Min), Rows: s.Grid.Rows, Cols: s.Grid.Cols}
}

// A Screen is an [sdk.Screen].
type Screen struct {
	mu    sync.Mutex
	state State
}

// New returns a screen with a board of 6×6 and four kinds, in a window titled "Gems".
func New() *Screen {
	s := State{
		Windows: display.Stack{{ID: GameID, Title: "Gems", Focused: true}},
		Grid:    Deal(1), Board: image.Rect(40, 60, 280, 300), Pointer: image.Pt(700, 500),
	}
	s.Place(image.Rect(100, 50, 480, 450))
	return &Screen{state: s}
}

// Deal returns a grid of 6×6 with nine each of four kinds.
func Deal(seed uint64) sdk.Grid {
	g := sdk.Grid{Cols: 6, Rows: 6, Pieces: slices.Repeat([]sdk.Piece("ABCD"), 9)}
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(g.Pieces), func(i, j int) { g.Pieces[i], g.Pieces[j] = g.Pieces[j], g.Pieces[i] })
	return g
}

// Config returns a config of a match-3 game with these further lines.
func Config(t testing.TB, lines string) func() *config.Config {
	t.Helper()
	cfg, err := config.Parse("test.yaml", []byte("game: match3\n"+lines), nil)
	if err != nil {
		t.Fatal(err)
	}
	return func() *config.Config { return cfg }
}

// Change changes the state.
func (s *Screen) Change(change func(*State)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change(&s.state)
}

// Now returns the state.
func (s *Screen) Now() *State {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.state
	return &now
}

func ask[T any](s *Screen, answer func(*State) T) (result T, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.state.Lost {
		return result, fmt.Errorf("%w: the display is lost", sdk.ErrAway)
	}
	return answer(&s.state), nil
}

func (s *Screen) input(apply func(*State)) error {
	_, err := ask(s, func(s *State) any {
		apply(s)
		if s.React != nil {
			s.React(s)
		}
		return nil
	})
	return err
}

// Bounds implements [sdk.Screen].
func (s *Screen) Bounds(context.Context) (image.Rectangle, error) {
	return ask(s, func(*State) image.Rectangle { return bounds })
}

// Windows implements [sdk.Screen].
func (s *Screen) Windows(context.Context) ([]sdk.Window, error) {
	return ask(s, func(s *State) []sdk.Window { return slices.Clone(s.Windows) })
}

// WindowAt implements [sdk.HitTester].
func (s *Screen) WindowAt(_ context.Context, p image.Point) (uint64, error) {
	return ask(s, func(s *State) uint64 { return cmp.Or(s.Overlay, s.Windows.At(p).ID) })
}

// Pointer implements [sdk.Screen].
func (s *Screen) Pointer(context.Context) (image.Point, error) {
	return ask(s, func(s *State) image.Point { return s.Pointer })
}

// MoveTo implements [sdk.Screen].
func (s *Screen) MoveTo(_ context.Context, p image.Point) error {
	return s.input(func(s *State) { s.Pointer = p })
}

// Button implements [sdk.Screen].
func (s *Screen) Button(_ context.Context, down bool) error {
	return s.input(func(s *State) {
		if down {
			s.Presses = append(s.Presses, s.Pointer)
		} else if s.Down {
			s.Releases = append(s.Releases, s.Pointer)
		}
		s.Down = down
	})
}

// Press implements [sdk.Screen].
func (s *Screen) Press(_ context.Context, chord string) error {
	return s.input(func(s *State) { s.Keys = append(s.Keys, chord) })
}

// Capture implements [sdk.Screen].
func (s *Screen) Capture(_ context.Context, r image.Rectangle) (*image.RGBA, error) {
	if !r.In(bounds) {
		return nil, fmt.Errorf("%w: %v is off the screen", sdk.ErrAway, r)
	}
	return ask(s, func(s *State) *image.RGBA {
		picture := image.NewRGBA(r)
		fill(picture, r, color.Black)
		for _, w := range slices.Backward(s.Windows) {
			if w.Hidden {
				continue
			}
			fill(picture, w.Frame, color.Gray{Y: 200})
			if w.ID == GameID {
				fill(picture, w.Content, color.Gray{Y: 50})
				s.drawBoard(picture.SubImage(w.Content).(*image.RGBA))
			}
		}
		return picture
	})
}

func (s *State) drawBoard(picture *image.RGBA) {
	if s.Picture != nil {
		draw.Draw(picture, s.Game().Content, s.Picture, image.Point{}, draw.Src)
		return
	}
	layout := s.Layout()
	for i, piece := range s.Grid.Pieces {
		if piece == sdk.Empty {
			continue
		}
		cell := sdk.Cell{X: i % layout.Cols, Y: i / layout.Cols}
		paint := Colors[piece-'A']
		if s.Hover && s.Pointer.In(layout.Cell(cell)) {
			paint = color.RGBA{R: 255, G: 255, B: 255, A: 255}
		}
		centre, radius := layout.Centre(cell), layout.Cell(cell).Dx()*2/5
		for dy := -radius; dy < radius; dy++ {
			half := int(math.Sqrt(float64(radius*radius) - (float64(dy)+0.5)*(float64(dy)+0.5)))
			fill(picture, image.Rect(-half, dy, half, dy+1).Add(centre), paint)
		}
	}
}

func fill(picture *image.RGBA, r image.Rectangle, c color.Color) {
	draw.Draw(picture, r, image.NewUniform(c), image.Point{}, draw.Src)
}
