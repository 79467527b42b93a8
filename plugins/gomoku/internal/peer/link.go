package peer

import (
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/gridpilot/gridpilot/plugins/gomoku/internal/match"
)

// maxMistakes is how many refused lines one connection may send before it is closed.
const maxMistakes = 100

// setDeadline calls f with the match locked after d, unless the timer is stopped or set again
// first.
func (m *Match) setDeadline(d time.Duration, f func()) {
	m.stopTimer()
	deadline := time.Now().Add(d)
	m.deadline, m.timer = deadline, time.AfterFunc(d, func() {
		_ = m.update(func() error {
			if m.timer != nil && m.deadline.Equal(deadline) {
				f()
			}
			return nil
		})
	})
}

func (m *Match) stopTimer() {
	if m.timer != nil {
		m.timer.Stop()
		m.timer = nil
	}
}

func (m *Match) startGrace() {
	m.setDeadline(m.opts.Grace, func() {
		m.end(Lost, "the other end did not come back within the grace time of %v", m.opts.Grace)
	})
}

// attach makes c the match's connection, and closes any other. greeting is the peer's HELLO or WELCOME.
func (m *Match) attach(c *conn, greeting message) {
	if m.conn != nil {
		m.conn.close()
	}
	m.conn, m.can, m.announced, m.mustResume, m.theyAgain = c, greeting.abilities(), announced{}, true, false
	if seat := (match.Seat{Solver: greeting.solver()}); seat != m.spec().Opponent {
		m.referee.Amend(func(rec *match.Match) { rec.Spec.Opponent = seat })
	}
	if !m.leaving {
		m.stopTimer()
	}
}

// readLoop handles the messages of a seated connection until it fails, or is silent for too long.
func (m *Match) readLoop(c *conn, silence time.Duration) {
	var err error
	for mistakes := 0; err == nil; {
		var deadline time.Time
		if silence > 0 {
			deadline = time.Now().Add(silence)
		}
		var msg message
		if msg, err = c.read(deadline); err != nil {
			break
		}
		err = m.update(func() error {
			if m.conn != c {
				return net.ErrClosed
			}
			return m.receive(msg)
		})
		if r, ok := errors.AsType[*refusal](err); ok && mistakes < maxMistakes {
			c.send(r.line())
			mistakes, err = mistakes+1, nil
		}
	}
	c.fail(err)
	_ = m.update(func() error {
		if m.conn == c {
			slog.Debug("the link is down", "error", err)
			m.conn = nil
			if !m.leaving {
				m.startGrace()
			}
		}
		return nil
	})
}

// send queues a line for the peer. It drops the line if the link is down, as each new connection
// begins with the whole game.
func (m *Match) send(format string, args ...any) {
	if m.conn != nil {
		m.conn.send(fmt.Sprintf(format, args...))
	}
}
