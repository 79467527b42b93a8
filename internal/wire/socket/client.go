package socket

import (
	"context"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"

	"github.com/gridpilot/gridpilot/internal/wire"
	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

// A Client opens sockets through a [Server].
type Client struct {
	rpc pb.NetworkClient

	mu      sync.Mutex
	closing map[*conn]struct{} // closed, with data that may still be on its way
}

// NewClient returns a client of the Server behind cc.
func NewClient(cc grpc.ClientConnInterface) *Client {
	return &Client{rpc: pb.NewNetworkClient(cc), closing: map[*conn]struct{}{}}
}

// Flush waits until what was written to connections now closed has reached the real sockets.
func (c *Client) Flush(ctx context.Context) {
	c.mu.Lock()
	var pending []*conn
	for conn := range c.closing {
		pending = append(pending, conn)
	}
	c.mu.Unlock()
	for _, conn := range pending {
		select {
		case <-conn.ended.Done():
		case <-ctx.Done():
		}
	}
}

func (c *Client) closed(closed *conn) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.closing[closed] = struct{}{}
	context.AfterFunc(closed.ended, func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.closing, closed)
	})
}

// Dial connects to an address. ctx bounds only the call.
func (c *Client) Dial(ctx context.Context, address string) (net.Conn, error) {
	conn, err := c.open(ctx, &pb.Segment{Body: &pb.Segment_Dial{Dial: wire.Clean(address)}})
	if err != nil {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Addr: tcpAddr(address), Err: err}
	}
	return conn, nil
}

// Listen listens on an address. ctx bounds only the call.
func (c *Client) Listen(ctx context.Context, address string) (net.Listener, error) {
	reply, err := c.rpc.Listen(ctx, &pb.ListenRequest{Address: wire.Clean(address)})
	if err == nil && reply.GetFailure() != nil {
		err = failure{reply.GetFailure()}
	}
	if err != nil {
		return nil, &net.OpError{Op: "listen", Net: "tcp", Addr: tcpAddr(address), Err: err}
	}
	return &listener{client: c, id: reply.GetListener(), addr: tcpAddr(reply.GetAddress())}, nil
}

func (c *Client) open(ctx context.Context, first *pb.Segment) (net.Conn, error) {
	life, end := context.WithCancel(context.WithoutCancel(ctx))
	detach := context.AfterFunc(ctx, end)
	stream, ends, err := c.handshake(life, first)
	if !detach() {
		err = ctx.Err()
	}
	if err != nil {
		end()
		return nil, err
	}
	return newConn(life, end, c, stream, ends), nil
}

func (c *Client) handshake(ctx context.Context, first *pb.Segment) (pb.Network_SocketClient, *pb.Ends, error) {
	stream, err := c.rpc.Socket(ctx)
	if err != nil {
		return nil, nil, err
	}
	if err := stream.Send(first); err != nil {
		return nil, nil, err
	}
	reply, err := stream.Recv()
	if err == nil && reply.GetFailure() != nil {
		err = failure{reply.GetFailure()}
	}
	return stream, reply.GetEnds(), err
}

// tcpAddr returns nil for an address that is not numeric.
func tcpAddr(address string) net.Addr {
	ap, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil
	}
	return net.TCPAddrFromAddrPort(ap)
}

type listener struct {
	client *Client
	id     *pb.ListenerId
	addr   net.Addr
	closed atomic.Bool
}

func (l *listener) Addr() net.Addr { return l.addr }

func (l *listener) Accept() (net.Conn, error) {
	conn, err := l.client.open(context.Background(), &pb.Segment{Body: &pb.Segment_Accept{Accept: l.id}})
	if err == nil {
		return conn, nil
	}
	if l.closed.Load() {
		err = net.ErrClosed
	}
	return nil, &net.OpError{Op: "accept", Net: "tcp", Addr: l.addr, Err: err}
}

func (l *listener) Close() error {
	if l.closed.Swap(true) {
		return &net.OpError{Op: "close", Net: "tcp", Addr: l.addr, Err: net.ErrClosed}
	}
	_, err := l.client.rpc.Unlisten(context.Background(), l.id)
	return err
}
