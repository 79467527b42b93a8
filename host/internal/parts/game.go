package parts

import (
	"context"
	"strings"

	"github.com/gridpilot/gridpilot/host/internal/config"
	"github.com/gridpilot/gridpilot/host/internal/plugins"
	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

// A Game is an opened game.
type Game struct {
	*plugins.Process
	Plan plugins.Opened

	name    string
	section config.Section
}

// OpenGame starts a process for the game, and hands it its settings.
func (k *Kit) OpenGame(ctx context.Context) (*Game, error) {
	section := k.Config.GameSettings(k.Game.Name)
	process, plan, err := k.open(ctx, k.Game, section)
	if err != nil {
		return nil, err
	}
	return &Game{Process: process, Plan: plan, name: k.Game.Name, section: section}, nil
}

// Blame words an error of the game's own for the user.
func (g *Game) Blame(err error) error { return blame(err, g.name, g.section) }

// Section returns the solver section that the game asks for.
func (k *Kit) Section(asked *pb.Section) (config.Section, error) {
	key := asked.GetKey()
	if key != "" {
		key = problem.Join(k.Game.Name, key)
	}
	return k.Config.SolverAt(key, asked.GetName(), asked.GetSet())
}

// checkExtraKeys allows the sections of other installed games, so that one file can serve several.
func (k *Kit) checkExtraKeys(ctx context.Context) error {
	for _, key := range k.Config.Extra() {
		if strings.EqualFold(key, k.Game.Name) {
			continue
		}
		other, isGame, err := k.catalog.Find(ctx, plugins.Game, "", strings.ToLower(key))
		if err != nil {
			return err
		}
		if !isGame {
			unknown := settings.Unknown(key, key, append(config.Schema().TopKeys(), k.Game.Name))
			if _, ok := k.Game.Schema.Properties[strings.ToLower(key)]; ok {
				unknown.Hint = "it belongs in the game's own section: " + k.Game.Name + ": {" + key + ": …}"
			}
			return k.Config.Fault(unknown)
		}
		process, _, err := k.open(ctx, other, k.Config.GameSettings(other.Name))
		if err != nil {
			return err
		}
		process.Kill()
	}
	return nil
}

// Check has every part that the config names validate its settings, and returns the game's
// plan. It starts no part and opens no display.
func (k *Kit) Check(ctx context.Context) (plugins.Opened, error) {
	game, err := k.OpenGame(ctx)
	if err != nil {
		return plugins.Opened{}, err
	}
	game.Kill()
	if game.Plan.Restart && len(k.Config.Restart) == 0 {
		return game.Plan, game.section.Fault(problem.New(
			"say how a new game is started, as in restart: [{key: ctrl+n}]", "these settings restart the game, but the config has no restart steps"))
	}
	sections := game.Plan.Solvers
	if own := k.Config.Solver; k.Game.Solver != "" || own.Use != "" || own.Path != "" {
		sections = append([]*pb.Section{{}}, sections...)
	}
	for _, asked := range sections {
		section, err := k.Section(asked)
		if err != nil {
			return game.Plan, err
		}
		solver, err := k.openSolver(ctx, section)
		if err != nil {
			return game.Plan, err
		}
		solver.Close(ctx)
	}
	if err := k.checkDisplay(ctx); err != nil {
		return game.Plan, err
	}
	for _, stray := range k.Config.StrayVariables() {
		k.log.Warn(stray.Message, "hint", stray.Hint)
	}
	return game.Plan, nil
}
