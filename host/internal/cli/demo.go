package cli

import (
	"context"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk"
)

func (a *app) demoCommand() *cobra.Command {
	p := &player{app: a}
	return p.addFlags(&cobra.Command{
		Use:   "demo [GAME]",
		Short: "Play a short game with no config and no desktop",
		Long:  `Plays the demo of GAME, by default match3. "gridpilot plugins" lists the games.`,
		Args:  cobra.MaximumNArgs(1),

		ValidArgsFunction: a.completeDemo,
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := os.MkdirTemp("", "gridpilot-demo")
			if err != nil {
				return err
			}
			defer os.RemoveAll(folder)
			loader, err := a.demoLoader(cmd.Context(), append(args, "match3")[0], folder)
			if err != nil && len(args) > 0 {
				return p.record.explain(err)
			} else if err != nil {
				return err
			}
			defer loader.Close()
			return p.play(cmd.Context(), loader)
		},
	})
}

// completeDemo offers the shell the installed games that have a demo.
func (a *app) completeDemo(cmd *cobra.Command, args []string, _ string) (games []cobra.Completion, _ cobra.ShellCompDirective) {
	if len(args) == 0 {
		parts, _, _ := a.installed(cmd.Context(), nil) // a failure leaves nothing to offer
		for _, part := range parts {
			if part.Demo != "" {
				games = append(games, cobra.CompletionWithDesc(part.Name, part.About))
			}
		}
	}
	return games, cobra.ShellCompDirectiveNoFileComp
}

// demoLoader finds the game, and then loads the config that the game itself supplies. The files
// that come with that are put in a folder.
func (a *app) demoLoader(ctx context.Context, game, folder string) (*plugin.Loader, error) {
	const name = "demo"
	cfg, err := config.LoadText(name, []byte("game: "+strconv.Quote(game)), a.sets)
	if err != nil {
		return nil, err
	}
	if err := a.openLog(cfg); err != nil {
		return nil, err
	}
	catalog := plugin.Discover(cfg, a.log)
	loader, err := catalog.Load(ctx, cfg)
	if err != nil {
		return nil, err
	}
	if loader.Game.Demo == "" {
		return nil, usageError{problem.New(`write a config, and use "gridpilot run"`, "the game %s has no demo", loader.Game.Name)}
	}
	if cfg, err = config.LoadText(name, []byte(loader.Game.Demo), a.sets); err != nil {
		return nil, err
	}
	paths := map[*sdk.Path]string{&cfg.Looks: "looks"}
	for i := range cfg.Buttons {
		paths[&cfg.Buttons[i].Picture] = "buttons"
	}
	for path, key := range paths {
		name := filepath.Base(string(*path))
		if data, ok := loader.Game.DemoFiles[name]; ok && cfg.OverriddenBy(key) == "" {
			*path = sdk.Path(filepath.Join(folder, name))
			if err := os.WriteFile(string(*path), data, 0o600); err != nil {
				return nil, err
			}
		}
	}
	return catalog.Load(ctx, cfg)
}
