package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/plugin/remote"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/desktop"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [CONFIG]",
		Short: "Check the desktop and the plugins",
		Long:  "Checks all that a run needs of the desktop, and starts each plugin. It clicks and types nothing.\nA config adds its plugin_dirs and its stop key.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := a.optionalConfig(args)
			if err != nil {
				return err
			}
			all, broken, err := a.installed(cmd.Context(), args)
			if err != nil {
				return err
			}
			return a.printFindings(append(desktop.Diagnose(cmd.Context(), string(cfg.Stop.Key)), pluginFindings(all, broken)...))
		},
	}
}

func pluginFindings(all []remote.Part, broken []error) []desktop.Finding {
	var findings []desktop.Finding
	var binaries []string
	for _, part := range all {
		if path := part.Binary.Path; path != "" && !slices.Contains(binaries, path) {
			binaries = append(binaries, path)
			findings = append(findings, desktop.Finding{Name: "plugin", OK: true, Detail: path})
		}
	}
	for _, err := range broken {
		findings = append(findings, desktop.Finding{Name: "plugin", Detail: err.Error(), Hint: problem.From(err).Hint})
	}
	if !slices.ContainsFunc(all, func(p remote.Part) bool { return p.Role == remote.Game }) {
		findings = append(findings, desktop.Finding{Name: "games", Detail: "no game is installed", Hint: "put gridpilot-match3 and gridpilot-gomoku beside gridpilot"})
	}
	return findings
}

func (a *app) printFindings(findings []desktop.Finding) error {
	var failed []string
	for _, f := range findings {
		verdict := "ok"
		if !f.OK {
			verdict, failed = "FAIL", append(failed, f.Name)
		}
		if a.json {
			if err := a.console.Object(f); err != nil {
				return err
			}
			continue
		}
		a.console.Printf("%-4s %-9s %s", verdict, f.Name, f.Detail)
		if f.Hint != "" {
			a.console.Printf("     hint: %s", f.Hint)
		}
	}
	if len(failed) > 0 {
		return fmt.Errorf("these checks failed: %s", strings.Join(failed, ", "))
	}
	return nil
}
