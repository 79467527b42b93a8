package remote

import (
	"context"
	"errors"
	"fmt"
	"image"
	"io"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/encoding"
	"google.golang.org/grpc/encoding/proto"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Screen is an [sdk.Screen] in a plugin, with the methods of every ability but
// [sdk.KeyWatcher] and [sdk.Steerable], for which see [Process.WatchKey] and [Steering]. Those that
// the plugin lacks return [errors.ErrUnsupported].
type Screen struct {
	// With makes a call on the process that now has the display open.
	With func(call func(*Process) error) error

	lacks sync.Map // the names of calls that are not worth another try
}

// do makes a call that should not take long.
func (s *Screen) do(name string, call func(pb.DisplayClient) error) error {
	if _, lacks := s.lacks.Load(name); lacks {
		return errors.ErrUnsupported
	}
	err := s.With(func(p *Process) error {
		defer p.limit(callTime)()
		return p.explain(call(pb.NewDisplayClient(p.conn)))
	})
	if errors.Is(err, errors.ErrUnsupported) {
		s.lacks.Store(name, true)
	}
	return err
}

// ask is do for a unary call.
func ask[Request, Reply any](ctx context.Context, s *Screen, name string, req Request,
	method func(pb.DisplayClient, context.Context, Request, ...grpc.CallOption) (Reply, error),
) (reply Reply, err error) {
	err = s.do(name, func(rpc pb.DisplayClient) (err error) {
		reply, err = method(rpc, ctx, req)
		return err
	})
	return reply, err
}

// Bounds implements [sdk.Screen].
func (s *Screen) Bounds(ctx context.Context) (image.Rectangle, error) {
	reply, err := ask(ctx, s, "Bounds", &pb.Empty{}, pb.DisplayClient.Bounds)
	return wire.ToRect(reply), err
}

// Capture implements [sdk.Screen].
func (s *Screen) Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error) {
	reply, err := ask(ctx, s, "Capture", wire.FromRect(r), pb.DisplayClient.Capture)
	if err != nil {
		return nil, err
	}
	if got := wire.ToRect(reply.GetBounds()); got != r {
		return nil, fmt.Errorf("the display was asked for a picture of %v, and gave one of %v", r, got)
	}
	return wire.ToImage(reply)
}

// Windows implements [sdk.Screen].
func (s *Screen) Windows(ctx context.Context) ([]sdk.Window, error) {
	reply, err := ask(ctx, s, "Windows", &pb.Empty{}, pb.DisplayClient.Windows)
	return wire.Map(reply.GetWindows(), func(w *pb.Window) sdk.Window {
		window := sdk.Window{
			ID: w.GetId(), Owner: w.GetOwner(), Title: w.GetTitle(), Hidden: w.GetHidden(), Focused: w.GetFocused(),
			Content: wire.ToRect(w.GetContent()), Frame: wire.ToRect(w.GetFrame()),
		}
		if w.GetShape() != nil {
			window.Shape = &sdk.Shape{Parts: wire.ToRects(w.GetShape())}
		}
		return window
	}), err
}

// Pointer implements [sdk.Screen].
func (s *Screen) Pointer(ctx context.Context) (image.Point, error) {
	reply, err := ask(ctx, s, "Pointer", &pb.Empty{}, pb.DisplayClient.Pointer)
	return wire.ToPoint[image.Point](reply), err
}

// MoveTo implements [sdk.Screen].
func (s *Screen) MoveTo(ctx context.Context, p image.Point) error {
	_, err := ask(ctx, s, "MoveTo", wire.FromPoint(p), pb.DisplayClient.MoveTo)
	return err
}

// Button implements [sdk.Screen].
func (s *Screen) Button(ctx context.Context, down bool) error {
	_, err := ask(ctx, s, "Button", &pb.ButtonRequest{Down: down}, pb.DisplayClient.Button)
	return err
}

// Press implements [sdk.Screen].
func (s *Screen) Press(ctx context.Context, chord string) error {
	_, err := ask(ctx, s, "Press", &pb.Chord{Text: chord}, pb.DisplayClient.Press)
	return err
}

