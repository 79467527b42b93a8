package peer

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"
)

// After the first retry, which is immediate, the pause between tries doubles between these.
const (
	minRetry = 10 * time.Millisecond
	maxRetry = time.Second
)

func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// connect dials the server again and again, with exponential back-off, until ctx ends.
func (m *Match) connect(ctx context.Context, network Network, address string) {
	for retry := time.Duration(0); ctx.Err() == nil; {
		before, began := m.State(), time.Now()
		err := m.connectOnce(ctx, network, address)
		if err != nil {
			slog.Debug("could not join the server", "address", address, "error", err)
		}
		// A link that is cut at once, every time, must not be redialled in a tight loop.
		if after := m.State(); err == nil && (after.Game != before.Game || time.Since(began) > maxRetry) {
			retry = 0
		}
		sleep(ctx, retry)
		retry = min(max(2*retry, minRetry), maxRetry)
	}
}

// connectOnce dials, joins and reads until the connection ends. It returns nil if the server
// admitted it.
func (m *Match) connectOnce(ctx context.Context, network Network, address string) error {
	dialCtx, cancel := context.WithTimeout(ctx, m.opts.Timeout)
	defer cancel()
	raw, err := network.Dial(dialCtx, address)
	if err != nil {
		return err
	}
	c := newConn(raw)
	m.workers.Go(func() { <-c.closed })
	defer c.close()
	defer context.AfterFunc(ctx, c.close)()

	interval := max(m.opts.Timeout/pingsPerTimeout, time.Millisecond)
	if err := m.join(c, interval); err != nil {
		if r, ok := errors.AsType[*refusal](err); ok {
			_ = m.update(func() error { // a match that has ended has its reason already
				m.handleRefusedJoin(r)
				return nil
			})
		}
		return err
	}
	m.workers.Go(func() {
		for tick := time.Tick(interval); ; c.send("PING") {
			select {
			case <-c.closing:
				return
			case <-tick:
			}
		}
	})
	m.readLoop(c, m.opts.Timeout)
	return nil
}

// join goes through the handshake, up to the server's statement of the game.
func (m *Match) join(c *conn, ping time.Duration) error {
	err := m.update(func() error {
		// The seat is our own choice, saved first, so that it survives a cut in the handshake.
		if m.save.Info.Token == "" {
			m.save.Info.Token = newToken()
			m.save.WriteInfo()
		}
		hello := fmt.Sprintf("HELLO %s ping=%d%s", version, ping.Milliseconds(), allAbilities.word())
		if m.referee.Match().Number > 0 {
			hello += option("resume", "yes")
		}
		c.send(hello + option("seat", m.save.Info.Token) + option("secret", m.spec().Secret) + option("solver", m.spec().Player.Solver))
		return nil
	})
	if err != nil {
		return err
	}
	var lines [3]message
	for i, verb := range [...]string{"GOMOKU", "WELCOME", "GAME"} {
		lines[i], err = c.read(time.Now().Add(m.opts.Timeout))
		switch {
		case err != nil:
			return err
		case lines[i].verb == "ERROR":
			return lines[i].refusal()
		case lines[i].verb != verb:
			return refuse(codeSyntax, "it is not a gomoku server: it sent %.20q in place of %s", lines[i].verb, verb)
		}
	}
	welcome, stated := lines[1], lines[2]
	if welcome.word(0) != version {
		return refuse(codeVersion, "it speaks version %.10q of the protocol, and we speak %s", welcome.word(0), version)
	}
	terms, err := welcome.terms()
	if err != nil {
		return refuse(codeSyntax, "%v", err)
	}
	return m.update(func() error {
		m.attach(c, welcome)
		m.receiveGame(stated, terms)
		return nil
	})
}

// handleRefusedJoin acts on an ERROR in the handshake. It ends the match, unless another try can
// succeed.
func (m *Match) handleRefusedJoin(r *refusal) {
	switch {
	case r.code == codeIdle: // our HELLO was held up on the way
	case m.leaving:
		m.leaveUnanswered()
	case r.code != codeUnknownSeat:
		m.end(Refused, "cannot play at %s: %v", m.spec().Address, r)
	case m.mustResume:
		m.end(Lost, "the server was restarted without the game")
	default:
		m.joinAfresh()
	}
}
