// Gridpilot plays grid games on a screen, through plugins that a YAML file chooses and tunes.
package main

import (
	"os"

	"github.com/gridpilot/gridpilot/host/internal/cli"
)

// version is set by the linker in a release's archives.
var version string

func main() { os.Exit(cli.Main(version)) }
