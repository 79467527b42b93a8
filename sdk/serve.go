package sdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"

	"github.com/gridpilot/gridpilot/internal/vitals"
	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

// claimTime is far more than the host allows a plugin for starting.
const claimTime = 30 * time.Second

// A Part is a [Game], a [Solver] or a [Display].
type Part interface {
	describe() *pb.Part
	// create returns a new instance with its default settings, or nil if the part has no way to.
	create() any
}

// Serve offers parts to the host, and returns when the host is done with this process. Call
// it once, from main.
//
// The host has one process for each part that it uses. Serve makes the default [slog]
// logger write to the host's log; so does anything printed to standard output or error.
func Serve(parts ...Part) {
	if handshake := wire.Handshake(); os.Getenv(handshake.MagicCookieKey) != handshake.MagicCookieValue {
		fmt.Fprintf(os.Stderr, "error: %s is a plugin, which gridpilot starts\n", filepath.Base(os.Args[0]))
		fmt.Fprintln(os.Stderr, `hint: put it beside gridpilot, or name it with "path:" in a config`)
		os.Exit(2)
	}
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelDebug})))
	go vitals.Report(context.Background(), slog.Default())
	unclaimed := time.AfterFunc(claimTime, func() { os.Exit(1) })
	plugin.Serve(&plugin.ServeConfig{
		HandshakeConfig: wire.Handshake(),
		Plugins:         plugin.PluginSet{wire.PluginName: &server{parts: parts, stderr: os.Stderr, unclaimed: unclaimed}},
		GRPCServer:      wire.NewServer,
		Logger:          hclog.New(&hclog.LoggerOptions{Level: hclog.Error}),
	})
}

// server is the life cycle of the process and of its one open part.
type server struct {
	plugin.NetRPCUnsupportedPlugin
	pb.UnimplementedPluginServer

	parts  []Part
	stderr *os.File
	// unclaimed ends a process whose host died before it could call Hold.
	unclaimed *time.Timer

	// busy is held for reading by Run and Solve, so that Close comes after them.
	busy sync.RWMutex

	mu       sync.Mutex
	instance any
	started  bool
}

func (s *server) GRPCServer(broker *plugin.GRPCBroker, g *grpc.Server) error {
	pb.RegisterPluginServer(g, s)
	pb.RegisterGameServer(g, &gameServer{life: s, broker: broker})
	pb.RegisterSolverServer(g, &solverServer{life: s})
	pb.RegisterDisplayServer(g, &displayServer{life: s})
	return nil
}

func (*server) GRPCClient(context.Context, *plugin.GRPCBroker, *grpc.ClientConn) (any, error) {
	return nil, errors.ErrUnsupported
}

// opened returns the open part in the role T.
func opened[T any](s *server) (T, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	instance, ok := s.instance.(T)
	if !ok {
		return instance, errors.New("no part is open in that role")
	}
	return instance, nil
}

func (s *server) Describe(context.Context, *pb.Empty) (*pb.Parts, error) {
	// go-plugin has put its own pipes here, which lose a process's last words.
	os.Stdout, os.Stderr = s.stderr, s.stderr

	reply := &pb.Parts{}
	for _, part := range s.parts {
		info, instance := part.describe(), part.create()
		if info.GetName() == "" || instance == nil || info.GetRole() == pb.Role_ROLE_SOLVER && info.GetGame() == "" {
			return nil, fmt.Errorf("the %T %q is incomplete: it needs Name and New, or as a solver Game, Name and Solve", part, info.GetName())
		}
		var err error
		if info.Schema, err = json.Marshal(codec("").Schema(instance)); err != nil {
			return nil, fmt.Errorf("describing the settings of %s: %w", info.GetName(), err)
		}
		reply.Parts = append(reply.Parts, info)
	}
	return reply, nil
}

// Hold ends the process when the host has gone without a word.
func (s *server) Hold(ctx context.Context, _ *pb.Empty) (*pb.Empty, error) {
	s.unclaimed.Stop()
	<-ctx.Done()
	time.AfterFunc(time.Second, func() { os.Exit(1) })
	_, _ = s.Close(ctx, nil) // nobody is left to hear of an error
	os.Exit(0)
	return nil, nil
}

func (*server) Ping(context.Context, *pb.Empty) (*pb.Empty, error) { return &pb.Empty{}, nil }

func (s *server) Open(_ context.Context, req *pb.OpenRequest) (*pb.Opened, error) {
	if int(req.GetIndex()) >= len(s.parts) {
		return nil, errors.New("there is no such part")
	}
	instance := s.parts[req.GetIndex()].create()
	if err := DecodeSettings(instance, string(req.GetYaml()), req.GetDir()); err != nil {
		return nil, err
	}
	values, err := json.Marshal(codec("").Values(instance))
	if err != nil {
		return nil, err
	}
	plan := Plan{Screen: true}
	if planner, ok := instance.(Planner); ok {
		plan = planner.Plan()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.instance = instance
	_, steerable := instance.(Steerable)
	return &pb.Opened{
		Settings: values, Steerable: steerable,
		Screen: plan.Screen, Restart: plan.Restart, Solvers: wire.Map(plan.Solvers, SolverSection.message),
	}, nil
}

func (s *server) Start(ctx context.Context, req *pb.StartRequest) (*pb.Empty, error) {
	s.mu.Lock()
	starter, isStarter := s.instance.(Starter)
	s.started = true
	s.mu.Unlock()
	if isStarter {
		return &pb.Empty{}, starter.Start(ctx, req.GetSeed())
	}
	return &pb.Empty{}, nil
}

func (s *server) Close(context.Context, *pb.Empty) (*pb.Empty, error) {
	s.busy.Lock()
	defer s.busy.Unlock()
	s.mu.Lock()
	closer, isCloser := s.instance.(io.Closer)
	started := s.started
	s.instance, s.started = nil, false
	s.mu.Unlock()
	if isCloser && started {
		return &pb.Empty{}, closer.Close()
	}
	return &pb.Empty{}, nil
}
