package vision

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/tiles"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Lesson says what one cell shows. Its zero fields say nothing.
type Lesson struct {
	Cell sdk.Cell
	// Kind names a kind, which may be a new one. Piece is for anything else, such as a crate.
	Kind  string
	Piece sdk.Piece
	// Marks holds the cell's mark in some layers, with [sdk.Empty] for none.
	Marks map[sdk.Layer]sdk.Piece
}

// Teach returns the model that knows what cells of a picture show. A lesson overrules what was
// known of that look before, and a kind that thereby loses its last look is dropped.
func (m *Model) Teach(picture *image.RGBA, layout Layout, lessons ...Lesson) (*Model, error) {
	out, err := m.teach(picture, layout, lessons)
	if err != nil {
		return nil, err
	}
	out.kinds = slices.DeleteFunc(out.kinds, func(k kind) bool {
		before := m.index(k.Name)
		return len(k.looks) == 0 && before >= 0 && len(m.kinds[before].looks) > 0
	})
	if len(out.kinds) == 0 {
		return nil, &sdk.Error{Message: "that would leave no kind", Hint: "teach the kinds first"}
	}
	return out, nil
}

// teach applies lessons, sparing the looks that are much like known ones unless their cells are then misread.
func (m *Model) teach(picture *image.RGBA, layout Layout, lessons []Lesson) (*Model, error) {
	out, err := m.apply(picture, layout, lessons, usefulDistance)
	if err != nil || m.bare != nil {
		return out, err
	}
	return out.apply(picture, layout, out.misread(picture, layout, lessons), sameDistance)
}

// misread returns the lessons whose cells the model does not name as they say.
func (m *Model) misread(picture *image.RGBA, layout Layout, lessons []Lesson) []Lesson {
	var board patch.Board
	board.Sample(picture, layout.Region, layout.Cols, layout.Rows)
	c, verdicts := m.classifier(layout.Cols, layout.Rows, board.Pitch), make([]patch.Verdict, len(board.Cells))
	return slices.DeleteFunc(slices.Clone(lessons), func(l Lesson) bool {
		at := l.Cell.Y*layout.Cols + l.Cell.X
		c.Name(&board, []int{at}, verdicts)
		v := verdicts[at]
		for i, layer := range patch.Layers {
			if mark, said := l.Marks[layer]; said && mark != cmp.Or(v.Marks[i], sdk.Empty) {
				return false
			}
		}
		return l.Kind == "" && (l.Piece == 0 || l.Piece == v.Piece) || l.Kind != "" && v.Kind == m.index(l.Kind)
	})
}

// apply returns the model with the lessons' looks, less those within reach of one that says the same.
func (m *Model) apply(picture *image.RGBA, layout Layout, lessons []Lesson, reach float32) (*Model, error) {
	if err := layout.check(picture); err != nil {
		return nil, err
	}
	var board patch.Board
	board.Sample(picture, layout.Region, layout.Cols, layout.Rows)
	t := teacher{Model: m.clone(), board: &board, reach: reach, before: m.classifier(layout.Cols, layout.Rows, board.Pitch)}
	for _, lesson := range lessons {
		if !(sdk.Grid{Cols: layout.Cols, Rows: layout.Rows}).Contains(lesson.Cell) {
			return nil, &sdk.Error{Message: fmt.Sprintf("the cell %v is not on a board of %d columns and %d rows", lesson.Cell, layout.Cols, layout.Rows)}
		}
		apply := t.applyTile
		if m.bare != nil {
			apply = t.applyStone
		}
		if err := apply(lesson, lesson.Cell.Y*layout.Cols+lesson.Cell.X); err != nil {
			return nil, err
		}
	}
	if t.countLooks() > maxLooks {
		return nil, errTooManyLooks
	}
	return t.Model, nil
}

// A teacher changes a model of its own, lesson by lesson.
type teacher struct {
	*Model
	board *patch.Board
	reach float32
	// before sees as the model did before the first lesson.
	before classifier
}

func (t *teacher) applyStone(lesson Lesson, at int) error {
	if lesson.Kind == EmptyName {
		t.bare = &patch.Board{Cols: t.board.Cols, Rows: t.board.Rows, Cells: slices.Clone(t.bareOfSize(t.board.Cols, t.board.Rows).Cells)}
		t.bare.Cells[at] = t.board.Cells[at]
		return nil
	}
	if lesson.Kind == "" || len(lesson.Marks) > 0 {
		return &sdk.Error{Message: "a cell of this game shows a kind or the bare board, and has no layers"}
	}
	groups := t.before.Discover(t.board, []int{at})
	if len(groups) == 0 {
		return errNoPiece(lesson.Cell)
	}
	t.forget(func(_ int, l *patch.Look) bool {
		return t.before.Margin(&l.Pixels, &groups[0].Looks[0]) < stoneTwinMargin
	})
	return t.addLooks(Swatch{lesson.Kind, groups[0].Color}, patch.Looks(0, groups[0].Looks...)...)
}

