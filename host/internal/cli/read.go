package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/sdk"
)

// readPatience is how long "read" waits for a board to come to rest.
const readPatience = 2 * time.Second

// A reading is the JSON of "read".
type reading struct {
	Region *config.Region `json:"region"`
	Cells  [][]*string    `json:"cells"`
	// Position is the text that "solve" takes.
	Position string `json:"position"`
	// Readouts has null for a number that cannot be read.
	Readouts map[string]*sdk.Readout `json:"readouts,omitempty"`
	AtRest   bool                    `json:"at_rest"`
	Reason   string                  `json:"reason,omitempty"`
}

func (a *app) readCommand() *cobra.Command {
	var picture, annotated string
	cmd := a.withConfig(&cobra.Command{
		Use:   "read CONFIG",
		Short: "Print the board as gridpilot sees it",
	}, func(ctx context.Context, loader *plugin.Loader) error {
		if err := checkOutputFlag("--annotate", annotated, "image/png", loader.Config, picture); err != nil {
			return err
		}
		frame, numbers, err := a.look(ctx, loader, picture)
		if err != nil {
			return err
		}
		seen := sdk.Board{Grid: frame.Reading.Grid, Layers: frame.Reading.Layers, Readouts: numbers}.Position()
		if loader.Game.Looks.Faces {
			if seen, err = named(ctx, loader, &frame, seen); err != nil {
				return err
			}
		}
		if err := annotate(annotated, frame.Picture, frame.Layout, frame.Reading.Reading, frame.Kinds); err != nil {
			return err
		}
		return a.printReading(frame, seen, numbers, loader.Config.ReadoutRegions().Names())
	})
	cmd.Flags().StringVar(&picture, "image", "", "read this `PNG` of the whole screen instead of the display")
	cmd.Flags().StringVar(&annotated, "annotate", "", "write the board, with its grid and names drawn on it, to this `PNG`")
	return cmd
}

func (a *app) look(ctx context.Context, loader *plugin.Loader, picture string) (board.Frame, map[string]sdk.Readout, error) {
	if _, err := loader.Check(ctx); err != nil {
		return board.Frame{}, nil, err
	}
	known, err := board.Load(loader.Config)
	if err != nil {
		return board.Frame{}, nil, err
	}
	var screen display.Screen
	if picture != "" {
		screen, err = display.OpenPicture(picture)
	} else {
		screen, err = loader.OpenDisplay(ctx, loader.Config.RunSeed())
	}
	if err != nil {
		return board.Frame{}, nil, err
	}
	defer screen.Close()
	tracker, err := board.NewTracker(screen, known, board.Options{Looks: loader.Game.Looks, Log: a.log, Config: func() *config.Config { return loader.Config }})
	if err != nil {
		return board.Frame{}, nil, err
	}
	frame, err := tracker.Look(ctx, readPatience)
	if err != nil {
		return frame, nil, err
	}
	numbers, err := tracker.Readouts(ctx)
	return frame, numbers, err
}

// named has the game name the cells of a frame, and returns its position. What the game refuses
// stays as it was read, and is not at rest.
func named(ctx context.Context, loader *plugin.Loader, frame *board.Frame, seen sdk.Position) (sdk.Position, error) {
	game, err := loader.OpenGame(ctx)
	if err != nil {
		return seen, err
	}
	defer game.Kill()
	if pos, refusal := game.Prepare(ctx, seen); refusal != nil {
		frame.State, frame.Reading.Refusal = sdk.Unreadable, cmp.Or(frame.Reading.Refusal, refusal.Error())
	} else if len(pos.Grid.Pieces) == len(seen.Grid.Pieces) {
		seen, frame.Reading.Grid, frame.Kinds = pos, pos.Grid, nil
	}
	return seen, nil
}

func (a *app) printReading(frame board.Frame, seen sdk.Position, numbers map[string]sdk.Readout, readouts []string) error {
	grid := frame.Reading.Grid
	out := reading{
		Region: config.RegionOf(frame.Layout.Region), Position: seen.String(), Readouts: map[string]*sdk.Readout{},
		AtRest: frame.State == sdk.AtRest, Reason: frame.Reading.Refusal,
	}
	for _, name := range readouts {
		out.Readouts[name] = nil
		if number, ok := numbers[name]; ok {
			out.Readouts[name] = &number
		}
	}
	if !out.AtRest && out.Reason == "" {
		out.Reason = "it is in motion"
	}
	if !a.json {
		a.console.Printf("%v", board.Spot{Layout: frame.Layout})
		a.console.Board(grid, frame.Reading.Layers, frame.Kinds)
		for _, name := range readouts {
			if number := out.Readouts[name]; number != nil {
				a.console.Printf("%s: %v", name, number)
			} else {
				a.console.Printf("%s: unknown", name)
			}
		}
		if !out.AtRest {
			a.console.Printf("This board would not be played on: %s.", out.Reason)
		}
		return nil
	}
	names := map[sdk.Piece]*string{}
	for _, piece := range grid.Pieces {
		if frame.Kinds == nil && piece != sdk.Unknown { // a game's own pieces are their names
			names[piece] = new(string(rune(piece)))
		}
	}
	for _, kind := range frame.Kinds {
		names[kind.Piece] = &kind.Name
	}
	for y := range grid.Rows {
		row := make([]*string, grid.Cols)
		for x := range row {
			row[x] = names[grid.At(sdk.Cell{X: x, Y: y})]
		}
		out.Cells = append(out.Cells, row)
	}
	return a.console.Object(out)
}
