package board

import (
	"image"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/board/policy"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/vision"
	"github.com/gridpilot/gridpilot/host/internal/vision/gridfind"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// FromLabels adds to what is known the truth of one picture: the position that it shows, with
// any numbers as options. The place of the board is saved only if the config has none.
func (c Calibrator) FromLabels(picture *image.RGBA, truth sdk.Position) (Match, Findings, error) {
	if c.Looks.Faces {
		return Match{}, Findings{}, problem.New("leave out --labels", "this game names its cells itself, so there is nothing to teach")
	}
	layout, err := c.placeLabels(picture, truth.Grid)
	if err != nil {
		return Match{}, Findings{}, err
	}
	model, palette := c.Known.Model, c.Known.Palette
	if model == nil && c.Looks.Empty { // labels do not say what lies under the stones
		if model, err = vision.Learn([]*image.RGBA{picture}, layout, c.Looks, palette); err != nil {
			return Match{}, Findings{}, err
		}
		palette = model.Palette()
	}
	if model, err = vision.Label(model, palette, picture, layout, truth); err != nil {
		return Match{}, Findings{}, err
	}
	if len(model.Palette()) == 0 {
		return Match{}, Findings{}, problem.New("begin with a picture that shows ordinary pieces", "the labels name no kind, and none is known yet")
	}
	regions := c.Known.ReadoutsIn(layout)
	if model, err = TeachReadouts(model, regions, picture, truth.Options); err != nil {
		return Match{}, Findings{}, err
	}
	match := Match{Spot: Spot{Scene: Scene{Pictures: []*image.RGBA{picture}}, Layout: layout}}
	if match.Reader, err = policy.NewReader(model.Palette(), model, c.Looks); err != nil {
		return Match{}, Findings{}, err
	}
	match.Reading = match.Reader.Read(picture, layout)
	if cells := contradictions(truth.Grid, match.Reading.Grid); 8*len(cells) > len(truth.Grid.Pieces) {
		return match, Findings{}, problem.New("check that the labels are this picture's, and that they begin at its top left cell",
			"the labels give different pieces to cells that look the same, as at %s", listCells(cells))
	}
	c.warnOfUnplaced(regions, truth.Options)
	found := Findings{Model: model}
	if c.Known.Layout == (vision.Layout{}) {
		found.Layout = layout
		if c.Known.Window != nil {
			found.Layout.Region = image.Rectangle{}
		}
	}
	return match, found, nil
}

// warnOfUnplaced names the readouts that the labels give a value for, but that have no place in the picture.
func (c Calibrator) warnOfUnplaced(placed config.Regions, values map[string]string) {
	names := slices.DeleteFunc(c.Known.Readouts.Names(), func(name string) bool { return !placed[name].Empty() || !teaches(values[name]) })
	if len(names) > 0 {
		c.Log.Warn("no digits are taught for "+strings.Join(names, ", ")+": numbers count from display.window, and the picture does not say where that is",
			"hint", "give a picture with the board at the size of board.region, without --replace; or teach them on the display, with --by-hand")
	}
}

// contradictions returns the cells that read as another kind than their labels say, though those were taught.
func contradictions(truth, read sdk.Grid) (cells []sdk.Cell) {
	for i, piece := range truth.Pieces {
		if isKind(piece) && read.Pieces[i] != piece {
			cells = append(cells, sdk.Cell{X: i % truth.Cols, Y: i / truth.Cols})
		}
	}
	return cells
}

// placeLabels returns where the picture shows the grid, or if it shows no board at all, where the config has it.
func (c Calibrator) placeLabels(picture *image.RGBA, grid sdk.Grid) (vision.Layout, error) {
	typed := c.Known.inPicture().Layout
	fits := typed.Rows == grid.Rows && typed.Cols == grid.Cols && typed.Complete() && typed.Region.In(picture.Rect)
	layout, found := gridfind.Place(picture, grid, c.Looks)
	switch {
	case fits && (layout.Near(typed) || !found && len(gridfind.Find(picture, c.Looks)) == 0):
		return typed, nil
	case !found:
		return layout, problem.New(`the labels have a row for each of the board's, with "#" where there is no cell; "gridpilot read --json" gives a text to correct`,
			"the picture shows no board of %d rows and %d columns in the shape of the labels", grid.Rows, grid.Cols)
	}
	return layout, nil
}
