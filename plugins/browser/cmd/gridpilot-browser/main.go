// Gridpilot-browser is the plugin with the display that plays in a tab of Chrome, Chromium or Edge.
package main

import (
	"github.com/gridpilot/gridpilot/plugins/browser"
	"github.com/gridpilot/gridpilot/sdk"
)

func main() { sdk.Serve(browser.Display()) }
