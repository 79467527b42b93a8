package screen

import (
	"errors"
	"slices"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// maxClicks bounds a turn, since the field is not looked at between its clicks.
	maxClicks = 40
	// A turn seldom wins if it leaves more than fewCells to open. If more than fewMines have yet to
	// be found as well, it is taken not to have won.
	fewCells, fewMines = 20, 10
)

// A turn is the clicks that are made on one sight of the field.
type turn struct {
	sight
	cells []sdk.Cell
	// flags says that they are right clicks, and safe that no mine can be opened by them.
	flags, safe bool
	// made says that all of them were made, with no interruption.
	made bool
	// unfound counts the mines whose places are not certain.
	unfound int
}

// left counts the cells that remain to be opened, unless the turn opens an area.
func (t *turn) left() int { return t.Unopened() - t.Mines - len(t.cells) }

// mayWin reports whether the turn may leave only mines.
func (t *turn) mayWin() bool { return !t.flags && (t.left() <= fewCells || t.unfound <= fewMines) }

// mayEnd reports whether the turn, as far as it was made, can have ended the game.
func (t *turn) mayEnd() bool { return t.made && !t.flags && (!t.safe || t.mayWin()) }

// shorten cuts the turn to what can be clicked blind. Near the end it stops at a cell that may open
// an area: once that has won the game, further clicks would land on whatever comes next.
func (t *turn) shorten(risks map[sdk.Cell]float64) {
	t.cells, t.unfound = t.cells[:min(len(t.cells), maxClicks)], t.Mines
	for _, risk := range risks {
		t.unfound -= int(risk)
	}
	mayOpenArea := func(c sdk.Cell) bool {
		return !slices.ContainsFunc(slices.Collect(t.Around(c)), func(n sdk.Cell) bool { return risks[n] == 1 })
	}
	if i := slices.IndexFunc(t.cells, mayOpenArea); i >= 0 && t.mayWin() {
		t.cells = t.cells[:i+1]
	}
}

var errHidden = errors.New("the field is hidden")

// outcome returns the field that a board shows after the turn; or how the game has ended; or why
// neither can be told.
func (t *turn) outcome(board sdk.Board) (sight, sdk.Result, error) {
	reading := board.Grid
	switch resized := reading.Cols != t.Cols || reading.Rows != t.Rows; {
	case board.State != sdk.Moving && !resized && t.exploded(reading):
		return sight{}, sdk.Lost, nil
	case board.State != sdk.AtRest:
		return sight{}, "", errHidden
	case resized || untouched(reading) && !t.Untouched(): // a button or the person has begun anew
		return sight{}, t.likely(), nil
	}
	field, err := name(reading, t.Field, &t.sight)
	if err == nil && field.Cleared() {
		return field, sdk.Won, nil
	}
	return field, "", err
}

// exploded reports whether a reading shows a picture in a cell that the turn opened, with the
// numbers around it as they were. A message that lies over the field would have changed those.
func (t *turn) exploded(reading sdk.Grid) bool {
	const near = 2
	for _, c := range t.cells {
		intact := !t.flags && isPicture(reading.At(c))
		for i, p := range t.reading.Pieces {
			at := t.Cell(i)
			// A safe turn needs the best of evidence.
			if t.safe || max(at.X-c.X, c.X-at.X, at.Y-c.Y, c.Y-at.Y) <= near {
				now := reading.Pieces[i]
				intact = intact && (!rules.IsNumber(p) || now == p) && (now != sdk.Unknown || t.Pieces[i] == rules.Closed && !t.mayWin())
			}
		}
		if intact {
			return true
		}
	}
	return false
}

// certain returns how the game must have ended, if this turn ended it, or "" if that takes a look.
func (t *turn) certain() sdk.Result {
	switch {
	case !t.mayEnd():
	case t.safe && t.left() == 0:
		return sdk.Won
	case !t.safe && !t.mayWin():
		return sdk.Lost
	}
	return ""
}

// likely is certain for a game whose last field never came into sight.
func (t *turn) likely() sdk.Result {
	switch {
	case !t.mayEnd():
	case t.safe && t.left() <= fewCells:
		return sdk.Won
	case !t.safe && t.left() > fewCells:
		return sdk.Lost
	}
	return sdk.Ended
}

// inSight reports whether a reading still shows all the numbers that the turn was made on.
func (t *turn) inSight(reading sdk.Grid) bool {
	return slices.EqualFunc(t.reading.Pieces, reading.Pieces, func(then, now sdk.Piece) bool { return then == now || !rules.IsNumber(then) })
}
