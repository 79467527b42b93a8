// Package adb is the display that plays on an Android phone or emulator, through the user's own
// adb program. It installs nothing on the device: frames come from "screencap", and touches and
// keys go to "input".
package adb

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/sdk"
)

// commandTime is how long adb may take. The host allows a call 10 s, and a failure takes two commands.
const commandTime = 4500 * time.Millisecond

// Display returns the part.
func Display() sdk.Display {
	return sdk.Display{
		Name:  "adb",
		About: "an Android phone or emulator, through adb",
		New:   func() sdk.Screen { return &screen{} },
		// It lists no devices, since that would leave adb's server running.
		Probe: func(context.Context) (string, error) { return findProgram("") },
	}
}

type settings struct {
	Device  string `yaml:"device" doc:"The serial number that \"adb devices\" shows. It is needed if there are several."`
	Program string `yaml:"program" doc:"The path of adb, if it is neither on PATH nor under ANDROID_HOME."`
}

func findProgram(named string) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", &sdk.Error{Key: "program", Message: fmt.Sprintf("%q is no program that can be run", named), Hint: "give the whole path of adb"}
		}
		return path, nil
	}
	path, err := exec.LookPath("adb")
	if home := os.Getenv("ANDROID_HOME"); err != nil && home != "" {
		path, err = exec.LookPath(filepath.Join(home, "platform-tools", "adb"))
	}
	if err != nil {
		return "", &sdk.Error{Message: "adb was not found", Hint: "install Android's platform tools, or give its path as display.program"}
	}
	return path, nil
}

// run runs adb with an input, and returns its standard output. If it fails, the error is what it said.
func run(ctx context.Context, limit time.Duration, input, program string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, time.Second/4 // a server that it starts may hold them open
	switch err := cmd.Run(); {
	case err == nil || errors.Is(err, exec.ErrWaitDelay):
		return stdout.Bytes(), nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("adb gave no answer within %v", limit)
	default:
		return nil, fmt.Errorf("%.300s", cmp.Or(strings.Join(strings.Fields(stderr.String()), " "), "adb failed: "+err.Error()))
	}
}
