package vision

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/vision/hue"
	"github.com/gridpilot/gridpilot/host/internal/vision/patch"
	"github.com/gridpilot/gridpilot/host/internal/vision/tiles"
	"github.com/gridpilot/gridpilot/sdk"
)

// unseenPrefix begins the name of a kind that has not been seen, unless the user has changed that.
const unseenPrefix = "unseen-"

// Label returns the model that knows the truth of a picture: a position whose 'A' is the
// palette's first kind. [sdk.Unknown] teaches nothing, in the grid or in a layer. A letter beyond
// the palette adds a kind. The model may be nil for a full board.
func Label(model *Model, palette []Swatch, picture *image.RGBA, layout Layout, truth sdk.Position) (*Model, error) {
	if model == nil {
		model = &Model{}
	}
	if err := layout.check(picture); err != nil {
		return nil, err
	}
	m := model.withPalette(palette)
	var board patch.Board
	board.Sample(picture, layout.Region, layout.Cols, layout.Rows)
	lessons, err := lessonsOf(truth, m.bare == nil)
	if err != nil {
		return nil, err
	}
	// The plainest cell of a kind comes first: it gives the kind its colour, and measures the light.
	slices.SortStableFunc(lessons, func(a, b Lesson) int { return a.clutter() - b.clutter() })
	for n, lesson := range lessons {
		switch cell := &board.Cells[lesson.Cell.Y*board.Cols+lesson.Cell.X]; {
		case lesson.Piece == sdk.Empty && m.bare != nil:
			lessons[n].Kind, lessons[n].Piece = EmptyName, 0
		case isLetter(lesson.Piece):
			if lessons[n].Kind, err = m.kindOfLetter(lesson.Piece, tiles.Colour(cell)); err != nil {
				return nil, err
			}
			lessons[n].Piece = 0
		}
	}
	return m.teach(picture, layout, m.withoutKnownScenery(picture, layout, lessons))
}

func lessonsOf(truth sdk.Position, layered bool) (lessons []Lesson, err error) {
	layers := sdk.Layers{}
	for _, layer := range patch.Layers {
		if layers[layer], err = truth.Layer(layer); err != nil {
			return nil, err
		}
	}
	for i, piece := range truth.Grid.Pieces {
		lesson := Lesson{Cell: sdk.Cell{X: i % truth.Grid.Cols, Y: i / truth.Grid.Cols}, Piece: piece, Marks: map[sdk.Layer]sdk.Piece{}}
		for layer, marks := range layers {
			// Of an unknown cell, only a mark says anything.
			if mark := marks.Pieces[i]; layered && mark != sdk.Unknown && piece != sdk.Wall && (piece != sdk.Unknown || mark != sdk.Empty) {
				lesson.Marks[layer] = mark
			}
		}
		if piece == sdk.Unknown {
			lesson.Piece = 0
		}
		if lesson.Piece != 0 || len(lesson.Marks) > 0 {
			lessons = append(lessons, lesson)
		}
	}
	return lessons, nil
}

// clutter counts what lies on a piece, and less so what lies under it.
func (l Lesson) clutter() (n int) {
	for layer, weight := range map[sdk.Layer]int{sdk.Under: 1, sdk.Special: 2, sdk.Cover: 4} {
		if patch.IsMark(l.Marks[layer]) {
			n += weight
		}
	}
	return n
}

// kindOfLetter returns the name of the kind that a letter stands for. It adds the kinds up to that
// one, and names it by a colour if it had not been seen.
func (m *Model) kindOfLetter(letter sdk.Piece, seen color.RGBA) (string, error) {
	if letter > 'Z' {
		return "", &sdk.Error{Message: fmt.Sprintf("%q is no kind", rune(letter)), Hint: "kinds are capital letters: A is the palette's first entry"}
	}
	at := int(letter - 'A')
	if bare := m.index(EmptyName); bare >= 0 && bare <= at {
		at++
	}
	if at >= maxKinds {
		return "", errPaletteFull
	}
	for len(m.kinds) <= at {
		name := fmt.Sprint(unseenPrefix, len(m.kinds)+1)
		for m.index(name) >= 0 {
			name += "+"
		}
		m.kinds = append(m.kinds, kind{Swatch: Swatch{name, m.freeColor(color.RGBA{128, 128, 128, 255})}, unseen: true})
	}
	if k := &m.kinds[at]; k.unseen && strings.HasPrefix(k.Name, unseenPrefix) {
		*k = kind{Swatch: Swatch{hue.Names([]color.RGBA{seen}, m.names())[0], m.freeColor(seen)}}
	}
	return m.kinds[at].Name, nil
}

// withoutKnownScenery drops the lessons of walls and of the bare board that are read so already, since
// scenery differs from level to level.
func (m *Model) withoutKnownScenery(picture *image.RGBA, layout Layout, lessons []Lesson) []Lesson {
	reader, err := NewReader(m.Palette(), m)
	if err != nil {
		return lessons
	}
	grid := reader.Read(picture, layout).Grid
	return slices.DeleteFunc(lessons, func(l Lesson) bool {
		return l.Piece == sdk.Wall && grid.At(l.Cell) == sdk.Wall || l.Kind == EmptyName && grid.At(l.Cell) == sdk.Empty
	})
}
