package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/gridpilot/gridpilot/sdk"
)

// The options of a position that describe a level, beside its layers.
const (
	RulesKey     = "rules"
	KindsKey     = "kinds"
	GoalKey      = "goal"
	MovesLeftKey = "moves_left"
)

// The values of the option [RulesKey].
const (
	Plain  = "plain"
	Modern = "modern"
)

var levelKeys = [...]string{RulesKey, KindsKey, GoalKey, MovesLeftKey, string(sdk.Special), string(sdk.Cover), string(sdk.Under)}

// LevelOf reads the level in a position, or says what is wrong with it. A bare grid is a level too.
// Options that are not a level's are ignored, unless they look like a slip for one that is.
func LevelOf(pos sdk.Position) (Level, error) {
	err := checkGrid(pos.Grid, IsPiece,
		"a letter for a kind, '.' for an empty cell, '#' for a wall, 1 to 9 for a crate, '*' for a rainbow, '@' for a drop or '?' for an unknown piece")
	if err != nil {
		return Level{}, err
	}
	l := NewLevel(pos.Grid)
	for _, read := range [...]func(sdk.Position) error{checkKeys, l.readLayers, l.readTerms, l.readKinds} {
		if err := read(pos); err != nil {
			return Level{}, err
		}
	}
	return l, nil
}

func isPlainPiece(p sdk.Piece) bool { return IsKind(p) || p == sdk.Empty || p == sdk.Unknown }

// IsPiece reports whether a level's grid may hold p.
func IsPiece(p sdk.Piece) bool {
	return isPlainPiece(p) || p == sdk.Wall || p == Rainbow || p == Drop || Blows(p) > 0
}

func checkKeys(pos sdk.Position) error {
	for _, key := range slices.Sorted(maps.Keys(pos.Options)) {
		for _, known := range levelKeys {
			if key != known && (levenshtein.ComputeDistance(key, known) == 1 || strings.HasPrefix(known, key+"_")) {
				return fmt.Errorf("%q is no key of a level; did you mean %s?", key, known)
			}
		}
	}
	return nil
}

func (l *Level) layers() map[sdk.Layer]*sdk.Grid {
	return map[sdk.Layer]*sdk.Grid{sdk.Special: &l.Special, sdk.Cover: &l.Cover, sdk.Under: &l.Under}
}

func (l *Level) readLayers(pos sdk.Position) error {
	for _, layer := range [...]sdk.Layer{sdk.Special, sdk.Cover, sdk.Under} {
		marks, err := pos.Layer(layer)
		if err != nil {
			return err
		}
		for c := range cells(marks) {
			piece := l.Grid.At(c)
			if layer == sdk.Special && (piece == sdk.Unknown || piece == Rainbow) {
				marks.Set(c, sdk.Empty) // it may well be so, but the rules can make nothing of it
			}
			if err := CheckMark(layer, marks.At(c), piece); err != nil {
				return fmt.Errorf("%s: row %d, column %d: %w", layer, c.Y+1, c.X+1, err)
			}
		}
		*l.layers()[layer] = marks
	}
	return nil
}

// CheckMark returns an error if a cell that holds piece cannot have that mark in that layer.
func CheckMark(layer sdk.Layer, mark, piece sdk.Piece) error {
	isSpecial := slices.Contains([]sdk.Piece{ClearsRow, ClearsColumn, Bomb, Mystery}, mark)
	switch {
	case mark == sdk.Empty:
		return nil
	case layer == sdk.Special && !isSpecial:
		return fmt.Errorf("%q is no special piece; use '-', '|', 'o', 'x', or '.' for none", mark)
	case layer == sdk.Special && !IsKind(piece):
		return fmt.Errorf("%q lies on %q, but only a piece of a kind can be special", mark, piece)
	case layer != sdk.Special && Blows(mark) == 0:
		return fmt.Errorf("%q is no number of blows; use 1 to 9, or '.' for none", mark)
	case piece == sdk.Wall:
		return fmt.Errorf("%q lies on a wall, which is no cell", mark)
	}
	return nil
}

// readTerms reads the rules, the goal and the limit.
func (l *Level) readTerms(pos sdk.Position) (err error) {
	switch name := pos.Options[RulesKey]; strings.ToLower(name) {
	case Modern:
		l.Modern = true
	case Plain, "":
	default:
		return fmt.Errorf("%s: %.20q is neither %s nor %s", RulesKey, name, Plain, Modern)
	}
	if text := pos.Options[MovesLeftKey]; text != "" {
		var ok bool
		if l.MovesLeft, ok = parseCount(text); !ok {
			return fmt.Errorf("%s: %.20q is not a whole number from 0 up; leave the line out for no limit", MovesLeftKey, text)
		}
	}
	if text := pos.Options[GoalKey]; text != "" {
		if l.Goal, err = ParseGoal(text); err != nil {
			return fmt.Errorf("%s: %w", GoalKey, err)
		}
	}
	return nil
}

// readKinds takes the kinds that the position lists, or else those on the board and in the goal.
func (l *Level) readKinds(pos sdk.Position) error {
	listed := strings.Join(strings.Fields(strings.ReplaceAll(pos.Options[KindsKey], ",", " ")), "")
	if listed == "" {
		for t, n := range l.Goal {
			if kind, ok := t.Kind(); ok && n > 0 {
				l.Kinds = append(l.Kinds, kind)
			}
		}
	} else {
		l.Kinds = []sdk.Piece(listed)
	}
	slices.Sort(l.Kinds)
	l.Kinds = slices.Compact(l.Kinds)
	switch {
	case slices.ContainsFunc(l.Kinds, func(p sdk.Piece) bool { return !IsKind(p) }):
		return fmt.Errorf("%s: %.20q is not a list of letters, such as ABCDE", KindsKey, listed)
	case len(l.Kinds) > MaxKinds:
		return fmt.Errorf("the level has %d kinds, but the limit is %d", len(l.Kinds), MaxKinds)
	case listed != "" && len(l.Kinds) < MinKinds:
		return fmt.Errorf("%s: a level needs at least %d", KindsKey, MinKinds)
	}
	return nil
}

// Position returns the level as a solver is given it. A plain board has no options.
func (l Level) Position() sdk.Position {
	pos := sdk.Position{Grid: l.Grid, Options: map[string]string{}}
	if l.Modern {
		pos.Options[RulesKey] = Modern
	}
	if len(l.Kinds) >= MinKinds && !slices.Equal(l.Kinds, Kinds(l.Grid)) {
		pos.Options[KindsKey] = string(l.Kinds)
	}
	if len(l.Goal) > 0 {
		pos.Options[GoalKey] = l.Goal.String()
	}
	if l.MovesLeft != NoLimit {
		pos.Options[MovesLeftKey] = strconv.Itoa(l.MovesLeft)
	}
	for layer, marks := range l.layers() {
		pos.SetLayer(layer, *marks)
	}
	return pos
}
