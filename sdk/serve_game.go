package sdk

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"time"

	"github.com/hashicorp/go-plugin"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
	"github.com/gridpilot/gridpilot/internal/wire/socket"
)

// flushTime is how long a game's last words to its peers may take to leave.
const flushTime = time.Second

func (g Game) describe() *pb.Part {
	policy, _ := json.Marshal(g.Looks.Policy) // it has only numbers and booleans
	return &pb.Part{
		Role: pb.Role_ROLE_GAME, Name: g.Name, About: g.About, Solver: g.Solver, Standby: g.Standby, Demo: g.Demo, DemoFiles: contents(g.DemoFiles),
		Looks: &pb.Looks{
			MinSide: uint32(g.Looks.MinSide), MaxSide: uint32(g.Looks.MaxSide),
			MinKinds: uint32(g.Looks.MinKinds), MaxKinds: uint32(g.Looks.MaxKinds), Empty: g.Looks.Empty, Faces: g.Looks.Faces, Policy: policy,
		},
	}
}

// contents returns the files at the top of a file system, which may be nil. The host reports one
// that the demo needs and that could not be read.
func contents(folder fs.FS) map[string][]byte {
	all := map[string][]byte{}
	if folder == nil {
		return all
	}
	names, _ := fs.Glob(folder, "*") // the pattern is valid
	for _, name := range names {
		if data, err := fs.ReadFile(folder, name); err == nil {
			all[name] = data
		}
	}
	return all
}

func (g Game) create() any {
	if g.New == nil {
		return nil
	}
	return g.New()
}

type gameServer struct {
	pb.UnimplementedGameServer
	life   *server
	broker *plugin.GRPCBroker
}

func (s *gameServer) Run(ctx context.Context, req *pb.RunRequest) (*pb.Outcome, error) {
	s.life.busy.RLock()
	defer s.life.busy.RUnlock()
	player, err := opened[Player](s.life)
	if err != nil {
		return nil, err
	}
	conn, err := s.broker.DialWithOptions(req.GetHostId(), wire.DialOptions()...)
	if err != nil {
		return nil, fmt.Errorf("calling the host back: %w", err)
	}
	defer conn.Close()

	network := socket.NewClient(conn)
	outcome, err := player.Run(ctx, &hostClient{rpc: pb.NewHostClient(conn), Client: network})
	flushing, cancel := context.WithTimeout(context.Background(), flushTime)
	defer cancel()
	network.Flush(flushing)
	return &pb.Outcome{End: string(outcome.End), Reason: wire.Clean(outcome.Reason)}, err
}

func (s *gameServer) Prepare(_ context.Context, req *pb.Position) (*pb.Position, error) {
	referee, err := opened[Referee](s.life)
	if err != nil {
		return req, nil //nolint:nilerr // a game need not be a referee
	}
	pos, err := ParsePosition(req.GetText())
	if err != nil {
		return nil, err
	}
	if pos, err = referee.Prepare(pos); err != nil {
		return nil, err
	}
	return &pb.Position{Text: pos.String()}, nil
}

func (s *gameServer) Judge(_ context.Context, req *pb.JudgeRequest) (*pb.Empty, error) {
	referee, err := opened[Referee](s.life)
	if err != nil {
		return &pb.Empty{}, nil //nolint:nilerr // a game need not be a referee
	}
	pos, err := ParsePosition(req.GetPosition().GetText())
	if err != nil {
		return nil, err
	}
	moves, err := wire.ToMoves[Move](req.GetMoves())
	if err != nil {
		return nil, err
	}
	return &pb.Empty{}, referee.Judge(pos, moves)
}
