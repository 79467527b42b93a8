// Package game is gomoku as the host sees it: its settings, its referee, and the choice of mode.
package game

import (
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"log/slog"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/peer"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/review"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/screen"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/session"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/web"
	"github.com/gridpilot/gridpilot/plugins/gomoku/rules"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/page"
)

//go:embed demo.yaml
var demo string

// Part is the game as a plugin offers it.
var Part = sdk.Game{
	Name:    "gomoku",
	About:   "five in a row: in a page, over TCP, or on another program's board",
	Solver:  search.Part.Name,
	Standby: classic.Part.Name,
	Looks:   sdk.Looks{MinSide: rules.MinSize, MaxSide: rules.MaxSize, MinKinds: 3, MaxKinds: 3, Empty: true, Policy: sdk.PlacedPieces()},
	Demo:    demo,
	New:     func() sdk.Player { return New() },
}

// Run plays in the mode of the settings.
func (g *Game) Run(ctx context.Context, host sdk.Host) (sdk.Outcome, error) {
	if g.mode() == match.Arena {
		return g.Arena.Run(ctx, host, g.contest())
	}
	store, err := autosave.Default()
	if err != nil {
		slog.Warn("games will not be autosaved", "error", err)
	}
	if g.Load != "" {
		if err := autosave.Keep(string(g.Load)); err != nil {
			slog.Warn("the loaded record cannot be exempted from pruning", "error", err)
		}
	}
	switch g.mode() {
	case match.Review:
		return review.InTerminal(ctx, host, *g.loaded, store)
	case match.Screen:
		return screen.Run(ctx, host, screen.Config{
			Solver: hostSection(g.player()), Rule: g.terms.Rule, Side: g.side, Games: *cmp.Or(g.Games, new(1)), Store: store,
		})
	}
	s := session.New(host, session.Config{
		Spec:   match.Spec{Mode: g.mode(), Terms: g.terms, Side: g.side, Address: g.Address, Secret: g.Secret},
		Player: g.player(), Opponent: g.Opponent, Opening: g.loaded, Games: g.Games,
		Levels:      map[string][]string{search.Part.Name: search.Levels()},
		ResumeLocal: *cmp.Or(g.Resume, new(false)),
		Link:        peer.Options{Grace: g.Grace, Timeout: g.Timeout, Resume: *cmp.Or(g.Resume, new(true)), Store: store},
	})
	ln, err := host.Listen(ctx, fmt.Sprintf("127.0.0.1:%d", g.Page))
	if err != nil {
		return sdk.Outcome{}, &sdk.Error{Message: "cannot serve the page: " + err.Error(), Hint: "set gomoku.page_port to 0, for any free port"}
	}
	url, server := page.Serve(ln, web.Handler(s))
	defer func() {
		// An open page gets the last state before its connection goes.
		flush, cancel := context.WithTimeout(context.WithoutCancel(ctx), 500*time.Millisecond)
		defer cancel()
		if server.Shutdown(flush) != nil {
			_ = server.Close() // the run's outcome matters more than this error
		}
	}()
	if err := host.Say(ctx, "the board is at "+url); err != nil {
		return sdk.Outcome{}, err
	}
	return s.Run(ctx)
}
