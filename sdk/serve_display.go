package sdk

import (
	"context"
	"image"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

func (d Display) describe() *pb.Part {
	return &pb.Part{Role: pb.Role_ROLE_DISPLAY, Name: d.Name, About: d.About}
}

func (d Display) create() any {
	if d.New == nil {
		return nil
	}
	return d.New()
}

type displayServer struct {
	pb.UnimplementedDisplayServer
	life *server
}

// onScreen answers a call with the open screen.
func onScreen[Reply any](s *displayServer, answer func(Screen) (*Reply, error)) (*Reply, error) {
	screen, err := opened[Screen](s.life)
	if err != nil {
		return nil, err
	}
	return answer(screen)
}

func (s *displayServer) Bounds(ctx context.Context, _ *pb.Empty) (*pb.Rect, error) {
	return onScreen(s, func(screen Screen) (*pb.Rect, error) {
		r, err := screen.Bounds(ctx)
		return wire.FromRect(r), err
	})
}

func (s *displayServer) Capture(ctx context.Context, r *pb.Rect) (*pb.Image, error) {
	return onScreen(s, func(screen Screen) (*pb.Image, error) {
		img, err := screen.Capture(ctx, wire.ToRect(r))
		if err != nil {
			return nil, err
		}
		return wire.FromImage(img)
	})
}

func (s *displayServer) Windows(ctx context.Context, _ *pb.Empty) (*pb.WindowList, error) {
	return onScreen(s, func(screen Screen) (*pb.WindowList, error) {
		windows, err := screen.Windows(ctx)
		return &pb.WindowList{Windows: wire.Map(windows, func(w Window) *pb.Window {
			return &pb.Window{
				Id: w.ID, Owner: w.Owner, Title: wire.Clean(w.Title), Hidden: w.Hidden, Focused: w.Focused,
				Content: wire.FromRect(w.Content), Frame: wire.FromRect(w.Frame),
			}
		})}, err
	})
}

func (s *displayServer) Pointer(ctx context.Context, _ *pb.Empty) (*pb.Point, error) {
	return onScreen(s, func(screen Screen) (*pb.Point, error) {
		p, err := screen.Pointer(ctx)
		return wire.FromPoint(p), err
	})
}

func (s *displayServer) MoveTo(ctx context.Context, p *pb.Point) (*pb.Empty, error) {
	return onScreen(s, func(screen Screen) (*pb.Empty, error) {
		return &pb.Empty{}, screen.MoveTo(ctx, wire.ToPoint[image.Point](p))
	})
}

func (s *displayServer) Button(ctx context.Context, req *pb.ButtonRequest) (*pb.Empty, error) {
	return onScreen(s, func(screen Screen) (*pb.Empty, error) { return &pb.Empty{}, screen.Button(ctx, req.GetDown()) })
}

func (s *displayServer) Press(ctx context.Context, chord *pb.Chord) (*pb.Empty, error) {
	return onScreen(s, func(screen Screen) (*pb.Empty, error) { return &pb.Empty{}, screen.Press(ctx, chord.GetText()) })
}

func (s *displayServer) Score(ctx context.Context, _ *pb.Empty) (*pb.Figures, error) {
	return onScreen(s, func(screen Screen) (*pb.Figures, error) {
		reply := &pb.Figures{Figures: map[string]int64{}}
		keeper, ok := screen.(Scorekeeper)
		if !ok {
			return reply, nil
		}
		figures, err := keeper.Score(ctx)
		for name, n := range figures {
			reply.Figures[wire.Clean(name)] = int64(n)
		}
		return reply, err
	})
}
