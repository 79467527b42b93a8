// Package virtual is the display that runs a game on a private X server, on Linux.
//
// A screen keeps a server alive, and the game on it. Package desktop then drives that server as it
// would the user's own. Every program started here stays in the plugin's process group, which ends
// with the host.
package virtual

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gridpilot/gridpilot/sdk"
)

// Display returns the part.
func Display() sdk.Display {
	return sdk.Display{
		Name:  "virtual",
		About: "a private X server with the game on it, which leaves your mouse free",
		New:   func() sdk.Screen { return &screen{Settings: settings{Width: 1280, Height: 900}} },
		Probe: func(context.Context) (string, error) { return findXvfb() },
	}
}

type settings struct {
	Launch []string `yaml:"launch" doc:"The game's program, and then its arguments."`
	Width  int      `yaml:"width" min:"200" max:"7680" doc:"The width of the screen, in pixels."`
	Height int      `yaml:"height" min:"200" max:"4320" doc:"The height of the screen, in pixels."`
}

// Validate implements [sdk.Validator].
func (s *screen) Validate() error {
	if len(s.Settings.Launch) == 0 || strings.TrimSpace(s.Settings.Launch[0]) == "" {
		return &sdk.Error{Key: "launch", Message: "is needed", Hint: "name the game's program, as in launch: [kdiamond]"}
	}
	return nil
}

func findXvfb() (string, error) {
	if runtime.GOOS != "linux" {
		return "", &sdk.Error{Message: "the virtual display needs Linux", Hint: "use the desktop, or the browser display"}
	}
	path, err := exec.LookPath("Xvfb")
	if err != nil {
		return "", &sdk.Error{Message: "Xvfb is not installed", Hint: "install the package xvfb, xorg-x11-server-Xvfb or xorg-server-xvfb"}
	}
	return path, nil
}

// findGame also looks where Debian puts games, which is not on every PATH.
func findGame(name string) (string, error) {
	for _, candidate := range []string{name, filepath.Join("/usr/games", name)} {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	hint := "install it, or give its path, which counts from the config's folder"
	if words := strings.Fields(name); len(words) > 1 {
		hint = "make each argument an item of its own: [" + strings.Join(words, ", ") + "]"
	}
	return "", &sdk.Error{Key: "launch", Message: fmt.Sprintf("%.100q is no program that can be run", name), Hint: hint}
}
