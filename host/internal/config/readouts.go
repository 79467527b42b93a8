package config

import (
	"image"
	"maps"
	"regexp"
	"slices"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	// maxReadouts bounds the work of reading a board.
	maxReadouts = 16
	// A readout's region has at least minReadoutSide pixels each way, and at most maxReadoutSide.
	minReadoutSide, maxReadoutSide = 8, 2048
)

// A Readout is a number that the game shows beside its board.
type Readout struct {
	Region *Region `yaml:"region" doc:"a box around the number, counted like board.region"`
}

// Regions are the places of readouts, by name.
type Regions map[string]image.Rectangle

// Add returns the regions, moved by p.
func (r Regions) Add(p image.Point) Regions {
	moved := Regions{}
	for name, region := range r {
		moved[name] = region.Add(p)
	}
	return moved
}

// Names returns the names in order.
func (r Regions) Names() []string { return slices.Sorted(maps.Keys(r)) }

// ReadoutRegions returns the place of each readout.
func (c *Config) ReadoutRegions() Regions {
	regions := Regions{}
	for name, readout := range c.Readouts {
		regions[name] = readout.Region.Rect()
	}
	return regions
}

var (
	readoutName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,31}$`)
	// positionKeys mean something else in a position, where readouts are keys too.
	positionKeys = []string{"side", "history", string(sdk.Special), string(sdk.Cover), string(sdk.Under)}
)

// Check returns what keeps these from being a config's readouts, under that key, or nil.
func (r Regions) Check() error {
	if len(r) > maxReadouts {
		return problem.Under("readouts", problem.New("", "has more than %d numbers", maxReadouts))
	}
	for _, name := range r.Names() {
		key, size := problem.Join("readouts", name), r[name].Size()
		switch {
		case !readoutName.MatchString(name):
			return problem.Under(key, problem.New("use up to 32 small letters, digits and _, as in moves_left", "cannot name a number"))
		case slices.Contains(positionKeys, name):
			return problem.Under(key, problem.New("choose another name", "is a key that positions have for themselves"))
		case r[name].Empty():
			return problem.Under(key, problem.New("write {region: {x: 60, y: 88, width: 130, height: 72}}", "needs a region with a width and a height"))
		case min(size.X, size.Y) < minReadoutSide || max(size.X, size.Y) > maxReadoutSide:
			return problem.Under(key+".region", problem.New("mark the number with a little room around it",
				"is %d×%d pixels, but each side must be from %d to %d", size.X, size.Y, minReadoutSide, maxReadoutSide))
		}
	}
	return nil
}
