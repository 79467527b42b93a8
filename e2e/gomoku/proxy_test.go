package gomoku_test

import (
	"io"
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// A proxy is a bad network between a client and a server. It splits lines and pauses, and
// after a random number of bytes it cuts each connection, or lets it go dead without a word.
type proxy struct {
	address      string
	cuts, stalls atomic.Int64
}

func startProxy(t *testing.T, server string) *proxy {
	t.Helper()
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	p := &proxy{address: ln.Addr().String()}
	var pumps sync.WaitGroup
	t.Cleanup(func() {
		_ = ln.Close()
		pumps.Wait()
	})
	pumps.Go(func() {
		for n := uint64(0); ; n += 2 {
			near, err := ln.Accept()
			if err != nil {
				return
			}
			far, err := net.Dial("tcp", server)
			if err != nil {
				_ = near.Close()
				continue
			}
			pumps.Go(func() { p.pump(near, far, rand.New(rand.NewPCG(1, n))) })
			pumps.Go(func() { p.pump(far, near, rand.New(rand.NewPCG(1, n+1))) })
		}
	})
	return p
}

func (p *proxy) pump(from, to net.Conn, random *rand.Rand) {
	defer from.Close()
	defer to.Close()
	buf := make([]byte, 40)
	for left := random.IntN(600); left > 0; {
		n, err := from.Read(buf[:min(left, 1+random.IntN(len(buf)))])
		if random.IntN(100) == 0 {
			time.Sleep(20 * time.Millisecond)
		}
		if _, errWrite := to.Write(buf[:n]); err != nil || errWrite != nil {
			return
		}
		left -= n
	}
	if random.IntN(6) > 0 {
		p.cuts.Add(1)
		return
	}
	p.stalls.Add(1)
	_, _ = io.Copy(io.Discard, from)
}
