// Gridpilot-virtual is the plugin with the display that gives a game an X server of its own.
package main

import (
	"github.com/gridpilot/gridpilot/plugins/virtual"
	"github.com/gridpilot/gridpilot/sdk"
)

func main() { sdk.Serve(virtual.Display()) }
