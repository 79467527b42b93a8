package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"image"
	"time"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
	"github.com/gridpilot/gridpilot/internal/wire/socket"
)

// hostClient is the [Host] that a served game gets. The socket client brings Listen and Dial.
type hostClient struct {
	*socket.Client
	rpc pb.HostClient
}

func (h *hostClient) Setup(ctx context.Context) (Setup, error) {
	reply, err := h.rpc.Setup(ctx, &pb.Empty{})
	setup := Setup{
		Seed: reply.GetSeed(), DryRun: reply.GetDryRun(), CanRestart: reply.GetCanRestart(),
		Restarts: int(reply.GetRestarts()), Details: reply.GetDetails(), Buttons: reply.GetButtons(), Memory: reply.GetMemory(),
	}
	if think := reply.GetThink(); think != nil {
		setup.Think = &Span{Min: time.Duration(think.GetMinNanoseconds()), Max: time.Duration(think.GetMaxNanoseconds())}
	}
	return setup, err
}

func (h *hostClient) Await(ctx context.Context, wait Wait) (Board, error) {
	reply, err := h.rpc.Await(ctx, &pb.Wait{
		Unlike: fromGrid(wait.Unlike), Expect: fromGrid(wait.Expect),
		TimeoutNanoseconds: int64(wait.Timeout), Glimpse: wait.Glimpse,
		ByLayers: wait.ByLayers, UnlikeLayers: wire.MapValues[string](wait.UnlikeLayers, fromGrid),
	})
	return Board{
		Grid: toGrid(reply.GetGrid()), Kinds: wire.Map(reply.GetKinds(), toKind),
		Layers: wire.MapValues[Layer](reply.GetLayers(), toGrid), Readouts: wire.MapValues[string](reply.GetReadouts(), toReadout),
		State: BoardState(reply.GetState()),
	}, err
}

func (h *hostClient) Capture(ctx context.Context) (*image.RGBA, error) {
	reply, err := h.rpc.Capture(ctx, &pb.Empty{})
	if err != nil {
		return nil, err
	}
	return wire.ToImage(reply)
}

func acted(reply *pb.Acted, err error) error {
	if reply.GetInterrupted() {
		return ErrInterrupted
	}
	return err
}

func (h *hostClient) Act(ctx context.Context, g Gesture) error {
	call := h.rpc.Act
	if g.Right {
		call = h.rpc.RightClick
	}
	return acted(call(ctx, &pb.Gesture{Cells: wire.Map(g.Cells, wire.FromPoint), Drag: g.Drag, Pace: g.Pace}))
}

func (h *hostClient) Press(ctx context.Context, chord string) error {
	return acted(h.rpc.Press(ctx, &pb.Chord{Text: wire.Clean(chord)}))
}

func (h *hostClient) Restart(ctx context.Context) error {
	return acted(h.rpc.Restart(ctx, &pb.Empty{}))
}

func (h *hostClient) Show(ctx context.Context, view View) error {
	moves, err := wire.FromMoves(view.Moves)
	if err != nil {
		return err
	}
	var chances []*pb.Chance
	for cell, chance := range view.Chances {
		chances = append(chances, &pb.Chance{Cell: wire.FromPoint(cell), Chance: chance})
	}
	_, err = h.rpc.Show(ctx, &pb.View{
		Grid: fromGrid(view.Grid), Layers: wire.MapValues[string](view.Layers, fromGrid), Kinds: wire.Map(view.Kinds, fromKind), Moves: moves,
		Status: wire.Clean(view.Status), Done: int64(view.Done), Total: int64(view.Total), Chances: chances,
	})
	return err
}

// Say, Count and Remember outlast ctx, so that a game that is being stopped can still report.
func (h *hostClient) Say(ctx context.Context, text string) error {
	_, err := h.rpc.Say(context.WithoutCancel(ctx), &pb.Text{Text: wire.Clean(text)})
	return err
}

func (h *hostClient) Count(ctx context.Context, tally Tally) error {
	req := &pb.Tally{Moves: int64(tally.Moves), Misses: int64(tally.Misses), Result: wire.Clean(string(tally.Result))}
	var err error
	if tally.Details != nil {
		if req.Details, err = json.Marshal(tally.Details); err != nil {
			return fmt.Errorf("encoding the summary's details: %w", err)
		}
	}
	_, err = h.rpc.Count(context.WithoutCancel(ctx), req)
	return err
}

func (h *hostClient) Remember(ctx context.Context, v any) error {
	data, err := json.Marshal(v)
	if err != nil {
		return fmt.Errorf("encoding the game's memory: %w", err)
	}
	_, err = h.rpc.Remember(context.WithoutCancel(ctx), &pb.Memory{Json: data})
	return err
}

func (h *hostClient) Solvers(ctx context.Context) ([]string, error) {
	reply, err := h.rpc.Solvers(ctx, &pb.Empty{})
	return reply.GetNames(), err
}

func (h *hostClient) OpenSolver(ctx context.Context, section SolverSection, onFault FaultPolicy) (SolverClient, error) {
	reply, err := h.rpc.OpenSolver(ctx, &pb.OpenSolverRequest{Section: section.message(), Forfeit: onFault == Forfeit})
	if err != nil {
		return nil, err
	}
	return &solverClient{rpc: h.rpc, opened: reply}, nil
}

type solverClient struct {
	rpc    pb.HostClient
	opened *pb.OpenedSolver
}

func (s *solverClient) Solve(ctx context.Context, pos Position, budget Budget) ([]Move, error) {
	reply, err := s.rpc.Solve(ctx, &pb.AskRequest{
		Solver:   s.opened.GetSolver(),
		Position: &pb.Position{Text: wire.Clean(pos.String())},
		Budget:   &pb.Budget{Nanoseconds: int64(budget.Time), Seed: budget.Seed},
	})
	if err != nil {
		return nil, err
	}
	return wire.ToMoves[Move](reply)
}

func (s *solverClient) Info() SolverInfo {
	return SolverInfo{Name: s.opened.GetName(), Time: time.Duration(s.opened.GetNanoseconds()), Settings: s.opened.GetSettings()}
}

func (s *solverClient) Close() error {
	_, err := s.rpc.CloseSolver(context.Background(), s.opened.GetSolver())
	return err
}

func fromGrid(g Grid) *pb.Grid { return wire.FromPieces(g.Cols, g.Pieces) }

func toGrid(m *pb.Grid) (g Grid) {
	g.Cols, g.Rows, g.Pieces = wire.ToPieces[Piece](m)
	return g
}

func fromKind(k Kind) *pb.Kind {
	return &pb.Kind{Piece: uint32(k.Piece), Name: wire.Clean(k.Name), Color: wire.FromColor(k.Color)}
}

func toKind(m *pb.Kind) Kind {
	return Kind{Piece: Piece(m.GetPiece()), Name: m.GetName(), Color: wire.ToColor(m.GetColor())}
}

func toReadout(m *pb.Readout) Readout {
	return Readout{Value: int(m.GetValue()), Total: int(m.GetTotal())}
}