// Score implements [sdk.Scorekeeper].
func (s *Screen) Score(ctx context.Context) (map[string]int, error) {
	reply, err := ask(ctx, s, "Score", &pb.Empty{}, pb.DisplayClient.Score)
	figures := map[string]int{}
	for name, n := range reply.GetFigures() {
		figures[name] = int(n)
	}
	return figures, err
}

// Monitors implements [sdk.MonitorLister].
func (s *Screen) Monitors(ctx context.Context) ([]image.Rectangle, error) {
	reply, err := ask(ctx, s, "Monitors", &pb.Empty{}, pb.DisplayClient.Monitors)
	return wire.ToRects(reply), err
}

// WindowAt implements [sdk.HitTester].
func (s *Screen) WindowAt(ctx context.Context, p image.Point) (uint64, error) {
	reply, err := ask(ctx, s, "WindowAt", wire.FromPoint(p), pb.DisplayClient.WindowAt)
	return reply.GetId(), err
}

// Focus implements [sdk.Focuser].
func (s *Screen) Focus(ctx context.Context, window uint64) error {
	_, err := ask(ctx, s, "Focus", &pb.WindowId{Id: window}, pb.DisplayClient.Focus)
	return err
}

// RightClick implements [sdk.RightClicker].
func (s *Screen) RightClick(ctx context.Context) error {
	_, err := ask(ctx, s, "RightClick", &pb.Empty{}, pb.DisplayClient.RightClick)
	return err
}

// Steering is the [sdk.Steerable] of a screen that was opened as one.
type Steering struct{ Of *Screen }

// Type implements [sdk.Steerable].
func (s Steering) Type(ctx context.Context, text string) error {
	_, err := ask(ctx, s.Of, "Type", &pb.TypeRequest{Text: wire.Clean(text)}, pb.DisplayClient.Type)
	return err
}

// Scroll implements [sdk.Steerable].
func (s Steering) Scroll(ctx context.Context, notches int) error {
	_, err := ask(ctx, s.Of, "Scroll", &pb.ScrollRequest{Notches: int32(notches)}, pb.DisplayClient.Scroll)
	return err
}

// CaptureInto implements [sdk.BufferCapturer], for a picture whose rows are not padded.
func (s *Screen) CaptureInto(ctx context.Context, dst *image.RGBA) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return s.do("CaptureInto", func(rpc pb.DisplayClient) error {
		stream, err := rpc.CaptureInto(ctx, wire.FromRect(dst.Rect), grpc.ForceCodecV2(pixelCodec{encoding.GetCodecV2(proto.Name)}))
		if err == nil {
			err = stream.RecvMsg(dst)
		}
		return wire.ToError(ctx, err)
	})
}

// A pixelCodec decodes a [pb.Pixels] straight into an [*image.RGBA].
type pixelCodec struct{ encoding.CodecV2 }

func (pixelCodec) Unmarshal(data mem.BufferSlice, into any) error {
	pix, r := into.(*image.RGBA).Pix, data.Reader()
	defer r.Close()
	if data.Len() != protowire.SizeTag(1)+protowire.SizeBytes(len(pix)) {
		return errors.New("the picture has another size than was asked for")
	}
	_, _ = r.Discard(data.Len() - len(pix)) // the length has been checked
	_, err := io.ReadFull(r, pix)
	return err
}

// WatchKey has the open display send on pressed, without waiting, whenever the chord is typed.
// ctx bounds only the call: the watch lasts as long as the process.
func (p *Process) WatchKey(ctx context.Context, chord string, pressed chan<- struct{}) error {
	defer p.limit(callTime)()
	stream, err := pb.NewDisplayClient(p.conn).WatchKey(context.WithoutCancel(ctx), &pb.Chord{Text: chord})
	if err == nil {
		_, err = stream.Recv()
	}
	if err != nil {
		return p.explain(wire.ToError(ctx, err))
	}
	go func() {
		for stream.RecvMsg(&pb.Empty{}) == nil {
			select {
			case pressed <- struct{}{}:
			default:
			}
		}
	}()
	return nil
}
