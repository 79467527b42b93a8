//go:build !linux

package xvfb

import (
	"os/exec"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// These let the package compile where [Start] skips the test.

func isolate(*exec.Cmd) {}

func stop(p *testrig.Process) { p.Kill() }
