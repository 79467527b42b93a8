package session

import (
	"context"
	"errors"
	"net"
	"sync"
	"testing/synctest"

	"github.com/gridpilot/gridpilot/sdk/sdktest"
)

// A wire is a network in memory, for a synctest bubble. It holds every byte until the test delivers
// it, so that messages can cross, be split or be lost at any point.
type wire struct {
	mu       sync.Mutex
	listener *wireListener
	// flows holds both directions of each connection: toward the server at even places.
	flows []*flow
}

type flow struct {
	to     net.Conn
	held   []byte
	ended  bool
	arrive chan []byte
}

// A wiredHost is a host whose TCP is a wire.
type wiredHost struct {
	*sdktest.Host
	wire *wire
}

func (h wiredHost) Listen(context.Context, string) (net.Listener, error) {
	h.wire.mu.Lock()
	defer h.wire.mu.Unlock()
	ctx, stop := context.WithCancel(context.Background())
	h.wire.listener = &wireListener{conns: make(chan net.Conn, 1), closed: ctx.Done(), stop: stop}
	return h.wire.listener, nil
}

func (h wiredHost) Dial(context.Context, string) (net.Conn, error) {
	w := h.wire
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.listener == nil || w.listener.isClosed() {
		return nil, errors.New("connection refused")
	}
	client, near := net.Pipe()
	server, far := net.Pipe()
	w.carry(near, far)
	w.carry(far, near)
	w.listener.conns <- server
	return client, nil
}

func (w *wire) carry(from, to net.Conn) {
	f := &flow{to: to, arrive: make(chan []byte, 1000)}
	w.flows = append(w.flows, f)
	go func() {
		for buf, ended := make([]byte, 512), false; !ended; {
			n, err := from.Read(buf)
			ended = err != nil
			w.mu.Lock()
			f.held, f.ended = append(f.held, buf[:n]...), ended
			w.mu.Unlock()
		}
	}()
	go func(arrive <-chan []byte) {
		for data := range arrive {
			_, _ = to.Write(data) // a closed end hears nothing
		}
		_ = to.Close()
	}(f.arrive)
}

// deliver lets up to limit bytes of each connection through in one direction, and reports whether
// anything arrived.
func (w *wire) deliver(direction, limit int) (arrived bool) {
	defer synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for i := direction; i < len(w.flows); i += 2 {
		switch f := w.flows[i]; {
		case f.arrive == nil:
		case len(f.held) > 0:
			n := min(limit, len(f.held))
			f.arrive <- f.held[:n]
			f.held, arrived = f.held[n:], true
		case f.ended:
			close(f.arrive)
			f.arrive, arrived = nil, true
		}
	}
	return arrived
}

// drain delivers until both ends have nothing more to say.
func (w *wire) drain() {
	for busy := true; busy; {
		toServer, toClient := w.deliver(0, 1<<20), w.deliver(1, 1<<20)
		busy = toServer || toClient
	}
}

// cut closes every connection, and loses what is on its way.
func (w *wire) cut() {
	defer synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, f := range w.flows {
		_ = f.to.Close()
		if f.arrive != nil {
			close(f.arrive)
		}
	}
	w.flows = nil
}

type wireListener struct {
	conns  chan net.Conn
	closed <-chan struct{}
	stop   func()
}

func (l *wireListener) Accept() (net.Conn, error) {
	select {
	case c := <-l.conns:
		return c, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *wireListener) isClosed() bool {
	select {
	case <-l.closed:
		return true
	default:
		return false
	}
}

func (l *wireListener) Close() error {
	l.stop()
	return nil
}

func (*wireListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 7015} }
