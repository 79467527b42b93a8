//go:build linux

package x11

import (
	"bufio"
	"sync"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// The first byte of what a server sends. Any other value is a core or extension event.
const (
	errorPacket  = 0
	replyPacket  = 1
	genericEvent = 35
	sentByClient = 0x80
)

const packetSize = 32

// A transport lies between xgb and the socket. It adds the cookie, which xgb looks up only for
// sockets that it has dialled, and it takes the events out of the stream: xgb loses its place
// at one that is longer than 32 bytes, as XInput's may be. An event is handled before any
// reply that follows it, so a round trip brings every earlier change to our notice.
type transport struct {
	*socket
	in      *bufio.Reader
	onEvent func(packet []byte)

	setupSent, setupRead bool
	// unread counts the bytes of the current packet that xgb has yet to read.
	unread int

	closeOnce sync.Once
	closed    chan struct{}
}

func newTransport(s *socket, onEvent func([]byte)) *transport {
	return &transport{socket: s, in: bufio.NewReader(s), onEvent: onEvent, closed: make(chan struct{})}
}

func (t *transport) Write(p []byte) (int, error) {
	if t.setupSent {
		return t.socket.Write(p)
	}
	t.setupSent = true
	name := ""
	if t.cookie != nil {
		name = cookieName
	}
	hello := make([]byte, 12+xgb.Pad(len(name))+xgb.Pad(len(t.cookie)))
	copy(hello, p[:6]) // byte order and protocol version
	xgb.Put16(hello[6:], uint16(len(name)))
	xgb.Put16(hello[8:], uint16(len(t.cookie)))
	copy(hello[12:], name)
	copy(hello[12+xgb.Pad(len(name)):], t.cookie)
	_, err := t.socket.Write(hello)
	return len(p), err
}

func (t *transport) Read(p []byte) (int, error) {
	for t.unread == 0 {
		if err := t.nextPacket(); err != nil {
			return 0, err
		}
	}
	n, err := t.in.Read(p[:min(len(p), t.unread)])
	t.unread -= n
	return n, err
}

// nextPacket either consumes an event or sets unread to the length of a packet for xgb.
func (t *transport) nextPacket() error {
	if !t.setupRead {
		head, err := t.in.Peek(8)
		if err == nil {
			t.setupRead, t.unread = true, 8+4*int(xgb.Get16(head[6:]))
		}
		return err
	}
	packet, err := t.in.Peek(packetSize)
	if err != nil {
		return err
	}
	size := packetSize
	if kind := packet[0]; kind == replyPacket || kind == genericEvent {
		size += 4 * int(xgb.Get32(packet[4:]))
	}
	switch packet[0] {
	case errorPacket:
		// xgb drops an extension's error that it cannot name, and its request waits for ever.
		packet[1] = min(packet[1], xproto.BadImplementation)
		t.unread = size
	case replyPacket:
		t.unread = size
	default:
		t.onEvent(packet)
		_, err = t.in.Discard(size)
	}
	return err
}

// Close is also called by xgb when a read or a write fails.
func (t *transport) Close() error {
	t.closeOnce.Do(func() { close(t.closed) })
	return t.socket.Close()
}
