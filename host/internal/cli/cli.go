// Package cli is gridpilot's command line: one file for each command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"gopkg.in/natefinch/lumberjack.v2"

	"github.com/gridpilot/gridpilot/host/internal/cli/console"
	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugin"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/repeats"
)

// Exit statuses.
const (
	exitOK     = 0
	exitFailed = 1
	exitUsage  = 2
)

// The log file is moved aside at logSize megabytes, and one older file is kept.
const logSize = 5

// An app is what all commands share.
type app struct {
	json, verbose bool
	sets          []string

	// These are set once the command line is understood.
	console *console.Console
	log     *slog.Logger
	repeats repeats.Filter
}

// A usageError is a fault of the command line that only a command itself can see.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// Main runs the command line, and returns the exit status.
func Main(version string) int {
	ctx, a := onSignal(), &app{}
	root, help := a.root(version), console.New(os.Stdout, os.Stderr, false)
	root.SetOut(help)
	cmd, err := root.ExecuteContextC(ctx)
	a.repeats.Flush()
	refused := err != nil && a.console == nil // by cobra
	out := cmp.Or(a.console, help)
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = nil
	}
	if err = cmp.Or(out.Err(), help.Err(), err); err == nil {
		return exitOK
	}
	status, hint := exitFailed, problem.From(err).Hint
	if refused {
		status, hint = exitUsage, cmp.Or(hint, `see "`+cmd.CommandPath()+` --help"`)
	} else if isUsage(err) {
		status = exitUsage
	}
	out.Errorf("error: %s\n", strings.TrimSpace(err.Error()))
	if hint != "" {
		out.Errorf("hint: %s\n", hint)
	}
	return status
}

func isUsage(err error) bool {
	return errors.Is(err, problem.ErrConfig) || errors.As(err, new(usageError))
}

// echoTime is how long further signals count as the first. timeout(1), for one, sends its signal
// both to the process and to its group.
const echoTime = time.Second

// onSignal returns a context that ends at a signal to stop. One after echoTime kills the process.
func onSignal() context.Context {
	// Dying of a closed pipe would leave the button down; the console notices one instead.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, cancel := signal.NotifyContext(context.Background(), signals...)
	context.AfterFunc(ctx, func() { time.AfterFunc(echoTime, cancel) })
	return ctx
}

func (a *app) root(version string) *cobra.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := &cobra.Command{
		Use:   "gridpilot",
		Short: "Plays grid games on a screen",
		Long: `Plays grid games on a screen, through plugins that a YAML file chooses and tunes.

Try "gridpilot demo". For a game of your own, write "game: match3" into game.yaml,
show the board, and run "gridpilot calibrate game.yaml" and "gridpilot run game.yaml".`,
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
		PersistentPreRun: func(*cobra.Command, []string) {
			a.console = console.New(os.Stdout, os.Stderr, a.json)
			a.logTo()
		},
	}
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print only JSON on standard output, one object a line")
	root.PersistentFlags().BoolVarP(&a.verbose, "verbose", "v", false, "log in detail")
	root.PersistentFlags().StringArrayVar(&a.sets, "set", nil, "override a key of the config, as `key=value`; may be repeated")
	cobra.EnableCommandSorting = false
	root.AddCommand(a.demoCommand(), a.initCommand(), a.calibrateCommand(), a.readCommand(), a.runCommand(),
		a.replayCommand(), a.checkCommand(), a.solveCommand(), a.pluginsCommand(), a.schemaCommand(), a.doctorCommand())
	return root
}

func (a *app) level() slog.Level {
	if a.verbose {
		return slog.LevelDebug
	}
	return slog.LevelInfo
}

// logTo makes the log go to the console and to further handlers. Unless it is verbose, it holds back repeats.
func (a *app) logTo(others ...slog.Handler) {
	var handler slog.Handler = slog.NewMultiHandler(append(others, a.console.LogHandler(a.level()))...)
	if !a.verbose {
		handler = a.repeats.Handler(handler)
	}
	a.log = slog.New(handler)
}

// withConfig completes a command whose one argument is a config.
func (a *app) withConfig(cmd *cobra.Command, do func(context.Context, *plugin.Loader) error) *cobra.Command {
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return errors.New(cmd.Name() + " needs the path of a config")
		}
		return cobra.ExactArgs(1)(cmd, args)
	}
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		cfg, err := config.Load(args[0], a.sets)
		if err != nil {
			return err
		}
		if err := a.openLog(cfg); err != nil {
			return err
		}
		loader, err := plugin.Load(cmd.Context(), cfg, a.log)
		if err != nil {
			return err
		}
		defer loader.Close()
		return do(cmd.Context(), loader)
	}
	return cmd
}

// openLog makes the log also go to the file that the config names, if it names one.
func (a *app) openLog(cfg *config.Config) error {
	if cfg.Log == "" {
		return nil
	}
	file := &lumberjack.Logger{Filename: string(cfg.Log), MaxSize: logSize, MaxBackups: 1}
	err := checkOutput(file.Filename, "text/plain", cfg)
	if err == nil {
		_, err = file.Write(nil)
	}
	if err != nil {
		return cfg.Fault(problem.Under("log", err))
	}
	a.logTo(slog.NewTextHandler(file, &slog.HandlerOptions{Level: a.level()}))
	return nil
}

// optionalConfig loads the config that args name, or else one of only defaults and overrides.
func (a *app) optionalConfig(args []string) (*config.Config, error) {
	if len(args) > 0 {
		return config.Load(args[0], a.sets)
	}
	return config.LoadText("defaults", []byte("game: none"), a.sets)
}
