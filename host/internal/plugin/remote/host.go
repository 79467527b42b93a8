package remote

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/settings"
	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
	"github.com/gridpilot/gridpilot/sdk"
)

// ErrStalled is in the error of a game that was killed because it had stopped calling its host.
var ErrStalled = errors.New("the game has stalled")

// Run runs the open game against a host, which is served until the process ends, so that a game
// can still report after ctx has ended. patience, unless nil, says how long the game may go
// without calling the host.
func (p *Process) Run(ctx context.Context, host sdk.Host, patience func() time.Duration) (sdk.Outcome, error) {
	adapter, id := &hostServer{host: host}, p.broker.NextId()
	p.network.Network = host
	go p.broker.AcceptAndServe(id, func(options []grpc.ServerOption) *grpc.Server {
		server := wire.NewServer(append(options, grpc.ChainUnaryInterceptor(adapter.count)))
		pb.RegisterHostServer(server, adapter)
		pb.RegisterNetworkServer(server, &p.network)
		go func() {
			<-p.launcher.child.Done()
			server.Stop()
		}()
		return server
	})
	running, cancel := context.WithCancel(ctx)
	defer cancel()
	if patience != nil {
		go adapter.watch(running, p, patience)
	}
	reply, err := pb.NewGameClient(p.conn).Run(running, &pb.RunRequest{HostId: id})
	if err = p.explain(err); err != nil && adapter.stalled.Load() {
		err = problem.Mark(err, ErrStalled)
	}
	return sdk.Outcome{End: sdk.End(reply.GetEnd()), Reason: reply.GetReason()}, err
}

// A hostServer adapts an [sdk.Host] to gRPC.
type hostServer struct {
	pb.UnimplementedHostServer
	host sdk.Host

	solvers sync.Map // of sdk.SolverClient, by ID
	lastID  atomic.Uint32

	begun, ended atomic.Int64 // calls
	stalled      atomic.Bool
}

func (h *hostServer) count(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	h.begun.Add(1)
	defer h.ended.Add(1)
	return handler(ctx, req)
}

// watch kills a game whose process answers, but whose loop has stopped. It counts ticks, so that
// time in which the host was suspended is not held against the game.
func (h *hostServer) watch(ctx context.Context, p *Process, patience func() time.Duration) {
	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	for idle, ended := time.Duration(0), int64(0); idle <= patience(); idle += time.Second {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if h.begun.Load() != ended {
			idle, ended = 0, h.ended.Load()
		}
	}
	h.stalled.Store(true)
	p.Hung(fmt.Sprintf("it did not call the host for %.0f s", patience().Seconds()))
}

func (h *hostServer) Setup(ctx context.Context, _ *pb.Empty) (*pb.RunSetup, error) {
	s, err := h.host.Setup(ctx)
	reply := &pb.RunSetup{
		Seed: s.Seed, DryRun: s.DryRun, CanRestart: s.CanRestart, Buttons: s.Buttons,
		Restarts: uint32(s.Restarts), Details: s.Details, Memory: s.Memory,
	}
	if s.Think != nil {
		reply.Think = &pb.Span{MinNanoseconds: int64(s.Think.Min), MaxNanoseconds: int64(s.Think.Max)}
	}
	return reply, err
}

func (h *hostServer) Await(ctx context.Context, req *pb.Wait) (*pb.Board, error) {
	board, err := h.host.Await(ctx, sdk.Wait{
		Unlike: toGrid(req.GetUnlike()), Expect: toGrid(req.GetExpect()),
		Timeout: time.Duration(req.GetTimeoutNanoseconds()), Glimpse: req.GetGlimpse(),
		ByLayers: req.GetByLayers(), UnlikeLayers: wire.MapValues[sdk.Layer](req.GetUnlikeLayers(), toGrid),
	})
	return &pb.Board{
		Grid: fromGrid(board.Grid), Kinds: wire.Map(board.Kinds, fromKind), State: pb.BoardState(board.State),
		Layers: wire.MapValues[string](board.Layers, fromGrid), Readouts: wire.MapValues[string](board.Readouts, fromReadout),
	}, err
}

func (h *hostServer) Capture(ctx context.Context, _ *pb.Empty) (*pb.Image, error) {
	picture, err := h.host.Capture(ctx)
	if err != nil {
		return nil, err
	}
	return wire.FromImage(picture)
}

func acted(err error) (*pb.Acted, error) {
	if errors.Is(err, sdk.ErrInterrupted) {
		return &pb.Acted{Interrupted: true}, nil
	}
	return &pb.Acted{}, err
}

func (h *hostServer) Act(ctx context.Context, req *pb.Gesture) (*pb.Acted, error) {
	return acted(h.host.Act(ctx, toGesture(req, false)))
}

func (h *hostServer) RightClick(ctx context.Context, req *pb.Gesture) (*pb.Acted, error) {
	return acted(h.host.Act(ctx, toGesture(req, true)))
}

func toGesture(g *pb.Gesture, right bool) sdk.Gesture {
	return sdk.Gesture{Cells: wire.Map(g.GetCells(), wire.ToPoint[sdk.Cell]), Drag: g.GetDrag(), Right: right, Pace: g.GetPace()}
}

