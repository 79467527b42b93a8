// Gridpilot-adb is the plugin with the display that plays on an Android phone or emulator.
package main

import (
	"github.com/gridpilot/gridpilot/plugins/adb"
	"github.com/gridpilot/gridpilot/sdk"
)

func main() { sdk.Serve(adb.Display()) }
