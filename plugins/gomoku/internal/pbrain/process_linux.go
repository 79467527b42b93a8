package pbrain

import (
	"os/exec"
	"syscall"
)

// dieWithParent covers the case that the host cannot: its own sudden death. Some engines spin
// for ever once their input is closed.
func dieWithParent(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
