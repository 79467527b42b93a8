package testrig

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
)

// A Footprint is what the processes of a run hold, together.
type Footprint struct{ Processes, ResidentKiB, Goroutines, Threads, Handles, Segments int }

// Footprint measures a run and its plugins. It needs Linux. Goroutines are as each process last
// logged them, so they are counted only under --verbose, and not in the first seconds.
func (p *Process) Footprint() (f Footprint) {
	p.t.Helper()
	log := p.Stderr()
	for _, id := range append(p.Children(), p.Cmd.Process.Pid) {
		read := func(name string) string {
			text, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", id, name))
			if err != nil {
				p.t.Fatal(err)
			}
			return string(text)
		}
		handles, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", id))
		if err != nil {
			p.t.Fatal(err)
		}
		status := read("status")
		f.Processes++
		f.ResidentKiB += lastNumber(status, `VmRSS:\s*(\d+)`)
		f.Goroutines += lastNumber(log, fmt.Sprintf(`goroutines=(\d+) .*pid=%d\n`, id))
		f.Threads += lastNumber(status, `Threads:\s*(\d+)`)
		f.Handles += len(handles)
		f.Segments += strings.Count(read("maps"), "/SYSV")
	}
	return f
}

// Outgrew reports whether f holds more than an earlier footprint, beyond what a move in progress
// and the garbage collector account for.
func (f Footprint) Outgrew(earlier Footprint) bool {
	return f.Processes != earlier.Processes || f.ResidentKiB > earlier.ResidentKiB*5/4 || f.Goroutines > earlier.Goroutines+15 ||
		f.Threads > earlier.Threads+6 || f.Handles > earlier.Handles+4 || f.Segments > earlier.Segments
}

func lastNumber(text, pattern string) (n int) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		n, _ = strconv.Atoi(match[1]) // it is all digits
	}
	return n
}
