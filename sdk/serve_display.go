package sdk

import (
	"context"
	"errors"
	"image"
	"sync"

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

func (s *server) Probe(ctx context.Context, req *pb.ProbeRequest) (*pb.Probed, error) {
	if i := int(req.GetIndex()); i < len(s.parts) {
		if d, ok := s.parts[i].(Display); ok && d.Probe != nil {
			found, err := d.Probe(ctx)
			return &pb.Probed{Found: wire.Clean(found)}, err
		}
	}
	return nil, errors.ErrUnsupported
}

type displayServer struct {
	pb.UnimplementedDisplayServer
	life *server
	// pictures holds the *image.RGBA that CaptureInto is done with.
	pictures sync.Pool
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
			message := &pb.Window{
				Id: w.ID, Owner: w.Owner, Title: wire.Clean(w.Title), Hidden: w.Hidden, Focused: w.Focused,
				Content: wire.FromRect(w.Content), Frame: wire.FromRect(w.Frame),
			}
			if w.Shape != nil {
				message.Shape = wire.FromRects(w.Shape.Parts)
			}
			return message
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

// withAbility calls use if the open screen has the ability T.
func withAbility[T any](s *displayServer, use func(T) error) error {
	able, err := opened[T](s.life)
	if err != nil {
		return errors.ErrUnsupported
	}
	return use(able)
}

func (s *displayServer) Monitors(ctx context.Context, _ *pb.Empty) (reply *pb.RectList, err error) {
	err = withAbility(s, func(lister MonitorLister) error {
		monitors, err := lister.Monitors(ctx)
		reply = wire.FromRects(monitors)
		return err
	})
	return reply, err
}

func (s *displayServer) WindowAt(ctx context.Context, p *pb.Point) (*pb.WindowId, error) {
	reply := &pb.WindowId{}
	return reply, withAbility(s, func(tester HitTester) (err error) {
		reply.Id, err = tester.WindowAt(ctx, wire.ToPoint[image.Point](p))
		return err
	})
}

func (s *displayServer) Focus(ctx context.Context, window *pb.WindowId) (*pb.Empty, error) {
	return &pb.Empty{}, withAbility(s, func(focuser Focuser) error { return focuser.Focus(ctx, window.GetId()) })
}

func (s *displayServer) RightClick(ctx context.Context, _ *pb.Empty) (*pb.Empty, error) {
	return &pb.Empty{}, withAbility(s, func(clicker RightClicker) error { return clicker.RightClick(ctx) })
}

func (s *displayServer) Type(ctx context.Context, req *pb.TypeRequest) (*pb.Empty, error) {
	return &pb.Empty{}, withAbility(s, func(screen Steerable) error { return screen.Type(ctx, req.GetText()) })
}

func (s *displayServer) Scroll(ctx context.Context, req *pb.ScrollRequest) (*pb.Empty, error) {
	return &pb.Empty{}, withAbility(s, func(screen Steerable) error { return screen.Scroll(ctx, int(req.GetNotches())) })
}

func (s *displayServer) CaptureInto(req *pb.Rect, stream pb.Display_CaptureIntoServer) error {
	ctx, r := stream.Context(), wire.ToRect(req)
	return wire.FromError(ctx, withAbility(s, func(capturer BufferCapturer) error {
		picture, _ := s.pictures.Get().(*image.RGBA)
		if picture == nil || picture.Rect != r {
			picture = image.NewRGBA(r)
		}
		defer s.pictures.Put(picture)
		if err := capturer.CaptureInto(ctx, picture); err != nil {
			return err
		}
		return stream.Send(&pb.Pixels{Rgba: picture.Pix})
	}))
}

func (s *displayServer) WatchKey(chord *pb.Chord, stream pb.Display_WatchKeyServer) error {
	ctx := stream.Context()
	return wire.FromError(ctx, withAbility(s, func(watcher KeyWatcher) error {
		pressed, err := watcher.WatchKey(ctx, chord.GetText())
		for open := true; err == nil && open; {
			err = stream.Send(&pb.Empty{})
			select {
			case _, open = <-pressed:
			case <-ctx.Done():
				open = false
			}
		}
		return err
	}))
}
