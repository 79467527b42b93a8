package game

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/autosave"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/report"
	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

func TestSettingsThatCannotWork(t *testing.T) {
	for section, want := range map[string]string{
		"rule: caro":                     "caro",
		"size: 27":                       "out of range",
		"address: 'http://host:80'":      "not an address",
		"{mode: client, address: ':0'}":  "port 0",
		"{mode: server, side: white}":    "the server has black",
		"{mode: server, moves: h8}":      "only a local game",
		"{load: a.sgf, moves: h8}":       "both load and moves",
		"load: missing.sgf":              "missing.sgf",
		"{size: 7, moves: h8}":           "off the board",
		"{mode: screen, player: Human}":  "only a solver",
		"{mode: arena, opponent: human}": "only a solver",
		"clock: 5 minutes":               "such as 5m+3s",
		"{mode: screen, clock: 5m}":      "its own clock",
		"{opening: swap2, moves: h8}":    "both Swap2 and given moves",
		"mode: review":                   "no game to review",
		"{mode: arena, games: 0}":        "an arena plays",
	} {
		if err := sdk.DecodeSettings(New(), section, t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", section, err, want)
		}
	}
}

func TestJudge(t *testing.T) {
	pos, _ := sdk.ParsePosition("rule: renju\nside: black\nXXX.XX\n......\n......\n......\n......")
	for want, cells := range map[string][]sdk.Cell{
		"taken": {{}}, "off the board": {{X: 6}}, "an overline": {{X: 3}}, "one cell, not 2": {{Y: 1}, {Y: 2}}, "one cell, not 0": {},
	} {
		if err := New().Judge(pos, []sdk.Move{{Cells: cells}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v, want %q", cells, err, want)
		}
	}
	if New().Judge(pos, nil) == nil || New().Judge(pos, []sdk.Move{{Cells: []sdk.Cell{{Y: 1}}}}) != nil {
		t.Error("it took no move, or refused a legal one")
	}
}

func run(t *testing.T, host *sdktest.Host, section string) (report.Details, error) {
	t.Helper()
	g := New()
	if err := sdk.DecodeSettings(g, section, "."); err != nil {
		t.Fatal(err)
	}
	host.Installed, host.Referee = []sdk.Solver{classic.Part}, g
	_, err := g.Run(t.Context(), host)
	var details report.Details
	if err := json.Unmarshal(host.Record().Details, &details); err != nil {
		t.Fatal(err)
	}
	return details, err
}

func TestARestartedPluginCarriesOn(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	const section = "{player: solver, size: 7, games: 3}"
	whole, err := run(t, &sdktest.Host{}, section)
	if err != nil || len(whole.Games) != 3 {
		t.Fatalf("%d games: %v", len(whole.Games), err)
	}
	first := len(whole.Games[0].Moves)
	for _, moves := range []int{3, first, first + 4} {
		crashed := &sdktest.Host{MaxMoves: moves}
		if _, err := run(t, crashed, section); !errors.Is(err, sdktest.ErrLimit) {
			t.Fatal(err)
		}
		got, err := run(t, &sdktest.Host{General: sdk.Setup{Restarts: 1, Details: crashed.Record().Details}}, section)
		if err != nil || !reflect.DeepEqual(got.Games, whole.Games) {
			t.Errorf("after a restart at move %d the games are %v, not %v: %v", moves, got.Games, whole.Games, err)
		}
	}
}

func TestTheComputerPausesForAPersonOrWhenTold(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	for section, think := range map[string]*sdk.Span{"side: white": nil, "player: solver": {Min: 300 * time.Millisecond, Max: time.Second}} {
		began := time.Now()
		_, err := run(t, &sdktest.Host{General: sdk.Setup{Think: think}, MaxMoves: 1}, section)
		if took := time.Since(began); !errors.Is(err, sdktest.ErrLimit) || took < 300*time.Millisecond {
			t.Errorf("%s: it moved after %v: %v", section, took, err)
		}
	}
}

func TestAnAutosaveThatLoadNamesIsNotPruned(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	playOneMove := func(section string) string {
		details, err := run(t, &sdktest.Host{MaxMoves: 1}, section)
		if !errors.Is(err, sdktest.ErrLimit) {
			t.Fatal(err)
		}
		return details.Autosave
	}
	named := filepath.Join(playOneMove("player: solver"), "game-0001.sgf")
	playOneMove("{player: solver, load: '" + named + "'}")
	for range autosave.MaxMatches + 1 {
		playOneMove("player: solver")
	}
	if _, err := os.Stat(named); err != nil {
		t.Error(err)
	}
}
