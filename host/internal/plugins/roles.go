package plugins

import (
	"context"
	"time"

	"google.golang.org/grpc"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
	"github.com/gridpilot/gridpilot/sdk"
)

// Run runs the open game against a host, to which it adds TCP. The host is served until the
// process ends, so that a game can still report after ctx has ended.
func (p *Process) Run(ctx context.Context, host pb.HostServer) (sdk.Outcome, error) {
	id := p.broker.NextId()
	go p.broker.AcceptAndServe(id, func(options []grpc.ServerOption) *grpc.Server {
		server := wire.NewServer(options)
		pb.RegisterHostServer(server, host)
		pb.RegisterNetworkServer(server, &p.network)
		go func() {
			<-p.launcher.child.Done()
			server.Stop()
		}()
		return server
	})
	reply, err := pb.NewGameClient(p.conn).Run(ctx, &pb.RunRequest{HostId: id})
	return sdk.Outcome{End: sdk.End(reply.GetEnd()), Reason: reply.GetReason()}, p.explain(err)
}

// Prepare is [sdk.Referee]'s, on the open game.
func (p *Process) Prepare(ctx context.Context, pos sdk.Position) (sdk.Position, error) {
	reply, err := brief(ctx, p, pb.NewGameClient(p.conn).Prepare, position(pos))
	if err != nil {
		return sdk.Position{}, err
	}
	return sdk.ParsePosition(reply.GetText())
}

// Judge is [sdk.Referee]'s, on the open game.
func (p *Process) Judge(ctx context.Context, pos sdk.Position, moves []sdk.Move) error {
	answer, err := wire.FromMoves(moves)
	if err != nil {
		return err
	}
	_, err = brief(ctx, p, pb.NewGameClient(p.conn).Judge, &pb.JudgeRequest{Position: position(pos), Moves: answer})
	return err
}

// Solve asks the open solver, which is hung if it takes longer than limit.
func (p *Process) Solve(ctx context.Context, pos sdk.Position, budget sdk.Budget, limit time.Duration) ([]sdk.Move, error) {
	reply, err := within(ctx, p, limit, pb.NewSolverClient(p.conn).Solve, &pb.SolveRequest{
		Position: position(pos), Budget: &pb.Budget{Nanoseconds: int64(budget.Time), Seed: budget.Seed},
	})
	if err != nil {
		return nil, err
	}
	return wire.ToMoves[sdk.Move](reply)
}

func position(pos sdk.Position) *pb.Position { return &pb.Position{Text: wire.Clean(pos.String())} }
