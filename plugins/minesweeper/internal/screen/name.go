package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

// checkTime bounds each count that checks a reading.
const checkTime = 50 * time.Millisecond

func isPlain(p sdk.Piece) bool   { return p >= 'a' && p <= 'z' }
func isPicture(p sdk.Piece) bool { return p >= 'A' && p <= 'Z' }

// IsReading reports whether a grid is as the host reads it, and not yet named.
func IsReading(g sdk.Grid) bool {
	return g.Count(rules.Closed) == 0 && slices.ContainsFunc(g.Pieces, func(p sdk.Piece) bool {
		return isPlain(p) || isPicture(p) && p != rules.Flagged
	})
}

// A sight is a reading of the host's, and the field that it shows. All of that field's pictures are
// [rules.Flagged], though they may be question marks or mines.
type sight struct {
	reading sdk.Grid
	rules.Field
}

// unflagged returns the field with no flags, since those of a person may be wrong.
func unflagged(f rules.Field) rules.Field {
	f.Grid = f.Clone()
	for i, p := range f.Pieces {
		if p == rules.Flagged {
			f.Pieces[i] = rules.Closed
		}
	}
	return f
}

// Name returns the field that a reading shows. The readouts are the position's options.
func (s Settings) Name(reading sdk.Position) (rules.Field, error) {
	mines, err := s.minesOf(reading)
	if err != nil {
		return rules.Field{}, err
	}
	seen, err := name(reading.Grid, rules.Field{Mines: mines, Opening: s.Opening}, nil)
	return seen.Field, err
}

// minesOf returns the number of mines: the config's, or else a readout's, or else the usual one.
// A counter such as "3/99" has them as its total, and any other counts down with each flag.
func (s Settings) minesOf(reading sdk.Position) (int, error) {
	grid := reading.Grid
	left, total, _ := strings.Cut(reading.Options[rules.MinesKey], "/")
	counted, err := strconv.Atoi(cmp.Or(total, left))
	if err == nil && total == "" {
		counted += len(grid.Pieces) - len(slices.DeleteFunc(slices.Clone(grid.Pieces), isPicture))
	}
	mines := cmp.Or(s.Mines, max(counted, 0), rules.UsualMines(grid.Cols, grid.Rows))
	if mines == 0 || mines >= len(grid.Pieces) {
		return 0, &sdk.Error{
			Message: fmt.Sprintf("the number of mines on a field of %d×%d is not known, or is too large", grid.Cols, grid.Rows),
			Hint:    `set minesweeper.mines, or add a readout called "mines" on the game's counter`,
		}
	}
	return mines, nil
}

// name works out which plain tiles are closed and which are an opened 0, on a field with the
// mines of like. It fails unless some layout of mines could give the result. last, which may be
// nil, is the same game a moment ago.
func name(reading sdk.Grid, like rules.Field, last *sight) (sight, error) {
	now := sight{reading, like}
	now.Grid = reading.Clone()
	if i := slices.IndexFunc(reading.Pieces, func(p sdk.Piece) bool { return !isPlain(p) && !isPicture(p) && !rules.IsNumber(p) }); i >= 0 {
		return now, fmt.Errorf("the cell %v cannot be read", now.Cell(i))
	}
	names, groups := last.names(reading), touchingLooks(now.Field)
	apply := func() error {
		for i, p := range reading.Pieces {
			if isPicture(p) {
				now.Pieces[i] = rules.Flagged
			} else if isPlain(p) {
				now.Pieces[i] = cmp.Or(names[p], rules.Closed)
			}
		}
		_, err := odds.New(unflagged(now.Field)).Analyse(odds.Work(checkTime))
		return err
	}
	// A 0 opens its neighbours, so looks that touch are one thing. They are a 0 if they can be.
	for _, group := range groups {
		fresh := slices.DeleteFunc(slices.Clone(group), func(look sdk.Piece) bool { return names[look] != 0 })
		call := func(name sdk.Piece) {
			for _, look := range fresh {
				names[look] = name
			}
		}
		if slices.ContainsFunc(group, func(look sdk.Piece) bool { return names[look] == rules.Closed }) {
			call(rules.Closed)
		} else if call(rules.Number(0)); len(fresh) == len(group) && apply() != nil {
			call(rules.Closed)
		}
	}
	if err := apply(); err != nil {
		return now, err
	}
	return now, now.follows(last)
}

// names returns what the plain looks that have stayed in some cell were called. s may be nil.
func (s *sight) names(reading sdk.Grid) map[sdk.Piece]sdk.Piece {
	names := map[sdk.Piece]sdk.Piece{}
	for i, look := range reading.Pieces {
		if s != nil && isPlain(look) && look == s.reading.Pieces[i] {
			names[look] = s.Pieces[i]
		}
	}
	return names
}

// touchingLooks sorts the plain looks of a reading into groups, joining those that are neighbours.
func touchingLooks(reading rules.Field) (groups [][]sdk.Piece) {
	groupOf := func(look sdk.Piece) int {
		at := slices.IndexFunc(groups, func(group []sdk.Piece) bool { return slices.Contains(group, look) })
		if at < 0 {
			at, groups = len(groups), append(groups, []sdk.Piece{look})
		}
		return at
	}
	for i, look := range reading.Pieces {
		if !isPlain(look) {
			continue
		}
		groupOf(look)
		for c := range reading.Around(reading.Cell(i)) {
			if other := reading.At(c); other != look && isPlain(other) {
				if a, b := groupOf(look), groupOf(other); a != b {
					groups[a] = append(groups[a], groups[b]...)
					groups = slices.Delete(groups, b, b+1)
				}
			}
		}
	}
	return groups
}

// follows returns why play cannot have led here from last, which may be nil.
func (s sight) follows(last *sight) error {
	for i, p := range s.Pieces {
		switch {
		case last != nil && rules.IsNumber(last.Pieces[i]):
			if p != last.Pieces[i] {
				return fmt.Errorf("the number at %v has changed", s.Cell(i))
			}
		case p == rules.Number(0): // a tile that is held down looks like one
			for c := range s.Around(s.Cell(i)) {
				if s.At(c) == rules.Closed {
					return fmt.Errorf("the 0 at %v has not opened its neighbours", s.Cell(i))
				}
			}
		}
	}
	return nil
}
