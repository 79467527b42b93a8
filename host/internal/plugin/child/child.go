// Package child starts programs that cannot outlive the host, and keeps the end of their stderr.
package child

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	// The tail is the first lines of a Go panic if there is one, else the last lines.
	tailLines = 12
	// maxLine is where a line of standard error is broken.
	maxLine = 4096
	// maxRate is the most lines a second that one program adds to the log.
	maxRate = 200
	// drainTime bounds the wait for a dead program's output, which its own children may hold open.
	drainTime = 200 * time.Millisecond
)

// A Process is a running program.
type Process struct {
	// Stdout is the program's standard output. Kill closes it.
	Stdout *os.File

	cmd   *exec.Cmd
	group group
	log   *slog.Logger
	done  chan struct{}

	mu       sync.Mutex
	tail     []string
	panicked bool
	second   time.Time
	lines    int
}

// Start starts cmd, whose standard error goes to log. Its Stdout and Stderr must be unset.
// scratch, unless empty, is a folder of sockets that must not stay if the host is killed.
func Start(cmd *exec.Cmd, scratch string, log *slog.Logger) (*Process, error) {
	stdout, stdoutEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer stdoutEnd.Close()
	p := &Process{Stdout: stdout, cmd: cmd, log: log, done: make(chan struct{})}
	stderr, stderrEnd := io.Pipe()
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = stdoutEnd, stderrEnd, drainTime
	if p.group, err = startInGroup(cmd, scratch); err != nil {
		stdout.Close()
		if inner, ok := errors.AsType[*os.PathError](err); ok {
			err = inner.Err // callers name the program themselves
		}
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // the outcome stays in cmd.ProcessState
		p.group.kill()
		stderrEnd.Close()
	}()
	go func() {
		defer close(p.done)
		for r := bufio.NewReaderSize(stderr, maxLine); ; {
			line, _, err := r.ReadLine()
			if err != nil {
				return
			}
			p.Log(string(line))
		}
	}()
	return p, nil
}

// PID returns the process's ID.
func (p *Process) PID() int { return p.cmd.Process.Pid }

// Done is closed when the program has ended and its standard error has been read.
func (p *Process) Done() <-chan struct{} { return p.done }

// Status says how the program ended. Call it only after Done.
func (p *Process) Status() string { return p.cmd.ProcessState.String() }

// Kill ends the program and its children, even if it is stopped, and waits for that.
func (p *Process) Kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	<-p.done
	p.Stdout.Close()
}

// Tail returns the last of the program's standard error, indented to follow a message.
func (p *Process) Tail() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.tail) == 0 {
		return ""
	}
	return "; the end of its stderr:\n    " + strings.Join(p.tail, "\n    ")
}

// Log passes a line of the program's on to the log. One that slog wrote as JSON keeps its
// level and attributes.
func (p *Process) Log(line string) {
	if strings.TrimSpace(line) == "" {
		return
	}
	level, message, attrs := parseLine(line)
	if p.keep(level, message) {
		p.log.Log(context.Background(), level, message, attrs...)
	}
}

// keep adds a message to the tail, and reports whether the log should have it too.
func (p *Process) keep(level slog.Level, message string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.panicked && (strings.HasPrefix(message, "panic: ") || strings.HasPrefix(message, "fatal error: ")) {
		p.panicked, p.tail = true, p.tail[max(0, len(p.tail)-tailLines/3):]
	}
	switch {
	case level < slog.LevelInfo:
	case len(p.tail) < tailLines:
		p.tail = append(p.tail, message)
	case !p.panicked:
		p.tail = append(p.tail[1:], message)
	}
	if now := time.Now(); now.Sub(p.second) >= time.Second {
		p.second, p.lines = now, 0
	}
	p.lines++
	return p.lines <= maxRate && (!p.panicked || p.log.Enabled(context.Background(), slog.LevelDebug))
}

func parseLine(line string) (level slog.Level, message string, attrs []any) {
	var record map[string]any
	if json.Unmarshal([]byte(line), &record) != nil {
		return slog.LevelInfo, line, nil
	}
	name, _ := record[slog.LevelKey].(string)
	message, ok := record[slog.MessageKey].(string)
	if !ok || level.UnmarshalText([]byte(name)) != nil {
		return slog.LevelInfo, line, nil
	}
	for _, key := range slices.Sorted(maps.Keys(record)) {
		if key != slog.TimeKey && key != slog.LevelKey && key != slog.MessageKey {
			attrs = append(attrs, key, record[key])
		}
	}
	return level, message, attrs
}

// Overdue calls f once limit has passed, unless the returned function is called first. A host
// that wakes from a suspension past the limit leaves a moment for the answer to arrive.
func Overdue(limit time.Duration, f func()) (stop func()) {
	const lastMoment = 200 * time.Millisecond
	ctx, cancel := context.WithCancel(context.Background())
	timer := time.AfterFunc(limit-lastMoment, func() {
		select {
		case <-ctx.Done():
		case <-time.After(lastMoment):
			f()
		}
	})
	return func() {
		timer.Stop()
		cancel()
	}
}
