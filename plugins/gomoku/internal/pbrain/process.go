package pbrain

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/pbrain/wire"
)

// endTimeout is how long an engine has to obey END.
const endTimeout = 500 * time.Millisecond

// A process is a running engine.
type process struct {
	cmd   *exec.Cmd
	input chan string
	// lines has what it writes to either stream, and is closed when it has ended.
	lines    chan string
	lastLine string
}

var errSilent = errors.New("it did not answer")

// An exitError says that the engine ended while an answer was due.
type exitError struct{ status, request, lastOutput string }

func (e *exitError) Error() string {
	return fmt.Sprintf("it ended (%s) before it answered %s%s", e.status, e.request, e.lastOutput)
}

func startProcess(program string, args []string) (*process, error) {
	cmd := exec.Command(program, args...)
	output, outputEnd := io.Pipe()
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = filepath.Dir(program), outputEnd, outputEnd, endTimeout
	dieWithParent(cmd)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	started := make(chan error)
	go func() {
		// Linux kills the engine when the thread that started it ends, so that thread is held.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer outputEnd.Close()
		err := cmd.Start()
		started <- err
		if err == nil {
			_ = cmd.Wait() // the outcome stays in cmd.ProcessState
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	p := &process{cmd: cmd, input: make(chan string, 64), lines: make(chan string, 256)}
	go func() {
		defer close(p.lines)
		for line := range wire.Lines(output) {
			p.lines <- line
		}
	}()
	go func() {
		for text := range p.input {
			_, _ = io.WriteString(stdin, text) // an engine that takes no input gives no answer, and await reports that
		}
	}()
	return p, nil
}

// send queues lines for the engine, with the CRLF that the protocol asks for, and never blocks. It drops
// them if the engine has stopped reading.
func (p *process) send(lines ...string) {
	select {
	case p.input <- strings.Join(lines, "\r\n") + "\r\n":
	default:
	}
}

// await skips the engine's output until a line matches reply, and returns its groups. It fails at
// an ERROR line, at the engine's exit, and with errSilent after timeout.
func (p *process) await(ctx context.Context, timeout time.Duration, request string, reply *regexp.Regexp) ([]string, error) {
	expired := time.After(timeout)
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-expired:
			return nil, fmt.Errorf("%w %s within %v%s", errSilent, request, timeout, p.lastOutput())
		case line, ok := <-p.lines:
			if !ok {
				return nil, &exitError{p.cmd.ProcessState.String(), request, p.lastOutput()}
			}
			if match := reply.FindStringSubmatch(line); match != nil {
				return match, nil
			}
			if strings.HasPrefix(line, "ERROR") {
				return nil, fmt.Errorf("it refused %s: %.200q", request, line)
			}
			p.lastLine = line
			slog.Debug("the engine says", "line", line)
		}
	}
}

func (p *process) lastOutput() string {
	if p.lastLine == "" {
		return ""
	}
	return fmt.Sprintf("; its last line was %.200q", p.lastLine)
}

// end asks the engine to exit, and kills it if it does not.
func (p *process) end() {
	p.send("END")
	defer time.AfterFunc(endTimeout, func() { _ = p.cmd.Process.Kill() }).Stop()
	p.wait()
}

func (p *process) kill() {
	_ = p.cmd.Process.Kill() // it may have ended already
	p.wait()
}

func (p *process) wait() {
	close(p.input)
	for line := range p.lines {
		p.lastLine = line
	}
}
