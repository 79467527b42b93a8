// Package practice is a minesweeper that is drawn in memory, and so a display that needs no desktop.
package practice

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"math/rand/v2"
	"sync"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Display is the game as an [sdk.Screen]. Its tagged fields are the keys of the "display" section.
type Display struct {
	Rows    int  `yaml:"rows" min:"5" max:"100" doc:"The number of rows."`
	Cols    int  `yaml:"cols" min:"5" max:"100" doc:"The number of columns."`
	Mines   int  `yaml:"mines" min:"0" doc:"The number of mines. By default the usual one for the size."`
	Cell    int  `yaml:"cell" min:"14" max:"64" doc:"The side of a cell, in pixels. The field's top left corner is at 24, 72."`
	Opening bool `yaml:"opening" doc:"Whether the first click always opens an area. It is always safe."`

	painter *painter

	mu      sync.Mutex
	seeds   *rand.Rand
	game    *rules.Game
	blast   sdk.Cell
	pointer image.Point
	down    bool
	// won and lost count games, flags those that were set, and strays the clicks that hit nothing.
	won, lost, flags, strays int
}

// New returns the display with its default settings: the expert field.
func New() *Display { return &Display{Rows: 16, Cols: 30, Cell: 24, Opening: true} }

// Validate settles the number of mines.
func (d *Display) Validate() error {
	if d.Mines = cmp.Or(d.Mines, rules.UsualMines(d.Cols, d.Rows)); d.Mines == 0 || d.Mines >= d.Cols*d.Rows {
		return &sdk.Error{Key: "mines", Message: fmt.Sprintf("a field of %d×%d needs a number of mines from 1 to %d", d.Cols, d.Rows, d.Cols*d.Rows-1)}
	}
	return nil
}

// Start begins the first game.
func (d *Display) Start(_ context.Context, seed uint64) (err error) {
	d.seeds, d.pointer = rand.New(rand.NewPCG(seed, 0)), image.Pt(fieldLeft/2, fieldTop/2)
	d.begin()
	d.painter, err = newPainter(d.Cols, d.Rows, d.Cell)
	return err
}

func (d *Display) begin() {
	d.game = rules.NewGame(d.Cols, d.Rows, d.Mines, d.Opening, d.seeds.Uint64())
}

func (d *Display) lock() (unlock func()) {
	d.mu.Lock()
	return d.mu.Unlock
}

// Bounds returns the screen, which the game's window fills.
func (d *Display) Bounds(context.Context) (image.Rectangle, error) { return d.painter.screen, nil }

// Capture draws the game as it is now.
func (d *Display) Capture(_ context.Context, r image.Rectangle) (*image.RGBA, error) {
	defer d.lock()()
	return d.painter.paint(r, d.game, d.blast), nil
}

// Windows lists the game's window.
func (d *Display) Windows(context.Context) ([]sdk.Window, error) {
	return []sdk.Window{{ID: 1, Title: "Minefield", Content: d.painter.screen, Frame: d.painter.screen, Focused: true}}, nil
}

// Pointer returns where the pointer is.
func (d *Display) Pointer(context.Context) (image.Point, error) {
	defer d.lock()()
	return d.pointer, nil
}

// MoveTo moves the pointer.
func (d *Display) MoveTo(_ context.Context, p image.Point) error {
	defer d.lock()()
	d.pointer = p
	return nil
}

// Button opens a cell, or starts anew on the button above the field, when it is released.
func (d *Display) Button(_ context.Context, down bool) error {
	defer d.lock()()
	released := d.down && !down
	d.down = down
	cell, onField := d.painter.cellAt(d.pointer)
	switch {
	case !released:
	case d.game.Over() && d.pointer.In(d.painter.button):
		d.begin()
	case !onField || d.game.Over():
		d.strays++
	default:
		d.game.Open(cell)
		if d.game.Lost {
			d.lost, d.blast = d.lost+1, cell
		} else if d.game.Cleared() {
			d.won++
		}
	}
	return nil
}

// RightClick sets or removes a flag.
func (d *Display) RightClick(context.Context) error {
	defer d.lock()()
	switch cell, onField := d.painter.cellAt(d.pointer); {
	case !onField || d.game.Over():
		d.strays++
	case d.game.At(cell) == rules.Closed:
		d.game.Set(cell, rules.Flagged)
		d.flags++
	case d.game.At(cell) == rules.Flagged:
		d.game.Set(cell, rules.Closed)
	}
	return nil
}

// Press starts anew on ctrl+n and on F2.
func (d *Display) Press(_ context.Context, chord string) error {
	defer d.lock()()
	if chord == "ctrl+n" || chord == "f2" {
		d.begin()
	}
	return nil
}

// Score returns the counts over all games.
func (d *Display) Score(context.Context) (map[string]int, error) {
	defer d.lock()()
	return map[string]int{"won": d.won, "lost": d.lost, "strays": d.strays, "flags": d.flags}, nil
}
