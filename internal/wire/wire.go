// Package wire holds what both ends of the plugin protocol share: the handshake, the way that
// errors travel, and conversions to and from the messages in package pb, which is generated
// from sdk/proto.
package wire

import (
	"context"
	"strings"

	"github.com/hashicorp/go-plugin"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/gridpilot/gridpilot/internal/problem"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

// Version is the version of the plugin protocol.
const Version = 1

// PluginName is the one name under which go-plugin dispenses all of a binary's services.
const PluginName = "gridpilot"

const (
	// maxMessage bounds a request. The largest is the summary of a long run.
	maxMessage = 256 << 20
	// window is how far a sender may run ahead of a stream's reader. Fixing it gives a
	// socket firm back-pressure, since gRPC otherwise widens it to 16 MiB.
	window = 1 << 20
)

// Handshake returns what a host and a plugin must agree on.
func Handshake() plugin.HandshakeConfig {
	return plugin.HandshakeConfig{ProtocolVersion: Version, MagicCookieKey: "PLUGIN_OF_GRIDPILOT", MagicCookieValue: "grid games"}
}

// NewServer returns a gRPC server that sends its handlers' errors as problems.
func NewServer(options []grpc.ServerOption) *grpc.Server {
	return grpc.NewServer(append(options,
		grpc.UnaryInterceptor(sendProblem), grpc.MaxRecvMsgSize(maxMessage),
		grpc.InitialWindowSize(window), grpc.InitialConnWindowSize(4*window))...)
}

// DialOptions make a client's calls fail with a [*problem.Error] if the other end returned an
// error, with the context's error if that ended, and otherwise with a gRPC status.
func DialOptions() []grpc.DialOption {
	return []grpc.DialOption{
		grpc.WithUnaryInterceptor(receiveProblem), grpc.WithIdleTimeout(0), grpc.WithNoProxy(),
		grpc.WithInitialWindowSize(window), grpc.WithInitialConnWindowSize(4 * window),
	}
}

// Clean returns s as valid UTF-8, which a protobuf string must be.
func Clean(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

func sendProblem(ctx context.Context, req any, _ *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (any, error) {
	reply, err := handler(ctx, req)
	if err == nil {
		return reply, nil
	}
	if ctx.Err() != nil {
		return nil, status.FromContextError(ctx.Err()).Err()
	}
	p := problem.From(err)
	s, err := status.New(codes.Unknown, "failed").WithDetails(&pb.Problem{Key: Clean(p.Key), Message: Clean(p.Message), Hint: Clean(p.Hint)})
	if err != nil {
		return nil, err
	}
	return nil, s.Err()
}

func receiveProblem(ctx context.Context, method string, req, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	err := invoke(ctx, method, req, reply, conn, options...)
	if err == nil {
		return nil
	}
	for _, detail := range status.Convert(err).Details() {
		if p, ok := detail.(*pb.Problem); ok {
			return &problem.Error{Key: p.GetKey(), Message: p.GetMessage(), Hint: p.GetHint()}
		}
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if status.Code(err) == codes.DeadlineExceeded {
		return context.DeadlineExceeded // the other end saw the deadline first
	}
	return err
}
