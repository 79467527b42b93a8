//go:build unix

package child

import (
	"os/exec"
	"syscall"
)

// A tie is the program's own process group. That keeps the terminal's Ctrl-C from it, and
// lets its children be ended with it.
type tie struct{ group int }

func startTied(cmd *exec.Cmd) (tie, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := startDoomed(cmd); err != nil {
		return tie{}, err
	}
	return tie{group: cmd.Process.Pid}, nil
}

// release ends what the program has left running.
func (t tie) release() { _ = syscall.Kill(-t.group, syscall.SIGKILL) }
