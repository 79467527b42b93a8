//go:build unix && !linux

package child

import "os/exec"

// startDoomed has no help from the kernel here. A plugin exits when its Hold call ends, and
// another program when its standard input does.
func startDoomed(cmd *exec.Cmd) error { return cmd.Start() }
