package sdk

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

func (s Solver) describe() *pb.Part {
	return &pb.Part{Role: pb.Role_ROLE_SOLVER, Name: s.Name, About: s.About, Game: s.Game, DefaultNanoseconds: int64(cmp.Or(s.Time, time.Second))}
}

func (s Solver) create() any {
	switch {
	case s.New != nil:
		return s.New()
	case s.Solve != nil:
		return engineFunc(s.Solve)
	}
	return nil
}

type engineFunc func(context.Context, Position, Budget) ([]Move, error)

func (f engineFunc) Solve(ctx context.Context, pos Position, budget Budget) ([]Move, error) {
	return f(ctx, pos, budget)
}

type solverServer struct {
	pb.UnimplementedSolverServer
	life *server
	// turn makes a call wait for one that the host has given up on.
	turn sync.Mutex
}

func (s *solverServer) Solve(ctx context.Context, req *pb.SolveRequest) (*pb.Moves, error) {
	s.life.busy.RLock()
	defer s.life.busy.RUnlock()
	s.turn.Lock()
	defer s.turn.Unlock()
	engine, err := opened[Engine](s.life)
	if err != nil {
		return nil, err
	}
	pos, err := ParsePosition(req.GetPosition().GetText())
	if err != nil {
		return nil, err
	}
	moves, err := engine.Solve(ctx, pos, Budget{Time: time.Duration(req.GetBudget().GetNanoseconds()), Seed: req.GetBudget().GetSeed()})
	if err != nil {
		return nil, err
	}
	return wire.FromMoves(moves)
}
