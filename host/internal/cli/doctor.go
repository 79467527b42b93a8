package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/display"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/plugin/remote"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/sdk/desktop"
)

// A finding is the outcome of one check.
type finding struct {
	desktop.Finding
	// Optional says that it is of a display which no config has asked for, and so fails nothing.
	Optional bool `json:"optional,omitempty"`
}

func newFinding(name, detail string, err error) finding {
	if err != nil {
		return finding{Finding: desktop.Finding{Name: name, Detail: err.Error(), Hint: problem.From(err).Hint}}
	}
	return finding{Finding: desktop.Finding{Name: name, OK: true, Detail: detail}}
}

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "doctor [CONFIG]",
		Short: "Check the displays and the plugins",
		Long: `Checks all that a run needs of the desktop, looks for the programs that other displays need, and
starts each plugin. It clicks and types nothing. A config adds its plugin_dirs and its stop key. If it
names another display, that is opened and checked in place of the desktop.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			cfg, err := a.optionalConfig(args)
			if err != nil {
				return err
			}
			catalog := plugin.Discover(cfg, a.log)
			defer catalog.Close()
			all, broken := catalog.All(ctx)
			var findings []finding
			if chosen := cfg.Display; len(args) > 0 && chosen.Use != "desktop" && chosen.Use+chosen.Path != "" {
				findings = displayFindings(ctx, catalog, cfg)
			} else {
				for _, f := range desktop.Diagnose(ctx, string(cfg.Stop.Key)) {
					findings = append(findings, finding{Finding: f})
				}
				findings = append(findings, probeFindings(ctx, catalog, all)...)
			}
			return cmp.Or(ctx.Err(), a.printFindings(append(findings, pluginFindings(all, broken)...)))
		},
	}
}

// displayFindings opens the config's display, and tries what a run needs of it.
func displayFindings(ctx context.Context, catalog *plugin.Catalog, cfg *config.Config) []finding {
	name, began := cmp.Or(cfg.Display.Use, "display"), time.Now()
	var screen display.Screen
	loader, err := catalog.Load(ctx, cfg)
	if err == nil {
		screen, err = loader.OpenDisplay(ctx, cfg.RunSeed())
	}
	opened := newFinding(name, fmt.Sprintf("opened in %.1f s", time.Since(began).Seconds()), err)
	if err != nil {
		return []finding{opened}
	}
	defer screen.Close()

	bounds, err := screen.Bounds(ctx)
	began = time.Now()
	if err == nil {
		_, err = screen.Capture(ctx, bounds)
	}
	captured := newFinding("capture", fmt.Sprintf("%d×%d takes %.1f ms", bounds.Dx(), bounds.Dy(), time.Since(began).Seconds()*1000), err)

	windows, err := screen.Windows(ctx)
	var titles []string
	for _, w := range windows {
		if w.Title != "" {
			titles = append(titles, fmt.Sprintf("%.60q", w.Title))
		}
	}
	return []finding{opened, captured, newFinding("windows", cmp.Or(strings.Join(titles, ", "), "none with a title"), err)}
}

// probeFindings says for each display that can tell whether this machine has what it needs.
func probeFindings(ctx context.Context, catalog *plugin.Catalog, all []remote.Part) (findings []finding) {
	for _, part := range all {
		if part.Role != remote.Display {
			continue
		}
		if found, err := catalog.Probe(ctx, part); !errors.Is(err, errors.ErrUnsupported) {
			f := newFinding(part.Name, found, err)
			f.Optional = true
			findings = append(findings, f)
		}
	}
	return findings
}

func pluginFindings(all []remote.Part, broken []error) (findings []finding) {
	var binaries []string
	for _, part := range all {
		if path := part.Binary.Path; path != "" && !slices.Contains(binaries, path) {
			binaries = append(binaries, path)
			findings = append(findings, newFinding("plugin", path, nil))
		}
	}
	for _, err := range broken {
		findings = append(findings, newFinding("plugin", "", err))
	}
	if !slices.ContainsFunc(all, func(p remote.Part) bool { return p.Role == remote.Game }) {
		findings = append(findings, newFinding("games", "", problem.New("put the gridpilot-* plugins, such as gridpilot-match3, beside gridpilot", "no game is installed")))
	}
	return findings
}

func (a *app) printFindings(findings []finding) error {
	var failed []string
	for _, f := range findings {
		verdict := "ok"
		if !f.OK && f.Optional {
			verdict = "no"
		} else if !f.OK {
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
