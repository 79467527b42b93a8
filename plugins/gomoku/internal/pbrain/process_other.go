//go:build !linux

package pbrain

import "os/exec"

// dieWithParent leaves it to the host, which ends a plugin's children along with the plugin.
func dieWithParent(*exec.Cmd) {}
