// Command gridpilot-minesweeper is the minesweeper plugin. gridpilot starts it.
package main

import (
	"github.com/gridpilot/gridpilot/plugins/minesweeper"
	"github.com/gridpilot/gridpilot/sdk"
)

func main() { sdk.Serve(minesweeper.Parts()...) }
