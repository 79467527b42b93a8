package minesweeper

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/gridpilot/gridpilot/sdk"
	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

var games = flag.Int("games", 0, "games on each field, to measure the solvers")

// TestFigures holds the arena's contests in one process, which takes a fraction of the time.
func TestFigures(t *testing.T) {
	if *games == 0 {
		t.Skip("-games measures the solvers")
	}
	for field, section := range map[string]string{
		"beginner":     "arena: {games: %d, cols: 9, rows: 9}",
		"intermediate": "arena: {games: %d, cols: 16, rows: 16}",
		"expert":       "arena: {games: %d}",
		"opening":      "arena: {games: %d}\nopening: true",
	} {
		for _, part := range Parts() {
			solver, ok := part.(sdk.Solver)
			if !ok {
				continue
			}
			t.Run(field+"/"+solver.Name, func(t *testing.T) {
				g := Parts()[0].(sdk.Game).New()
				host := &sdktest.Host{General: sdk.Setup{Seed: 1}, Installed: []sdk.Solver{solver}}
				err := sdk.DecodeSettings(g, "mode: arena\n"+fmt.Sprintf(section, *games), ".")
				if err == nil {
					_, err = g.Run(t.Context(), host)
				}
				if err != nil {
					t.Fatal(err)
				}
				t.Log(strings.Join(host.Record().Said, "\n"))
			})
		}
	}
}