func (h *hostServer) Press(ctx context.Context, req *pb.Chord) (*pb.Acted, error) {
	return acted(h.host.Press(ctx, req.GetText()))
}

func (h *hostServer) Restart(ctx context.Context, _ *pb.Empty) (*pb.Acted, error) {
	return acted(h.host.Restart(ctx))
}

func (h *hostServer) Show(ctx context.Context, req *pb.View) (*pb.Empty, error) {
	moves, err := wire.ToMoves[sdk.Move](req.GetMoves())
	if err != nil {
		return nil, err
	}
	var chances map[sdk.Cell]float64
	if len(req.GetChances()) > 0 {
		chances = map[sdk.Cell]float64{}
	}
	for _, c := range req.GetChances() {
		if chance := c.GetChance(); chance >= 0 && chance <= 1 {
			chances[wire.ToPoint[sdk.Cell](c.GetCell())] = chance
		}
	}
	return &pb.Empty{}, h.host.Show(ctx, sdk.View{
		Grid: toGrid(req.GetGrid()), Layers: wire.MapValues[sdk.Layer](req.GetLayers(), toGrid), Kinds: wire.Map(req.GetKinds(), toKind),
		Moves: moves, Status: req.GetStatus(), Done: int(req.GetDone()), Total: int(req.GetTotal()), Chances: chances,
	})
}

func (h *hostServer) Say(ctx context.Context, req *pb.Text) (*pb.Empty, error) {
	return &pb.Empty{}, h.host.Say(ctx, req.GetText())
}

func (h *hostServer) Count(ctx context.Context, req *pb.Tally) (*pb.Empty, error) {
	tally := sdk.Tally{Moves: int(req.GetMoves()), Misses: int(req.GetMisses()), Result: sdk.Result(req.GetResult())}
	if len(req.GetDetails()) > 0 {
		tally.Details = json.RawMessage(req.GetDetails())
	}
	return &pb.Empty{}, h.host.Count(ctx, tally)
}

func (h *hostServer) Remember(ctx context.Context, req *pb.Memory) (*pb.Empty, error) {
	return &pb.Empty{}, h.host.Remember(ctx, json.RawMessage(req.GetJson()))
}

func (h *hostServer) Solvers(ctx context.Context, _ *pb.Empty) (*pb.SolverNames, error) {
	names, err := h.host.Solvers(ctx)
	return &pb.SolverNames{Names: names}, err
}

func (h *hostServer) OpenSolver(ctx context.Context, req *pb.OpenSolverRequest) (*pb.OpenedSolver, error) {
	onFault := sdk.StandIn
	if req.GetForfeit() {
		onFault = sdk.Forfeit
	}
	solver, err := h.host.OpenSolver(ctx, sdk.SolverSection(settings.Seal(wire.ToChoice(req.GetSection()))), onFault)
	if err != nil {
		return nil, err
	}
	id, info := h.lastID.Add(1), solver.Info()
	h.solvers.Store(id, solver)
	return &pb.OpenedSolver{Solver: &pb.SolverId{Id: id}, Name: info.Name, Nanoseconds: int64(info.Time), Settings: info.Settings}, nil
}

func (h *hostServer) Solve(ctx context.Context, req *pb.AskRequest) (*pb.Moves, error) {
	solver, open := h.solvers.Load(req.GetSolver().GetId())
	if !open {
		return nil, errors.New("the solver is closed")
	}
	pos, err := sdk.ParsePosition(req.GetPosition().GetText())
	if err != nil {
		return nil, err
	}
	moves, err := solver.(sdk.SolverClient).Solve(ctx, pos, sdk.Budget{Time: time.Duration(req.GetBudget().GetNanoseconds()), Seed: req.GetBudget().GetSeed()})
	if err != nil {
		return nil, err
	}
	return wire.FromMoves(moves)
}

func (h *hostServer) CloseSolver(_ context.Context, id *pb.SolverId) (_ *pb.Empty, err error) {
	if solver, open := h.solvers.LoadAndDelete(id.GetId()); open {
		err = solver.(sdk.SolverClient).Close()
	}
	return &pb.Empty{}, err
}

func fromGrid(g sdk.Grid) *pb.Grid { return wire.FromPieces(g.Cols, g.Pieces) }

func toGrid(m *pb.Grid) (g sdk.Grid) {
	g.Cols, g.Rows, g.Pieces = wire.ToPieces[sdk.Piece](m)
	return g
}

func fromKind(k sdk.Kind) *pb.Kind {
	return &pb.Kind{Piece: uint32(k.Piece), Name: wire.Clean(k.Name), Color: wire.FromColor(k.Color)}
}

func toKind(m *pb.Kind) sdk.Kind {
	return sdk.Kind{Piece: sdk.Piece(m.GetPiece()), Name: m.GetName(), Color: wire.ToColor(m.GetColor())}
}

func fromReadout(r sdk.Readout) *pb.Readout {
	return &pb.Readout{Value: int64(r.Value), Total: int64(r.Total)}
}
