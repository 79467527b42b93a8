// Command gridpilot-gomoku is the plugin that offers gomoku and its solvers to gridpilot.
package main

import (
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/classic"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/game"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/pbrain"
	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/search"
	"github.com/gridpilot/gridpilot/sdk"
)

func main() {
	sdk.Serve(game.Part, search.Part, classic.Part, pbrain.Part)
}
