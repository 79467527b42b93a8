package child

import (
	"os/exec"
	"runtime"
	"sync"
	"syscall"
)

// forker returns the queue of a thread that lives as long as the host. The kernel sends
// Pdeathsig when the thread that forked ends, not the process.
var forker = sync.OnceValue(func() chan<- func() {
	jobs := make(chan func())
	go func() {
		runtime.LockOSThread()
		for job := range jobs {
			job()
		}
	}()
	return jobs
})

// startDoomed starts a program that the kernel kills when the host dies.
func startDoomed(cmd *exec.Cmd) error {
	cmd.SysProcAttr.Pdeathsig = syscall.SIGKILL
	started := make(chan error)
	forker() <- func() { started <- cmd.Start() }
	return <-started
}
