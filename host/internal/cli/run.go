package cli

import (
	"context"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"

	"github.com/gridpilot/gridpilot/host/internal/cli/console"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/monitor"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/host/internal/record"
	"github.com/gridpilot/gridpilot/host/internal/record/report"
	"github.com/gridpilot/gridpilot/host/internal/session"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/files"
)

// A player is one run of "run" or "demo".
type player struct {
	*app
	options session.Options
	file    monitor.File
	address pageAddress
	record  recordFlags
	// reports says that a run on a screen leaves a report, as a demo does not.
	reports bool
}

func (p *player) addFlags(cmd *cobra.Command) *cobra.Command {
	cmd.Flags().Var(&p.address, "monitor", "serve the monitor page on this loopback `ADDRESS` or port, or turn it \"off\"; by default on any free port")
	p.record.add(cmd)
	check := cmd.Args
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) > 1 {
			return p.record.explain(check(cmd, args))
		}
		return check(cmd, args)
	}
	return cmd
}

func (a *app) runCommand() *cobra.Command {
	p := &player{app: a, reports: true}
	cmd := a.withConfig(&cobra.Command{
		Use:   "run CONFIG",
		Short: "Play",
		Long: `Plays until the game ends, a limit is reached or you stop it. What the config lacks of
the board and the palette is found at the start. Saving the config during the run swaps the
solver, its weights and the delays. The monitor page, whose address is printed, shows the run.
A run on a screen leaves a report, an HTML file whose path is printed too.`,
	}, func(ctx context.Context, loader *plugin.Loader) error {
		if data, err := files.DataDir(); err == nil { // a user without a home still gets to play
			p.options.MemoryDir = filepath.Join(data, "memory")
		}
		p.file.Load = func() (*config.Config, error) { return config.Load(loader.Config.Name(), a.sets) }
		p.options.Reload = func(ctx context.Context) (*plugin.Loader, error) {
			cfg, err := p.file.Load()
			if err != nil {
				return nil, err
			}
			return plugin.Load(ctx, cfg, a.log)
		}
		return p.play(ctx, loader)
	})
	cmd.Flags().BoolVar(&p.options.DryRun, "dry-run", false, "show the moves, but click nothing")
	return p.addFlags(cmd)
}

func (p *player) play(ctx context.Context, loader *plugin.Loader) error {
	p.options.Log = p.log
	run, shown := session.New(loader, p.options), p.console.Play()
	opening := &preamble{console: p.console}
	run.AddWatcher(opening)
	run.AddWatcher(shown)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var watched *monitor.Monitor
	if p.address != pageOff {
		watched = monitor.New()
		line, stop, err := p.address.serve(ctx, watched.Handler(run, p.file))
		if err != nil {
			return err
		}
		defer stop()
		opening.lines = append(opening.lines, line)
		run.AddWatcher(watched)
	}
	cfg := loader.Config
	kept, dir, err := p.startRecorder(p.record, record.Header{
		Game: loader.Game.Name, Seed: run.Seed(), Rows: cfg.Board.Rows, Cols: cfg.Board.Cols, Kinds: len(cfg.Palette),
	})
	if err != nil {
		return err
	}
	run.AddWatcher(kept)
	if dir != "" {
		opening.lines = append(opening.lines, "recording: "+dir)
	}
	reporter := record.NewReporter(record.ReportOptions{
		Run:   report.Run{Config: filepath.Base(cfg.Name()), Game: loader.Game.Name, Seed: run.Seed()},
		Limit: p.record.megabytes * 1e6, Log: p.log,
		OnBegin: func(path string) { p.console.Printf("report: %s", path) },
		Say:     func(text string) { shown.Watch(session.Said{Text: text}) },
	})
	if p.reports {
		run.AddWatcher(reporter)
	}
	go func() {
		select {
		case <-p.console.Broken():
			run.Stop("standard output is closed")
		case <-ctx.Done():
		}
	}()
	go watchSuspend(ctx, run)

	summary := run.Play(ctx)
	if watched != nil {
		defer p.endPage(ctx, watched, summary)()
	}
	if isUsage(summary.Err) && summary.Moves == 0 {
		p.closeRecorder(kept, nil)
		reporter.Close(nil)
		return summary.Err
	}
	if p.reports {
		summary.Report = reporter.Close(&summary)
	}
	p.repeats.Flush()
	p.closeRecorder(kept, &summary)
	if err := shown.End(summary); err != nil {
		return err
	}
	return summary.Err
}

// endPage tells the monitor page that the run has ended. If it has ended by itself during a
// calibration, that is left to finish, which first waits for the draft to be saved.
func (p *player) endPage(ctx context.Context, page *monitor.Monitor, summary session.Summary) (finish func()) {
	if summary.End == sdk.Stopped || !page.Unsaved() {
		page.End(summary)
		return func() {}
	}
	page.Watch(session.Said{Text: "The run has ended. Its calibration can still be saved."})
	return func() {
		p.console.Errorf("The calibration on the monitor page is not saved. Save it there, or press Ctrl-C to drop it.\n")
		page.AwaitSave(ctx)
		page.End(summary)
	}
}

// A preamble is printed at the first event of a run, so that a bad config gets only its error.
type preamble struct {
	console *console.Console
	lines   []string
	once    sync.Once
}

func (p *preamble) Watch(session.Event) {
	p.once.Do(func() {
		for _, line := range p.lines {
			p.console.Printf("%s", line)
		}
	})
}
