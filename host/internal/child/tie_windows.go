package child

import (
	"fmt"
	"os/exec"
	"sync"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tie is a job object that holds the program and its children. Windows ends them all when
// its one handle is closed, which the host's death does too.
type tie struct{ job windows.Handle }

// tieHost puts the host itself in such a job, which its programs are then born into. That
// covers a host that dies between starting a program and tying it.
var tieHost = sync.OnceValue(func() error {
	t, err := newTie()
	if err != nil {
		return err
	}
	return windows.AssignProcessToJobObject(t.job, windows.CurrentProcess())
})

func newTie() (tie, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tie{}, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		tie{job}.release()
		return tie{}, err
	}
	return tie{job}, nil
}

func startTied(cmd *exec.Cmd) (tie, error) {
	_ = tieHost() // if the host's own job forbids that, each program still gets its tie
	t, err := newTie()
	if err != nil {
		return tie{}, fmt.Errorf("creating a job object: %w", err)
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP} // no Ctrl-C
	if err := cmd.Start(); err != nil {
		t.release()
		return tie{}, err
	}
	if err := t.adopt(uint32(cmd.Process.Pid)); err != nil {
		_ = cmd.Process.Kill() // it may have ended already
		_ = cmd.Wait()
		t.release()
		return tie{}, fmt.Errorf("tying the process to gridpilot: %w", err)
	}
	return t, nil
}

func (t tie) adopt(pid uint32) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(t.job, process)
}

// release ends what the program has left running.
func (t tie) release() { _ = windows.CloseHandle(t.job) }
