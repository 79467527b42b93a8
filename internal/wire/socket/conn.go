package socket

import (
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/gridpilot/gridpilot/internal/wire/pb"
)

// linger is how long a closed connection may take to deliver what was written to it.
const linger = 30 * time.Second

// A conn joins a stream to two net.Pipes, one a direction. The pipes bring deadlines and
// safe concurrent use; having two lets either direction end alone.
type conn struct {
	client        *Client
	local, remote net.Addr
	in, out       direction
	closed        atomic.Bool
	closing       chan struct{}   // closed by Close
	ended         context.Context // done when the stream is
	end           context.CancelFunc
}

type direction struct {
	user, pump net.Conn
	once       sync.Once
	cause      atomic.Pointer[error]
}

// stop ends the direction. The first cause is what the user's calls then return.
func (d *direction) stop(cause error) {
	d.once.Do(func() { d.cause.Store(&cause) })
	d.pump.Close()
}

func newConn(life context.Context, end context.CancelFunc, client *Client, stream pb.Network_SocketClient, ends *pb.Ends) *conn {
	c := &conn{client: client, local: tcpAddr(ends.GetLocal()), remote: tcpAddr(ends.GetRemote()), ended: life, end: end}
	c.in.user, c.in.pump = net.Pipe()
	c.out.user, c.out.pump = net.Pipe()
	c.closing = make(chan struct{})
	go c.receive(stream)
	go c.send(stream)
	return c
}

func (c *conn) receive(stream pb.Network_SocketClient) {
	defer c.end()
	for {
		segment, err := stream.Recv()
		switch {
		case err != nil:
			c.in.stop(syscall.ECONNABORTED)
			c.out.stop(syscall.ECONNABORTED)
			return
		case segment.GetEof() != nil:
			c.in.stop(io.EOF)
		case segment.GetFailure() != nil:
			c.in.stop(failure{segment.GetFailure()})
		case segment.GetWriteFailure() != nil:
			c.out.stop(failure{segment.GetWriteFailure()})
		default:
			_, _ = c.in.pump.Write(segment.GetData()) // after Close, data is dropped
		}
	}
}

// send ignores the stream's errors, which receive sees as well.
func (c *conn) send(stream pb.Network_SocketClient) {
	buf := make([]byte, segmentSize)
	for {
		n, err := c.out.pump.Read(buf)
		if err != nil || stream.Send(&pb.Segment{Body: &pb.Segment_Data{Data: buf[:n]}}) != nil {
			break
		}
	}
	_ = stream.Send(&pb.Segment{Body: &pb.Segment_Eof{Eof: &pb.Empty{}}})
	select {
	case <-c.closing:
		_ = stream.CloseSend()
	case <-c.ended.Done():
	}
}

func (c *conn) Read(p []byte) (int, error) {
	n, err := c.in.user.Read(p)
	return n, c.explain("read", &c.in, err)
}

func (c *conn) Write(p []byte) (int, error) {
	n, err := c.out.user.Write(p)
	return n, c.explain("write", &c.out, err)
}

// explain turns a pipe's error into the one that a real socket gives.
func (c *conn) explain(op string, d *direction, err error) error {
	switch {
	case err == nil:
		return nil
	case c.closed.Load():
		err = net.ErrClosed
	case errors.Is(err, os.ErrDeadlineExceeded):
		err = os.ErrDeadlineExceeded
	default:
		if err = *d.cause.Load(); errors.Is(err, io.EOF) {
			return io.EOF
		}
	}
	return c.opError(op, err)
}

func (c *conn) opError(op string, err error) error {
	return &net.OpError{Op: op, Net: "tcp", Source: c.local, Addr: c.remote, Err: err}
}

// CloseWrite ends the outgoing direction, as it does on a net.TCPConn.
func (c *conn) CloseWrite() error {
	c.out.stop(syscall.EPIPE)
	return c.ifClosed("close")
}

func (c *conn) Close() error {
	if c.closed.Swap(true) {
		return c.opError("close", net.ErrClosed)
	}
	c.client.closed(c)
	c.in.user.Close()
	c.out.user.Close()
	close(c.closing)
	giveUp := time.AfterFunc(linger, c.end)
	context.AfterFunc(c.ended, func() { giveUp.Stop() })
	return nil
}

func (c *conn) ifClosed(op string) error {
	if c.closed.Load() {
		return c.opError(op, net.ErrClosed)
	}
	return nil
}

func (c *conn) LocalAddr() net.Addr  { return c.local }
func (c *conn) RemoteAddr() net.Addr { return c.remote }

func (c *conn) SetDeadline(t time.Time) error {
	_ = c.SetReadDeadline(t) // both fail alike
	return c.SetWriteDeadline(t)
}

// A pipe refuses a deadline once its other end has closed; a socket does not.
func (c *conn) SetReadDeadline(t time.Time) error {
	_ = c.in.user.SetReadDeadline(t)
	return c.ifClosed("set")
}

func (c *conn) SetWriteDeadline(t time.Time) error {
	_ = c.out.user.SetWriteDeadline(t)
	return c.ifClosed("set")
}
