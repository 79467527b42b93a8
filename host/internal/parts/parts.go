// Package parts joins a config to the installed plugins: it finds the part that a section
// names, hands it its settings, and says where in the file a complaint belongs.
package parts

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugins"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Kit is a config with its game found. It does not change.
type Kit struct {
	Config *config.Config
	Game   plugins.Part

	catalog *plugins.Catalog
	log     *slog.Logger
}

// Discover lists the plugins that a config can use.
func Discover(cfg *config.Config, log *slog.Logger) *plugins.Catalog {
	return plugins.Discover(wire.Map(cfg.PluginDirs, func(p sdk.Path) string { return string(p) }), log)
}

// New finds the config's game.
func New(ctx context.Context, cfg *config.Config, log *slog.Logger) (*Kit, error) {
	for i, dir := range cfg.PluginDirs {
		if _, err := os.ReadDir(string(dir)); err != nil {
			return nil, cfg.Fault(problem.Under(problem.Item("plugin_dirs", i), problem.New("a path counts from the config's folder", "%v", err)))
		}
	}
	k := &Kit{Config: cfg, catalog: Discover(cfg, log), log: log}
	var err error
	if k.Game, err = k.find(ctx, plugins.Game, cfg.Game, ""); err != nil {
		return nil, err
	}
	if err := k.checkExtraKeys(ctx); err != nil {
		return nil, err
	}
	return k, cfg.Suits(k.Game.Name, k.Game.Looks)
}

// find returns the part that a section chooses. fallback is its name if the section has none.
func (k *Kit) find(ctx context.Context, role plugins.Role, s config.Section, fallback string) (plugins.Part, error) {
	name := s.Use
	if s.Path == "" {
		name = cmp.Or(name, fallback)
	}
	builtins := Builtins()
	if i := slices.IndexFunc(builtins, func(p plugins.Part) bool { return p.Role == role && p.Name == name }); i >= 0 {
		return builtins[i], nil
	}
	if s.Path != "" {
		return k.findAtPath(ctx, role, s)
	}
	// A game at a path of its own may bring solvers and displays with it.
	if k.Config.Game.Path != "" && role != plugins.Game {
		own := k.Config.Game
		own.Use = name
		if part, err := k.findAtPath(ctx, role, own); err == nil {
			part.Binary.Args = slices.Concat(part.Binary.Args, s.Args)
			return part, nil
		}
	}
	part, found, err := k.catalog.Find(ctx, role, k.Game.Name, name)
	if err != nil || found {
		part.Binary.Args, part.Binary.Dir = s.Args, k.Config.Dir()
		return part, err
	}
	all, broken := k.catalog.All(ctx)
	for _, err := range broken {
		k.log.Warn(err.Error())
	}
	hint := problem.Suggest(name, k.names(append(all, builtins...), role))
	if !strings.HasPrefix(hint, "did") {
		hint = strings.TrimPrefix(hint+"; or put gridpilot-"+name+" beside gridpilot, on PATH or in plugin_dirs", "; or ")
	}
	if role == plugins.Solver {
		return part, s.Fault(problem.Under(s.NameKey(), problem.New(hint, "no plugin offers a solver %q for %s", name, k.Game.Name)))
	}
	return part, s.Fault(problem.Under(s.NameKey(), problem.New(hint, "no plugin offers a %s %q", role, name)))
}

// fitting returns the parts that this kit can use in a role.
func (k *Kit) fitting(all []plugins.Part, role plugins.Role) []plugins.Part {
	return slices.DeleteFunc(slices.Clone(all), func(p plugins.Part) bool {
		return p.Role != role || p.Game != "" && p.Game != k.Game.Name
	})
}

func (k *Kit) names(all []plugins.Part, role plugins.Role) []string {
	return wire.Map(k.fitting(all, role), func(p plugins.Part) string { return p.Name })
}

func (k *Kit) findAtPath(ctx context.Context, role plugins.Role, s config.Section) (plugins.Part, error) {
	binary, err := k.program(s)
	if err != nil {
		return plugins.Part{}, err
	}
	process, err := plugins.Launch(ctx, binary, k.log)
	if err != nil {
		return plugins.Part{}, err
	}
	process.Kill()
	offered, names := k.fitting(process.Parts(), role), k.names(process.Parts(), role)
	switch i := slices.Index(names, s.Use); {
	case i >= 0:
		return offered[i], nil
	case len(offered) == 0:
		return plugins.Part{}, s.Fault(problem.Under("path", problem.New(`"gridpilot plugins" lists what there is`, "%s offers no %s that fits this config", binary.Path, role)))
	case s.Use != "":
		return plugins.Part{}, s.Fault(problem.Under("use", problem.New(problem.Suggest(s.Use, names), "%s offers no %s %q", binary.Path, role, s.Use)))
	case len(offered) > 1:
		return plugins.Part{}, s.Fault(problem.Under("path", problem.New("add use: with one of "+strings.Join(names, ", "), "%s offers several", binary.Path)))
	}
	return offered[0], nil
}

// program resolves a section's path from the config's folder, or a bare name on PATH.
func (k *Kit) program(s config.Section) (plugins.Binary, error) {
	local, err := s.File()
	if err != nil {
		return plugins.Binary{}, err
	}
	path, err := exec.LookPath(local)
	if err != nil && filepath.Base(s.Path) == s.Path {
		if onPath, pathErr := exec.LookPath(s.Path); pathErr == nil {
			path, err = onPath, nil
		}
	}
	switch {
	case errors.Is(err, os.ErrNotExist) || errors.Is(err, exec.ErrNotFound):
		err = problem.New("a path counts from the config's folder", "%s does not exist", local)
	case err != nil:
		err = problem.New("make it executable, or name its interpreter and put the script in args", "%s cannot be run: %v", local, errors.Unwrap(err))
	default:
		return plugins.Binary{Path: path, Args: s.Args, Dir: k.Config.Dir()}, nil
	}
	return plugins.Binary{}, s.Fault(problem.Under("path", err))
}

// open starts a process for a part, and has it decode the section.
func (k *Kit) open(ctx context.Context, part plugins.Part, s config.Section) (*plugins.Process, plugins.Opened, error) {
	s, yaml, err := s.Settings(part.Schema)
	if err != nil {
		return nil, plugins.Opened{}, err
	}
	process, err := plugins.Launch(ctx, part.Binary, k.log)
	if err != nil {
		return nil, plugins.Opened{}, err
	}
	opened, err := process.Open(ctx, part, yaml, k.Config.Dir())
	if err != nil {
		process.Kill()
		if errors.As(err, new(*problem.Error)) {
			err = s.Fault(err)
		}
		return nil, plugins.Opened{}, err
	}
	return process, opened, nil
}

// blame words the error of a part that is in use: at its key if it names one, else after its name.
func blame(err error, who string, s config.Section) error {
	p, isOwn := errors.AsType[*problem.Error](err)
	switch {
	case !isOwn || strings.HasPrefix(p.Message, who):
		return err
	case p.Key != "":
		return s.Fault(p)
	}
	return problem.New(p.Hint, "%s: %s", who, p.Message)
}
