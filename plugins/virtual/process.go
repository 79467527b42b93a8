package virtual

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	// quitTime is how long a program may take to quit before it is killed.
	quitTime = time.Second
	// tailSize is how many bytes of a program's last output are kept.
	tailSize = 600
)

// A process is a program that runs until it quits or its context ends.
type process struct {
	cmd  *exec.Cmd
	done chan struct{}

	mu   sync.Mutex
	tail []byte
}

// start starts a program. announce, unless nil, is its descriptor 3.
func start(ctx context.Context, announce *os.File, path string, args ...string) (*process, error) {
	p := &process{cmd: exec.CommandContext(ctx, path, args...), done: make(chan struct{})}
	// With a pipe of its own, and not one of os/exec's, the children of a launcher can go on writing.
	output, outputEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer outputEnd.Close()
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = outputEnd, outputEnd, quitTime
	p.cmd.Cancel = func() error { return p.cmd.Process.Signal(syscall.SIGTERM) }
	if announce != nil {
		p.cmd.ExtraFiles = []*os.File{announce}
	}
	if err := p.cmd.Start(); err != nil {
		output.Close()
		return nil, err
	}
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		p.keepTail(output)
	}()
	go func() {
		defer close(p.done)
		_ = p.cmd.Wait() // the outcome stays in cmd.ProcessState
		select {
		case <-drained:
		case <-time.After(quitTime / 10):
		}
	}()
	return p, nil
}

// startServer starts a program that writes a line to descriptor 3 when it is ready, and waits for that.
func startServer(ctx context.Context, path string, args ...string) (p *process, line string, err error) {
	r, w, err := os.Pipe()
	if err != nil {
		return nil, "", err
	}
	defer r.Close()
	p, err = start(ctx, w, path, args...)
	w.Close()
	if err != nil {
		return nil, "", err
	}
	if line, err = bufio.NewReader(r).ReadString('\n'); err != nil {
		<-p.done
		return nil, "", p.exitWithOutput()
	}
	return p, strings.TrimSpace(line), nil
}

func (p *process) keepTail(output *os.File) {
	defer output.Close()
	for buffer := make([]byte, 4096); ; {
		n, err := output.Read(buffer)
		if err != nil {
			return
		}
		p.mu.Lock()
		p.tail = append(p.tail, buffer[:n]...)
		p.tail = p.tail[max(0, len(p.tail)-tailSize):]
		p.mu.Unlock()
	}
}

func (p *process) name() string { return filepath.Base(p.cmd.Path) }

func (p *process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// exit says how a program that is done has ended.
func (p *process) exit() error { return fmt.Errorf("%s has quit (%v)", p.name(), p.cmd.ProcessState) }

// exitWithOutput adds the program's last output to that.
func (p *process) exitWithOutput() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if output := strings.TrimSpace(string(p.tail)); output != "" {
		return fmt.Errorf("%w, saying: %s", p.exit(), output)
	}
	return p.exit()
}
