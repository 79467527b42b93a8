// Package match3 puts together the parts of the match-3 plugin: the game, its solvers and the
// practice display. Solver authors want package rules instead.
package match3

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/gridpilot/gridpilot/plugins/match3/internal/arena"
	"github.com/gridpilot/gridpilot/plugins/match3/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/match3/internal/loop"
	"github.com/gridpilot/gridpilot/plugins/match3/internal/practice"
	"github.com/gridpilot/gridpilot/plugins/match3/internal/search"
	"github.com/gridpilot/gridpilot/plugins/match3/rules"
	"github.com/gridpilot/gridpilot/sdk"
)

const (
	name      = "match3"
	arenaMode = "arena"
)

//go:embed demo/demo.yaml
var demo string

//go:embed demo
var demoFolder embed.FS

// Parts returns all that the plugin offers, for [sdk.Serve].
func Parts() []sdk.Part {
	demoFiles, _ := fs.Sub(demoFolder, "demo") // the name is valid
	return []sdk.Part{
		sdk.Game{
			Name: name, About: "swaps neighbours to make runs of three",
			Solver: "lookahead", Standby: "classic", Demo: demo, DemoFiles: demoFiles,
			Looks: sdk.Looks{MinSide: rules.MinSide, MaxSide: rules.MaxSide, MinKinds: rules.MinKinds, MaxKinds: rules.MaxKinds, Policy: sdk.FallingPieces()},
			New: func() sdk.Player {
				return &game{Mode: "screen", Rules: rules.Plain, Screen: loop.Defaults(), Arena: arena.Defaults()}
			},
		},
		sdk.Solver{
			Game: name, Name: "classic", About: "looks one cascade ahead, and answers at once",
			New: func() sdk.Engine { return classic.New() },
		},
		sdk.Solver{
			Game: name, Name: "lookahead", About: "plans ahead, for a level's goal or for points", Time: 20 * time.Millisecond,
			New: func() sdk.Engine { return search.NewLookahead() },
		},
		sdk.Solver{
			Game: name, Name: "survival", About: "keeps moves on the board, for untimed games", Time: 5 * time.Millisecond,
			New: func() sdk.Engine { return search.NewSurvival() },
		},
		sdk.Display{
			Name: "practice", About: "a match-3 game drawn in memory, for playing without a desktop",
			New: func() sdk.Screen { return practice.New() },
		},
	}
}

// game is the config's "match3" section.
type game struct {
	Mode   string         `yaml:"mode" enum:"screen,arena" doc:"Play a game on the screen, or compare solvers without one."`
	Rules  string         `yaml:"rules" enum:"plain,modern" doc:"Under the modern rules, long and crossing runs leave special pieces."`
	Screen loop.Settings  `yaml:",inline"`
	Arena  arena.Settings `yaml:"arena" doc:"The contest that arena mode holds."`
}

func (g *game) Validate() error { return g.Arena.Check() }

func (g *game) Plan() sdk.Plan {
	if g.Mode == arenaMode {
		return sdk.Plan{Solvers: g.Arena.Sections()}
	}
	return sdk.Plan{Screen: true, Restart: g.Screen.NeedsRestart()}
}

func (g *game) Run(ctx context.Context, host sdk.Host) (sdk.Outcome, error) {
	if g.Mode == arenaMode {
		return arena.Run(ctx, host, g.Arena, g.Rules == rules.Modern)
	}
	return loop.Run(ctx, host, g.Screen, g.Rules == rules.Modern)
}

// Prepare gives a position the config's rules, unless it names its own.
func (g *game) Prepare(pos sdk.Position) (sdk.Position, error) {
	if _, named := pos.Options[rules.RulesKey]; !named && g.Rules == rules.Modern {
		options := map[string]string{rules.RulesKey: g.Rules}
		maps.Copy(options, pos.Options)
		pos.Options = options
	}
	_, err := rules.LevelOf(pos)
	return pos, err
}

func (g *game) Judge(pos sdk.Position, moves []sdk.Move) error {
	level, err := rules.LevelOf(pos)
	if err != nil {
		return err
	}
	// A solver that knows only plain boards may not see a combination, and is not at fault for that.
	makesRun := func(s rules.Swap) bool { return s.Legal(pos.Grid) }
	if len(moves) == 0 && slices.ContainsFunc(level.Swaps(), makesRun) {
		return errors.New("it gave no move, though there is a legal swap")
	}
	for _, move := range moves {
		swap, err := rules.SwapOf(move)
		if err != nil {
			return err
		}
		if !level.Legal(swap) {
			return fmt.Errorf("swapping %v is illegal", swap)
		}
	}
	return nil
}
