package xvfb

import (
	"os/exec"
	"syscall"
	"time"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// isolate gives a program a process group of its own, and ends it even if the test is killed.
func isolate(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGTERM}
}

// stop ends a program's whole group. It asks first, so that an X server removes its socket.
func stop(p *testrig.Process) {
	group := -p.Cmd.Process.Pid
	if p.Exited() && syscall.Kill(-group, 0) == nil {
		return // the number has passed to a stranger
	}
	// Signals fail only when the group is empty.
	_ = syscall.Kill(group, syscall.SIGCONT)
	_ = syscall.Kill(group, syscall.SIGTERM)
	for deadline := time.Now().Add(5 * time.Second); !p.Exited() && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
	}
	_ = syscall.Kill(group, syscall.SIGKILL)
	p.Kill()
}
