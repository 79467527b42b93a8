package plugins

import (
	"context"
	"fmt"
	"image"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
	"github.com/gridpilot/gridpilot/sdk"
)

// A Screen is an [sdk.Screen] and [sdk.Scorekeeper] in a plugin.
type Screen struct {
	p   *Process
	rpc pb.DisplayClient
}

// Screen returns the open display.
func (p *Process) Screen() Screen { return Screen{p, pb.NewDisplayClient(p.conn)} }

// Bounds implements [sdk.Screen].
func (s Screen) Bounds(ctx context.Context) (image.Rectangle, error) {
	reply, err := brief(ctx, s.p, s.rpc.Bounds, &pb.Empty{})
	return wire.ToRect(reply), err
}

// Capture implements [sdk.Screen].
func (s Screen) Capture(ctx context.Context, r image.Rectangle) (*image.RGBA, error) {
	reply, err := brief(ctx, s.p, s.rpc.Capture, wire.FromRect(r))
	if err != nil {
		return nil, err
	}
	if got := wire.ToRect(reply.GetBounds()); got != r {
		return nil, fmt.Errorf("%v was asked for a picture of %v, and gave one of %v", s.p, r, got)
	}
	return wire.ToImage(reply)
}

// Windows implements [sdk.Screen].
func (s Screen) Windows(ctx context.Context) ([]sdk.Window, error) {
	reply, err := brief(ctx, s.p, s.rpc.Windows, &pb.Empty{})
	return wire.Map(reply.GetWindows(), func(w *pb.Window) sdk.Window {
		return sdk.Window{
			ID: w.GetId(), Owner: w.GetOwner(), Title: w.GetTitle(), Hidden: w.GetHidden(), Focused: w.GetFocused(),
			Content: wire.ToRect(w.GetContent()), Frame: wire.ToRect(w.GetFrame()),
		}
	}), err
}

// Pointer implements [sdk.Screen].
func (s Screen) Pointer(ctx context.Context) (image.Point, error) {
	reply, err := brief(ctx, s.p, s.rpc.Pointer, &pb.Empty{})
	return wire.ToPoint[image.Point](reply), err
}

// MoveTo implements [sdk.Screen].
func (s Screen) MoveTo(ctx context.Context, p image.Point) error {
	_, err := brief(ctx, s.p, s.rpc.MoveTo, wire.FromPoint(p))
	return err
}

// Button implements [sdk.Screen].
func (s Screen) Button(ctx context.Context, down bool) error {
	_, err := brief(ctx, s.p, s.rpc.Button, &pb.ButtonRequest{Down: down})
	return err
}

// Press implements [sdk.Screen].
func (s Screen) Press(ctx context.Context, chord string) error {
	_, err := brief(ctx, s.p, s.rpc.Press, &pb.Chord{Text: chord})
	return err
}

// Score implements [sdk.Scorekeeper].
func (s Screen) Score(ctx context.Context) (map[string]int, error) {
	reply, err := brief(ctx, s.p, s.rpc.Score, &pb.Empty{})
	figures := map[string]int{}
	for name, n := range reply.GetFigures() {
		figures[name] = int(n)
	}
	return figures, err
}
