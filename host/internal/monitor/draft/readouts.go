package draft

import (
	"cmp"
	"fmt"
	"image"
	"maps"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

// Anchor makes the readouts keep their distance from the board, if they count from a window and the
// shot does not say where that is. typed is what the config says.
func (d Draft) Anchor(typed board.Calibration) Draft {
	if !d.SavesRegion() {
		d.inWindow = &typed
	}
	return d.followBoard()
}

// followBoard puts an anchored draft's readouts beside its grid. They are left out while that is not
// of the size that the config has.
func (d Draft) followBoard() Draft {
	if d.inWindow == nil {
		return d
	}
	d.Readouts = nil
	if corner, ok := d.inWindow.WindowCorner(d.Layout); ok {
		d.Readouts = d.inWindow.Readouts.Add(corner)
	}
	return d.readNumbers()
}

// MarksReadouts reports whether it is known what in the shot the config's readouts count from.
func (d Draft) MarksReadouts() bool {
	return d.Readouts != nil && (d.SavesRegion() || d.inWindow != nil)
}

// editReadouts changes a copy of the regions, and refuses what a config would.
func (d Draft) editReadouts(change func(config.Regions)) (Draft, error) {
	if !d.MarksReadouts() {
		return d, problem.New("take a picture of that window, or mark the board at the size of board.region", "numbers count from display.window, and this picture does not say where that is")
	}
	regions := maps.Clone(d.Readouts)
	change(regions)
	if err := regions.Check(); err != nil {
		return d, err
	}
	d.Readouts = regions
	if d.inWindow != nil {
		corner, _ := d.inWindow.WindowCorner(d.Layout) // it is known, since there are readouts
		d.inWindow = new(*d.inWindow)
		d.inWindow.Readouts = regions.Add(corner.Mul(-1))
	}
	return d.readNumbers(), nil
}

// MarkReadout puts a number's region where a box was drawn. With no name it adds a number.
func (d Draft) MarkReadout(name string, region image.Rectangle) (Draft, error) {
	region = region.Intersect(d.Shot.Picture().Rect)
	if region.Empty() {
		return d, problem.New("drag a box around the number", "the box is not on the picture")
	}
	free := "number"
	for n := 2; !d.Readouts[free].Empty(); n++ {
		free = fmt.Sprint("number_", n)
	}
	return d.editReadouts(func(r config.Regions) { r[cmp.Or(name, free)] = region })
}

// RemoveReadout takes a number off the list. What it has taught stays.
func (d Draft) RemoveReadout(name string) (Draft, error) {
	return d.editReadouts(func(r config.Regions) { delete(r, name) })
}

// RenameReadout gives a number another name.
func (d Draft) RenameReadout(from, to string) (Draft, error) {
	region, err := d.readout(from)
	if err != nil {
		return d, err
	}
	if _, taken := d.Readouts[to]; taken && from != to {
		return d, problem.New("choose another name", "there is already a number %.40q", to)
	}
	return d.editReadouts(func(r config.Regions) {
		delete(r, from)
		r[to] = region
	})
}

// TeachReadout says what a number's region shows.
func (d Draft) TeachReadout(name, text string) (Draft, error) {
	region, err := d.readout(name)
	if err != nil {
		return d, err
	}
	font, err := d.Font.Teach(d.Shot.Picture(), region, text)
	if err != nil {
		return d, err
	}
	d.Font = font
	return d.readNumbers(), nil
}

// ForgetDigits forgets all that has been taught about numbers.
func (d Draft) ForgetDigits() Draft {
	d.Font = nil
	return d.readNumbers()
}

func (d Draft) readout(name string) (image.Rectangle, error) {
	region, ok := d.Readouts[name]
	if !ok {
		return region, problem.New("", "there is no number %.40q", name)
	}
	return region, nil
}

func (d Draft) readNumbers() Draft {
	d.Numbers = map[string]sdk.Readout{}
	for name, region := range d.Readouts {
		if number, ok := d.Font.Read(d.Shot.Picture(), region); ok {
			d.Numbers[name] = number
		}
	}
	return d
}
