package cli

import (
	"context"
	"strings"
	"sync/atomic"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/monitor"
	"github.com/gridpilot/gridpilot/host/internal/monitor/draft"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/internal/problem"
)

// serveByHand serves the monitor's calibration page until the person has done with it.
func (c *calibrator) serveByHand(ctx context.Context, loader *plugin.Loader, known board.Calibration) error {
	if c.address == pageOff || c.yes || c.annotated != "" {
		return usageError{problem.New("", "--by-hand opens a page, so it does not go with --yes, --annotate or --monitor off")}
	}
	known.Readouts = loader.Config.ReadoutRegions() // they outlast --replace
	var capture func(ctx context.Context, source string) (draft.Shot, board.Calibration, error)
	if len(c.pictures) > 0 {
		pictures, err := c.openPictures()
		if err != nil {
			return err
		}
		shot, err := draft.FromPictures(pictures)
		if err != nil {
			return err
		}
		capture = func(context.Context, string) (draft.Shot, board.Calibration, error) {
			return shot, shot.Locate(known), nil
		}
	} else {
		screen, err := loader.OpenDisplay(ctx, loader.Config.RunSeed())
		if err != nil {
			return err
		}
		defer screen.Close()
		capture = func(ctx context.Context, source string) (draft.Shot, board.Calibration, error) {
			shot, err := draft.Take(ctx, screen, source, known)
			return shot, shot.Locate(known), err
		}
	}

	name := loader.Config.Name()
	var saved atomic.Bool
	file := monitor.File{
		Load: func() (*config.Config, error) { return config.Load(name, c.sets) },
		Saved: func(beside string) {
			saved.Store(true)
			c.console.Printf("Wrote %s. Next: gridpilot run %s", strings.TrimSuffix(name+" and "+beside, " and "), name)
		},
	}
	serving, done := context.WithCancel(ctx)
	defer done()
	line, stop, err := c.address.serve(ctx, monitor.ByHand(serving, loader, capture, file, done))
	if err != nil {
		return err
	}
	c.console.Printf("%s\nOpen that address, mark the board and save. The page's Done button, or Ctrl-C, ends this.", line)
	<-serving.Done()
	stop()
	if c.json {
		return c.console.Object(map[string]bool{"saved": saved.Load()})
	} else if !saved.Load() {
		c.console.Printf("Nothing was saved.")
	}
	return nil
}
