package cli

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/calibration"
	"github.com/gridpilot/gridpilot/host/internal/parts"
)

func (a *app) checkCommand() *cobra.Command {
	return a.withConfig(&cobra.Command{
		Use:   "check CONFIG",
		Short: "Validate a config, plugin sections too, with no desktop",
	}, func(ctx context.Context, kit *parts.Kit) error {
		if _, err := kit.Check(ctx); err != nil {
			return err
		}
		if _, err := calibration.Load(kit.Config); err != nil {
			return err
		}
		if a.json {
			return a.console.Object(map[string]any{"ok": true, "game": kit.Game.Name})
		}
		a.console.Printf("%s: ok", kit.Config.Name())
		return nil
	})
}
