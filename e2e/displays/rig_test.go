//go:build linux

// Package displays plays through the browser, virtual and adb displays with the real binaries.
package displays

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// A run is "gridpilot run", with no desktop unless its command says otherwise.
type run struct {
	*testrig.Process
	t *testing.T
	// mark is in the environment of all that it starts.
	mark string
}

type summary struct {
	End           string
	Moves, Misses int
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command returns a gridpilot command for a match-3 config with these further lines.
func command(t *testing.T, verb, config string, env ...string) *exec.Cmd {
	t.Helper()
	cmd := testrig.Gridpilot(t, verb, testrig.WriteFile(t, "game.yaml", "game: match3\nsolver: classic\n"+config))
	cmd.Env = append(append(cmd.Env, "HOME="+t.TempDir()), env...)
	return cmd
}

func play(t *testing.T, config string, env ...string) *run {
	t.Helper()
	cmd, mark := command(t, "run", config, env...), "TEST_GRIDPILOT_RUN="+t.TempDir()
	cmd.Args, cmd.Env = append(cmd.Args, "--json"), append(cmd.Env, mark)
	r := &run{Process: testrig.Start(t, cmd), t: t, mark: mark}
	t.Cleanup(r.kill) // before its folders are removed
	return r
}

// refused runs a command that must fail with a message.
func refused(t *testing.T, cmd *exec.Cmd, pattern string) {
	t.Helper()
	p := testrig.Start(t, cmd)
	if p.Wait() == 0 {
		t.Errorf("%v did not fail", cmd.Args)
	}
	p.Expect(pattern)
}

// until waits for something that the run brings about.
func (r *run) until(what string, condition func() bool) {
	r.t.Helper()
	testrig.Eventually(r.t, what, func() bool {
		if r.Exited() {
			r.t.Fatalf("the run ended before %s", what)
		}
		return condition()
	})
}

// advance waits for a count, such as a game's score, to grow by n.
func (r *run) advance(what string, count func() int, n int) {
	r.t.Helper()
	goal := count() + n
	r.until("play "+what, func() bool { return count() >= goal })
}

func (r *run) moves() int { return r.Count(`"event":"move"`) }

// stop ends the run as Ctrl-C does.
func (r *run) stop() (s summary) {
	r.t.Helper()
	family := r.family()
	must(r.t, r.Cmd.Process.Signal(os.Interrupt))
	if status := r.Wait(); status != 0 {
		r.t.Fatalf("the run ended with status %d", status)
	}
	r.LastJSON(&s)
	r.awaitGone(family)
	return s
}

// kill ends the host with SIGKILL, and waits until all that it has started is gone.
func (r *run) kill() {
	r.t.Helper()
	family := r.family()
	r.Kill()
	r.awaitGone(family)
}

func (r *run) awaitGone(family []int) {
	r.t.Helper()
	testrig.Eventually(r.t, "the end of the run's processes", func() bool {
		return !slices.ContainsFunc(append(family, r.family()...), func(pid int) bool { return parentOf(pid) >= 0 })
	})
}

func procFile(pid int, name string) []byte {
	data, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name)) // one that has ended has none
	return data
}

// parentOf returns -1 for a process that has ended.
func parentOf(pid int) int {
	stat := procFile(pid, "stat")
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) < 2 || fields[0] == "Z" {
		return -1
	}
	parent, _ := strconv.Atoi(fields[1])
	return parent
}

// family returns the processes that the run has started: those with its mark, and their
// descendants, which may have overwritten it.
func (r *run) family() (pids []int) {
	marked := func(pid int) bool { return bytes.Contains(procFile(pid, "environ"), []byte(r.mark+"\x00")) }
	folders, _ := filepath.Glob("/proc/[0-9]*") // the pattern is sound
	for _, folder := range folders {
		pid, _ := strconv.Atoi(filepath.Base(folder))
		for ancestor := pid; ancestor > 1; ancestor = parentOf(ancestor) {
			if marked(ancestor) {
				pids = append(pids, pid)
				break
			}
		}
	}
	return pids
}

// killPart kills the run's processes whose command lines fit, as soon as there are any.
func (r *run) killPart(what string, fits func(commandLine string) bool) {
	r.t.Helper()
	r.until("a "+what+" to kill", func() bool { return r.killAny(fits) })
}

func (r *run) killAny(fits func(commandLine string) bool) (killed bool) {
	for _, pid := range r.family() {
		if fits(strings.ReplaceAll(string(procFile(pid, "cmdline")), "\x00", " ")) {
			killed = syscall.Kill(pid, syscall.SIGKILL) == nil || killed
		}
	}
	return killed
}

// ports returns the local addresses of the TCP sockets on which the run's processes, less the
// host, listen.
func (r *run) ports() (addresses []string) {
	const listening = "0A"
	var sockets []string
	for _, pid := range slices.DeleteFunc(r.family(), func(pid int) bool { return pid == r.Cmd.Process.Pid }) {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, descriptor := range descriptors {
			target, _ := os.Readlink(descriptor)
			sockets = append(sockets, target)
		}
	}
	for line := range strings.Lines(string(procFile(os.Getpid(), "net/tcp")) + string(procFile(os.Getpid(), "net/tcp6"))) {
		if f := strings.Fields(line); f[3] == listening && slices.Contains(sockets, "socket:["+f[9]+"]") {
			addresses = append(addresses, f[1])
		}
	}
	return addresses
}

func (r *run) monitor() string { return r.Expect(`(?m)^monitor: (http://\S+)$`)[1] }
