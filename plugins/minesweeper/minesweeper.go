// Package minesweeper puts together the parts of the minesweeper plugin: the game, its solvers and
// the practice field. Solver authors want package rules instead.
package minesweeper

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/arena"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/odds"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/practice"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/screen"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/internal/solver"
	"github.com/gridpilot/gridpilot/plugins/minesweeper/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	name      = "minesweeper"
	arenaMode = "arena"
	moveTime  = 50 * time.Millisecond
)

//go:embed demo.yaml
var demo string

// Parts returns all that the plugin offers, for [sdk.Serve].
func Parts() []sdk.Part {
	return []sdk.Part{
		sdk.Game{
			Name: name, About: "opens every cell that has no mine",
			Solver: "lookahead", Standby: "safest", Demo: demo,
			Looks: sdk.Looks{MinSide: 5, MaxSide: rules.MaxSide, Faces: true},
			New:   func() sdk.Player { return &game{Mode: "screen", Arena: arena.Defaults()} },
		},
		sdk.Solver{
			Game: name, Name: "lookahead", About: "guesses for the best chance of winning the game", Time: moveTime,
			New: func() sdk.Engine { return &solver.Lookahead{} },
		},
		sdk.Solver{
			Game: name, Name: "safest", About: "guesses the cell with the least risk", Time: moveTime,
			New: func() sdk.Engine { return &solver.Safest{} },
		},
		sdk.Display{
			Name: "minefield", About: "a minesweeper drawn in memory, for playing without a desktop",
			New: func() sdk.Screen { return practice.New() },
		},
	}
}

// game is the config's "minesweeper" section.
type game struct {
	Mode   string          `yaml:"mode" enum:"screen,arena" doc:"Play a game on the screen, or compare solvers without one."`
	Screen screen.Settings `yaml:",inline"`
	Arena  arena.Settings  `yaml:"arena" doc:"The contest that arena mode holds."`
}

func (g *game) Validate() error {
	if g.Mode != arenaMode {
		return nil
	}
	_, err := g.Arena.Field(g.Screen.Mines, g.Screen.Opening)
	return err
}

func (g *game) Plan() sdk.Plan {
	if g.Mode == arenaMode {
		return sdk.Plan{Solvers: g.Arena.Sections()}
	}
	return sdk.Plan{Screen: true}
}

func (g *game) Run(ctx context.Context, host sdk.Host) (sdk.Outcome, error) {
	if g.Mode != arenaMode {
		return screen.Run(ctx, host, g.Screen)
	}
	field, err := g.Arena.Field(g.Screen.Mines, g.Screen.Opening)
	if err != nil {
		return sdk.Outcome{}, err
	}
	return sdk.Outcome{}, arena.Run(ctx, host, g.Arena, field)
}

// Prepare fills in what the config knows, and names the cells of a reading of the screen.
func (g *game) Prepare(pos sdk.Position) (sdk.Position, error) {
	if screen.IsReading(pos.Grid) {
		field, err := g.Screen.Name(pos)
		return field.Position(), err
	}
	options := map[string]string{}
	if g.Screen.Mines > 0 {
		options[rules.MinesKey] = strconv.Itoa(g.Screen.Mines)
	}
	if g.Screen.Opening {
		options[rules.OpeningKey] = "true"
	}
	maps.Copy(options, pos.Options)
	pos.Options = options
	field, err := rules.FieldOf(pos)
	if err != nil {
		return pos, err
	}
	options[rules.MinesKey] = strconv.Itoa(field.Mines)
	_, err = odds.New(field).Analyse(odds.Work(moveTime))
	return pos, err
}

// Judge asks only that each move is one closed cell. A wrong claim of safety loses the game.
func (g *game) Judge(pos sdk.Position, moves []sdk.Move) error {
	field, err := rules.FieldOf(pos)
	if err != nil {
		return err
	}
	if len(moves) == 0 && !field.Cleared() {
		return errors.New("it gave no move, though there are cells to open")
	}
	for _, move := range moves {
		if len(move.Cells) != 1 || !field.Contains(move.Cells[0]) || field.At(move.Cells[0]) != rules.Closed {
			return fmt.Errorf("a move is one closed cell, not %v", move.Cells)
		}
	}
	return nil
}
