package child

import (
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// A tie is a job object that holds the program and its children. Windows ends them all when
// its one handle is closed, which the host's death does too.
type tie struct{ job windows.Handle }

func startTied(cmd *exec.Cmd) (tie, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return tie{}, fmt.Errorf("creating a job object: %w", err)
	}
	t := tie{job}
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
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(t.job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, pid)
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(t.job, process)
}

// release ends what the program has left running.
func (t tie) release() { _ = windows.CloseHandle(t.job) }