func errNoPiece(cell sdk.Cell) error {
	return &sdk.Error{Message: fmt.Sprintf("the cell %v shows no piece", cell), Hint: "check that the grid lies on the board"}
}

// look returns a cell as the look that the lesson makes of it.
func (l Lesson) look(cell patch.Pixels) (patch.Look, error) {
	look := patch.Look{Pixels: cell, Piece: l.Piece}
	for layer, mark := range l.Marks {
		i := slices.Index(patch.Layers[:], layer)
		if i < 0 {
			return look, &sdk.Error{Message: fmt.Sprintf("there is no layer %.40q", layer), Hint: "the layers are special, cover and under"}
		}
		look.Marks[i] = mark
	}
	if l.Kind != "" && l.Piece != 0 {
		return look, &sdk.Error{Message: "a cell shows a kind or something else, not both"}
	}
	return look, checkLabel(look.Piece, look.Marks)
}

func (t *teacher) applyTile(lesson Lesson, at int) error {
	look, err := lesson.look(t.board.Cells[at])
	if err != nil {
		return err
	}
	own, names := t.index(lesson.Kind), lesson.Kind != "" || look.Piece != 0
	if !names && look.Marks == (patch.Marks{}) {
		return nil
	}
	known := false
	t.forget(func(kind int, l *patch.Look) bool {
		distance := l.Distance(&look.Pixels)
		if distance > 3*twinDistance {
			return false
		}
		same := kind == own && l.Piece == look.Piece && (own >= 0 || lesson.Kind == "")
		known = known || same && l.Marks == look.Marks && distance < t.reach && l.RimDistance(&look.Pixels) < 2*t.reach
		// What was only learnt gives way to any look like it, and what was taught to its twin.
		if names && !same && (kind >= 0 || l.Piece != 0) && (distance < twinDistance/2 || !l.Taught()) {
			return t.before.Margin(&l.Pixels, &look.Pixels) < twinMargin
		}
		return distance < twinDistance/2 && l.RimDistance(&look.Pixels) < twinDistance && contradicts(l.Marks, look.Marks)
	})
	switch {
	case known:
	case lesson.Kind == "":
		t.others = withLooks(t.others, look)
	case t.isEmpty(at):
		return errNoPiece(lesson.Cell)
	default:
		return t.addLooks(Swatch{lesson.Kind, tiles.Colour(&look.Pixels)}, look)
	}
	return nil
}

// isEmpty reports whether a cell holds nothing.
func (t *teacher) isEmpty(at int) bool { return len(t.before.Discover(t.board, []int{at})) == 0 }

func contradicts(a, b patch.Marks) bool {
	for layer := range a {
		if a[layer] != 0 && b[layer] != 0 && a[layer] != b[layer] {
			return true
		}
	}
	return false
}

// forget drops the looks that pass a test, which gets the index of their kind or -1.
func (t *teacher) forget(test func(kind int, l *patch.Look) bool) {
	rest := func(kind int, looks []patch.Look) (kept []patch.Look) {
		for i := range looks {
			if !test(kind, &looks[i]) {
				kept = append(kept, looks[i])
			}
		}
		return kept
	}
	for i, k := range t.kinds {
		t.kinds[i].looks = rest(i, k.looks)
	}
	t.others = rest(-1, t.others)
}

// checkLabel refuses what a grid could not hold, and a letter, which stands for a kind.
func checkLabel(piece sdk.Piece, marks patch.Marks) error {
	for _, p := range append(marks[:], piece) {
		if _, err := sdk.ParseGrid(string(rune(cmp.Or(p, sdk.Empty)))); err != nil {
			return &sdk.Error{Message: fmt.Sprintf("%q cannot stand for a piece or a mark", rune(p)), Hint: "use one printable ASCII character"}
		}
	}
	if isLetter(piece) {
		return &sdk.Error{Message: fmt.Sprintf("%q stands for a kind", rune(piece)), Hint: "give the kind's name instead"}
	}
	return nil
}

func isLetter(p sdk.Piece) bool { return p >= 'A' && p <= 'Z' || p >= 'a' && p <= 'z' }
