// Gridpilot-match3 is the plugin with the match-3 game, its solvers and the practice display.
package main

import (
	"github.com/gridpilot/gridpilot/plugins/match3"
	"github.com/gridpilot/gridpilot/sdk"
)

func main() { sdk.Serve(match3.Parts()...) }
