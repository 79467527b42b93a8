package cli

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/parts"
	"github.com/gridpilot/gridpilot/host/internal/run"
	"github.com/gridpilot/gridpilot/internal/problem"
)

func (a *app) runCommand() *cobra.Command {
	var options run.Options
	cmd := a.withConfig(&cobra.Command{
		Use:   "run CONFIG",
		Short: "Play",
		Long: `Plays until the game ends, a limit is reached or you stop it. What the config lacks of
the board and the palette is found at the start. Saving the config during the run swaps the
solver, its weights and the delays.`,
	}, func(ctx context.Context, kit *parts.Kit) error {
		options.Reload = func(ctx context.Context) (*parts.Kit, error) {
			cfg, err := config.Load(kit.Config.Name(), a.sets)
			if err != nil {
				return nil, err
			}
			return parts.New(ctx, cfg, a.log)
		}
		return a.play(ctx, kit, options)
	})
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "show the moves, but click nothing")
	return cmd
}

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "demo [match3|gomoku]",
		Short:     "Play a short game with no config and no desktop",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{"match3", "gomoku"},
		RunE: func(cmd *cobra.Command, args []string) error {
			kit, err := a.demoKit(cmd.Context(), append(args, "match3")[0])
			if err != nil {
				return err
			}
			return a.play(cmd.Context(), kit, run.Options{})
		},
	}
}

// demoKit finds the game, and then loads the config that the game itself supplies.
func (a *app) demoKit(ctx context.Context, game string) (*parts.Kit, error) {
	const name = "demo"
	cfg, err := config.Parse(name, []byte("game: "+strconv.Quote(game)), a.sets)
	if err != nil {
		return nil, err
	}
	kit, err := parts.New(ctx, cfg, a.log)
	if err != nil {
		return nil, err
	}
	if kit.Game.Demo == "" {
		return nil, usageError{problem.New(`write a config, and use "gridpilot run"`, "the game %s has no demo", kit.Game.Name)}
	}
	if cfg, err = config.Parse(name, []byte(kit.Game.Demo), a.sets); err != nil {
		return nil, err
	}
	return a.kit(ctx, cfg)
}

func (a *app) play(ctx context.Context, kit *parts.Kit, options run.Options) error {
	shown := a.console.Play()
	options.Log, options.Watchers = a.log, append(options.Watchers, shown)
	session := run.New(kit, options)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-a.console.Broken():
			session.Stop("standard output is closed")
		case <-ctx.Done():
		}
	}()

	summary := session.Play(ctx)
	if isUsage(summary.Err) && summary.Moves == 0 {
		return summary.Err
	}
	if err := shown.End(summary); err != nil {
		return err
	}
	return summary.Err
}
