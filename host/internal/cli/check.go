package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/board"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
)

func (a *app) checkCommand() *cobra.Command {
	return a.withConfig(&cobra.Command{
		Use:   "check CONFIG",
		Short: "Validate a config, plugin sections too, with no desktop",
	}, func(ctx context.Context, loader *plugin.Loader) error {
		if _, err := loader.Check(ctx); err != nil {
			return err
		}
		if _, err := board.Load(loader.Config); err != nil {
			return err
		}
		if _, err := board.LoadButtons(loader.Config); err != nil {
			return err
		}
		if a.json {
			return a.console.Object(map[string]any{"ok": true, "game": loader.Game.Name})
		}
		a.console.Printf("%s: ok", loader.Config.Name())
		return nil
	})
}
