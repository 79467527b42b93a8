package xvfb

import (
	"image"
	"io"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/record"
	"github.com/jezek/xgb/xproto"

	"github.com/gridpilot/gridpilot/internal/testrig"
)

// A Spy records all input on a test's desktop, whichever window gets it, through the server's
// RECORD extension.
type Spy struct {
	s *Server

	mu      sync.Mutex
	inputs  []Input
	marks   int
	markAt  time.Duration
	pointer image.Point
}

// An Input is a key, a button or a move.
type Input struct {
	// Kind is the event's code, such as xproto.ButtonPress.
	Kind byte
	// At is where the pointer was.
	At image.Point
	// Time is by the server's clock, to the millisecond.
	Time time.Duration
}

// markRequest is GetFontPath, which no program sends in earnest. Recorded among the input, it
// shows that all before it has arrived.
const markRequest = 52

// UseExtension lets Conn send an extension's requests. Its own Init would write to maps that
// other connections are reading.
func (s *Server) UseExtension(name string) (opcode byte) {
	s.t.Helper()
	reply, err := xproto.QueryExtension(s.Conn, uint16(len(name)), name).Reply()
	s.must(err)
	s.Conn.ExtLock.Lock()
	defer s.Conn.ExtLock.Unlock()
	s.Conn.Extensions[name] = reply.MajorOpcode
	return reply.MajorOpcode
}

// StartSpy starts recording.
func (s *Server) StartSpy() *Spy {
	s.t.Helper()
	opcode := s.UseExtension("RECORD")
	context, err := record.NewContextId(s.Conn)
	s.must(err)
	s.must(record.CreateContextChecked(s.Conn, context, 0, 1, 1, []record.ClientSpec{record.CsAllClients}, []record.Range{{
		CoreRequests: record.Range8{First: markRequest, Last: markRequest},
		DeviceEvents: record.Range8{First: xproto.KeyPress, Last: xproto.MotionNotify},
	}}).Check())

	// The recording is endless replies to one request, which xgb cannot take.
	stream, err := net.Dial("unix", "/tmp/.X11-unix/X"+s.Display[1:])
	s.must(err)
	s.t.Cleanup(func() { _ = stream.Close() })
	const enableContext = 5
	hello := []byte{'l', 0, 11, 0, 0, 0, 0, 0, 0, 0, 0, 0, opcode, enableContext, 2, 0, 0, 0, 0, 0}
	xgb.Put32(hello[16:], uint32(context))
	_, err = stream.Write(hello)
	s.must(err)
	welcome := make([]byte, 8)
	_, err = io.ReadFull(stream, welcome)
	s.must(err)
	_, err = io.CopyN(io.Discard, stream, 4*int64(xgb.Get16(welcome[6:]))+32) // and the reply that starts the data
	s.must(err)

	spy := &Spy{s: s}
	spy.pointer, _ = s.Pointer()
	go spy.read(stream)
	return spy
}

func (spy *Spy) read(stream io.Reader) {
	const reply, fromServer, fromClient = 1, 0, 1
	for head := make([]byte, 32); ; {
		if _, err := io.ReadFull(stream, head); err != nil {
			return
		}
		if head[0] != reply {
			continue
		}
		data := make([]byte, 4*xgb.Get32(head[4:]))
		if _, err := io.ReadFull(stream, data); err != nil {
			return
		}
		spy.mu.Lock()
		switch head[1] {
		case fromClient:
			spy.marks++
			spy.markAt = milliseconds(head[16:])
		case fromServer:
			for event := range slices.Chunk(data, 32) {
				if event[0] == xproto.MotionNotify {
					spy.pointer = image.Pt(int(xgb.Get16(event[20:])), int(xgb.Get16(event[22:])))
				}
				spy.inputs = append(spy.inputs, Input{Kind: event[0], At: spy.pointer, Time: milliseconds(event[4:])})
			}
		}
		spy.mu.Unlock()
	}
}

func milliseconds(b []byte) time.Duration { return time.Duration(xgb.Get32(b)) * time.Millisecond }

// Take returns all input since the last Take, and the server's time now.
func (spy *Spy) Take() (inputs []Input, now time.Duration) {
	spy.s.t.Helper()
	_, err := xproto.GetFontPath(spy.s.Conn).Reply()
	spy.s.must(err)
	testrig.Eventually(spy.s.t, "the recording to catch up", func() bool {
		spy.s.Pointer() // the server sends the recording only along with other output
		spy.mu.Lock()
		defer spy.mu.Unlock()
		if spy.marks == 0 {
			return false
		}
		inputs, now = spy.inputs, spy.markAt
		spy.inputs, spy.marks = nil, 0
		return true
	})
	return inputs, now
}
