package remote

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"github.com/hashicorp/go-plugin/runner"
	"google.golang.org/grpc"

	"github.com/gridpilot/gridpilot/host/internal/plugin/child"
	"github.com/gridpilot/gridpilot/internal/wire"
)

// startTime is how long a binary may take to offer its parts.
const startTime = 10 * time.Second

// handshakeLine is go-plugin's: its own version, ours, and where the plugin listens.
var handshakeLine = regexp.MustCompile(`\d\|(\d+)\|(?:unix|tcp)\|.*`)

// A launcher is the go-plugin runner for one binary. The stock runner shares the host's
// standard input, cannot end a stopped process, and loses the end of the plugin's stderr.
type launcher struct {
	ctx    context.Context // of the launch, which go-plugin does not pass on
	binary Binary
	log    *slog.Logger

	cmd       *exec.Cmd
	sockets   string // the folder that go-plugin made
	child     *child.Process
	detach    func() bool // stops ctx from killing the child
	handshake io.ReadCloser
	version   chan int // the protocol version that the plugin announced
}

func (l *launcher) config() *plugin.ClientConfig {
	sockets := &plugin.UnixSocketConfig{}
	if len(os.TempDir()) > 60 && runtime.GOOS != "windows" {
		sockets.TempDir = "/tmp" // the path of a socket has room for about 100 bytes
	}
	return &plugin.ClientConfig{
		HandshakeConfig:  wire.Handshake(),
		Plugins:          plugin.PluginSet{wire.PluginName: dispenser{}},
		AllowedProtocols: []plugin.Protocol{plugin.ProtocolGRPC},
		GRPCDialOptions:  wire.DialOptions(),
		StartTimeout:     startTime,
		Logger:           hclog.NewNullLogger(),
		UnixSocketConfig: sockets,
		// Elsewhere the link is a socket in a private folder; on Windows any local user can reach it.
		AutoMTLS: runtime.GOOS == "windows",
		RunnerFunc: func(_ hclog.Logger, spec *exec.Cmd, sockets string) (runner.Runner, error) {
			l.cmd = exec.Command(l.binary.Path, l.binary.Args...)
			l.cmd.Env, l.cmd.Dir, l.sockets = spec.Env, l.binary.Dir, sockets
			return l, nil
		},
	}
}

// Start passes only the handshake on to go-plugin, and logs whatever else the plugin prints.
func (l *launcher) Start(context.Context) (err error) {
	if l.child, err = child.Start(l.cmd, l.sockets, l.log); err != nil {
		return err
	}
	r, w := io.Pipe()
	l.handshake, l.version = r, make(chan int, 1)
	l.detach = context.AfterFunc(l.ctx, l.child.Kill)
	go func() {
		defer w.Close()
		lines := bufio.NewReaderSize(l.child.Stdout, 16<<10) // room for a certificate
		for shaken := false; ; {
			line, _, err := lines.ReadLine()
			if err != nil {
				return
			}
			m := handshakeLine.FindSubmatch(line)
			if m == nil || shaken {
				l.child.Log(string(line))
				continue
			}
			version, _ := strconv.Atoi(string(m[1]))
			l.version <- version
			l.child.Log(string(line[:len(line)-len(m[0])]))
			_, _ = io.WriteString(w, string(m[0])+"\n") // go-plugin reads until the pipe closes
			shaken = true
		}
	}()
	return nil
}

func (l *launcher) Wait(context.Context) error {
	<-l.child.Done()
	return nil
}

func (l *launcher) Kill(context.Context) error {
	l.child.Kill()
	return nil
}

func (l *launcher) ID() string {
	if l.child == nil {
		return ""
	}
	return strconv.Itoa(l.child.PID())
}

func (l *launcher) Name() string                  { return l.binary.Path }
func (l *launcher) Stdout() io.ReadCloser         { return l.handshake }
func (*launcher) Stderr() io.ReadCloser           { return io.NopCloser(strings.NewReader("")) }
func (*launcher) Diagnose(context.Context) string { return "" }

func (*launcher) PluginToHost(network, address string) (string, string, error) {
	return network, address, nil
}

func (*launcher) HostToPlugin(network, address string) (string, string, error) {
	return network, address, nil
}

// A link is what go-plugin dispenses.
type link struct {
	conn   *grpc.ClientConn
	broker *plugin.GRPCBroker
}

type dispenser struct{ plugin.NetRPCUnsupportedPlugin }

func (dispenser) GRPCServer(*plugin.GRPCBroker, *grpc.Server) error { return errors.ErrUnsupported }

func (dispenser) GRPCClient(_ context.Context, broker *plugin.GRPCBroker, conn *grpc.ClientConn) (any, error) {
	return link{conn, broker}, nil
}
